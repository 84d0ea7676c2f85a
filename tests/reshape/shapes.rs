//! What a schema adds to each state, and samples of one.

use maple_core::recipe::BodyState::*;
use maple_core::reshape::failure::{Hints, body};
use maple_core::reshape::{Dialect, Options, sample};

use crate::*;

fn shape(schema: &str) -> &'static [u8] {
    expand(&format!("{{'schema':{schema}}}")).leak().as_bytes()
}

fn under(schema: &str) -> Options<'static> {
    Options { shape: Some(shape(schema)), ..four("") }
}

/// The schema of a list of records with these properties, which `rest` may say more about.
fn rows(properties: &str, rest: &str) -> String {
    format!("{{'type':'array','items':{{'properties':{{'id':{{'type':'integer'}},{properties}}}{rest}}}}}")
}

fn sampled(schema: &str) -> Value {
    serde_json::from_slice(&sample(shape(schema)).unwrap().0).unwrap()
}

#[test]
fn no_next_page_is_said_as_the_schema_allows() {
    for (name, next, required, expected) in [
        ("next", "{'type':['string','null']}", "'next'", ",'next':null"),
        ("next", "{'type':'string'}", "", ""),
        ("next", "{'type':'string'}", "'next'", ",'next':'a'"),
        ("nextPageToken", "{'type':'string','nullable':true}", "'nextPageToken'", ",'nextPageToken':null"),
    ] {
        let schema = format!(
            "{{'properties':{{'{name}':{next},'pages':{{'type':'integer','minimum':1}}}},'required':[{required}]}}"
        );
        check(
            Empty,
            &under(&schema),
            &[(
                &format!("{{'items':[$1],'pages':3,'{name}':'a'}}"),
                &format!("{{'items':[],'pages':1{expected}}}"),
            )],
        );
    }
}

#[test]
fn a_list_keeps_within_its_size() {
    let options = under("{'type':'array','minItems':2,'maxItems':3}");
    for (state, expected) in [(Empty, "[$1,$2]"), (One, "[$1,$2]"), (Many, "=")] {
        check(state, &options, &[("[$1,$2,$3]", expected)]);
    }
    check(Many, &options, &[("[$1,$2]", "'#3'")]);
    check(Many, &under("{'type':'array','uniqueItems':true}"), &[("[{'on':true}]", "=")]);
}

#[test]
fn an_empty_list_gets_an_item_from_the_schema() {
    let options = under(&format!(
        "{{'properties':{{'items':{}}}}}",
        rows("'name':{'type':'string','example':'Core'}", "")
    ));
    check(One, &options, &[("{'items':[],'total':0}", "{'items':[{'id':1,'name':'Core'}],'total':1}")]);
    let (many, reshaped) = run("{'items':[],'total':0}", Many, &options);
    assert!(reshaped.sampled && distinct(&column(&many["items"], "/id")) == 4);
    let recording = expand("{'items':[$7],'total':1}");
    let (one, reshaped) =
        run("{'items':[],'total':0}", One, &Options { recording: Some(recording.as_bytes()), ..options });
    assert_eq!((&one["items"][0], reshaped.sampled), (&parse("$7"), false));
}

#[test]
fn copies_show_every_status_and_keep_their_ids_in_bounds() {
    let schema =
        "{'items':{'properties':{'id':{'type':'integer','maximum':99},'status':{'enum':['a','b','c']}}}}";
    let (many, _) = run("[{'id':1,'status':'a'}]", Many, &under(schema));
    assert_eq!(column(&many, "/status"), ["a", "b", "c", "a"]);
    let ids = column(&many, "/id");
    assert!(distinct(&ids) == 4 && ids.iter().all(|id| id.as_u64().unwrap() <= 99));
}

#[test]
fn long_goes_to_the_limit_exactly() {
    let long = |value: &str, schema: &str| {
        run(&format!("{{{value}}}"), Long, &under(&format!("{{'additionalProperties':{schema}}}")))
            .0
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap()
            .clone()
    };
    assert_eq!(long("'x':'ab cd'", "{'maxLength':12}"), "ab cd ab cda");
    assert_eq!(long("'title':'東京'", "{'maxLength':5}"), "東京東京東");
    assert_eq!(long("'title':'e\\u0301a'", "{'maxLength':5}"), "e\u{301}ae");
    assert_eq!(long("'email':'ops@a.test'", "{'maxLength':15}"), "ops.ops@a.test");
    assert_eq!(long("'title':'Hi'", "{'maxLength':1000000}").as_str().unwrap().len(), 10_000);
    assert_eq!(long("'price':5", "{'maximum':500}"), 500);
    for schema in ["{'enum':['Hi']}", "{'const':'Hi'}", "{'pattern':'^H'}", "{'format':'hostname'}"] {
        assert_eq!(long("'title':'Hi'", schema), "Hi");
    }
}

#[test]
fn sparse_goes_by_the_schema_rather_than_the_body() {
    let record = "{'properties':{'id':{},'a':{'type':['string','null']},'b':{'type':'string'},'c':{'type':'string'}},'required':['a','c']}";
    check(
        Sparse,
        &under(record),
        &[("{'id':1,'a':'x','b':'x','c':'x','d':'x'}", "{'id':1,'a':null,'c':'x','d':'x'}")],
    );
    check(
        Sparse,
        &under(&format!("{{'properties':{{'user':{record}}}}}")),
        &[("{'user':{'a':'x','c':'x'}}", "{'user':{'a':null,'c':'x'}}")],
    );
    check(
        Sparse,
        &under("{'properties':{'items':{},'meta':{},'note':{}}}"),
        &[("{'items':[$1],'meta':{'total':1},'note':'x'}", "{'items':[$1],'meta':{'total':1}}")],
    );
    let unique = under("{'uniqueItems':true,'items':{'properties':{'a':{}}}}");
    check(
        Sparse,
        &unique,
        &[("[{'id':1,'a':1},{'id':1,'a':2}]", "="), ("[{'id':1,'a':1},{'id':2,'a':2}]", "[$1,$2]")],
    );
    let graphql = Options { dialect: Dialect::Graphql, ..under(record) };
    check(Sparse, &graphql, &[("{'data':{'a':'x','b':'x'}}", "{'data':{'a':null,'b':'x'}}")]);
}

#[test]
fn a_discriminator_picks_the_variant() {
    let schema = "{'items':{'oneOf':[{'$ref':'#/$defs/Cat'},{'$ref':'#/$defs/Dog'}],'discriminator':{'propertyName':'pet','mapping':{'hound':'#/$defs/Dog'}}},\
        '$defs':{'Cat':{'properties':{'pet':{'type':'string'},'a':{}},'required':['a']},'Dog':{'properties':{'pet':{'type':'string'},'a':{}}}}}";
    check(
        Sparse,
        &under(schema),
        &[("[{'pet':'Cat','a':1},{'pet':'hound','a':1}]", "[{'pet':'Cat','a':1},{'pet':'hound'}]")],
    );
    assert_eq!(sampled(schema)[0]["pet"], "Cat");
}

#[test]
fn mixed_shows_what_no_row_has() {
    let schema = rows(
        "'status':{'enum':['a','b','c']},'due':{'type':['string','null'],'format':'date'},'rank':{'type':'integer'}",
        ",'required':['status','due']",
    );
    let (mixed, _) = run("[{'id':1,'status':'a','due':null}]", Mixed, &under(&schema));
    assert_eq!(column(&mixed, "/status"), ["a", "b", "c"]);
    assert_eq!(column(&mixed, "/due")[..2], [parse("'2026-01-11'"), Value::Null]);
    assert_eq!(column(&mixed, "/rank")[..2], [parse("1"), Value::Null]);
}

#[test]
fn a_sample_takes_the_most_particular_value() {
    for (schema, expected) in [
        ("{'const':5,'default':6}", "5"),
        ("{'enum':[null,'a','b'],'example':'b'}", "'a'"),
        ("{'type':'integer','example':'seven','default':7}", "7"),
        ("{'type':'integer','minimum':3,'exclusiveMinimum':true}", "4"),
        ("{'type':'number','minimum':-2.5e-2,'maximum':-0.01}", "-0.025"),
        ("{'type':'string','format':'date','example':'Monday'}", "'2026-01-11'"),
        (
            "{'oneOf':[{'properties':{'a':{'const':1}}},{'properties':{'a':{'type':'string'}},'required':['a']}]}",
            "{}",
        ),
        ("{'type':['null','string']}", "'text'"),
        ("{'type':'string','pattern':'^(?:ab|c)[^a-z]\\\\.\\\\d{2,}$'}", "'abA.00'"),
        (
            "{'allOf':[{'properties':{'a':{'type':'boolean'}}},{'properties':{'pin':{'writeOnly':true}}}]}",
            "{'a':false}",
        ),
    ] {
        assert_eq!(sampled(schema), parse(expected), "{schema}");
    }
    assert_eq!(sampled("{'properties':{'a':{'$ref':'#'}}}").to_string().matches('a').count(), 8);
    for endless in
        ["false", "{'properties':{'a':{'$ref':'#'}},'required':['a']}", "{'type':'array','minItems':1e9}"]
    {
        assert!(sample(shape(endless)).is_none(), "{endless}");
    }
    assert_eq!(sampled("{'oneOf':[{'$ref':'#'},{'allOf':[{'$ref':'#'}]}],'type':'boolean'}"), false);
}

#[test]
fn a_sample_is_a_whole_collection() {
    let schema = format!(
        "{{'properties':{{'items':{},'total':{{'type':'integer','minimum':0}},'next':{{'type':['string','null']}}}}}}",
        rows("'a':false", "")
    );
    assert_eq!(sampled(&schema), parse("{'items':[$1],'total':1,'next':null}"));
    for state in [Many, Long] {
        check(state, &Options { url: "?page=2", ..under(&rows("'a':false", "")) }, &[("[$1]", "[]")]);
    }
}

#[test]
fn a_superjson_sample_has_dates_and_bigints() {
    let shape = expand(
        "{'superjson':true,'schema':{'items':{'properties':{'a.t':{'type':'string','format':'date-time'},'n':{'type':'integer','format':'bigint'}}}}}",
    );
    let expected = r"{'json':[{'a.t':'2026-01-11T09:30:00.000Z','n':'1'}],'meta':{'values':{'0.a\\.t':['Date'],'0.n':['bigint']},'v':1}}";
    let (body, dialect) = sample(shape.as_bytes()).unwrap();
    assert!(dialect == Dialect::Superjson && body == expand(expected).as_bytes());
    check(
        One,
        &Options { shape: Some(shape.as_bytes()), dialect, ..Options::default() },
        &[("{'json':[]}", expected)],
    );
}

#[test]
fn a_failure_is_valid_for_the_error_schema() {
    let shape = expand(
        "{'error':{'properties':{'code':{'enum':['BAD_INPUT','NOT_FOUND']},'message':{'type':'string'},'status':{'type':'integer'}},'additionalProperties':false}}",
    );
    let hints = Hints {
        shape: Some(shape.as_bytes()),
        template: Some(b"{\"a\":1}"),
        request_body: Some(b"a=1"),
        ..Hints::default()
    };
    let failure = |status| serde_json::from_slice::<Value>(&body(status, &hints).1).unwrap();
    assert_eq!(failure(404), parse("{'code':'NOT_FOUND','message':'Not Found','status':404}"));
    assert_eq!(failure(422), parse("{'code':'BAD_INPUT','message':'Unprocessable Content','status':422}"));
}
