//! What a host can tell the resolver. None of it is needed on an ordinary API.

use std::rc::Rc;

use crate::codec::{self, Call, Codec, Framing, Purpose, Split, rest};
use crate::http::{Request, Url};
use crate::layers::{Rules, flag};
use crate::recipe::{Entry, key};
use crate::safety::{self, Evidence, Policy};

/// A host's options.
#[derive(Clone)]
pub struct Options {
    /// Tried in order.
    pub codecs: Vec<Rc<dyn Codec>>,
    /// Templates such as `/posts/:slug`, for identifiers that look like words.
    pub paths: Vec<String>,
    /// Keys or operations that only read, though they are posted.
    pub reads: Vec<String>,
    /// Keys or operations that write, whatever their form says.
    pub mutations: Vec<String>,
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
        let (paths, reads, mutations, calls, error_body) = Default::default();
        Self {
            codecs: codec::defaults(),
            paths,
            reads,
            mutations,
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

    /// The safety policy, with what the host has said and nothing else.
    pub fn policy(&self) -> Policy<'_> {
        Policy { reads: &self.reads, mutations: &self.mutations, ..Policy::default() }
    }

    /// A request's calls, each with the policy's evidence, and whether a codec claims them. One that none
    /// claims is not mocked, but it is still judged. `named` is the recipe in force.
    pub fn split(&self, request: &Request, named: &[Entry], policy: &Policy) -> (Split, bool) {
        let claim =
            |codec: &Rc<dyn Codec>| codec.split(request, named).filter(|split| !split.calls.is_empty());
        let claimed = self.codecs.iter().find_map(claim);
        let is_claimed = claimed.is_some();
        (self.judge(claimed.unwrap_or_else(|| rest::split(request)), request, policy), is_claimed)
    }

    /// Gives each call its key by the host's `paths`, and the policy's evidence.
    pub(super) fn judge(&self, mut split: Split, request: &Request, policy: &Policy) -> Split {
        for call in &mut split.calls {
            if (split.wire.framing() == Framing::Bare || call.part.is_some()) && !self.paths.is_empty() {
                let key = rest::key_of(call.request(request), &self.paths);
                if call.operation == key::label(&call.key) {
                    key::label(&key).clone_into(&mut call.operation);
                }
                call.key = key;
            }
            call.evidence = policy.evidence(call, request);
            call.purpose = match call.evidence {
                Some(Evidence::Telemetry) => Purpose::Background,
                Some(Evidence::Protocol) if safety::is_for_telemetry(request) => Purpose::Background,
                Some(Evidence::Renewal) => Purpose::Token,
                Some(Evidence::Flags) => Purpose::Session,
                _ => call.purpose,
            };
        }
        split
    }

    pub(super) fn hints(&self, call: &Call, path: &str) -> Option<&CallHints> {
        let naming =
            self.calls.iter().filter_map(|hints| Some((key::closeness(&hints.key, &call.key, path)?, hints)));
        naming.max_by_key(|(closeness, _)| *closeness).map(|(_, hints)| hints)
    }
}
