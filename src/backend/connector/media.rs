//! Screenshots, and the connectors that keep them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::is_id;
use crate::platform::Random;
use crate::review::{MediaRef, Reason, StoreResult};

/// The most bytes in a blob that a built-in connector keeps.
pub const MAX_BLOB_BYTES: usize = 32 << 20;

/// The pictures that the route takes and serves: the type, the extension and how the bytes begin.
/// SVG is not among them, since it can hold a script.
const PICTURES: [(&str, &str, &[u8]); 4] = [
    ("image/png", "png", b"\x89PNG\r\n\x1a\n"),
    ("image/jpeg", "jpg", b"\xff\xd8\xff"),
    ("image/gif", "gif", b"GIF8"),
    ("image/webp", "webp", b"RIFF"),
];

#[derive(Clone)]
pub struct Blob {
    pub data: Vec<u8>,
    pub content_type: String,
}

pub trait MediaStore {
    async fn put_blob(&self, blob: Blob) -> StoreResult<MediaRef>;
    async fn url(&self, blob: &MediaRef) -> StoreResult<String>;
    async fn remove_blob(&self, blob: &MediaRef) -> StoreResult<()>;
}

impl Blob {
    /// A `data:` URL's picture, typed by its bytes whatever it claims to be.
    pub fn picture(url: &str) -> Option<Self> {
        let data = STANDARD.decode(url.strip_prefix("data:")?.split_once(";base64,")?.1).ok()?;
        let (content_type, ..) = PICTURES.iter().find(|(.., start)| data.starts_with(start))?;
        Some(Self { data, content_type: (*content_type).to_owned() })
    }

    pub fn to_url(&self) -> String {
        format!("data:{};base64,{}", self.content_type, STANDARD.encode(&self.data))
    }

    /// A new reference to it.
    pub(super) fn name(&self, connector: &str, platform: &impl Random) -> StoreResult<MediaRef> {
        if self.data.len() > MAX_BLOB_BYTES {
            return Err(Reason::Argument.because("the blob is over the limit of 32 MB"));
        }
        let picture = PICTURES.iter().find(|(content_type, ..)| *content_type == self.content_type);
        Ok(MediaRef {
            connector: connector.to_owned(),
            key: format!(
                "{:032x}.{}",
                platform.random()?,
                picture.map_or("bin", |(_, extension, _)| extension)
            ),
            content_type: self.content_type.clone(),
            ..MediaRef::default()
        })
    }
}

/// A reference's key. A ledger can be edited, so only what `name` makes may reach a path.
pub(super) fn key(blob: &MediaRef) -> StoreResult<&str> {
    let parts = blob.key.split_once('.');
    let is_ours =
        parts.is_some_and(|(id, end)| is_id(id) && end.bytes().all(|byte| byte.is_ascii_lowercase()));
    if is_ours {
        Ok(&blob.key)
    } else {
        Err(Reason::Argument.because("the key is not one that putBlob gave"))
    }
}
