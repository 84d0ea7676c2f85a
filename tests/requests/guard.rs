//! The guard from one page to the next and from one tab to another, and flights that wait while the mock changes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use maple_core::recipe::Recipe;
use maple_core::resolve::memory::{Area, Memory, Storage};
use maple_core::resolve::{Decision, Flight, Session, Situation, Step};
use maple_core::status::Verdict;

use crate::{HERE, exchange, json, request, session};

const EMPTY: &str = r#"{"key":"rest:GET /rows","state":"empty"}"#;

type Items = RefCell<BTreeMap<String, String>>;

#[derive(Default)]
struct Browser {
    local: Items,
    cookies: RefCell<String>,
    now: Cell<f64>,
}

struct Tab<'a>(&'a Browser, Items);

impl Tab<'_> {
    fn items(&self, area: Area) -> &Items {
        if area == Area::Tab { &self.1 } else { &self.0.local }
    }

    /// A page that nobody has touched yet.
    fn load(&self, calls: &str) -> Session {
        let mut page = session(calls);
        page.set_untouched(true);
        page.load(Memory(self).open(!calls.is_empty()));
        page
    }

    /// A page that is given an emptied list.
    fn load_mocked(&self) -> Session {
        let mut page = self.load(EMPTY);
        exchange(&mut page, request("GET /rows"), json(200, r#"[{"id":1}]"#));
        Memory(self).save(&page.guard_state());
        page
    }
}

impl Storage for &Tab<'_> {
    fn read(&self, area: Area, key: &str) -> Option<String> {
        self.items(area).borrow().get(key).cloned()
    }

    fn write(&self, area: Area, key: &str, value: Option<&str>) -> bool {
        let mut items = self.items(area).borrow_mut();
        items.remove(key);
        items.extend(value.map(|value| (key.to_owned(), value.to_owned())));
        true
    }

    fn entries(&self, area: Area) -> Vec<(String, String)> {
        self.items(area).borrow().clone().into_iter().collect()
    }

    fn cookies(&self) -> String {
        self.0.cookies.borrow().clone()
    }

    fn now(&self) -> u64 {
        (1.8e12 + self.0.now.get()) as u64
    }
}

/// The flight of a request that waits, if it does.
fn waiting(page: &mut Session, line: &str) -> Option<Box<Flight>> {
    let Decision::Mock(mut flight) = page.begin(request(line), HERE) else { return None };
    matches!(page.advance(&mut flight), Step::Park).then_some(flight)
}

/// Whether a write waits when the page sends it by itself, and when it follows a click.
fn guards(mut page: Session) -> [bool; 2] {
    let by_itself = waiting(&mut page, "PUT /draft []").is_some();
    page.set_untouched(false);
    [by_itself, waiting(&mut page, "PUT /draft []").is_some()]
}

fn answer(page: &mut Session, verdict: Verdict, for_good: bool) {
    let question = page.snapshot(HERE.page).questions[0].id;
    page.answer(question, verdict, for_good);
}

#[test]
fn the_guard_outlasts_a_reload_and_ends_with_turn_off() {
    let browser = Browser::default();
    let tab = Tab(&browser, Items::default());
    tab.load_mocked();
    assert_eq!(guards(tab.load(EMPTY)), [true, true]);
    assert_eq!(guards(Tab(&browser, Items::default()).load("")), [false, false]);
    assert_eq!(guards(tab.load("")), [false, false]);
    assert!(browser.local.borrow().is_empty() && tab.1.borrow().is_empty());
}

#[test]
fn after_turn_off_what_the_page_sends_by_itself_waits_if_the_app_stored_anything() {
    for area in [Area::Tab, Area::Site] {
        let browser = Browser::default();
        let tab = Tab(&browser, Items::default());
        tab.load_mocked();
        (&tab).write(area, "draft", Some("[]"));
        assert_eq!(guards(tab.load("")), [true, false]);
        // A blocked draft is still there for the next load to send.
        for verdict in [Verdict::Block, Verdict::Send] {
            let mut page = tab.load("");
            let mut flight = waiting(&mut page, "PUT /draft []").unwrap();
            page.set_untouched(false);
            assert!(matches!(page.advance(&mut flight), Step::Park));
            answer(&mut page, verdict, false);
            page.advance(&mut flight);
            Memory(&tab).leave(&page.guard_state());
        }
        assert_eq!(guards(tab.load("")), [false, false]);
    }
}

#[test]
fn another_tab_is_guarded_once_the_app_has_written_to_storage_that_they_share() {
    let browser = Browser::default();
    let tab = Tab(&browser, Items::default());
    tab.load_mocked();
    (&tab).write(Area::Site, "draft", Some("[]"));
    assert_eq!(guards(Tab(&browser, Items::default()).load("")), [true, true]);
    // The mocked tab was closed, and it is the next day.
    browser.now.set(86_400_000.0);
    assert_eq!(guards(Tab(&browser, Items::default()).load("")), [true, false]);
}

#[test]
fn the_watch_outlasts_pages_that_send_nothing_and_ends_after_an_hour_or_a_second_turn_off() {
    for ends_by_hand in [false, true] {
        let browser = Browser::default();
        let tab = Tab(&browser, Items::default());
        tab.load_mocked();
        browser.cookies.replace("draft=[]".to_owned());
        let browse = || {
            let mut page = tab.load("");
            page.set_untouched(false);
            Memory(&tab).leave(&page.guard_state());
        };
        browse();
        assert_eq!(guards(tab.load("")), [true, false]);
        if ends_by_hand {
            Memory(&tab).turn_off(&tab.load("").guard_state());
        } else {
            browser.now.set(3_700_000.0);
            browse();
        }
        assert_eq!(guards(tab.load("")), [false, false]);
    }
}

#[test]
fn a_tab_with_no_mock_is_not_guarded_for_its_own_writes_nor_once_the_mock_is_off() {
    let browser = Browser::default();
    let (mocked, plain) = (Tab(&browser, Items::default()), Tab(&browser, Items::default()));
    let hear = |tab: &Tab, page: &mut Session| page.load(Memory(tab).refresh("theme", &page.guard_state()));
    let (mut first, page) = (mocked.load_mocked(), plain.load(""));
    (&plain).write(Area::Site, "theme", Some("dark"));
    hear(&mocked, &mut first);
    Memory(&plain).leave(&page.guard_state());

    let mut page = plain.load("");
    page.set_untouched(false);
    assert!(!page.is_guarding());
    (&mocked).write(Area::Site, "theme", Some("light"));
    hear(&plain, &mut page);
    let mut asked = waiting(&mut page, "PUT /draft []").unwrap();
    mocked.load("");
    hear(&plain, &mut page);
    assert!(!page.is_guarding() && matches!(page.advance(&mut asked), Step::Park));
}

#[test]
fn nobody_but_the_host_can_say_that_a_mutation_only_reads() {
    let reads = r#"["rest:PUT /rows","graphql:Wipe","rest:POST /*"]"#;
    let mut page = session("");
    page.take_recipe(Recipe::parse(&format!(r#"{{"version":4,"calls":[],"reads":{reads}}}"#)).ok());
    page.start_guarding();
    assert!(waiting(&mut page, "PUT /rows []").is_some());
    answer(&mut page, Verdict::Reads, false);
    assert_eq!(page.snapshot(HERE.page).questions.len(), 1);
    for line in ["PUT /rows []", r#"POST /x {"query":"mutation Wipe { a }"}"#, "POST /rows"] {
        assert!(waiting(&mut page, line).is_some(), "{line}");
    }
}

#[test]
fn only_the_very_request_that_an_unmocked_page_sent_by_itself_passes() {
    let mut first = session("");
    first.set_untouched(true);
    first.begin(request(r#"POST /totals {"page":1}"#), HERE);
    first.set_untouched(false);
    first.begin(request("POST /after-a-click"), HERE);

    let mut page = session(EMPTY);
    page.restore(&first.store(0), false);
    page.set_untouched(true);
    page.start_guarding();
    let lines = [
        r#"POST /totals {"page":1}"#,
        r#"POST /totals {"page":2}"#,
        r#"POST /totals {"page":2}"#,
        r#"PUT /totals {"page":1}"#,
        "POST /after-a-click",
    ];
    assert_eq!(lines.map(|line| waiting(&mut page, line).is_some()), [false, true, true, true, true]);
}

#[test]
fn a_standing_answer_holds_across_a_reload_until_the_mock_changes() {
    let browser = Browser::default();
    let tab = Tab(&browser, Items::default());
    let mut page = tab.load_mocked();
    waiting(&mut page, "PATCH /rows/1").unwrap();
    answer(&mut page, Verdict::Send, true);
    Memory(&tab).save(&page.guard_state());
    assert!(waiting(&mut tab.load(EMPTY), "PATCH /rows/2").is_none());
    assert!(waiting(&mut tab.load(r#"{"key":"rest:GET /rows","state":"one"}"#), "PATCH /rows/2").is_some());
}

#[test]
fn a_flight_that_has_waited_is_judged_by_the_mock_in_force_when_it_goes() {
    let writes = |state: &str| {
        Recipe::parse(&format!(r#"{{"version":3,"calls":[{{"key":"any:writes","state":"{state}"}}]}}"#)).ok()
    };
    let fails = |step| matches!(step, Step::Respond(response) if response.status == 500);

    let mut page = session(r#"{"key":"any:writes","state":"loading"}"#);
    let mut held = waiting(&mut page, "POST /rows").unwrap();
    for recipe in [None, writes("error")] {
        page.take_recipe(recipe);
        assert!(matches!(page.advance(&mut held), Step::Park));
    }
    page.release(None);
    assert!(fails(page.advance(&mut held)));

    page.take_recipe(writes("slow"));
    let Decision::Mock(mut delayed) = page.begin(request("POST /rows"), HERE) else { panic!() };
    assert!(matches!(page.advance(&mut delayed), Step::Delay(_)));
    page.take_recipe(writes("error"));
    assert!(fails(page.advance(&mut delayed)));

    page.take_recipe(None);
    page.start_guarding();
    let mut asked = waiting(&mut page, "POST /rows").unwrap();
    answer(&mut page, Verdict::Send, false);
    page.take_recipe(writes("error"));
    assert!(fails(page.advance(&mut asked)));
}

#[test]
fn that_a_call_only_reads_holds_for_other_records_too() {
    let mut page = session(EMPTY);
    exchange(&mut page, request("GET /api/flows/billing"), json(200, r#"{"flows":[{"name":"billing"}]}"#));
    page.start_guarding();
    let situation = Situation { page: "https://app.example/flows/billing", ..HERE };
    let Decision::Mock(mut flight) = page.begin(request("POST /api/flows/billing/stats"), situation) else {
        panic!()
    };
    page.advance(&mut flight);
    answer(&mut page, Verdict::Reads, false);
    let lines =
        ["POST /api/flows/payroll/stats", "POST /api/flows/payroll/stop", "POST /api/jobs/payroll/stats"];
    assert_eq!(lines.map(|line| waiting(&mut page, line).is_some()), [false, true, true]);
}

#[test]
fn no_name_takes_a_write_out_of_all_writes() {
    let mut page = session(r#"{"key":"any:writes","state":"error"}"#);
    for (line, status) in
        [("POST /api/track", 500), ("POST /login", 500), ("POST /todo/list", 500), ("POST /todo/search", 200)]
    {
        assert_eq!(exchange(&mut page, request(line), json(200, "{}")).unwrap().status, status, "{line}");
    }
}
