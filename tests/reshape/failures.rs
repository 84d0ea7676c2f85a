//! A failure in the shape that the API's client reads.

use maple_core::reshape::failure::{Hints, body};

use crate::*;

fn failure(status: u16, hints: Hints) -> (String, Value) {
    let request = br#"{"user":{"id":1,"email":"a","age":2}}"#;
    let (media_type, bytes) =
        body(status, &Hints { request_body: hints.request_body.or(Some(request)), ..hints });
    (media_type, serde_json::from_slice(&bytes).unwrap())
}

fn expected(text: &str) -> Value {
    parse(&text.replace('!', "'This value is not valid.'"))
}

#[test]
fn a_recorded_error_lends_its_structure_and_nothing_else() {
    for (status, recorded, wanted) in [
        (
            500,
            "{'error':{'code':'NO_TICKET','message':'Ticket 7 is gone','status':404,'requestId':'a1-b2'}}",
            "{'error':{'code':'INTERNAL_SERVER_ERROR','message':'Internal Server Error','status':500,'requestId':'00-00'}}",
        ),
        (
            403,
            "{'statusCode':400,'message':['a is bad','b is bad'],'error':'Bad Request'}",
            "{'statusCode':403,'message':['Forbidden'],'error':'Forbidden'}",
        ),
        (
            404,
            "{'ok':false,'status':'error','error':'not_authed','path':'/t/7','stack':['at a']}",
            "{'ok':false,'status':'error','error':'not_found','path':'','stack':[]}",
        ),
        (
            500,
            "{'type':'https://a.test/gone','title':'It is gone','errors':{'name':['Taken']}}",
            "{'type':'about:blank','title':'Internal Server Error','errors':{}}",
        ),
        (500, "{'name':['Taken']}", "{'message':'Internal Server Error'}"),
        (500, "<html>", "{'message':'Internal Server Error'}"),
        (422, "{'name':['Taken']}", "{'email':[!],'age':[!]}"),
        (
            422,
            "{'message':'Bad name','errors':{'name':'Taken now'}}",
            "{'message':'Unprocessable Content','errors':{'email':!,'age':!}}",
        ),
        (
            422,
            "{'errors':[{'field':'name','message':'Taken'}]}",
            "{'errors':[{'field':'email','message':!},{'field':'age','message':!}]}",
        ),
        (
            422,
            "{'detail':[{'loc':['body','name'],'msg':'Taken'}]}",
            "{'detail':[{'loc':['body','email'],'msg':!},{'loc':['body','age'],'msg':!}]}",
        ),
        (
            422,
            "{'detail':'Not found.'}",
            "{'detail':'Unprocessable Content','errors':{'email':[!],'age':[!]}}",
        ),
    ] {
        let hints = Hints { recorded: Some(expand(recorded).leak().as_bytes()), ..Hints::default() };
        assert_eq!(failure(status, hints), ("application/json".into(), expected(wanted)), "{recorded}");
    }
}

#[test]
fn the_hosts_body_comes_next_and_keeps_its_words() {
    let template = Some(&br#"{"fault":{"text":"Try again","status":500,"code":7}}"#[..]);
    let hints = Hints { template, accept: "application/problem+json", ..Hints::default() };
    assert_eq!(failure(403, hints).1, parse("{'fault':{'text':'Try again','status':403,'code':7}}"));
    assert_eq!(
        failure(403, Hints { recorded: Some(br#"{"msg":"a b"}"#), ..hints }).1,
        parse("{'msg':'Forbidden'}")
    );
}

#[test]
fn then_the_convention() {
    let (api, problem, plain) = ("application/vnd.api+json", "application/problem+json", "application/json");
    for (status, media_type, wanted) in [
        (403, api, "{'errors':[{'status':'403','title':'Forbidden'}]}"),
        (429, problem, "{'type':'about:blank','title':'Too Many Requests','status':429}"),
        (401, plain, "{'message':'Unauthorized'}"),
        (422, plain, "{'message':'Unprocessable Content','errors':{'email':[!],'age':[!]}}"),
    ] {
        let accept = format!("text/plain, {media_type};q=0.9");
        assert_eq!(
            failure(status, Hints { accept: &accept, ..Hints::default() }),
            (media_type.into(), expected(wanted))
        );
    }
    let request_body = Some(&br#"{"data":{"type":"a","attributes":{"title":"x"}}}"#[..]);
    let (_, invalid) = failure(422, Hints { accept: api, request_body, ..Hints::default() });
    assert_eq!(column(&invalid["errors"], "/source/pointer"), ["/data/attributes/title"]);
}

#[test]
fn a_form_has_fields_too() {
    for form in
        ["first+name=a", "--x\r\nContent-Disposition: form-data; name=\"first name\"\r\n\r\na\r\n--x--"]
    {
        let (_, invalid) = failure(422, Hints { request_body: Some(form.as_bytes()), ..Hints::default() });
        assert_eq!(invalid["errors"], expected("{'first name':[!]}"));
    }
}

#[test]
fn errors_that_were_nested_are_nested_as_the_request_is() {
    let request = expand("{'name':'a','address':{'city':'b'},'lines':[{'id':1,'count':2}],'tags':['a']}");
    for recorded in [
        "{'address':{'zip':['This field is required.']}}",
        "{'title':['Taken'],'status':{'code':['Taken']},'non_field_errors':['No']}",
        "{'rows':[{},{'count':['This field may not be null.']}]}",
    ] {
        let recorded = expand(recorded);
        let hints = Hints {
            recorded: Some(recorded.as_bytes()),
            request_body: Some(request.as_bytes()),
            ..Hints::default()
        };
        let wanted = "{'name':[!],'address':{'city':[!]},'lines':[{'count':[!]}],'tags':[!]}";
        assert_eq!(failure(422, hints).1, expected(wanted), "{recorded}");
        assert_eq!(failure(403, hints).1, parse("{'detail':'Forbidden'}"), "{recorded}");
    }
    for name in ["errors", "message", "fieldErrors"] {
        let recorded = expand(&format!("{{'{name}':{{'name':['Taken']}}}}"));
        let (_, invalid) = failure(422, Hints { recorded: Some(recorded.as_bytes()), ..Hints::default() });
        assert_eq!(invalid, expected(&format!("{{'{name}':{{'email':[!],'age':[!]}}}}")));
    }
}

#[test]
fn an_api_of_plain_words_fails_in_plain_words() {
    let recorded = |body: &'static str, media_type| Hints {
        recorded: Some(body.as_bytes()),
        recorded_type: Some(media_type),
        ..Hints::default()
    };
    let (text, json) = ("text/plain", "application/json");
    for (hints, media_type, wanted) in [
        (recorded("no such ticket\n", text), text, "Forbidden"),
        (recorded(r#""No such ticket""#, json), json, r#""Forbidden""#),
        (recorded(r#"{"Error":"No such ticket"}"#, json), json, r#"{"Error":"Forbidden"}"#),
        (recorded(r#"{"Error":"No such ticket"}"#, text), text, r#"{"Error":"Forbidden"}"#),
        (recorded(r#"[{"_1":2},"error","No way"]"#, json), json, r#"{"message":"Forbidden"}"#),
        (Hints { template: Some(br#""Try again""#), ..Hints::default() }, text, "Try again"),
        (
            Hints { shape: Some(br#"{"error":{"type":"string"}}"#), ..Hints::default() },
            json,
            r#""Forbidden""#,
        ),
        (Hints { accept: "text/plain,,", ..Hints::default() }, text, "Forbidden"),
    ] {
        assert_eq!(body(403, &hints), (media_type.into(), wanted.into()), "{wanted}");
    }
}

#[test]
fn an_api_whose_names_have_capitals_fails_with_such_names() {
    let answer = |body: &'static str| Hints { answer: Some(body.as_bytes()), ..Hints::default() };
    let capitals = answer(r#"{"total":1,"rows":[{"Subject":"a","From":"b","Read":true}]}"#);
    assert_eq!(failure(403, capitals).1, parse("{'Error':'Forbidden','Message':'Forbidden'}"));
    assert_eq!(failure(403, answer(r#"{"rates":{"EUR":1,"GBP":2}}"#)).1, parse("{'message':'Forbidden'}"));
}
