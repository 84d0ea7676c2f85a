//! What lies beside a list: settings, facets, axes, records that were sent along, and other calls' answers.

use maple_core::recipe::BodyState::*;
use maple_core::reshape::Options;

use crate::*;

#[test]
fn settings_and_lookup_tables_stay() {
    check(
        Empty,
        &Options::default(),
        &[
            (
                "{'printers':[$1],'network':{'dns':['10.0.0.1']}}",
                "{'printers':[],'network':{'dns':['10.0.0.1']}}",
            ),
            (
                "{'jobs':[$1],'allowedHosts':['a.test'],'tags':['x']}",
                "{'jobs':[],'allowedHosts':['a.test'],'tags':[]}",
            ),
            ("{'jobs':[$1],'defaults':{'steps':[$2]}}", "{'jobs':[],'defaults':{'steps':[$2]}}"),
            ("{'id':'v1','bays':[{'href':'/bays','rel':'self'}]}", "="),
            ("{'settings':{'steps':[$2]}}", "{'settings':{'steps':[]}}"),
            (
                "{'id':1,'title':'Kilns','numPages':546,'authors':[$1]}",
                "{'id':1,'title':'Kilns','numPages':546,'authors':[]}",
            ),
            ("{'id':1,'songCount':2,'entry':[$1,$2]}", "{'id':1,'songCount':0,'entry':[]}"),
        ],
    );
    check(Many, &four(""), &[("{'names':{'71':'Oak','72':'Ash'},'kinds':{'5':[71,72]}}", "=")]);
}

#[test]
fn no_facet_claims_more_items_than_there_are() {
    let cases = [
        ("'facets':{'brand':{'Acme':A,'Bolt':B}},'facets_stats':{'price':{'min':3,'max':9}}", ["6", "3"]),
        ("'facet_counts':{'facet_fields':{'brand':['Acme',A,'Bolt',B]}}", ["6", "3"]),
        (
            "'aggregations':{'brand':{'buckets':[{'key':7,'doc_count':A},{'key':8,'doc_count':B}]}}",
            ["6", "3"],
        ),
        ("'refine':{'colour':[{'value':'red','count':A},{'value':'tan','count':B}]}", ["6", "3"]),
        (
            "'filters':[{'name':'Size','options':[{'label':'S','count':A},{'label':'M','count':B}]}]",
            ["6", "3"],
        ),
        ("'byStatus':{'open':A,'closed':B}", ["6", "3"]),
        ("'facets':{'city':[{'value':'York','n':A},{'value':'Hull','n':B}]}", ["6", "3"]),
        ("'unread':A,'_shards':{'total':4}", ["6", ""]),
    ];
    for (facets, real) in cases {
        let body = |items, total, [a, b]: [&str; 2]| {
            format!(
                "{{'hits':[{items}],'total':{total},{}}}",
                facets
                    .replace(":A", &format!(":{a}"))
                    .replace(",A", &format!(",{a}"))
                    .replace(":B", &format!(":{b}"))
                    .replace(",B", &format!(",{b}"))
            )
        };
        check(Empty, &Options::default(), &[(&body("$1,$2", 9, real), &body("", 0, ["0", "0"]))]);
        check(One, &Options::default(), &[(&body("$1,$2", 9, real), &body("$1", 1, ["1", "0"]))]);
    }
}

#[test]
fn records_that_were_sent_along_are_not_results() {
    let [hit, extra] = ["{'id':1,'role':'hit'}", "{'id':8,'role':'context'}"];
    let body = format!("{{'total':2,'items':[{hit},{},{extra}]}}", hit.replace('1', "2"));
    check(Empty, &Options::default(), &[(&body, "{'total':0,'items':[]}")]);
    check(One, &Options::default(), &[(&body, &format!("{{'total':1,'items':[{hit},{extra}]}}"))]);
    check(Many, &four(""), &[(&body, "{'total':4,'items':'#5'}")]);
}

#[test]
fn a_table_keeps_a_cell_for_each_column_and_a_label_for_each_row() {
    let rows = "[{'cells':[{'km':1},{'km':2}]},{'cells':[{'km':3},{'km':4}]}]";
    check(
        Many,
        &four(""),
        &[
            (
                &format!("{{'to':['A','B'],'from':['C','D'],'rows':{rows}}}"),
                "{'to':['A','B'],'from':'#4','rows':'#4'}",
            ),
            (&format!("{{'days':['A','B'],'hours':['C','D'],'rows':{rows}}}"), "="),
            (
                "{'shops':[$1,$2,$3],'depots':[$4,$5],'km':[[1,2,3],[4,5,6]]}",
                "{'shops':[$1,$2,$3],'depots':'#4','km':'#4'}",
            ),
        ],
    );
}

#[test]
fn each_answer_of_a_batch_is_reshaped_by_itself() {
    check(
        Empty,
        &Options::default(),
        &[
            ("[{'id':1,'result':[$1],'error':null}]", "[{'id':1,'result':[],'error':null}]"),
            (
                "[{'result':{'data':[$1]}},{'error':{'code':1}}]",
                "[{'result':{'data':[]}},{'error':{'code':1}}]",
            ),
            (
                "{'responses':[{'id':'1','status':200,'body':{'value':[$1]}}]}",
                "{'responses':[{'id':'1','status':200,'body':{'value':[]}}]}",
            ),
            ("[{'id':1,'result':'win'}]", "[]"),
            (
                "{'component':'A','props':{'ids':[7,8]},'url':'/','mergeProps':['ids']}",
                "{'component':'A','props':{'ids':[]},'url':'/','mergeProps':['ids']}",
            ),
        ],
    );
    let unlike =
        "[{'jsonrpc':'2.0','id':1,'result':{'a':1,'b':1}},{'jsonrpc':'2.0','id':2,'result':{'a':1}}]";
    check(Sparse, &Options::default(), &[(unlike, "=")]);
}

#[test]
fn the_next_record_is_not_the_next_page() {
    check(
        Empty,
        &Options::default(),
        &[
            ("{'invoices':[$1],'next_invoice_no':'INV-9'}", "{'invoices':[],'next_invoice_no':'INV-9'}"),
            ("{'todos':[$1],'nextId':2}", "{'todos':[],'nextId':2}"),
            ("{'todos':[$1],'nextId':2,'hasMore':true}", "{'todos':[],'nextId':null,'hasMore':false}"),
            ("{'todos':[$1],'nextTodoCursor':'a'}", "{'todos':[],'nextTodoCursor':null}"),
        ],
    );
}

#[test]
fn a_map_of_records_that_repeat_their_names_is_a_list() {
    let body = "{'plugins':{'lint':{'slug':'lint','on':true},'fold':{'slug':'fold','on':true}}}";
    check(
        Empty,
        &Options::default(),
        &[(body, "{'plugins':{}}"), ("{'a':{'type':'a'},'b':{'type':'b'}}", "=")],
    );
    let many = shaped(body, Many);
    let plugins = many["plugins"].as_object().unwrap();
    assert!(plugins.len() == 50 && plugins.iter().all(|(key, plugin)| plugin["slug"] == **key));
}

#[test]
fn the_note_names_the_lists_that_changed_first() {
    let note = |body: &str| run(body, Empty, &Options::default()).1.note;
    assert_eq!(note("{'data':{'rows':[$1]},'columns':['a']}"), "data.rows: 1 to 0 items");
    assert!(note("{'a':[],'b':[],'c':[],'d':[],'e':[$1]}").starts_with("e: 1 to 0 items; a: already"));
}

#[test]
fn what_only_looks_like_one_of_these_is_an_ordinary_answer() {
    let kinds = "{'id':1,'type':'a'},{'id':2,'type':'b'},{'id':3,'type':'b'}";
    check(
        One,
        &Options::default(),
        &[(
            &format!("{{'totalPages':1,'total':3,'content':[{kinds}]}}"),
            "{'totalPages':1,'total':1,'content':'#1'}",
        )],
    );
    let others = "'cart':[{'sku':'a','count':2}],'unreadAlerts':4,'counts':{'fans':12,'posts':3}";
    check(
        Empty,
        &Options::default(),
        &[
            (&format!("{{'total':40,'items':[$1],{others}}}"), &format!("{{'total':0,'items':[],{others}}}")),
            (
                "{'open':{'status':'open','items':[$1]},'done':{'status':'done','items':[$2]}}",
                "{'open':{'status':'open','items':[]},'done':{'status':'done','items':[]}}",
            ),
            ("{'orders':[{'ref':'A','lines':[{'q':1}]}],'people':[$1]}", "{'orders':[],'people':[]}"),
            (
                "{'orders':[$1],'paymentOptions':{'cards':[$2]}}",
                "{'orders':[],'paymentOptions':{'cards':[]}}",
            ),
            ("[{'id':1,'status':200},{'id':2,'status':404}]", "[]"),
            ("[{'id':1,'result':'pass','error':null}]", "[]"),
            (
                "{'posts':[{'id':4383},{'id':4387}],'stream':[4383,4387,4390,4391,4399]}",
                "{'posts':[],'stream':[]}",
            ),
            ("{'data':[$1],'next_id':2}", "{'data':[],'next_id':null}"),
            (
                "{'users':[$1],'next_cursor':77,'previous_cursor':0}",
                "{'users':[],'next_cursor':0,'previous_cursor':0}",
            ),
        ],
    );
}
