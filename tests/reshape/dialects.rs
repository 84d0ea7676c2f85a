//! GraphQL's caches and superjson's annotations.

use maple_core::recipe::BodyState::*;
use maple_core::reshape::{Dialect, Options};

use crate::*;

fn dialect(dialect: Dialect) -> Options<'static> {
    Options { dialect, count: Some(3), ..Options::default() }
}

#[test]
fn graphql_drops_no_key_and_touches_only_data() {
    let options = dialect(Dialect::Graphql);
    check(
        Empty,
        &options,
        &[
            (
                "{'data':{'a':{'items':[$1],'nextToken':'x'}},'errors':[{'path':['a']}]}",
                "{'data':{'a':{'items':[],'nextToken':null}},'errors':[{'path':['a']}]}",
            ),
            ("{'data':null,'errors':[{'message':'No'}]}", "="),
        ],
    );
    check(
        Sparse,
        &options,
        &[
            ("{'data':{'a':[{'b':1,'c':1},{'b':null}]}}", "{'data':{'a':[{'b':null,'c':1},{'b':null}]}}"),
            (
                "{'data':{'me':{'__typename':'U','id':1,'b':1},'a':[{'__typename':'U','id':1,'b':1},{'__typename':'U','id':2,'b':null}]}}",
                "{'data':{'me':{'__typename':'U','id':1,'b':null},'a':[{'__typename':'U','id':1,'b':null},{'__typename':'U','id':2,'b':null}]}}",
            ),
        ],
    );
}

#[test]
fn graphql_rows_are_records_of_their_own() {
    let options = dialect(Dialect::Graphql);
    let node = |id| format!("{{'__typename':'T','id':'{id}','title':'Hi','on':true}}");
    let (a, b) = (node("a1"), node("a2"));
    let body = format!("{{'data':{{'t':{{'edges':[{{'node':{a}}},{{'node':{b}}}],'nodes':[{a},{b}]}}}}}}");
    for state in [Many, Mixed] {
        let connection = &run(&body, state, &options).0["data"]["t"];
        let nodes = column(&connection["nodes"], "");
        assert_eq!(column(&connection["edges"], "/node"), nodes);
        assert_eq!(nodes[..2], [parse(&a), parse(&b)]);
        assert!(nodes.len() > 2 && distinct(&column(&connection["nodes"], "/id")) == nodes.len());
        assert_eq!(distinct(&column(&connection["nodes"], "/__typename")), 1);
    }
    let aliased =
        run("{'data':{'a':[{'__typename':'T','k':'7'},{'__typename':'T','k':'8'}]}}", Many, &options).0;
    assert_eq!(distinct(&column(&aliased["data"]["a"], "/k")), 3);
}

#[test]
fn superjson_annotations_follow_their_values() {
    let options = dialect(Dialect::Superjson);
    let page = "{'json':{'items':[{'id':1,'at':'2024-01-01'},{'id':2,'at':null}],'total':'2','nextCursor':'2024-01-02'},'meta':{'values':{'items.0.at':['Date'],'items.1.at':['undefined'],'total':['bigint'],'nextCursor':['Date']},'v':1}}";
    check(
        Empty,
        &options,
        &[
            (
                page,
                "{'json':{'items':[],'total':'0','nextCursor':null},'meta':{'values':{'total':['bigint']},'v':1}}",
            ),
            ("{'json':['2024-01-01'],'meta':{'values':{'0':['Date']},'v':1}}", "{'json':[]}"),
            (
                "{'json':[1,2,3,4,5],'meta':{'values':['set'],'v':1}}",
                "{'json':[],'meta':{'values':['set'],'v':1}}",
            ),
            (
                "{'json':{'m':[['k',1]],'b':[1,2,3,4,5]},'meta':{'values':{'m':['map'],'b':[['typed-array','Uint8Array']]}}}",
                "=",
            ),
            ("{'json':{'self':null,'a':[$1]},'meta':{'referentialEqualities':[['self']]}}", "="),
        ],
    );
    check(
        Many,
        &options,
        &[(
            page,
            "{'json':{'items':'#3','total':'3','nextCursor':'2024-01-02'},'meta':{'values':{'items.0.at':['Date'],'items.1.at':['Date'],'items.2.at':['undefined'],'total':['bigint'],'nextCursor':['Date']},'v':1}}",
        )],
    );
    check(
        Sparse,
        &options,
        &[(
            page,
            "{'json':{'items':[{'id':1,'at':null},{'id':2,'at':null}],'total':'2','nextCursor':'2024-01-02'},'meta':{'values':{'items.0.at':['undefined'],'items.1.at':['undefined'],'total':['bigint'],'nextCursor':['Date']},'v':1}}",
        )],
    );
    check(
        Long,
        &options,
        &[(
            "{'json':{'title':'/a b/g','amount':'5'},'meta':{'values':{'title':['regexp'],'amount':['bigint']}}}",
            "=",
        )],
    );
    check(
        One,
        &options,
        &[
            (
                r"{'json':{'a.b\\':['2024-01-01','x']},'meta':{'values':{'a\\.b\\\\.0':['Date']},'v':1}}",
                r"{'json':{'a.b\\':['2024-01-01']},'meta':{'values':{'a\\.b\\\\.0':['Date']},'v':1}}",
            ),
            (
                "{'json':{'top':{'at':'2024'},'l':[null,$2]},'meta':{'values':{'top.at':['Date']},'referentialEqualities':{'top':['l.0']},'v':1}}",
                "{'json':{'top':{'at':'2024'},'l':[{'at':'2024'}]},'meta':{'values':{'top.at':['Date'],'l.0.at':['Date']},'v':1}}",
            ),
        ],
    );
}
