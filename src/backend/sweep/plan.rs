//! What a sweep was asked for, checked before a browser is started.

use serde::{Deserialize, Serialize};

use super::{SweepError, SweepResult};
use maple_core::http::Url;
use maple_core::recipe::{State, key, link};

const DEFAULT_VIEWPORT: Viewport = Viewport { width: 1280, height: 800 };
pub(super) const SIDES: std::ops::RangeInclusive<u32> = 100..=5000;

/// A sweep's choices as people write them. An empty list asks for the default.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SweepOptions {
    pub urls: Vec<String>,
    pub states: Vec<String>,
    pub calls: Vec<String>,
    pub viewports: Vec<String>,
}

/// A window's size in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "SweepViewport"))]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl std::fmt::Display for Viewport {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// What to sweep.
pub struct Plan {
    urls: Vec<String>,
    viewports: Vec<Viewport>,
    pub states: Vec<State>,
    pub calls: Vec<String>,
}

impl Plan {
    pub fn new(options: &SweepOptions) -> SweepResult<Self> {
        if options.urls.is_empty() {
            return Err(SweepError::NoPages);
        }
        let viewports = each_once(&options.viewports, viewport)?;
        let states = each_once(&options.states, state)?;
        Ok(Self {
            urls: each_once(&options.urls, address)?,
            viewports: if viewports.is_empty() { vec![DEFAULT_VIEWPORT] } else { viewports },
            states: if states.is_empty() { State::ALL.to_vec() } else { states },
            calls: each_once(&options.calls, |call| Ok(call.to_owned()))?,
        })
    }

    pub fn pages(&self) -> impl Iterator<Item = (&str, Viewport)> {
        self.urls.iter().flat_map(|url| self.viewports.iter().map(|viewport| (url.as_str(), *viewport)))
    }

    /// The states asked for, and `loading` if there is a failure to compare with it.
    pub(super) fn visited_states(&self) -> Vec<State> {
        let lacks = self.states.iter().copied().any(is_failure) && !self.states.contains(&State::Loading);
        self.states.iter().copied().chain(lacks.then_some(State::Loading)).collect()
    }

    pub(super) fn wants(&self, key: &str) -> bool {
        self.calls.is_empty() || self.calls.iter().any(|call| Self::names(call, key))
    }

    /// Whether what a person typed names a call: its key, with or without the codec and `GET`, or
    /// the start of one and `*`.
    pub fn names(typed: &str, key: &str) -> bool {
        let path = key::rest(key).map(|(_, path)| path);
        let mut spellings = [key, key::label(key)].into_iter().chain(path);
        if let Some(start) = typed.strip_suffix('*') {
            return spellings.any(|spelling| spelling.starts_with(start));
        }
        let is_instance = |named: &str| {
            key::closeness(key, named, key::rest(named).unwrap_or_default().1).is_some()
                || key::closeness(named, key, path.unwrap_or_default()).is_some()
        };
        spellings.any(|spelling| spelling == typed)
            || key::typed(typed, State::Empty).is_ok_and(|entry| is_instance(&entry.key))
    }
}

pub(super) fn is_failure(state: State) -> bool {
    state.status().is_some() || state == State::Offline
}

fn each_once<T: PartialEq>(texts: &[String], read: impl Fn(&str) -> SweepResult<T>) -> SweepResult<Vec<T>> {
    let mut all = Vec::new();
    for text in texts {
        let one = read(text.trim())?;
        if !all.contains(&one) {
            all.push(one);
        }
    }
    Ok(all)
}

/// A page's address, less any mock that it was copied with.
fn address(url: &str) -> SweepResult<String> {
    let is_web = ["http://", "https://"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme));
    if !is_web || Url::new(url).host().is_empty() {
        return Err(SweepError::Address(url.to_owned()));
    }
    Ok(link::write(url, None))
}

fn state(name: &str) -> SweepResult<State> {
    State::from_name(&name.to_ascii_lowercase()).ok_or_else(|| SweepError::State(name.to_owned()))
}

fn viewport(size: &str) -> SweepResult<Viewport> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let read = size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    read.map(|(width, height)| Viewport { width, height })
        .ok_or_else(|| SweepError::Viewport(size.to_owned()))
}
