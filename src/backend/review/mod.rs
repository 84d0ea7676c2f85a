//! What a reviewer finds in a state, as data: comments, the ledger that holds them, its Markdown,
//! and the gate's verdict on them.

mod comment;
mod error;
pub mod fence;
mod gate;
mod ledger;
pub mod markdown;

pub use comment::{Approval, Author, Comment, Context, MediaRef, Provenance, Resolution, Status};
pub use error::{Reason, StoreError, StoreResult};
pub use gate::{Conclusion, GateOptions, GateReason, Verdict, decide};
pub use ledger::{IdPrefix, Ledger, LedgerError, Page, Query};

/// A short name for some text, the same on every machine. It guards against accidents only.
pub fn digest(parts: &[&str]) -> String {
    format!(
        "{:016x}",
        siphasher::sip::SipHasher13::new().hash(serde_json::json!(parts).to_string().as_bytes())
    )
}

/// A moment as JavaScript's `toISOString` writes it.
pub fn date(milliseconds: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default())
}

/// An address's origin, if it is a web page's.
pub(crate) fn web_origin(url: &str) -> Option<&str> {
    Some(maple_core::http::Url::new(url).origin)
        .filter(|origin| origin.starts_with("http://") || origin.starts_with("https://"))
}
