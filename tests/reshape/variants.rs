//! `sparse` and `mixed`, which go by what the body proves.

use maple_core::recipe::BodyState::{Mixed, Sparse};
use maple_core::reshape::Options;

use crate::*;

#[test]
fn sparse_spreads_what_one_item_proves() {
    check(
        Sparse,
        &Options::default(),
        &[
            (
                "[{'id':1,'a':1,'b':2,'c':3},{'id':2,'a':null,'c':4}]",
                "[{'id':1,'a':null,'c':3},{'id':2,'a':null,'c':4}]",
            ),
            (
                "[{'o':{'id':1,'a':1},'l':[{'b':1}]},{'o':$2,'l':[{'b':null}]}]",
                "[{'o':$1,'l':[{'b':null}]},{'o':$2,'l':[{'b':null}]}]",
            ),
            ("{'u1':{'a':1},'u2':{'a':null}}", "{'u1':{'a':null},'u2':{'a':null}}"),
            ("{'id':1,'a':null,'b':2}", "="),
            ("[{'type':'text','body':'a'},{'type':'image','url':'b'}]", "="),
            (
                "[{'type':'text','body':'a'},{'type':'text'},{'type':'image','body':'b'}]",
                "[{'type':'text'},{'type':'text'},{'type':'image','body':'b'}]",
            ),
            ("[{'id':1,'a':1},{'id':null,'a':1},{'a':1}]", "="),
            ("{'results':[{'hits':[$1],'nbHits':1,'next':'a'},{'hits':[],'nbHits':0,'next':null}]}", "="),
        ],
    );
}

#[test]
fn mixed_rotates_each_field_side_by_side() {
    let body = "{'items':[{'id':1,'on':true,'title':'Hi','team':$9,'n':5},{'id':2,'on':true,'title':null,'team':$9}],'total':137}";
    let mixed = shaped(body, Mixed);
    let items = &mixed["items"];
    assert_eq!(column(items, "/on"), [true, false, true]);
    assert_eq!(column(items, "/title"), [parse("'Hi'"), ["Hi"; 16].join(" ").into(), Value::Null]);
    assert_eq!(column(items, "/n"), [parse("5"), Value::Null, parse("5")]);
    assert_eq!((distinct(&column(items, "/id")), distinct(&column(items, "/team"))), (3, 1));
    assert_eq!(mixed["total"], 137);
    check(
        Mixed,
        &Options::default(),
        &[
            (
                "[{'id':1,'on':true},{'id':2,'on':true},{'id':3,'on':true}]",
                "[{'id':1,'on':true},{'id':2,'on':false},{'id':3,'on':true}]",
            ),
            ("{'items':[{'id':1,'on':true}],'total':1}", "{'items':'#2','total':2}"),
            ("[$1,$2]", "="),
        ],
    );
}

#[test]
fn mixed_keeps_a_union_whole_and_its_real_rows_first() {
    let body =
        "[{'id':1,'type':'text','body':'Hi there'},{'id':2,'type':'image','url':'/a.png','wide':true}]";
    let (real, mixed) = (parse(body), shaped(body, Mixed));
    let rows = mixed.as_array().unwrap();
    assert_eq!(rows[..2], real.as_array().unwrap()[..]);
    assert_eq!(distinct(&column(&mixed, "/id")), rows.len());
    for row in rows {
        let model = &real[usize::from(row["type"] == "image")];
        assert!(row.as_object().unwrap().keys().eq(model.as_object().unwrap().keys()), "{row}");
    }
    assert!(rows.iter().any(|row| row["wide"] == false));
    assert!(rows.iter().any(|row| row["body"].as_str().is_some_and(|body| body.len() > 30)));
}

#[test]
fn mixed_gives_one_entity_one_value() {
    let mixed = shaped(
        "{'pinned':{'id':2,'name':'B'},'items':[{'id':1,'name':'A','owner':{'id':9,'name':'O'}},{'id':2,'name':'B','owner':{'id':9,'name':'O'}}]}",
        Mixed,
    );
    assert_eq!(mixed["items"][1]["name"], mixed["pinned"]["name"]);
    assert_eq!(distinct(&column(&mixed["items"], "/owner")), 1);
    assert!(column(&mixed["items"], "/name").iter().any(|name| name.as_str().unwrap().len() > 30));
}

#[test]
fn sparse_nulls_cells_and_leaves_each_item_one_of_its_alternatives() {
    let either = "[{'id':1,'userId':7},{'id':2,'teamId':8},{'id':3,'userId':9},{'id':4,'userId':7}]";
    check(
        Sparse,
        &Options::default(),
        &[
            ("[[1,'a','x'],[2,null,'y',3]]", "[[1,null,'x'],[2,null,'y',3]]"),
            ("[{'to':{'mail':'a','sms':null}},{'to':{'mail':null,'sms':'b'}}]", "="),
            ("[{'id':1,'valueText':'a'},{'id':2,'valueFlag':true}]", "="),
            (either, "="),
            ("[{'id':1,'eventType':'edit','old':'a'},{'id':2,'eventType':'join'}]", "="),
            (
                "[{'id':1,'a':null,'b':1},{'id':2,'a':1,'b':null}]",
                "[{'id':1,'a':null,'b':null},{'id':2,'a':null,'b':null}]",
            ),
        ],
    );
    for row in shaped(&either.replace("}", ",'on':true}"), Mixed).as_array().unwrap() {
        assert_ne!(row["userId"].is_null(), row["teamId"].is_null(), "{row}");
    }
}

#[test]
fn mixed_unsets_together_the_fields_that_are_unset_together() {
    let body = "[{'id':1},{'id':2,'closedBy':{'id':5},'reason':'Too old','late':true},{'id':3},{'id':4}]";
    let rows = shaped(body, Mixed);
    let set = |pointer| column(&rows, pointer).iter().map(|value| !value.is_null()).collect::<Vec<_>>();
    assert!(set("/reason").contains(&true) && set("/reason").contains(&false));
    assert_eq!([set("/closedBy"), set("/late")], [set("/reason"), set("/reason")]);
}

#[test]
fn mixed_reaches_the_record_that_a_row_wraps_but_not_one_that_rows_share() {
    let wrapped = "[{'at':1,'track':{'id':1,'on':true}},{'at':2,'track':{'id':2,'on':true}}]";
    assert_eq!(column(&shaped(wrapped, Mixed), "/track/on"), [true, false]);
    let by_one_person = "[{'id':1,'author':{'login':'ada'}},{'id':2,'author':{'login':'ada'}}]";
    check(Mixed, &Options::default(), &[(&wrapped.replace("'id':2", "'id':1"), "="), (by_one_person, "=")]);
}

#[test]
fn a_row_that_mixed_adds_shows_a_new_case() {
    let names = column(&shaped("[{'properties':{'name':'Fen'}}]", Mixed), "/properties/name");
    assert!(names.len() == 2 && names[1].as_str().unwrap().len() > 30, "{names:?}");
}

#[test]
fn a_field_that_is_named_for_a_status_stays_with_that_status() {
    let body = "[{'id':1,'on':true,'state':'open','closed_at':null},{'id':2,'on':true,'state':'closed','closed_at':5}]";
    for state in [Sparse, Mixed] {
        assert_eq!(column(&shaped(body, state), "/closed_at"), [Value::Null, parse("5")]);
        let failed = body.replace("closed_at", "error");
        assert_eq!(column(&shaped(&failed, state), "/error"), [Value::Null, parse("5")]);
    }
}
