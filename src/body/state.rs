//! The closed set of states. A new one is appended, since menus list them in this order.

use serde::{Deserialize, Serialize};

/// What a call is made to look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Empty,
    Error,
    Forbidden,
    Loading,
    One,
    Many,
    Long,
    Sparse,
    Mixed,
    Unauthorized,
    NotFound,
    Invalid,
    RateLimited,
    Offline,
    Slow,
}

/// A state that reshapes the server's own answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "kebab-case"))]
pub enum BodyState {
    Empty,
    One,
    Many,
    Long,
    Sparse,
    Mixed,
}

impl State {
    /// Every state; the first nine are those of recipe version 2.
    pub const ALL: [Self; 15] = [
        Self::Empty,
        Self::Error,
        Self::Forbidden,
        Self::Loading,
        Self::One,
        Self::Many,
        Self::Long,
        Self::Sparse,
        Self::Mixed,
        Self::Unauthorized,
        Self::NotFound,
        Self::Invalid,
        Self::RateLimited,
        Self::Offline,
        Self::Slow,
    ];

    /// The state as a recipe spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Error => "error",
            Self::Forbidden => "forbidden",
            Self::Loading => "loading",
            Self::One => "one",
            Self::Many => "many",
            Self::Long => "long",
            Self::Sparse => "sparse",
            Self::Mixed => "mixed",
            Self::Unauthorized => "unauthorized",
            Self::NotFound => "not-found",
            Self::Invalid => "invalid",
            Self::RateLimited => "rate-limited",
            Self::Offline => "offline",
            Self::Slow => "slow",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.name() == name)
    }

    /// Whether only a version 3 recipe can name this state.
    pub fn needs_version_3(self) -> bool {
        self as u8 > Self::Mixed as u8
    }

    pub fn body(self) -> Option<BodyState> {
        Some(match self {
            Self::Empty => BodyState::Empty,
            Self::One => BodyState::One,
            Self::Many => BodyState::Many,
            Self::Long => BodyState::Long,
            Self::Sparse => BodyState::Sparse,
            Self::Mixed => BodyState::Mixed,
            _ => return None,
        })
    }

    /// The status of a state that answers with an error.
    pub fn status(self) -> Option<u16> {
        Some(match self {
            Self::Error => 500,
            Self::Forbidden => 403,
            Self::Unauthorized => 401,
            Self::NotFound => 404,
            Self::Invalid => 422,
            Self::RateLimited => 429,
            _ => return None,
        })
    }
}
