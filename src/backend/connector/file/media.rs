//! Screenshots, as `media/ID.EXTENSION`.

use super::{Git, Local};
use crate::connector::Machine;
use crate::connector::media::{Blob, MAX_BLOB_BYTES, Media, key};
use crate::platform::Files;
use crate::review::{MediaRef, Reason, Stored};

impl<M: Machine + Files + Git> Media for Local<M> {
    async fn put_blob(&self, blob: Blob) -> Stored<MediaRef> {
        let named = blob.name("file", &self.machine)?;
        let folder = self.folder_to_write(&self.home().await).await?;
        self.machine.write(&format!("{folder}/media/{}", named.key), &blob.data).await?;
        Ok(named)
    }

    /// A `data:` URL, since a page cannot load a file.
    async fn url(&self, blob: &MediaRef) -> Stored<String> {
        for path in self.under_every_branch(&format!("media/{}", key(blob)?)).await? {
            if let Some(data) = self.machine.read(&path, MAX_BLOB_BYTES).await? {
                return Ok(Blob { data, content_type: blob.content_type.clone() }.to_url());
            }
        }
        Err(Reason::NotFound.because(format!("there is no file {} in .maple", blob.key)))
    }

    async fn remove_blob(&self, blob: &MediaRef) -> Stored<()> {
        for path in self.under_every_branch(&format!("media/{}", key(blob)?)).await? {
            self.machine.remove(&path).await?;
        }
        Ok(())
    }
}
