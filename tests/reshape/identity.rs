//! What tells a copy from its source.

use base64::Engine;
use maple_core::recipe::BodyState::Many;
use maple_core::reshape::Options;

use crate::*;

/// Fifty copies of a list of two, the second being the first with `2` for each `1`.
fn fifty(item: &str) -> Value {
    shaped(&format!("[{item},{}]", item.replace('1', "2")), Many)
}

#[test]
fn the_identity_is_inferred() {
    for (item, pointer) in [
        ("{'pk':1}", "/pk"),
        ("{'objectID':'1'}", "/objectID"),
        ("{'@id':'/books/1'}", "/@id"),
        ("{'userId':1,'orderId':1}", "/orderId"),
        ("{'sku':'AB-1'}", "/sku"),
        ("{'hash':'9fceb01'}", "/hash"),
        ("{'metadata':{'uid':'a1'}}", "/metadata/uid"),
        ("{'cursor':'c1','node':{'id':1}}", "/node/id"),
        ("{'cursor':'c1','node':{'id':1}}", "/cursor"),
        ("{'cursor':'c1','node':{'name':'a1'}}", "/node/name"),
        ("{'_links':{'self':{'href':'http://a.test/t/1'}}}", "/_links/self/href"),
        ("{'_id':{'$oid':'507f191e810c19729de860e1'}}", "/_id/$oid"),
        ("{'id':{'kind':'video','videoId':'a1'}}", "/id/videoId"),
        ("{'id':1,'slug':'post-1a'}", "/slug"),
        ("{'number':1}", "/number"),
        ("{'name':'a1','url':'/p/1/'}", "/url"),
        ("{'name':'Team 1'}", "/name"),
        ("{'url':'https://a1.test'}", "/url"),
        ("{'email':'ops1@a.test'}", "/email"),
        ("{'added':true,'track':{'id':1}}", "/track/id"),
        ("{'date':'2024-03-01','visits':5}", "/date"),
        ("{'week':900000001}", "/week"),
        ("[1,'a']", "/0"),
        ("'tag1x'", ""),
    ] {
        assert_eq!(distinct(&column(&fifty(item), pointer)), 50, "{item}");
    }
}

#[test]
fn an_id_is_renewed_wherever_its_item_embeds_it() {
    let list =
        fifty("{'id':1,'id_str':'1','url':'http://127.0.0.3/v1/t/1?a=b','links':{'edit':'/t/1/edit'}}");
    for item in list.as_array().unwrap().iter().skip(2) {
        let id = &item["id"];
        assert_eq!(item["id_str"], id.to_string());
        assert!(item["url"].as_str().unwrap().ends_with(&format!("/t/{id}?a=b")), "{item}");
        assert_eq!(item["links"]["edit"], format!("/t/{id}/edit"));
    }
    let pod = &fifty("{'uid':'9','name':'Web1','selfLink':'/pods/Web1'}")[9];
    assert!(
        pod["name"]
            .as_str()
            .is_some_and(|name| !name.contains(' ') && pod["selfLink"] == format!("/pods/{name}"))
    );
    let issue = &fifty("{'id':901,'number':1,'html_url':'https://a.test/issues/1'}")[9];
    assert_eq!(issue["html_url"], format!("https://a.test/issues/{}", issue["number"]));
    assert!(issue["number"].as_u64().unwrap() > 1_000_000);
}

#[test]
fn references_and_coincidences_are_left_alone() {
    let list = fifty(
        "{'id':1,'owner':{'id':1,'url':'/users/1'},'teamId':1,'qty':1,'title':'Top 1','avatar':'/img/1.png','source':{'id':1},'author_url':'/users/1','_links':{'team':{'href':'/teams/1'}}}",
    );
    for pointer in ["/owner", "/teamId", "/qty", "/title", "/avatar", "/source", "/author_url", "/_links"] {
        assert_eq!(distinct(&column(&list, pointer)), 2, "{pointer}");
    }
}

#[test]
fn a_new_id_has_the_format_of_the_real_one() {
    let hex = |text: &str| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'));
    let decoded =
        |text: &str| String::from_utf8(base64::prelude::BASE64_STANDARD.decode(text).unwrap()).unwrap();
    type Fits<'f> = &'f dyn Fn(&str) -> bool;
    let formats: [(&str, Fits); 8] = [
        ("1da148b4-cef5-41e4-ac24-3c970e4a436a", &|id| {
            hex(id) && id.len() == 36 && id.starts_with("1da148b4-cef5-41e4-ac24-")
        }),
        ("1da148b4-cef5-41e4-ac24-000000000001", &|id| hex(id) && id.len() == 36),
        ("01ARZ3NDEKTSV4RRFFQ69G5FAV", &|id| {
            id.len() == 26 && id.chars().all(|c| "0123456789ABCDEFGHJKMNPQRSTVWXYZ".contains(c))
        }),
        ("507f191e810c19729de860ea", &|id| hex(id) && id.len() == 24),
        ("42", &|id| id.parse::<i32>().is_ok()),
        ("cus_QXg1o8vcGmoR32", &|id| id.len() == 18 && id.starts_with("cus_")),
        ("VXNlcjox", &|id| decoded(id).strip_prefix("User:").unwrap().parse::<u32>().is_ok()),
        ("gid://shop/Product/7", &|id| {
            id.strip_prefix("gid://shop/Product/").unwrap().parse::<u32>().is_ok()
        }),
    ];
    for (real, fits) in formats {
        let ids = column(&shaped(&format!("[{{'id':'{real}'}}]"), Many), "/id");
        assert_eq!(distinct(&ids), 50, "{real}");
        ids.iter().for_each(|id| assert!(fits(id.as_str().unwrap()), "{real} became {id}"));
    }
}

#[test]
fn made_up_numbers_are_far_from_real_ones_and_lead_back_to_them() {
    let (list, reshaped) = run("[$1,$2,{'id':2100000000}]", Many, &Options::default());
    assert_eq!(reshaped.made_up.len(), 47);
    for (place, (id, made_up)) in column(&list, "/id").iter().skip(3).zip(&reshaped.made_up).enumerate() {
        assert!((1_000_001..=i32::MAX as u64).contains(&id.as_u64().unwrap()));
        assert_eq!(
            (made_up.id.clone(), made_up.source.clone()),
            (id.to_string(), list[place % 3]["id"].to_string())
        );
    }
    let big = column(&shaped("[{'id':9007199254740993123}]", Many), "/id");
    assert!(distinct(&big) == 50 && big.iter().all(|id| id.as_i64().is_some()));
}

#[test]
fn a_lookup_is_not_padded() {
    for url in
        ["/t?id=eq.7", "/t?id=7&id=8", "/t?ids=7,8", "/t?filter=%7B%22id%22%3A%5B7%5D%7D", "/t?filter[id]=7"]
    {
        check(Many, &four(url), &[("[$7]", "=")]);
    }
    for url in ["/t?id=gt.7", "/t?teamId=7", "/t?id=9"] {
        check(Many, &four(url), &[("[$7]", "'#4'")]);
    }
    check(Many, &four("/users?email=ops%40a.test"), &[("[{'id':1,'email':'ops@a.test'}]", "=")]);
    check(Many, &four("/orders?order_id=eq.7"), &[("[{'order_id':7}]", "=")]);
    check(Many, &four("?id=7"), &[("{'id':7,'members':[$7]}", "{'id':7,'members':'#4'}")]);
}

#[test]
fn a_host_can_name_the_identity() {
    let id = ["ref.code".into()];
    let (list, _) = run("[{'id':1,'ref':{'code':'A1'}}]", Many, &Options { id: &id, ..Options::default() });
    assert_eq!((distinct(&column(&list, "/ref/code")), distinct(&column(&list, "/id"))), (50, 1));
    assert!(run("[{'on':true}]", Many, &Options::default()).1.note.contains("no id found"));
}
