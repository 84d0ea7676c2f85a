//! Which lists a state reaches.

use maple_core::recipe::BodyState::*;
use maple_core::reshape::{Error, Options, reshape};

use crate::*;

#[test]
fn every_list_in_reach_and_none_inside_an_item() {
    check(
        One,
        &Options::default(),
        &[
            (
                "{'projects':[{'id':1,'tags':['a','b']},$2],'teams':[$1,$2]}",
                "{'projects':[{'id':1,'tags':['a','b']}],'teams':[$1]}",
            ),
            ("{'id':7,'name':'Core','members':[$1,$2]}", "{'id':7,'name':'Core','members':[$1]}"),
            (
                "{'a':{'b':{'c':{'d':{'e':{'f':{'g':{'h':[$1,$2]}}}}}}}}",
                "{'a':{'b':{'c':{'d':{'e':{'f':{'g':{'h':[$1]}}}}}}}}",
            ),
            ("{'a':{'b':{'c':{'d':{'e':{'f':{'g':{'h':{'i':[$1,$2]}}}}}}}}}", "="),
            ("{'todo':[$1,$2],'done':[$3,$4]}", "{'todo':[$1],'done':[$3]}"),
            ("{'page':{'items':[$1,$2]}}", "{'page':{'items':[$1]}}"),
            ("[11,12,13]", "[11]"),
        ],
    );
}

#[test]
fn what_describes_the_data_stays() {
    for name in ["columns", "links", "errors", "permissions", "scopes", "facets", "column_names", "warnings"]
    {
        let (body, expected) =
            (format!("{{'rows':[$1],'{name}':['a','b']}}"), format!("{{'rows':[],'{name}':['a','b']}}"));
        check(Empty, &Options::default(), &[(&body, &expected)]);
    }
    check(
        Empty,
        &Options::default(),
        &[
            (
                "{'data':[$1],'meta':{'tags':[$1]},'_links':{'curies':[{'href':'/'}]}}",
                "{'data':[],'meta':{'tags':[$1]},'_links':{'curies':[{'href':'/'}]}}",
            ),
            (
                "{'hits':[$1],'aggregations':{'a':{'buckets':[$1]}}}",
                "{'hits':[],'aggregations':{'a':{'buckets':[$1]}}}",
            ),
            (
                "{'items':[$1],'links':[{'rel':'self','href':'/1'},{'rel':'next','href':'/2'}]}",
                "{'items':[],'links':[{'rel':'self','href':'/1'}]}",
            ),
            (
                "{'id':1,'images':[$1],'tracks':{'items':[$1],'total':9}}",
                "{'id':1,'images':[$1],'tracks':{'items':[],'total':0}}",
            ),
            (
                "{'users':[$1,$2],'roles':[$3],'total':9,'limit':2}",
                "{'users':[],'roles':[$3],'total':0,'limit':2}",
            ),
            ("{'id':1,'links':[{'rel':'self','href':'/1'}]}", "="),
            ("{'permissions':[$1]}", "{'permissions':[]}"),
            ("{'links':[{'id':1,'url':'https://a.test'}],'total':1}", "{'links':[],'total':0}"),
        ],
    );
}

#[test]
fn wrappers_stay_and_the_list_inside_changes() {
    check(
        Empty,
        &Options::default(),
        &[
            (
                "{'series':[{'id':'a','data':[{'x':1,'y':2},{'x':2,'y':3}]}]}",
                "{'series':[{'id':'a','data':[]}]}",
            ),
            (
                "[{'page':1,'pages':9,'per_page':'2','total':18},[$1,$2]]",
                "[{'page':1,'pages':0,'per_page':'2','total':0},[]]",
            ),
            ("[[$1,$2],137]", "[[],0]"),
            (
                "{'results':[{'hits':[$1],'nbHits':9},{'hits':[$2],'nbHits':1}]}",
                "{'results':[{'hits':[],'nbHits':0},{'hits':[],'nbHits':0}]}",
            ),
            ("{'orders':[{'id':1,'status':'open','items':[$1,$2,$3,$4,$5,$6]}]}", "{'orders':[]}"),
            ("[{'id':1,'tags':['alpha','beta','gamma']}]", "[]"),
        ],
    );
}

#[test]
fn records_that_others_refer_to_are_only_emptied() {
    let api = "{'data':[$1,$2],'included':[$8,$9]}";
    let blog = "{'posts':[{'id':1,'authorId':9},{'id':2,'authorId':8}],'users':[$8,$9]}";
    let index = "{'order':['b7','a7'],'posts':{'a7':{'id':'a7'},'b7':{'id':'b7'}}}";
    check(
        Empty,
        &Options::default(),
        &[
            (api, "{'data':[],'included':[]}"),
            (blog, "{'posts':[],'users':[]}"),
            (index, "{'order':[],'posts':{}}"),
        ],
    );
    check(
        One,
        &Options::default(),
        &[
            (api, "{'data':[$1],'included':[$8,$9]}"),
            (blog, "{'posts':[{'id':1,'authorId':9}],'users':[$8,$9]}"),
            (index, "{'order':['b7'],'posts':{'a7':{'id':'a7'},'b7':{'id':'b7'}}}"),
            (
                "{'projects':[{'id':1,'ownerId':1},$2],'teams':[$1,$2]}",
                "{'projects':[{'id':1,'ownerId':1}],'teams':[$1]}",
            ),
            (
                "{'nodes':[{'id':'a'},{'id':'b'}],'edges':[{'from':'a','to':'b'},{'from':'b','to':'a'}]}",
                "{'nodes':[{'id':'a'},{'id':'b'}],'edges':[{'from':'a','to':'b'}]}",
            ),
            ("{'data':{'id':1,'attributes':{}},'included':[$8,$9]}", "="),
        ],
    );
    check(
        Many,
        &four(""),
        &[(api, "{'data':'#4','included':[$8,$9]}"), (blog, "{'posts':'#4','users':[$8,$9]}"), (index, "=")],
    );
    let detail = "{'data':{'id':1,'tags':{'data':[{'type':'t','id':8}]}},'included':[$8,$9]}";
    check(Empty, &Options::default(), &[(detail, "{'data':{'id':1,'tags':{'data':[]}},'included':[$8,$9]}")]);
    check(Many, &Options::default(), &[(detail, "=")]);
}

#[test]
fn a_tuple_is_a_value_and_parallel_arrays_stay_aligned() {
    check(
        One,
        &Options::default(),
        &[
            ("[2.3,48.8]", "="),
            ("{'at':[2.3,48.8],'bbox':[1,2,3,4,5,6],'row':[1,'a',true]}", "="),
            ("{'type':'Polygon','coordinates':[[[0,0],[1,1]],[[2,2]]]}", "="),
            ("{'head':['id','name'],'rows':[[1,'a'],[2,'b']]}", "{'head':['id','name'],'rows':[[1,'a']]}"),
            ("{'labels':['a','b'],'series':[[1,2],[3,4]]}", "{'labels':['a'],'series':[[1],[3]]}"),
            ("{'labels':['a','b'],'y':[1.5,2.5]}", "{'labels':['a'],'y':[1.5]}"),
            (
                "{'labels':['a','b'],'datasets':[{'label':'x','data':[1,2]},{'label':'y','data':[3,4]}]}",
                "{'labels':['a'],'datasets':[{'label':'x','data':[1]},{'label':'y','data':[3]}]}",
            ),
        ],
    );
    check(
        Many,
        &four(""),
        &[
            (
                "{'labels':['Jan','Feb'],'values':[5,7]}",
                "{'labels':['Jan','Feb','Jan 2','Feb 2'],'values':[5,7,5,7]}",
            ),
            (
                "{'days':['2024-02-27','2024-02-28'],'visits':[5,7]}",
                "{'days':['2024-02-27','2024-02-28','2024-02-29','2024-03-01'],'visits':[5,7,5,7]}",
            ),
            ("{'roles':['admin'],'states':['OPEN']}", "="),
        ],
    );
}

#[test]
fn a_map_keyed_by_id_is_a_collection() {
    let users = "{'u1':{'id':'u1'},'u2':{'id':'u2'}}";
    check(
        One,
        &Options::default(),
        &[
            (users, "{'u1':{'id':'u1'}}"),
            ("{'2024-01-01':3,'2024-01-02':4}", "{'2024-01-01':3}"),
            ("{'next':{'href':'a'},'prev':{'href':'b'}}", "="),
            ("{'address1':{'a':1},'address2':{'a':2}}", "="),
            ("{'last7Days':{'a':1},'last30Days':{'a':2}}", "="),
        ],
    );
    let many = shaped(users, Many);
    assert_eq!(many.as_object().unwrap().len(), 50);
    assert!(many.as_object().unwrap().iter().all(|(key, user)| key.starts_with('u') && user["id"] == **key));
}

#[test]
fn the_note_says_what_happened() {
    let note = |body: &str, state| run(body, state, &Options::default()).1.note;
    assert_eq!(note("{'items':[$1],'total':137}", Empty), "137 to 0 items");
    assert_eq!(note("{'a':[$1,$2],'b':[$3]}", One), "a: 2 to 1 item; b: already 1 item");
    assert_eq!(note("{'id':1,'name':'Core'}", Empty), "no list found");
    assert!(note("{'items':[],'total':0}", Many).contains("no earlier answer"));
    let (long, reshaped) = run(&format!("[{}]", ["$1"; 300].join(",")), Many, &Options::default());
    assert_eq!((long.as_array().unwrap().len(), reshaped.changed), (300, false));
    assert_eq!(reshaped.note, "already has 300 items");
}

#[test]
fn an_empty_list_borrows_from_a_recording() {
    let recording = expand("{'items':[$1,$2],'total':2,'at':1}");
    let options = Options { recording: Some(recording.as_bytes()), ..four("") };
    let body = "{'items':[],'total':0,'at':2}";
    check(One, &options, &[(body, "{'items':[$1],'total':1,'at':2}")]);
    check(Many, &options, &[(body, "{'items':'#4','total':4,'at':2}"), ("{'other':[]}", "=")]);
    assert_eq!(distinct(&column(&run(body, Many, &options).0["items"], "/id")), 4);
}

#[test]
fn a_host_can_name_the_list_and_keep_a_field() {
    let list = |path| Options { list: Some(path), ..Options::default() };
    check(
        Empty,
        &list("teams"),
        &[("{'items':[$1],'teams':[$2],'total':5}", "{'items':[$1],'teams':[],'total':5}")],
    );
    check(
        Empty,
        &list("rows.tags"),
        &[("{'rows':[{'tags':[$1]},{'tags':[$2]}]}", "{'rows':[{'tags':[]},{'tags':[]}]}")],
    );
    check(
        Empty,
        &list("meta.columns"),
        &[("{'rows':[$1],'meta':{'columns':[$1]}}", "{'rows':[$1],'meta':{'columns':[]}}")],
    );
    assert_eq!(run("{'a':[$1]}", Empty, &list("b")).1.note, "no list found at b");
    let keep = ["total".into(), "owner.name".into(), "teams".into()];
    let options = Options { keep: &keep, ..Options::default() };
    check(
        Empty,
        &options,
        &[("{'items':[$1],'teams':[$2],'total':5}", "{'items':[],'teams':[$2],'total':5}")],
    );
    check(Long, &options, &[("[{'owner':{'name':'Core'}}]", "=")]);
}

#[test]
fn a_result_past_the_limit_is_refused() {
    let body = format!("[\"{}\"]", "a".repeat(10_000));
    let options = Options { count: Some(10_000), ..Options::default() };
    assert_eq!(reshape(body.as_bytes(), Many, &options).err(), Some(Error::TooLarge));
}
