//! The values by which a write about a made-up row could name a real record.

use maple_core::recipe::BodyState::{Many, Mixed, One};
use maple_core::reshape::{Dialect, Options, identities};

use crate::*;

fn asking() -> Options<'static> {
    Options { find_shared: true, ..four("") }
}

fn shared(body: &str, state: BodyState, options: &Options) -> Vec<String> {
    run(body, state, options).1.shared
}

#[test]
fn what_a_copy_keeps_is_shared_if_it_could_name_the_row() {
    let long = "word ".repeat(41);
    for (first, second, expected) in [
        ("'name':'Caf\\u00e9'", "'name':'Mill'", &["Café", "Mill"][..]),
        ("'title':'Fix the door'", &format!("'title':'{long}'"), &["Fix the door"]),
        ("'code':'USD'", "'code':'EUR'", &["USD", "EUR"]),
        ("'branch':'main'", "'branch':'fix-door'", &["main", "fix-door"]),
        ("'profile':{'nickname':'ab'}", "'profile':{'nickname':'cd'}", &["ab", "cd"]),
        (
            "'url':'https://a.test/in'",
            "'url':'https://b.test/in'",
            &["https://a.test/in", "https://b.test/in"],
        ),
        ("'name':'Mill'", "'name':'Mill'", &[]),
        ("'ownerId':7,'teamId':3,'teamName':'Web'", "'ownerId':8,'teamId':4,'teamName':'Ops'", &[]),
        ("'author':{'name':'Al'},'createdBy':'al'", "'author':{'name':'Bo'},'createdBy':'bo'", &[]),
        ("'team':{'id':3,'name':'Web'}", "'team':{'id':4,'name':'Ops'}", &[]),
        (
            "'status':'open','type':{'name':'Bug'},'is':'NEW'",
            "'status':'shut','type':{'name':'Task'},'is':'OLD'",
            &[],
        ),
        (
            "'done':true,'price':'9.50','seats':3,'delta':'-2'",
            "'done':false,'price':'1.20','seats':4,'delta':'-3'",
            &[],
        ),
        (
            "'due':'2026-03-01T10:00:00Z','countryCode':'fr'",
            "'due':'2026-03-02T10:00:00Z','countryCode':'de'",
            &[],
        ),
        ("'avatar':'/a/7','url':'https://a.test/a.png'", "'avatar':'/a/8','url':'https://a.test/b.png'", &[]),
        ("'description':'It sticks.'", "'description':'It creaks.'", &[]),
    ] {
        let body = format!("[{{'id':1,{first}}},{{'id':2,{second}}}]");
        assert_eq!(shared(&body, Many, &asking()), expected, "{body}");
    }
}

#[test]
fn nothing_is_shared_unless_asked_for_or_by_a_row_that_is_not_copied() {
    let body = "[{'id':1,'name':'Al'},{'id':2,'name':'Bo'},{'id':3,'name':'Cy'}]";
    assert_eq!(shared(body, Many, &asking()), ["Al"]);
    assert!(shared(body, Many, &four("")).is_empty());
}

#[test]
fn a_lone_row_shares_only_what_is_named_as_a_name() {
    assert_eq!(shared("[{'id':1,'name':'web','namespace':'default'}]", Many, &asking()), ["web"]);
}

#[test]
fn two_namesakes_do_not_hide_the_other_names() {
    let body = "[{'id':1,'name':'Al'},{'id':2,'name':'Bo'},{'id':3,'name':'Cy'},{'id':4,'name':'Al'}]";
    assert_eq!(shared(body, Many, &Options { count: Some(20), ..asking() }), ["Bo", "Cy"]);
}

#[test]
fn an_id_that_the_host_keeps_is_shared() {
    let keep = ["id".into()];
    assert_eq!(shared("[{'id':7,'sku':'A-9'}]", Many, &Options { keep: &keep, ..asking() }), ["7"]);
}

#[test]
fn dates_that_carry_a_series_on_are_shared() {
    let (_, reshaped) = run("[{'day':'2026-03-01','n':5},{'day':'2026-03-02','n':6}]", Many, &asking());
    assert_eq!(reshaped.shared, ["2026-03-03", "2026-03-04"]);
    assert!(reshaped.made_up.is_empty());
}

#[test]
fn the_copies_that_mixed_makes_share_too() {
    let body = "{'data':{'teams':{'edges':[{'node':{'id':'t1','name':'Web','open':true}}]}}}";
    let graphql = Options { dialect: Dialect::Graphql, ..asking() };
    assert!(shared(body, Mixed, &graphql).is_empty(), "its one copy has a long name");
    assert_eq!(shared(&body.replace("true", "false"), Mixed, &graphql), ["Web"]);
    let varied_in_place = "[{'id':1,'name':'Al','on':true},{'id':2,'name':'Bo','on':true}]";
    assert!(shared(varied_in_place, Mixed, &asking()).is_empty());
}

#[test]
fn a_sampled_row_shares_its_id() {
    let shape = expand(
        "{'schema':{'type':'array','items':{'properties':{'id':{'type':'integer'},'on':{'type':'boolean'}}}}}",
    );
    for state in [One, Many] {
        let (list, reshaped) = run("[]", state, &Options { shape: Some(shape.as_bytes()), ..asking() });
        assert_eq!(reshaped.shared, [list[0]["id"].to_string()]);
    }
}

#[test]
fn a_whole_body_gives_the_identities_of_its_records() {
    for (dialect, body, expected) in [
        (Dialect::Json, "{'id':1,'name':'Al','age':3,'team':$2,'pets':[$3]}", &["1", "2", "3"][..]),
        (Dialect::Json, "{'code':200,'message':'ok','nextCursor':'c','items':[{'name':'a\\/b'}]}", &["a/b"]),
        (Dialect::Json, "{'order':{'orderId':5,'total':9}}", &["5"]),
        (Dialect::Json, "{'u1':{'on':true},'u2':{'on':true}}", &["u1", "u2"]),
        (Dialect::Graphql, "{'data':{'me':$1},'extensions':$2}", &["1"]),
        (Dialect::Superjson, "{'json':[$1,$2]}", &["1", "2"]),
        (Dialect::Json, "{'ok':true}", &[]),
        (Dialect::Json, "{'id':", &[]),
    ] {
        let mut found = identities(expand(body).as_bytes(), dialect);
        found.sort();
        assert_eq!(found, expected, "{body}");
    }
}
