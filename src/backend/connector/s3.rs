//! Recipes and screenshots as objects in a bucket, over the S3 API that R2, S3 and MinIO all speak.

use std::time::Duration;

use jiff::Timestamp;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};

use super::media::{self, Blob, MediaStore};
use super::{MAX_RECORD_BYTES, OptionError, RecipeStore, is_id, record, unexpired};
use crate::platform::{Clock, Http, Random};
use crate::review::{MediaRef, Reason, StoreError, StoreResult};
use maple_core::http::{self, Headers, Request, Response, Url};
use maple_core::recipe::Recipe;

/// How long a signature holds, which must cover the difference between the two clocks.
const SIGNED_FOR: Duration = Duration::from_secs(300);

/// How long the address of a screenshot works.
const SHOWN_FOR: Duration = Duration::from_secs(3_600);

/// A bucket, as a host names it.
#[derive(Default)]
pub struct S3Options {
    pub bucket: String,
    pub access_key_id: String,
    pub secret_access_key: String,
    pub session_token: Option<String>,
    /// A Cloudflare account, which stands for its R2 endpoint.
    pub account_id: Option<String>,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    pub prefix: Option<String>,
}

pub struct S3<P> {
    platform: P,
    bucket: Bucket,
    credentials: Credentials,
    folder: String,
}

impl<P: Clock + Random + Http> S3<P> {
    pub fn new(platform: P, options: S3Options) -> Result<Self, OptionError> {
        let S3Options { bucket, access_key_id: key, secret_access_key: secret, .. } = options;
        let r2 = options.account_id.map(|account| format!("https://{account}.r2.cloudflarestorage.com"));
        let endpoint = options.endpoint.or(r2).ok_or(OptionError::NoEndpoint)?;
        let region = options.region.unwrap_or_else(|| region_of(&endpoint).to_owned());
        // Cloudflare's dashboard shows the endpoint with the bucket already on it.
        let url = Url::new(endpoint.trim_end_matches('/'));
        let base =
            format!("{}{}/", url.origin, url.path.strip_suffix(&format!("/{bucket}")).unwrap_or(url.path));
        let bucket =
            base.parse().ok().and_then(|base| Bucket::new(base, UrlStyle::Path, bucket, region).ok());
        let prefix = options.prefix.unwrap_or_default();
        Ok(Self {
            platform,
            bucket: bucket.ok_or(OptionError::NotHttp("endpoint"))?,
            credentials: match options.session_token {
                Some(token) => Credentials::new_with_token(key, secret, token),
                None => Credentials::new(key, secret),
            },
            folder: prefix.split('/').filter(|part| !part.is_empty()).flat_map(|part| [part, "/"]).collect(),
        })
    }

    fn key(&self, id: &str) -> String {
        format!("{}mock/{id}.json", self.folder)
    }

    fn blob_key(&self, blob: &MediaRef) -> StoreResult<String> {
        Ok(format!("{}media/{}", self.folder, media::key(blob)?))
    }

    fn sign<'a>(&self, action: impl S3Action<'a>, lasts: Duration) -> StoreResult<String> {
        let now = Timestamp::from_millisecond(self.platform.now())
            .map_err(|error| Reason::Refused.because(error.to_string()))?;
        Ok(action.sign_with_time(lasts, &now).into())
    }

    /// A body comes with its media type.
    async fn send<'a>(
        &self,
        method: &str,
        action: impl S3Action<'a>,
        body: Option<(&str, Vec<u8>)>,
    ) -> StoreResult<Response> {
        let url = self.sign(action, SIGNED_FOR)?;
        let (content_type, body) = body.unzip();
        let headers = Headers::from_iter(content_type.map(|content_type| ("content-type", content_type)));
        let sent = self.platform.send(
            Request { method: method.to_owned(), url, headers, body, ..Request::default() },
            MAX_RECORD_BYTES,
        );
        sent.await.map_err(|cause| {
            Reason::Unavailable.because(format!("{} could not be reached: {cause}", self.bucket.base_url()))
        })
    }

    fn accepted(&self, response: &Response) -> StoreResult<()> {
        if http::is_ok(response.status) { Ok(()) } else { Err(self.refused(response)) }
    }

    fn refused(&self, response: &Response) -> StoreError {
        let code = code(response).unwrap_or_default();
        let fix = match (response.status, code.as_str()) {
            (_, "NoSuchBucket") => "Create the bucket, or correct its name",
            (401 | 403, _) => "Check the keys, and that they may read, write and list this bucket",
            _ => "Check the endpoint and the region",
        };
        let passes = response.status >= 500 || response.status == 429;
        let reason = if passes { Reason::Unavailable } else { Reason::Refused };
        reason.because(format!("{} answered {} {code}. {fix}", self.bucket.base_url(), response.status))
    }
}

impl<P: Clock + Random + Http> RecipeStore for S3<P> {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> StoreResult<String> {
        let (id, record) = record(&self.platform, recipe, expires_at)?;
        let key = self.key(&id);
        let response = self
            .send(
                "PUT",
                self.bucket.put_object(Some(&self.credentials), &key),
                Some(("application/json", record)),
            )
            .await?;
        self.accepted(&response)?;
        Ok(id)
    }

    async fn get(&self, id: &str) -> StoreResult<Option<Recipe>> {
        if !is_id(id) {
            return Ok(None);
        }
        let key = self.key(id);
        let response = self.send("GET", self.bucket.get_object(Some(&self.credentials), &key), None).await?;
        match response.status {
            200 => unexpired(&key, &response.body, self.platform.now()),
            404 if code(&response).as_deref() != Some("NoSuchBucket") => Ok(None),
            _ => Err(self.refused(&response)),
        }
    }
}

impl<P: Clock + Random + Http> MediaStore for S3<P> {
    async fn put_blob(&self, blob: Blob) -> StoreResult<MediaRef> {
        let named = blob.name("r2", &self.platform)?;
        let key = self.blob_key(&named)?;
        let action = self.bucket.put_object(Some(&self.credentials), &key);
        self.accepted(&self.send("PUT", action, Some((&blob.content_type, blob.data))).await?)?;
        Ok(named)
    }

    /// Signed, so that the bucket can stay private.
    async fn url(&self, blob: &MediaRef) -> StoreResult<String> {
        self.sign(self.bucket.get_object(Some(&self.credentials), &self.blob_key(blob)?), SHOWN_FOR)
    }

    async fn remove_blob(&self, blob: &MediaRef) -> StoreResult<()> {
        let key = self.blob_key(blob)?;
        self.accepted(
            &self.send("DELETE", self.bucket.delete_object(Some(&self.credentials), &key), None).await?,
        )
    }
}

/// An S3 error's code. The rest of its body can repeat the access key and the signature.
fn code(response: &Response) -> Option<String> {
    let body = String::from_utf8_lossy(&response.body);
    Some(body.split_once("<Code>")?.1.chars().take_while(char::is_ascii_alphanumeric).collect())
}

/// R2's region is `auto`, Amazon's endpoints name theirs, and the others take Amazon's first.
fn region_of(endpoint: &str) -> &str {
    let host = Url::new(endpoint).host();
    let amazon = host.strip_suffix(".amazonaws.com").and_then(|rest| Some(rest.rsplit_once('.')?.1));
    amazon.unwrap_or(if host.ends_with(".r2.cloudflarestorage.com") { "auto" } else { "us-east-1" })
}
