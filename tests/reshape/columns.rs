//! `long` judges a field by its whole column, and by what else in the answer spells its values.

use maple_core::recipe::BodyState::Long;

use crate::*;

/// The values at a pointer in each of a body's `rows`, before and after.
fn before_and_after(body: &str, pointer: &str) -> Vec<(String, String)> {
    let texts = |body: Value| -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        column(&body["rows"], pointer).iter().map(text).collect()
    };
    texts(parse(body)).into_iter().zip(texts(shaped(body, Long))).collect()
}

#[test]
fn what_a_program_reads_stays_whatever_it_is_called() {
    for (body, pointer) in [
        ("{'rows':[{'title':'Old roads','name':'roads','href':'/maps/roads'}]}", "/name"),
        ("{'rows':[{'title':'Night shift','name':'n1'}],'active':{'queueId':'n1'}}", "/name"),
        (
            "{'rows':[{'name':'In review'},{'name':'Done'}],'cards':[{'status':'Done'},{'status':'In review'}]}",
            "/name",
        ),
        ("{'rows':[{'name':'price'},{'name':'stock'}],'sample':{'price':1,'stock':2}}", "/name"),
        (
            "{'rows':[{'title':'Wells','table_name':'wells_v2'},{'title':'Pipes','table_name':'pipes'}]}",
            "/table_name",
        ),
        ("{'rows':[{'name':'arn:aws:sns:eu-west-1:1:alerts'},{'name':'projects/a/zones/b'}]}", "/name"),
        ("{'rows':[{'name':'web','selfLink':'/pods/web'}]}", "/name"),
        ("{'rows':[{'name':'due_date','old':'a'}]}", "/name"),
        ("{'rows':[{'id':1,'product_name':'payment_gateway'}]}", "/product_name"),
        ("{'rows':[{'login':'octo','nameWithOwner':'octo/cli'}]}", "/login"),
        ("{'rows':[{'ClassName':'Product'}]}", "/ClassName"),
        ("{'rows':[{'id':1,'region':{'id':2,'slug':'nyc'}}]}", "/region/slug"),
        ("{'rows':[{'post':'Standard'},{'post':'Express'},{'post':'Pickup'},{'post':'Overnight'}]}", "/post"),
        ("{'rows':[{'price':'9.50','stars':4.25}]}", "/stars"),
        ("{'rows':[{'clauseNames':['summary']}]}", "/clauseNames"),
        (
            "{'rows':[{'outcome':'Passed'},{'outcome':'Failed'},{'outcome':'Passed'},{'outcome':'Passed'}]}",
            "/outcome",
        ),
        ("{'rows':[{'comments':[{'on':true}],'commentCount':1}]}", "/commentCount"),
        ("{'rows':[{'numFound':1,'result':{'a':1,'b':2}}]}", "/numFound"),
        ("{'rows':[{'price':'9.50','weight':'1.25'}]}", "/weight"),
    ] {
        assert!(before_and_after(body, pointer).iter().all(|(real, long)| real == long), "{body}");
    }
}

#[test]
fn a_column_that_people_read_grows_whole() {
    for (body, pointer) in [
        (
            "{'rows':[{'port':'Leith'},{'port':'Great Yarmouth'},{'port':'Z\\u00fcrich'},{'port':'USA'}]}",
            "/port",
        ),
        (
            "{'rows':[{'town':'Alness'},{'town':'Brora'},{'town':'Cullen'},{'town':'Dornoch'},{'town':'Elgin'},{'town':'Forres'}]}",
            "/town",
        ),
        (&format!("{{'rows':[{}{{'breed':'Great Dane'}}]}}", "{'breed':'Pug'},".repeat(9)), "/breed"),
        ("{'rows':[{'key':'admin','displayName':'admin','email':'a@a.test'}]}", "/displayName"),
        (
            "{'rows':[{'artist':'USAO','path':'USAO/a.mp3'},{'artist':'Ten Walls','path':'Ten Walls/b.mp3'}]}",
            "/artist",
        ),
        ("{'rows':[{'id':1,'name':'my_net'}]}", "/name"),
        ("{'rows':[{'title':'Re:hello'}]}", "/title"),
        ("{'rows':[[1,'Alness'],[2,'Fort William'],[3,'Brora']]}", "/1"),
        ("{'rows':[{'name':'dev','login':'dev','url':'/users/dev'}]}", "/name"),
        ("{'rows':[{'name':'a.txt','_links':{'self':'/files/a.txt'}}]}", "/name"),
        (
            "{'rows':[{'name':'go','uri':'/l/go'},{'name':'c','uri':'/l/c'},{'name':'My list','uri':'/l/my'}]}",
            "/name",
        ),
    ] {
        assert!(before_and_after(body, pointer).iter().all(|(_, long)| long.len() >= 28), "{body}");
    }
}

#[test]
fn a_handle_gains_no_space() {
    for (body, pointer) in [
        ("{'rows':[{'branchName':'Docs'},{'branchName':'Pager'}]}", "/branchName"),
        ("{'rows':[{'tag':{'name':'Stable'}}]}", "/tag/name"),
        ("{'rows':[{'name':'main'},{'name':'v3.1'}]}", "/name"),
    ] {
        assert!(before_and_after(body, pointer).iter().all(|(_, long)| !long.contains(' ')), "{body}");
    }
}

#[test]
fn a_figure_beside_money_widens_with_it() {
    for (body, pointer) in [
        ("{'rows':[{'price':'8.00','owed':'-3.50'}]}", "/owed"),
        ("{'rows':[{'amount':1000,'fee':59,'remainder':941}]}", "/remainder"),
        ("{'rows':[{'total':20,'paid':7.5}]}", "/paid"),
        ("{'rows':[{'price':{'monthly':5}}]}", "/price/monthly"),
        ("{'rows':[{'currency_code':'EUR','value':12}]}", "/value"),
    ] {
        assert!(before_and_after(body, pointer).iter().all(|(_, long)| long.contains("1234567")), "{body}");
    }
}
