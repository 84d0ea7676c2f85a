//! What a host can tell the resolver. None of it is needed on an ordinary API.

use std::rc::Rc;

use crate::codec::{self, Call, Codec};
use crate::http::Url;
use crate::layers::{Rules, flag};
use crate::recipe::key;

/// A host's options.
#[derive(Clone)]
pub struct Options {
    /// Tried in order.
    pub codecs: Vec<Rc<dyn Codec>>,
    /// Templates such as `/posts/:slug`, for identifiers that look like words.
    pub paths: Vec<String>,
    /// Keys or operations that only read, though they are posted.
    pub reads: Vec<String>,
    pub writes: Writes,
    /// The JSON of the API's errors, for when none was recorded.
    pub error_body: Option<String>,
    pub calls: Vec<CallHints>,
    /// The key that opens the box, in lower case.
    pub shortcut: Option<String>,
    /// The base of Maple's route, with no trailing slash.
    pub route: Option<String>,
    /// Whether the edge can look shapes up.
    pub has_shapes: bool,
    /// Whether the box reads its field as a sentence.
    pub plan: bool,
    /// Who the reviewer is, and what each call needs.
    pub identity: Option<Rules>,
    pub flag_sources: Vec<Rc<dyn flag::Source>>,
}

/// What happens to a write once the page has been given mocked data.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Writes {
    Ask,
    Send,
    Block,
}

/// Corrections to what is guessed about one call's answers.
#[derive(Clone, Default)]
#[cfg_attr(feature = "types", derive(ts_rs::TS))]
pub struct CallHints {
    #[cfg_attr(feature = "types", ts(skip))]
    pub key: String,
    /// The fields that identify an item.
    #[cfg_attr(feature = "types", ts(optional, type = "string | string[]"))]
    pub id: Vec<String>,
    /// The dotted path of the list to reshape.
    #[cfg_attr(feature = "types", ts(optional))]
    pub list: Option<String>,
    /// The fields that no state may change.
    #[cfg_attr(feature = "types", ts(optional, type = "string | string[]"))]
    pub keep: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        let (paths, reads, calls, error_body) = Default::default();
        Self {
            codecs: codec::defaults(),
            paths,
            reads,
            writes: Writes::Ask,
            error_body,
            calls,
            shortcut: Some("m".to_owned()),
            route: None,
            has_shapes: false,
            plan: true,
            identity: None,
            flag_sources: Vec::new(),
        }
    }
}

impl Options {
    /// The base of Maple's route, or where it is by default.
    pub fn endpoint(&self) -> &str {
        self.route.as_deref().unwrap_or("/api/maple")
    }

    /// Whether a request is for that route. An app may have paths of its own under the default.
    pub fn is_own(&self, url: &str) -> bool {
        let (base, url) = (Url::new(self.endpoint()), Url::new(url));
        let under = if self.route.is_some() && !base.path.is_empty() { "/" } else { "/mock/" };
        (base.origin.is_empty() || base.origin == url.origin)
            && url.path.strip_prefix(base.path).is_some_and(|rest| rest.starts_with(under))
    }

    pub fn is_read(&self, call: &Call, path: &str) -> bool {
        self.reads
            .iter()
            .any(|read| *read == call.operation || key::closeness(read, &call.key, path).is_some())
    }

    pub(super) fn hints(&self, call: &Call, path: &str) -> Option<&CallHints> {
        let naming =
            self.calls.iter().filter_map(|hints| Some((key::closeness(&hints.key, &call.key, path)?, hints)));
        naming.max_by_key(|(closeness, _)| *closeness).map(|(_, hints)| hints)
    }
}
