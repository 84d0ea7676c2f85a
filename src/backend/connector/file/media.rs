//! Screenshots, as `media/ID.EXTENSION`.

use super::FileStore;
use crate::connector::media::{Blob, MAX_BLOB_BYTES, MediaStore, key};
use crate::platform::{Clock, Files, Git, Random};
use crate::review::{MediaRef, Reason, StoreResult};

impl<P: Clock + Random + Files + Git> MediaStore for FileStore<P> {
    async fn put_blob(&self, blob: Blob) -> StoreResult<MediaRef> {
        let named = blob.name("file", &self.platform)?;
        let folder = self.folder_to_write(&self.home().await).await?;
        self.platform.write(&format!("{folder}/media/{}", named.key), &blob.data).await?;
        Ok(named)
    }

    /// A `data:` URL, since a page cannot load a file.
    async fn url(&self, blob: &MediaRef) -> StoreResult<String> {
        for path in self.under_every_branch(&format!("media/{}", key(blob)?)).await? {
            if let Some(data) = self.platform.read(&path, MAX_BLOB_BYTES).await? {
                return Ok(Blob { data, content_type: blob.content_type.clone() }.to_url());
            }
        }
        Err(Reason::NotFound.because(format!("there is no file {} in .maple", blob.key)))
    }

    async fn remove_blob(&self, blob: &MediaRef) -> StoreResult<()> {
        for path in self.under_every_branch(&format!("media/{}", key(blob)?)).await? {
            self.platform.remove(&path).await?;
        }
        Ok(())
    }
}
