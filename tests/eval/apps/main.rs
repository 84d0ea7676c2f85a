//! Scores the keyword planner on model-labelled sentences about the pages of real apps.
//!
//! `pages.json` is what the planner was shown on each page. A case is `page | sentence | draft`, with ` / ` between
//! drafts that are equally right, and `-` for no draft. An entry of a draft is the end of its key, its state and its
//! modifiers. A wrong draft changes something, and differs from every label in some part. A miss changes nothing.
#![cfg(not(target_arch = "wasm32"))]

use maple_core::plan::{Ask, Call, Paging, keywords, read_paged_plan};
use maple_core::recipe::Entry;
use serde_json::Value;

/// An entry as a label spells it, after its key.
fn spelled(entry: &Entry) -> String {
    let count = if entry.exact { "exactly" } else { "count" };
    let numbers = [count, "delayMs", "status", "skip", "times"];
    let numbers = numbers.iter().zip([entry.count, entry.delay_ms, entry.status, entry.skip, entry.times]);
    let mut parts = vec![entry.state.name().to_owned()];
    parts.extend(numbers.filter_map(|(name, number)| Some(format!("{name}={}", number?))));
    parts.extend(entry.list.iter().map(|list| format!("list={list}")));
    parts.extend(entry.query.iter().map(|wanted| format!("?{}={}", wanted.name, wanted.value)));
    parts.join(" ")
}

fn draft(page: &Value, sentence: &str) -> Vec<(String, String)> {
    let text = |holder: &Value, name| holder[name].as_str().unwrap().to_owned();
    let seen = page["calls"].as_array().unwrap();
    let about = |key: &str| seen.iter().find(|call| call["key"] == key).unwrap_or(&Value::Null);
    let calls = seen.iter().map(|call| Call { key: text(call, "key"), summary: text(call, "summary") });
    let ask = Ask {
        request: sentence.into(),
        route: text(page, "route"),
        calls: calls.collect(),
        ..Ask::default()
    };
    let paging =
        |key: &str| serde_json::from_value::<Paging>(about(key)["paging"].clone()).unwrap_or_default();
    let entries = read_paged_plan(&keywords(&ask), paging).calls;
    // `reads` in a label includes the calls that `any:reads` passes over.
    let is_part_of_reads = |entry: &&Entry| {
        let is_same = |any: &Entry| any.key == "any:reads" && spelled(any) == spelled(entry);
        about(&entry.key)["exempt"] == true && entries.iter().any(is_same)
    };
    entries
        .iter()
        .filter(|entry| !is_part_of_reads(entry))
        .map(|entry| (entry.key.clone(), spelled(entry)))
        .collect()
}

fn is_right(draft: &[(String, String)], label: &str) -> bool {
    let meant: Vec<_> = label.split(", ").filter_map(|entry| entry.split_once(' ')).collect();
    let is_drafted =
        |(end, rule): &(&str, &str)| draft.iter().any(|(key, own)| key.ends_with(end) && own == rule);
    meant.len() == draft.len() && meant.iter().all(is_drafted)
}

/// Prints a set's figures, and gives the percentages of wrong drafts and of misses.
fn score(name: &str, set: &str) -> (f64, f64) {
    let pages: Value = serde_json::from_str(include_str!("pages.json")).unwrap();
    let (mut cases, mut drafts, mut wrong, mut missed) = (0, 0, 0, 0);
    for line in set.lines().filter(|line| !line.starts_with('#')) {
        let [page, sentence, labels] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let draft = draft(&pages[page], sentence);
        cases += 1;
        drafts += usize::from(!draft.is_empty());
        if !labels.split(" / ").any(|label| is_right(&draft, label)) {
            *(if draft.is_empty() { &mut missed } else { &mut wrong }) += 1;
            println!("{name}: {line} gave {draft:?}");
        }
    }
    println!("{name}: {cases} sentences, {drafts} drafts, {wrong} wrong, {missed} missed");
    let percent = |count: u32| 100.0 * f64::from(count) / f64::from(cases);
    (percent(wrong), percent(missed))
}

#[test]
fn the_tuning_set_has_no_wrong_draft() {
    let (wrong, missed) = score("tuning", include_str!("tuning.txt"));
    assert!(wrong == 0.0 && missed < 8.0, "{wrong}% wrong, {missed}% missed");
}

#[test]
fn under_two_percent_of_the_held_out_set_get_a_wrong_draft() {
    let (wrong, missed) = score("held out", include_str!("held-out.txt"));
    assert!(wrong < 2.0 && missed < 15.0, "{wrong}% wrong, {missed}% missed");
}
