//! `long` grows what a person reads and nothing that a program does.

use maple_core::recipe::BodyState::Long;
use maple_core::reshape::Options;

use crate::*;

fn grown(member: &str) -> Value {
    shaped(&format!("{{{member}}}"), Long).as_object().unwrap().values().next().unwrap().clone()
}

#[test]
fn what_a_program_reads_stays() {
    let members = "'__typename':'User'|'x':'ACTIVE'|'type':'Pull request'|'kind':'a b c'|'status':'In progress'|'role':'Team lead'|\
        'x':'USD'|'x':'Europe/Paris'|'x':'en-US'|'x':'text/html; charset=utf-8'|'x':'+1 (555) 010 0199'|'x':'2024-01-01 10:00'|\
        'x':'Mon, 02 Jan 2006 15:04:05 GMT'|'x':'January 5th, 2024'|'title':'2024-01-01'|\
        'x':'Tue Jan 02 2024 10:00:00 GMT+0100 (Central European Standard Time)'|'code':0|'status':200|'created':1700000000|\
        'lat':48.8|'rating':4|'percent':12|'year':2024|'tax_rate':20|'tax':0.2|'phase':'Waiting'|'cpu':'5m'|'owner':'usr_9x'|\
        'width':'300'|'offset':20|'x':'+02:00'|'image':'https://a.test/a.png'|'avatar_url':'https://a.test/1'|\
        'url':'https://api.a.test/t/1'|'website':'https://a.test/?sig=1'|'token':'a b c'|'nextCursor':'abc'|'id':'first post'|\
        'iconName':'wrench'|'color':'dark blue'|'message':'success'|'body':'{\\'a\\': 1}'|'x':'Bearer abc123'|'name':''|\
        'points':[1,2,3]|'role':{'name':'admin'}|'className':'btn btn-primary'|'stars':4|'slug':'507f191e810c19729de860ea'|'columnCount':3|\
        'mac_address':'aa:bb:cc:dd:ee:ff'|'x':'scale(2) rotate(3deg)'|'_shards':{'total':4}|'ssh_url':'git@a.test:b/c.git'|'total_pages':3|'country':'United States'|'name':'1da148b4-cef5-41e4-ac24-3c970e4a436a'";
    let bodies: Vec<_> = members.split('|').map(|member| format!("{{{member}}}")).collect();
    let cases: Vec<_> = bodies.iter().map(|body| (body.as_str(), "=")).collect();
    check(Long, &Options::default(), &cases);
    check(
        Long,
        &Options::default(),
        &[
            ("{'items':[$1],'total':9,'count':1,'page':1}", "="),
            ("{'columns':[{'name':'id'}],'rows':[[1]]}", "="),
        ],
    );
}

#[test]
fn amounts_and_tallies_widen() {
    check(
        Long,
        &Options::default(),
        &[
            (
                "{'price':'19.99','amount_due':10,'balance':-3.50,'likes':0,'commentCount':3}",
                "{'price':'1234567.99','amount_due':1234567,'balance':-1234567.50,'likes':1234567,'commentCount':1234567}",
            ),
            (
                "{'id':1,'total':25,'currency':'usd','items':[$1]}",
                "{'id':1,'total':1234567,'currency':'usd','items':[$1]}",
            ),
            ("{'amount':98765432}", "="),
        ],
    );
}

#[test]
fn text_grows_in_the_shape_it_has() {
    assert_eq!(grown("'name':'ada'"), ["ada"; 11].join("-"));
    assert_eq!(grown("'categoryName':'books'"), ["books"; 7].join("-"));
    assert_eq!(grown("'title':'hi'"), ["hi"; 16].join(" "));
    assert_eq!(grown("'label':'IBM'"), ["IBM"; 11].join(" "));
    assert_eq!(grown("'x':'It stops halfway.'"), ["It stops halfway."; 4].join(" "));
    assert_eq!(grown("'slug':'fix-chart'"), ["fix-chart"; 4].join("-"));
    assert_eq!(grown("'filename':'report.pdf'"), ["report"; 6].join("-") + ".pdf");
    assert_eq!(grown("'email':'ops@a.test'"), ["ops"; 16].join(".") + "@a.test");
    assert_eq!(
        grown("'website':'https://example.test/a'"),
        format!("https://example.test/{}/a", ["example"; 10].join("-"))
    );
    assert_eq!(grown("'title':'東京の天気'"), "東京の天気".repeat(7));
    assert_eq!(grown("'title':'\\u6771\\u4eac'"), "東京".repeat(16));
    assert_eq!(grown("'title':'\\ud83d\\ude2d'"), ["😭"; 16].join(" "));
    assert_eq!(
        grown("'body':'<p class=\\'a b\\'>Hi &amp; bye</p>\\n<style>p {}</style>'"),
        format!("<p class=\"a b\">{}</p>\n<style>p {{}}</style>", ["Hi &amp; bye"; 4].join(" "))
    );
    assert_eq!(grown("'html':'\\u003cb\\u003eHi\\u003c/b\\u003e'"), "<b>Hi Hi Hi Hi</b>");
}

#[test]
fn no_text_grows_past_ten_thousand_characters() {
    for words in [300, 499, 500, 501, 900] {
        let length = grown(&format!("'body':'{}'", "wörd ".repeat(words))).as_str().unwrap().chars().count();
        assert!((words * 10..=10_000).contains(&length), "{words} words gave {length}");
    }
}
