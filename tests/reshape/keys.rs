//! What else a program could find a row by is made up in a copy too.

use maple_core::recipe::BodyState::Many;
use maple_core::reshape::{Dialect, MadeUp, Options, open};

use crate::*;

/// Fifty rows from two, in a list of this name. In the second row each `~` is `b` and each `#` is 2,
/// and in the first `a` and 1.
fn fifty(name: &str, row: &str) -> (Value, Vec<MadeUp>) {
    let [first, second] =
        [("a", "1"), ("b", "2")].map(|(letter, digit)| row.replace('~', letter).replace('#', digit));
    let (body, reshaped) = run(&format!("{{'{name}':[{first},{second}]}}"), Many, &Options::default());
    (body[name].clone(), reshaped.made_up)
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

#[test]
fn a_key_differs_in_every_copy_and_leads_back_to_its_source() {
    for (name, row, pointer) in [
        ("content", "{'name':'~.txt','path':'docs/~.txt','size':#}", "/path"),
        ("content", "{'id':#,'name':'~.txt','path':'/docs/~.txt'}", "/path"),
        ("files", "{'id':#,'title':'Notes','relative_path':'My Notes/~ draft.md'}", "/relative_path"),
        ("items", "{'label':'Draft ~','location':'docs/x~.txt'}", "/location"),
        ("uploads", "{'id':#,'fileName':'~.pdf'}", "/fileName"),
        ("people", "{'id':#,'email':'~@a.test'}", "/email"),
        ("people", "{'id':#,'attributes':{'handle':'~nna'}}", "/attributes/handle"),
        ("coupons", "{'id':#,'code':'SAVE#0'}", "/code"),
        ("orders", "{'id':#,'orderNumber':70#}", "/orderNumber"),
        ("orders", "{'id':#,'external_id':'x~'}", "/external_id"),
        ("posts", "{'id':#,'url':'https://a.test/posts/on-~'}", "/url"),
        ("items", "{'id':#,'href':'/read/on-~'}", "/href"),
        (
            "executions",
            "{'execution':{'workflowId':'w-~','runId':'r#'},'at':'2026-03-0#'}",
            "/execution/runId",
        ),
        ("executions", "{'id':#,'execution':{'workflowId':'w-~','runId':'r#'}}", "/execution/runId"),
        ("items", "{'name':'Night ~','ref':{'zone':'eu','runId':'r#'}}", "/ref/runId"),
        ("jobs", "{'projectId':#,'jobReference':{'name':'x','jobId':'j~'}}", "/jobReference/jobId"),
        (
            "items",
            "{'tag_name':'v2.#','name':'Kiln ~','_links':{'self':'https://a.test/r/v2.#'}}",
            "/tag_name",
        ),
        ("items", "{'title':'T~','topic':'on-~','href':'/topics/on-~/view'}", "/topic"),
        ("items", "{'name':'Firm ~','ticker':'X~','selfUrl':'https://a.test/s/X~'}", "/ticker"),
        ("items", "{'version':'1.#.0','links':{'self':{'href':'https://a.test/p/1.#.0'}}}", "/version"),
        ("items", "{'nameWithOwner':'o/~','pushedAt':'2026-03-0#T10:00:00Z'}", "/nameWithOwner"),
        ("items", "{'dealID':'#','dealPHID':'PHID-~'}", "/dealPHID"),
        ("items", "{'pageid':7#,'userid':#}", "/pageid"),
        ("items", "{'id':#,'phid':'PHID-~'}", "/phid"),
        ("records", "{'recordName':'Note/X~','created':{'deviceID':'d#'}}", "/recordName"),
        ("items", "{'id':#,'name':'kiln-~'}", "/name"),
        ("items", "{'info':{'id':'n#','name':'zone-~'},'open':true}", "/info/name"),
        ("items", "{'id':#,'a':{'b':{'c':{'d':{'traceId':'4f9a7c#e~'}}}}}", "/a/b/c/d/traceId"),
        ("items", "{'id':#,'digest':'9f86d081884c7d659a2feaa0c55ad01#'}", "/digest"),
        ("items", "{'id':#,'branch':'fix-~','web_url':'https://a.test/tree/fix-~/'}", "/branch"),
    ] {
        let (list, made_up) = fifty(name, row);
        let values = column(&list, pointer);
        assert_eq!(distinct(&values), 50, "{row}");
        for (place, value) in values.iter().enumerate().skip(2) {
            let expected = MadeUp { id: text(value), source: text(&values[place % 2]) };
            assert!(made_up.contains(&expected), "{row}: {expected:?}");
        }
    }
}

#[test]
fn a_name_stays_in_step_with_its_path_and_keeps_its_extension() {
    for (row, extension) in [
        ("{'name':'~.txt','path':'docs/~.txt'}", ".txt"),
        ("{'id':#,'name':'Take ~.mp3','path':'My Songs\\/Take ~.mp3'}", ".mp3"),
        ("{'id':#,'name':'~.mp3','path':'songs/~.mp3'}", ".mp3"),
        ("{'id':#,'name':'README.md','path':'~/README.md'}", ".md"),
    ] {
        let (list, _) = fifty("items", row);
        assert_eq!(distinct(&column(&list, "/path")), 50, "{row}");
        for copy in list.as_array().unwrap() {
            let name = text(&copy["name"]);
            assert!(
                name.ends_with(extension) && text(&copy["path"]).ends_with(&format!("/{name}")),
                "{copy}"
            );
        }
    }
    let person = &fifty("items", "{'id':#,'login':'~','email':'~@~.test'}").0[2];
    assert_eq!(person["email"], format!("{}@a.test", text(&person["login"])));
}

#[test]
fn references_and_what_a_page_looks_up_keep_their_values() {
    for (row, pointers) in [
        ("{'path':'docs/~','ownerId':#,'author':{'id':#,'email':'~@a.test'}}", "/ownerId /author"),
        ("{'format':'zi~','url':'/get/all.zi~'}", "/format"),
        ("{'text':'Note ~','author':{'id':#,'name':'Al ~'}}", "/author"),
        ("{'id':#,'email':'~nna@a.test','invitedBy':{'id':9,'contact':'~nna@a.test'}}", "/invitedBy"),
        (
            "{'id':#,'projectSlug':'p-~','parent_path':'d/~','fileId':#,'commit':{'sha':'~'}}",
            "/projectSlug /parent_path /fileId /commit",
        ),
        (
            "{'id':#,'code':'~u','countryCode':'f~','number':'+4412#','email':'d~ily'}",
            "/code /countryCode /number /email",
        ),
        ("{'id':#,'code':40#,'url':'/up/~.png','link':'https://~.test/read'}", "/code /url /link"),
    ] {
        let (list, _) = fifty("comments", row);
        for pointer in pointers.split(' ') {
            assert_eq!(distinct(&column(&list, pointer)), 2, "{row}: {pointer}");
        }
    }
    assert_eq!(distinct(&column(&fifty("items", "{'id':#,'path':'docs'}").0, "/path")), 1);
    assert_eq!(distinct(&column(&fifty("items", "{'id':#,'object_id':77}").0, "/object_id")), 1);
    assert_eq!(distinct(&column(&fifty("items", "{'assigneeId':#,'open':4}").0, "/assigneeId")), 50);
}

#[test]
fn a_key_that_the_first_row_lacks_is_renewed_in_the_others() {
    for first in ["{'id':1,'email':null}", "{'id':1,'on':true}"] {
        let list = shaped(&format!("[{first},{{'id':2,'email':'b@a.test'}}]"), Many);
        assert_eq!(distinct(&column(&list, "/email")), 26, "{first}");
    }
}

#[test]
fn a_key_that_its_schema_leaves_no_room_for_is_shared() {
    let shape =
        expand("{'schema':{'items':{'properties':{'code':{'pattern':'^A[0-9]$'},'number':{'maximum':9}}}}}");
    let options = Options { shape: Some(shape.as_bytes()), find_shared: true, ..Options::default() };
    let (list, reshaped) = run("[{'id':1,'code':'A5','number':7}]", Many, &options);
    assert_eq!(distinct(&column(&list, "/id")), 50);
    assert_eq!(reshaped.shared, ["A5", "7"]);
}

#[test]
fn a_copy_that_is_opened_by_its_path_keeps_that_path() {
    let real = expand("{'name':'a.txt','path':'docs/a.txt','parent_path':'a.txt'}");
    for (url, id, source) in [
        ("/files/docs/a-7.txt", "a-7.txt", "a.txt"),
        ("/files/docs/a-7.txt", "docs/a-7.txt", "docs/a.txt"),
        ("/file?path=docs%2Fa-7.txt", "docs/a-7.txt", "docs/a.txt"),
    ] {
        let made_up = [MadeUp { id: id.into(), source: source.into() }];
        let opened = open(real.as_bytes(), url, Dialect::Json, &made_up).unwrap();
        assert_eq!(
            opened,
            expand("{'name':'a-7.txt','path':'docs/a-7.txt','parent_path':'a.txt'}").as_bytes(),
            "{url}"
        );
    }
}

#[test]
fn a_series_of_dates_goes_on_in_its_own_spelling() {
    for [first, second, third, last] in [
        ["27 Feb 2024", "28 Feb 2024", "29 Feb 2024", "16 Apr 2024"],
        [
            "Friday, March 6th, 2026",
            "Saturday, March 7th, 2026",
            "Sunday, March 8th, 2026",
            "Friday, April 24th, 2026",
        ],
        ["30.01.2026", "31.01.2026", "01.02.2026", "20.03.2026"],
        ["3/4/2026", "3/5/2026", "3/6/2026", "4/22/2026"],
        ["04/03/2026", "05/03/2026", "06/03/2026", "22/04/2026"],
        ["DEC 2025", "NOV 2025", "OCT 2025", "NOV 2021"],
        ["2025-11", "2025-12", "2026-01", "2029-12"],
        ["2026-01-01", "2026-02-01", "2026-03-01", "2030-02-01"],
        ["Jan 26", "Feb 26", "Mar 26", "Feb 30"],
        ["04-Mar-26", "05-Mar-26", "06-Mar-26", "22-Apr-26"],
        ["Mar 30", "Mar 31", "Apr 1", "May 18"],
    ] {
        for id in ["", "'id':1,"] {
            let rows = format!("[{{{id}'date':'{first}'}},{{{}'date':'{second}'}}]", id.replace('1', "2"));
            let dates = column(&shaped(&rows, Many), "/date");
            assert_eq!(
                (distinct(&dates), text(&dates[2]), text(&dates[49])),
                (50, third.into(), last.into())
            );
        }
    }
}

#[test]
fn a_copy_stays_inside_its_pattern_or_is_left_out() {
    for (pattern, real, rows) in
        [("^(main|[0-9]+)$", "main", 50), ("^v[0-9]x$", "v1x", 1), ("^[a-z]{6}$", "stable", 50)]
    {
        let shape = expand(&format!(
            "{{'schema':{{'items':{{'properties':{{'name':{{'pattern':'{pattern}'}}}}}}}}}}"
        ));
        let options = Options { shape: Some(shape.as_bytes()), ..Options::default() };
        let (list, reshaped) = run(&format!("[{{'name':'{real}'}}]"), Many, &options);
        assert_eq!(distinct(&column(&list, "/name")), rows, "{list}");
        assert_eq!(reshaped.note.contains("no room"), rows < 50, "{pattern}");
    }
}

#[test]
fn a_count_by_an_enum_gains_no_row_that_would_repeat_its_key() {
    let groups = "{'count':'3','groups':[{'groupValues':[{'data':'IlJ1biI='}],'count':'2'},{'groupValues':[{'data':'IkVuZCI='}],'count':'1'}]}";
    check(
        Many,
        &four(""),
        &[
            (groups, "="),
            ("[{'status':'OPEN','total':2},{'status':'DONE','total':1}]", "="),
            ("[{'city':'York','total':2},{'city':'Hull','total':1}]", "'#4'"),
        ],
    );
}

#[test]
fn a_made_up_address_is_one_that_could_exist() {
    let (ips, macs) =
        (fifty("items", "{'id':'172.24.4.#'}").0, fifty("items", "{'id':'12:34:56:bb:00:0#'}").0);
    let [ips, macs] = [ips, macs].map(|list| column(&list, "/id"));
    assert_eq!([distinct(&ips), distinct(&macs)], [50, 50]);
    assert!(ips.iter().all(|ip| text(ip).parse::<std::net::Ipv4Addr>().is_ok()));
    let is_octet = |group: &str| group.len() == 2 && u8::from_str_radix(group, 16).is_ok();
    assert!(macs.iter().all(|mac| text(mac).split(':').filter(|group| is_octet(group)).count() == 6));
}

#[test]
fn a_rank_counts_on() {
    assert_eq!(column(&fifty("items", "{'id':'~','rank':#}").0, "/rank"), (1..=50).collect::<Vec<_>>());
}

#[test]
fn a_made_up_moment_is_written_as_the_real_one_is() {
    let lengths = |body, pointer| {
        column(&shaped(body, Many), pointer).iter().map(|value| text(value).len()).collect::<Vec<_>>()
    };
    assert_eq!(lengths("[{'date':'1973-03-24'},{'date':'1973'}]", "/date"), [10, 4].repeat(25));
    assert_eq!(lengths("[{'ts':'1486969200.000136'}]", "/ts"), [17; 50]);
    let dates = column(&shaped("[{'date':'1973-03-24'},{'date':'1973'}]", Many), "/date");
    assert_eq!([&dates[2], &dates[3]], ["1973-03-25", "1974"]);
}
