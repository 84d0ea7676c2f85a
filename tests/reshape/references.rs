//! Tables of references: what is one, and what happens around the states. The real libraries judge the states
//! themselves, in `tests/hosts/references.test.mjs`.

use maple_core::mask;
use maple_core::recipe::BodyState::*;
use maple_core::reshape::{Dialect, MadeUp, identities, open, real_keys};
use proptest::prelude::*;

use crate::*;

const TOOLS: &str =
    "[{'tools':1,'heading':8},[2,5],{'id':3,'title':4},11,'Ladder',{'id':6,'title':7},12,'Saw','Shed']";
const NO_TOOLS: &str = "[{'tools':1,'heading':2},[],'Shed']";
const STREAMED: &str =
    "{'type':'data','nodes':[{'type':'data','data':[{'tools':1},[2],{'id':3,'stock':4},11,['Promise',5],7]}]}
{'type':'chunk','id':7,'data':[{'token':1},'hunter2hunter2']}\n";
const ROUTES: &str =
    "[{'_1':2},'routes/a',{'_3':4},'data',{'_5':6},'tools',['P',6]]\nP6:[[8],{'_9':10},'id',11]\n";

fn page(table: &str) -> String {
    format!("{{'type':'data','nodes':[{{'type':'skip'}},{{'type':'data','data':{table},'uses':{{}}}}]}}")
}

fn text(body: &str, state: BodyState, options: &Options) -> (Option<String>, String) {
    let Reshaped { body, note, .. } = reshape(expand(body).as_bytes(), state, options).unwrap();
    (body.map(|body| String::from_utf8(body).unwrap().replace('"', "'")), note)
}

#[test]
fn a_page_keeps_its_nodes() {
    assert_eq!(text(&page(TOOLS), Empty, &four("")), (Some(page(NO_TOOLS)), "2 to 0 items".into()));
    assert_eq!(text(&page(NO_TOOLS), Empty, &four("")).0, None);
    assert_eq!(text("{'type':'redirect','location':'/sign in'}", Long, &four("")).0, None);
}

#[test]
fn each_of_nuxts_results_is_reshaped_by_itself() {
    let keys: Vec<_> = (0..40).map(|key| format!("'k{key}':3")).collect();
    let payload = |list| format!("[{{'data':1}},['ShallowReactive',2],{{{}}},{list}]", keys.join(","));
    let (body, note) = text(&payload("[4],{'id':5},7"), Empty, &four(""));
    assert_eq!(body, Some(payload("[]")));
    assert!(note.len() < 200 && note.ends_with("1 to 0 items; and more"), "{note}");
}

#[test]
fn a_promise_has_a_line_only_while_something_holds_it() {
    let emptied = "{'type':'data','nodes':[{'type':'data','data':[{'tools':1},[]]}]}\n";
    assert_eq!(text(STREAMED, Empty, &four("")).0.unwrap(), emptied);
    let (settled, _) = text(ROUTES, Empty, &four(""));
    assert_eq!(settled.unwrap(), ROUTES.replace("[[8],{'_9':10},'id',11]", "[[]]"));
}

#[test]
fn an_ordinary_array_is_no_table() {
    for body in [
        "[$1,$2]",
        "[$1,$2,$3,{'id':0}]",
        "[{'id':1,'rank':2},{'id':2,'rank':3},{'id':3,'rank':1},{'id':0,'rank':0}]",
        "[{'id':'1'},{'id':'0'}]",
        "[{'_1':1},{'_1':0}]",
        "[{'id':1},'a']",
        "[{'id':1},2,'a',null]",
        "[['a',1],['b',2],['c',3],['d',0]]",
        "[[1,2,3],'a','b','c']",
    ] {
        check(Empty, &Options { list: Some(""), ..four("") }, &[(body, "[]")]);
    }
    check(Empty, &four(""), &[("{'type':'data','nodes':[$1]}", "{'type':'data','nodes':[]}")]);
}

#[test]
fn what_is_not_understood_is_left_whole() {
    for body in [
        "{'_entry':'2','_objs':['a',['0'],{'tools':'1'}]}",
        "{'$id':'1','$values':[{'$id':'2','name':'A b'},{'$ref':'2'}]}",
        "{'type':'result','data':'[[1],2]'}",
        &page("[{'tools':1,'b':9},[]]"),
        &page("[{'tools':1,'b':2},[3],['Odd',{'a':3}],5]"),
        &format!("{STREAMED}{{'type':'chunk','id':8,'da"),
        &format!("{ROUTES}X6:[1]"),
        &page(&format!("[['{}',1],[]]", "a".repeat(200))),
    ] {
        let reshaped = reshape(expand(body).as_bytes(), Empty, &four("")).unwrap();
        assert!(!reshaped.changed && reshaped.note.contains("not understood"), "{body}: {}", reshaped.note);
    }
}

#[test]
fn a_table_that_doubles_at_each_row_is_refused() {
    let rows: String = (1..50).map(|next| format!("{{'a':{next},'b':{next}}},")).collect();
    let deep: String = (1..100_000).map(|next| format!("[{next}],")).collect();
    for table in [format!("[{rows}'x']"), format!("[{deep}'x']"), "[['Ref',0]]".into()] {
        let (body, note) = text(&page(&table), Long, &four(""));
        assert!(body.is_none() && note.contains("too large or too deep"), "{note}");
    }
}

#[test]
fn a_recording_lends_its_items() {
    let recording = expand(&page(TOOLS));
    let options = Options { recording: Some(recording.as_bytes()), ..four("") };
    let lent = page("[{'tools':1,'heading':5},[2],{'id':3,'title':4},11,'Ladder','Shed']");
    assert_eq!(text(&page(NO_TOOLS), One, &options).0, Some(lent));
}

#[test]
fn ids_are_values_and_never_references() {
    assert_eq!(identities(expand(&page(TOOLS)).as_bytes(), Dialect::Json), ["11", "12"]);
    let made_up = [MadeUp { id: "9000001".into(), source: "2".into() }];
    let real = expand(&page("[{'tool':1},{'id':2,'floor':2,'slug':3},2,'saw']"));
    let opened = open(real.as_bytes(), "/tools/9000001/__data.json", Dialect::Json, &made_up).unwrap();
    let expected = page("[{'tool':1},{'id':2,'floor':3,'slug':4},9000001,2,'saw']");
    assert_eq!(String::from_utf8_lossy(&opened), expand(&expected));
    assert!(real_keys(&opened, &made_up).contains(&"saw".to_owned()));
}

#[test]
fn the_masker_reads_names_through_references() {
    let masked = |body: &str| mask::json(expand(body).as_bytes(), Dialect::Json);
    for (body, expected) in [
        ("[{'password':1,'pin':2,'name':3},'hunter2hunter2',4,'Ann']", "'masked'"),
        ("[{'token':1,'name':2},'hunter2hunter2','Ann']", "[{'token':1,'name':2},'masked','Ann']"),
        ("[{'_1':2},'password','hunter2hunter2']\n", "[{'_1':2},'password','masked']\n"),
        (&page("[['Map',1,2],'apiKey','hunter2hunter2']"), "[['Map',1,2],'apiKey','masked']"),
        (&page("[{'link':1},['URL','https://a.test/?token=hunter2hunter2']]"), "['URL','https://a.test/"),
        (&page("[{'secret':1},['URL','https://a.test/hunter2hunter2']]"), "[{'secret':1},null]"),
        (&page("[{},'hunter2hunter2']"), "[{}]"),
        (STREAMED, "{'type':'chunk','id':1,'data':[{'token':1},'masked']}\n"),
    ] {
        let got = masked(body).unwrap();
        assert!(got.contains(&expand(expected)) && !got.contains("hunter2"), "{got}");
        assert!(
            mask::secrets_in(expand(body).as_bytes(), Dialect::Json)
                .iter()
                .all(|secret| secret.contains("hunter2"))
        );
    }
    assert_eq!(masked(&page(TOOLS)), Some(expand(&page(TOOLS))));
    let quoted = masked(r#"{'saved':'[{\"password\":\"1\"},\"hunter2hunter2\"]'}"#);
    assert_eq!(quoted, Some(expand("{'saved':'masked'}")));
    assert_eq!(masked("[{'password':'1'},'hunter2hunter2']"), None);
}

proptest! {
    #[test]
    fn a_damaged_table_is_left_or_stays_readable(which in 0..3_usize, at in 0..200_usize, digit in 0..10_u8) {
        let mut body = expand([TOOLS, STREAMED, ROUTES][which]).into_bytes();
        let digits: Vec<_> = (0..body.len()).filter(|at| body[*at].is_ascii_digit()).collect();
        body[digits[at % digits.len()]] = b'0' + digit;
        for state in [Empty, One, Many, Long, Sparse, Mixed] {
            if let Some(result) = reshape(&body, state, &four("")).ok().and_then(|reshaped| reshaped.body) {
                prop_assert!(mask::json(&result, Dialect::Json).is_some(), "{}", String::from_utf8_lossy(&result));
            }
        }
    }
}
