//! The rounds of a sweep's visit, on a page that is only a script.

use std::cell::{Cell, RefCell};

use maple_backend::sweep::{Look, Tab, TimerStep, follow};
use serde_json::{Value, from_value, json};

use super::now;

/// A page that is always at rest. `look` gives it at the end of each round, counting from one.
struct Scripted {
    look: fn(u32) -> Value,
    rounds: Cell<u32>,
    asked: RefCell<Vec<&'static str>>,
}

impl Tab for Scripted {
    type Error = serde_json::Error;

    async fn step(&self, _: u32, _: f64) -> Result<TimerStep, Self::Error> {
        from_value(json!({ "leftMs": 0, "still": true, "made": 1, "news": "" }))
    }

    async fn round(&self) -> Result<Look, Self::Error> {
        self.asked.borrow_mut().push("round");
        self.rounds.update(|rounds| rounds + 1);
        from_value((self.look)(self.rounds.get()))
    }

    async fn last(&self) -> Result<(), Self::Error> {
        self.asked.borrow_mut().push("last");
        Ok(())
    }

    async fn picture(&self) -> Result<(), Self::Error> {
        self.asked.borrow_mut().push("picture");
        Ok(())
    }
}

fn asked(is_real: bool, until: Option<&str>, look: fn(u32) -> Value) -> String {
    let pace = json!({
        "calmMs": 0, "aheadMs": 5000, "isReal": is_real, "rounds": 6, "loads": 6, "until": until, "tallest": 1,
    });
    let tab = Scripted { look, rounds: Cell::default(), asked: RefCell::default() };
    now(follow(&tab, &from_value(pace).unwrap())).unwrap();
    tab.asked.take().join(" ")
}

fn with_effect(effect: &str) -> Value {
    json!({ "row": { "key": "rest:GET /a", "hits": 1, "effect": effect, "note": "" } })
}

#[test]
fn a_quiet_page_has_one_round_and_the_real_one_two() {
    assert_eq!(asked(false, None, |_| json!({})), "round picture last");
    assert_eq!(asked(true, None, |_| json!({})), "round picture round last");
    assert_eq!(
        asked(true, None, |round| json!({ "texts": [round.to_string()] })),
        "round picture round picture last"
    );
}

#[test]
fn a_visit_ends_once_there_is_nothing_to_wait_for() {
    assert_eq!(asked(false, Some("held"), |_| with_effect("held")), "round picture");
    assert_eq!(asked(false, Some("unchanged"), |_| with_effect("unchanged")), "round");
    assert_eq!(asked(false, Some("unchanged"), |_| with_effect("changed")), "round picture last");
}

#[test]
fn a_page_that_keeps_asking_is_followed_for_four_rounds() {
    let looping = |round| json!({ "calls": [{ "key": "rest:GET /a", "hits": round * 4 }] });
    assert_eq!(asked(false, None, looping), "round picture round round round");
}
