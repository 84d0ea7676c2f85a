//! The one policy on what may reach a server unasked. The page, MSW, a server's `fetch` and the sweep
//! all ask it. Evidence lets a request through, and a name can only hold one back.

mod forms;
mod made_up;
mod names;
mod spellings;

use crate::codec::{Access, Call};
use crate::http::{Request, Url};
use crate::recipe::key;
pub use made_up::MadeUpIds;
pub use names::{Guess, guess, says_write, signs_out};

/// Why a call is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Its protocol calls it a read.
    Protocol,
    /// It reads by a published convention.
    Convention,
    /// It asks a flag service for values.
    Flags,
    /// The host, the recipe or the reviewer says that it only reads.
    Declared,
    /// It is OAuth's renewal of a token.
    Renewal,
    Telemetry,
    /// The page sent this very request by itself, before it had had mocked data.
    Repeat,
}

impl Evidence {
    /// Whether the call only reads. The other harmless calls write, but none of the page's data.
    pub fn is_read(self) -> bool {
        matches!(self, Self::Protocol | Self::Convention | Self::Flags | Self::Declared)
    }
}

/// What people have said about calls, and what a tab has seen for itself.
#[derive(Clone, Copy, Default)]
pub struct Policy<'a> {
    /// The host's `reads`.
    pub reads: &'a [String],
    /// The host's `mutations`, which win over all evidence.
    pub mutations: &'a [String],
    /// The recipe's `reads`, and the reviewer's.
    pub reviewed: [&'a [String]; 2],
    /// Whether the page sent this very request by itself, before it had had mocked data.
    pub is_repeat: bool,
}

impl Policy<'_> {
    /// Why one of a request's calls is harmless, or `None` if nothing shows that it is.
    pub fn evidence(&self, call: &Call, request: &Request) -> Option<Evidence> {
        if self.is_mutation(call, request) {
            return None;
        }
        let by_form = match call.access {
            Access::Read => Some(Evidence::Protocol),
            Access::Mutation | Access::Unstated => None,
            Access::Methods(ref methods) => {
                methods.iter().all(|method| names::is_read_method(method)).then_some(Evidence::Convention)
            }
            Access::Posted => forms::evidence(call, call.request(request)),
        };
        by_form
            .or_else(|| self.is_declared_read(call, request).then_some(Evidence::Declared))
            .or(self.is_repeat.then_some(Evidence::Repeat))
    }

    /// Whether the host says that a call writes.
    pub fn is_mutation(&self, call: &Call, request: &Request) -> bool {
        let path = call.path(request);
        let spellings = || [&call.key, &call.operation].into_iter().chain(&call.keys);
        self.mutations.iter().any(|said| spellings().any(|key| names_call(said, key, path)))
            || names_carrier(self.mutations, call, request)
    }

    /// Only the host can vouch for a mutation, for a prefix, or for an address that many operations share.
    fn is_declared_read(&self, call: &Call, request: &Request) -> bool {
        let path = call.path(request);
        let by_host = |key: &String| self.reads.iter().any(|said| names_call(said, key, path));
        let by_others = |key: &String, path| {
            let mut said = self.reviewed.iter().copied().flatten();
            call.access != Access::Mutation && said.any(|said| key::closeness(said, key, path).is_some())
        };
        by_host(&call.key)
            || by_host(&call.operation)
            || call.declarable().iter().all(|key| by_host(key) || by_others(key, path))
            || names_carrier(self.reads, call, request)
            || (call.access == Access::Posted
                && call.keys.is_empty()
                && call.carrier.as_ref().is_some_and(|key| by_others(key, Url::new(&request.url).path)))
    }
}

/// Whether the host's `reads` or `mutations` names the request that carries a call.
fn names_carrier(entries: &[String], call: &Call, request: &Request) -> bool {
    let path = Url::new(&request.url).path;
    call.carrier.as_ref().is_some_and(|key| entries.iter().any(|said| names_call(said, key, path)))
}

/// Whether an entry of `reads` or `mutations` names a key: as a recipe would, or by its start and `*`.
fn names_call(said: &str, key: &str, path: &str) -> bool {
    said.strip_suffix('*').is_some_and(|start| key.starts_with(start))
        || key::closeness(said, key, path).is_some()
}

/// Whether a request goes to a telemetry service, whatever its method.
pub fn is_for_telemetry(request: &Request) -> bool {
    forms::is_telemetry_host(Url::new(&request.url).host())
}

/// The option that would let these calls through, as a host would write it.
pub fn reads_option(keys: &[String]) -> String {
    format!("reads: {}", crate::layers::list(keys).replace("\",\"", "\", \""))
}
