//! What a reviewer finds in a state, as data: comments, the ledger that holds them, its Markdown,
//! and the gate's verdict on them.

mod comment;
mod fault;
pub mod fence;
pub mod gate;
mod ledger;
pub mod markdown;

pub use comment::{Approval, Author, Comment, Context, MediaRef, Provenance, Resolution, Status};
pub use fault::{Fault, Reason, Stored, given};
pub use ledger::{Change, Ledger, Page, Query, Series};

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
