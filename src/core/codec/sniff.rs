//! Finds JSON that its media type does not announce, or that has something in front of it.

use crate::http;
use crate::words::mentions;

/// This many of a body's first bytes tell whether it opens like JSON.
pub const OPENING: usize = 64;

/// What servers put before JSON so that it cannot run as a script. Of two that start alike, the longer is first.
const GUARDS: &str = ")]}',|)]}'|)]}|while(1);|while (1);|while(true);|while (true);|for(;;);|for (;;);|\
{}&&|{} &&|&&&START&&&|])}while(1);</x>|throw 1; < don't be evil' >|throw 1; <dont be evil>";
/// Parts of the media types whose bodies come piece by piece, and may never end.
const STREAMS: &str = "event-stream ndjson jsonl json-seq stream+json connect+json multipart/";
const BINARIES: &str = "image/ audio/ video/ font/ proto grpc msgpack cbor pdf zip wasm";

/// What a media type says of its body.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Json,
    Stream,
    Binary,
    /// Only the body can tell. Servers send JSON as text, HTML, JavaScript, bytes, or with no type.
    Unsure,
}

pub fn label(media_type: &str) -> Label {
    let essence = media_type.split(';').next().unwrap_or_default();
    let is_among = |parts: &str| parts.split(' ').any(|part| mentions(essence, part));
    match () {
        () if is_among(STREAMS) => Label::Stream,
        // gRPC-web gives one message and a stream of them the same type.
        () if is_among("grpc-web+json") => Label::Unsure,
        () if http::is_json(essence) => Label::Json,
        () if is_among(BINARIES) => Label::Binary,
        () => Label::Unsure,
    }
}

/// Whether a media type is React Router's or SvelteKit's for data, which ends once its promises have settled.
pub fn is_sure_to_end(media_type: &str) -> bool {
    media_type.starts_with("text/x-script") || media_type.starts_with("text/sveltekit-data")
}

/// A body's guard with the space around it, which may be nothing, and the rest.
pub fn cut_guard(body: &[u8]) -> (&[u8], &[u8]) {
    let rest = GUARDS.split('|').find_map(|guard| trimmed(body).strip_prefix(guard.as_bytes()));
    let length = rest.map_or(0, |rest| body.len() - rest.trim_ascii_start().len());
    body.split_at_checked(length).unwrap_or_default()
}

/// Whether a body that starts so opens like a JSON array or object, bare, guarded or as a gRPC-web message.
/// `None` if only more of it would tell.
pub fn opens_like_json(start: &[u8]) -> Option<bool> {
    if start.first() == Some(&0) {
        return start.get(5).map(|first| *first == b'{');
    }
    if matches!(trimmed(cut_guard(start).1).first()?, b'[' | b'{') {
        return Some(true);
    }
    (!GUARDS.split('|').any(|guard| guard.as_bytes().starts_with(trimmed(start)))).then_some(false)
}

fn trimmed(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii_start()
}
