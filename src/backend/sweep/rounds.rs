//! A visit goes in rounds. A round lets the page settle and looks at it. The page's timers are then
//! run ahead, and if that makes it retry or ask for something new, there is another round.

use serde::{Deserialize, Serialize};

use super::Viewport;
use super::findings::{LOOP_HITS, LOOP_LOADS, LOOP_ROUNDS};
use super::plan::is_failure;
use super::visit::Look;
use maple_core::recipe::State;

/// Longer than the longest wait that common clients leave between two tries.
const RETRY_MS: u32 = 65_000;
/// A screenshot ends after this many heights of the window.
const SCREENS: u32 = 3;
/// How long the real page, or one that is visited again, must stay unchanged.
const PATIENT_MS: u32 = 250;
/// How far timers are run within a round: past debounces and delayed spinners, short of a toast's end.
const ROUND_MS: f64 = 1200.0;
/// A round is cut short after this many requests.
const MOST_REQUESTS: u32 = 120;
/// A page that takes more steps to get through a stretch of time is left where it is.
const MOST_STEPS: u32 = 150;
const MOST_TAIL_STEPS: u32 = 21;

/// How long a page is given. Only `calm_ms` is really waited for; the other times are skipped.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepPace"))]
#[serde(rename_all = "camelCase")]
pub struct Pace {
    /// How long an idle page must stay unchanged.
    calm_ms: u32,
    /// How far timers are run after a round.
    ahead_ms: u32,
    /// Whether no mock is on. The real page has a second round, which shows what it polls, and its
    /// timers are run on at the end to hear what they throw.
    is_real: bool,
    rounds: u32,
    /// How many documents the tab may load.
    loads: u32,
    /// The effect of the recipe's call after which there is nothing to wait for.
    until: Option<String>,
    /// The most pixels in a screenshot's height.
    tallest: u32,
}

impl Pace {
    pub(super) fn of(state: Option<State>, viewport: Viewport) -> Self {
        let fails = state.is_some_and(is_failure);
        Self {
            calm_ms: if state.is_some() { 10 } else { PATIENT_MS },
            ahead_ms: if fails { RETRY_MS } else { 5000 },
            is_real: state.is_none(),
            rounds: if fails { 12 } else { 6 },
            loads: LOOP_LOADS,
            until: match state {
                Some(State::Loading) => Some("held".into()),
                Some(state) if state.body().is_some() => Some("unchanged".into()),
                _ => None,
            },
            tallest: viewport.height * SCREENS,
        }
    }

    pub(super) fn patiently(&self) -> Self {
        Self { calm_ms: PATIENT_MS, ..self.clone() }
    }
}

/// What came of letting a page rest and running some of its timers.
#[derive(Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepStep"))]
#[serde(rename_all = "camelCase")]
pub struct TimerStep {
    /// How much of the time to skip is left.
    left_ms: f64,
    /// Whether nothing happened, and nothing is due within that time.
    still: bool,
    /// How many requests the document has made, counting both the mock's and the network's.
    made: u32,
    /// Changes when the mocked call moves on, or a new call is made.
    news: String,
}

/// An open page. It keeps what it is asked to look at, so that a page that then hangs has still shown that.
pub trait Tab {
    type Error;

    async fn step(&self, calm_ms: u32, left_ms: f64) -> Result<TimerStep, Self::Error>;
    /// Looks at the page at the end of a round.
    async fn round(&self) -> Result<Look, Self::Error>;
    /// Looks at it once its timers have nothing more to ask for.
    async fn last(&self) -> Result<(), Self::Error>;
    async fn picture(&self) -> Result<(), Self::Error>;
}

/// Takes a page through its rounds.
pub async fn follow<T: Tab>(tab: &T, pace: &Pace) -> Result<(), T::Error> {
    let (mut before, mut busy, mut made) = (None::<Look>, 0, 0);
    for round in 0..pace.rounds {
        let is_flood = |step: &TimerStep, _| step.made >= made + MOST_REQUESTS;
        let settled = pass(tab, pace.calm_ms, ROUND_MS, is_flood).await?;
        let look = tab.round().await?;
        let over =
            pace.until.as_deref().filter(|until| look.row.as_ref().is_some_and(|row| row.effect == *until));
        let looks_alike = |before: &Look| before.texts == look.texts && before.parts == look.parts;
        if over != Some("unchanged") && !before.as_ref().is_some_and(looks_alike) {
            tab.picture().await?;
        }
        if over.is_some() {
            return Ok(());
        }
        busy = if !settled.still || repeats(before.as_ref(), &look) { busy + 1 } else { 0 };
        (before, made) = (Some(look), settled.made);
        if busy > LOOP_ROUNDS {
            break;
        }
        if busy > 0 || (pace.is_real && round == 0) {
            continue;
        }
        let ahead = pass(tab, 0, pace.ahead_ms.into(), |step, _| step.news != settled.news).await?;
        if ahead.news == settled.news {
            if ahead.still {
                tab.last().await?;
            }
            break;
        }
    }
    if pace.is_real {
        pass(tab, 0, RETRY_MS.into(), |_, steps| steps == MOST_TAIL_STEPS).await?;
    }
    Ok(())
}

/// Whether a round made one call so often that the page may be in a loop.
fn repeats(before: Option<&Look>, look: &Look) -> bool {
    look.calls.iter().any(|call| {
        let earlier = before.and_then(|before| before.calls.iter().find(|earlier| earlier.key == call.key));
        call.hits >= earlier.map_or(0, |earlier| earlier.hits) + LOOP_HITS
    })
}

/// Skips through a stretch of the page's time. Gives the last step, which is `still` if it got to the end.
async fn pass<T: Tab>(
    tab: &T,
    calm_ms: u32,
    mut left_ms: f64,
    stop: impl Fn(&TimerStep, u32) -> bool,
) -> Result<TimerStep, T::Error> {
    let mut steps = 0;
    loop {
        let step = tab.step(calm_ms, left_ms).await?;
        steps += 1;
        if stop(&step, steps) || steps == MOST_STEPS {
            return Ok(TimerStep { still: false, ..step });
        }
        if step.still {
            return Ok(step);
        }
        left_ms = step.left_ms;
    }
}
