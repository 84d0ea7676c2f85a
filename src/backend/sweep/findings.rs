//! What counts as a finding. A false alarm costs more than a miss, so each rule asks for something
//! that the real page does not have, and gives way wherever the sweep itself could be the cause.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::plan::is_failure;
use super::visit::{Look, LookCall, Seen, Spill};
use maple_core::http::Url;
use maple_core::recipe::{State, key};

/// A loop makes one call this often in each of this many rounds, and has not ended. A burst ends,
/// and polls and retries are slower.
pub(super) const LOOP_HITS: u32 = 4;
pub(super) const LOOP_ROUNDS: usize = 3;
/// A tab that loads this many documents is going round in circles.
pub(super) const LOOP_LOADS: u32 = 6;
/// The most findings of one kind in a run.
const MOST: usize = 3;

/// What JavaScript writes where a value is missing or of the wrong type.
const BAD_TEXTS: [&str; 4] = ["undefined", "NaN", "[object Object]", "Invalid Date"];
/// What browsers and clients say of a request that never left.
const NETWORK_ERRORS: [&str; 5] =
    ["Failed to fetch", "Network Error", "NetworkError", "Load failed", "Network request failed"];

/// The ways in which a page breaks, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Crash,
    Blank,
    RequestLoop,
    StuckLoading,
    BadText,
    Overflow,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Blank => "blank",
            Self::RequestLoop => "request-loop",
            Self::StuckLoading => "stuck-loading",
            Self::BadText => "bad-text",
            Self::Overflow => "overflow",
        }
    }
}

/// Something that a state broke.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub detail: String,
    /// Whether the file of known findings holds it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
}

/// What `seen` has that the `real` page does not. `loading` is the page with the same call held.
pub fn judge(real: &Seen, loading: Option<&Look>, state: State, seen: &Seen) -> Vec<Finding> {
    let Some(usual) = real.look.as_ref().filter(|_| seen.why_unchanged().is_none()) else {
        return Vec::new();
    };
    // The page may have sent its visitor to someone else's, to sign in.
    if seen.look.as_ref().is_some_and(|look| Url::new(&look.url).origin != Url::new(&usual.url).origin) {
        return Vec::new();
    }
    let mut found = vec![(Kind::Crash, crashes(real, seen)), (Kind::RequestLoop, loops(real, seen))];
    if let Some(look) = seen.look.as_ref().filter(|_| !seen.hung) {
        // A page that was kept from signing out is left half way there.
        let was_stopped = seen.refused.iter().any(|one| one.session && !real.refused.contains(one));
        if !was_stopped && seen.loads < LOOP_LOADS {
            found.push((Kind::Blank, blank(usual, look, state).into_iter().collect()));
            let loading = loading.filter(|_| is_failure(state));
            found.push((
                Kind::StuckLoading,
                loading.and_then(|held| stuck(usual, held, seen)).into_iter().collect(),
            ));
        }
        // Another page of the app, which this one has sent its visitor to, may always look like that.
        if look.route == usual.route {
            found.extend([(Kind::BadText, bad_texts(real, look)), (Kind::Overflow, overflows(usual, look))]);
        }
    }
    found.sort_by_key(|(kind, _)| *kind);
    let each = |(kind, details): (Kind, Vec<String>)| {
        details.into_iter().take(MOST).map(move |detail| Finding { kind, detail, accepted: false })
    };
    found.into_iter().flat_map(each).collect()
}

fn crashes(real: &Seen, seen: &Seen) -> Vec<String> {
    let wrote = !seen.refused.is_empty() || seen.rounds.iter().flatten().any(|call| call.write);
    let is_ours = |error: &str| wrote && NETWORK_ERRORS.iter().any(|words| error.contains(words));
    let mut known: HashSet<_> = real.errors.iter().map(|error| without_numbers(error)).collect();
    let new = seen.errors.iter().filter(|error| !is_ours(error) && known.insert(without_numbers(error)));
    let hang = seen.hung.then(|| "The page stopped responding".to_owned());
    hang.into_iter().chain(new.map(|error| shortened(error, 300))).collect()
}

fn loops(real: &Seen, seen: &Seen) -> Vec<String> {
    if seen.loads >= LOOP_LOADS && real.loads < LOOP_LOADS {
        return vec!["The page loads itself again and again".to_owned()];
    }
    let [polls, usual]: [HashSet<_>; 2] = [
        polled(real).map(|call| &call.key).collect(),
        looping(real, LOOP_HITS).map(|call| &call.key).collect(),
    ];
    // A poll runs more often when there are more rows, or retries. Only the mocked call's can become a loop.
    let is_mocked = |call: &&LookCall| seen.row().is_some_and(|row| row.key == call.key);
    let hastened = looping(seen, 5 * LOOP_HITS).filter(is_mocked).filter(|call| polls.contains(&call.key));
    let new = looping(seen, LOOP_HITS).filter(|call| !polls.contains(&call.key)).chain(hastened);
    let new = new.filter(|call| !usual.contains(&call.key));
    new.map(|call| format!("{} was called {} times, and had not stopped", key::label(&call.key), call.hits))
        .collect()
}

/// The calls that a page made again after its first round.
fn polled(seen: &Seen) -> impl Iterator<Item = &LookCall> {
    let calls = seen.last.iter().chain(&seen.look).flat_map(|look| &look.calls);
    calls.filter(|call| {
        seen.rounds.iter().take(1).flatten().any(|first| first.key == call.key && first.hits < call.hits)
    })
}

/// The calls that were made at least this often in each of the latest rounds.
fn looping(seen: &Seen, least: u32) -> impl Iterator<Item = &LookCall> {
    fn hits(round: &[LookCall]) -> HashMap<&str, u32> {
        round.iter().map(|call| (call.key.as_str(), call.hits)).collect()
    }
    let latest: Vec<_> = seen.rounds.iter().rev().take(LOOP_ROUNDS + 1).map(|round| hits(round)).collect();
    let goes_on = seen.last.is_none() && latest.len() > LOOP_ROUNDS;
    seen.rounds.last().into_iter().flatten().filter(move |call| {
        let counts = latest.iter().map(|round| round.get(call.key.as_str()).copied().unwrap_or(0));
        let grows = counts.clone().zip(counts.skip(1)).all(|(later, earlier)| later >= earlier + least);
        goes_on && grows && !call.background
    })
}

fn blank(usual: &Look, look: &Look, state: State) -> Option<String> {
    if look.ink == 0 && usual.ink > 0 {
        return Some("The page shows nothing".to_owned());
    }
    // Whatever is new elsewhere, such as a toast or a bar of progress, may be the page's answer.
    let is_hollow = look.main_ink == Some(0) && usual.main_ink > Some(0) && state != State::Loading;
    (is_hollow && marks(look).is_subset(&marks(usual)))
        .then(|| "The page's main area shows nothing".to_owned())
}

/// A part that is merely left out, both while it loads and when it fails, promises nothing. So
/// `loading` must show something of its own.
fn stuck(usual: &Look, loading: &Look, seen: &Seen) -> Option<String> {
    let waiting = marks(loading);
    let is_same =
        [&seen.look, &seen.last].iter().all(|look| look.as_ref().is_some_and(|look| marks(look) == waiting));
    (is_same && loading.ink > 0 && !waiting.is_subset(&marks(usual)))
        .then(|| "The call has failed for good, and the page still looks as it does while loading".to_owned())
}

/// What a page is made of, whatever the time or a count in it says.
fn marks(look: &Look) -> HashSet<(bool, String)> {
    let texts = look.texts.iter().map(|text| (true, without_numbers(text)));
    texts.chain(look.parts.iter().map(|part| (false, part.clone()))).collect()
}

fn bad_texts(real: &Seen, look: &Look) -> Vec<String> {
    let usual = || real.look.iter().chain(&real.last).flat_map(|look| &look.texts);
    let new = BAD_TEXTS.iter().filter(|bad| !usual().any(|text| find(text, bad).is_some()));
    let shown = |bad: &&str| {
        let (before, rest) = look.texts.iter().find_map(|text| text.split_at_checked(find(text, bad)?))?;
        let lead = before.char_indices().rev().nth(39).and_then(|(at, _)| before.get(at..));
        let lead = lead.map_or(before.to_owned(), |lead| format!("…{lead}"));
        Some(format!("The page shows \"{}\"", shortened(&(lead + rest), 100)))
    };
    new.filter_map(shown).collect()
}

/// Where a bad text stands as a word of its own, doubled, or as a number with a unit: `NaNms`.
fn find(text: &str, bad: &str) -> Option<usize> {
    let is_letter = |mark: char| mark.is_ascii_alphabetic();
    text.match_indices(bad).map(|(at, _)| at).find(|at| {
        let Some((before, rest)) = text.split_at_checked(*at) else { return false };
        let after = rest.trim_start_matches(bad).chars().take(3).take_while(|mark| is_letter(*mark)).count();
        bad.starts_with('[') || (!before.ends_with(is_letter) && after <= if bad == "NaN" { 2 } else { 0 })
    })
}

fn overflows(usual: &Look, look: &Look) -> Vec<String> {
    let scrolls = (look.sideways > 2.0 && usual.sideways <= 0.0)
        .then(|| format!("The page scrolls sideways by {:.0} px", look.sideways));
    // The real page's slightest spill counts, since a state would only make more of it.
    let mut known: HashSet<_> = usual.spills.iter().map(|spill| &spill.path).collect();
    let mut texts: HashSet<_> = usual.spills.iter().map(|spill| &spill.text).collect();
    let new = look.spills.iter().filter_map(|spill| {
        let by = excess(spill).filter(|_| known.insert(&spill.path) && texts.insert(&spill.text))?;
        let name = spill.path.rsplit('>').next().unwrap_or_default();
        Some(format!("\"{}\" spills {by:.0} px out of <{name}>", shortened(&spill.text, 40)))
    });
    scrolls.into_iter().chain(new).collect()
}

/// Glyphs and trailing spaces overhang a little, a box of no size is only an anchor, and one as
/// tall as the window is outgrown by any long page.
fn excess(spill: &Spill) -> Option<f64> {
    let across = (spill.across > (spill.font_size / 2.0).max(4.0)).then_some(spill.across);
    let down = (spill.down > spill.font_size * 0.75 && spill.height < spill.window_height / 2.0)
        .then_some(spill.down);
    across.or(down).filter(|_| spill.width.min(spill.height) >= 8.0)
}

fn without_numbers(text: &str) -> String {
    text.split(|mark: char| mark.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("0")
}

fn shortened(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(most).and_then(|(end, _)| line.get(..end)) {
        Some(start) => format!("{start}…"),
        None => line,
    }
}
