//! The options of the file and S3 connectors.

use wasm_bindgen::prelude::*;

use crate::convert::type_error;
use crate::host::JsHost;
use maple_backend::connector::{FileOptions, OptionError, S3, S3Options};
use maple_web::js::Outcome;

members!(struct GivenFileOptions { cwd: "cwd", root: "root", url: "url", branch: "branch" });
members! {
    struct GivenBucket {
        bucket: "bucket", access_key_id: "accessKeyId", secret_access_key: "secretAccessKey",
        session_token: "sessionToken", account_id: "accountId", endpoint: "endpoint", region: "region", prefix: "prefix",
    }
}

/// The options of every file connector.
pub fn file_options(options: JsValue) -> Outcome<FileOptions> {
    let options = GivenFileOptions(options);
    Ok(FileOptions {
        cwd: options.cwd()?.setting()?.unwrap_or_default(),
        root: options.root()?.setting()?,
        url: options.url()?.setting()?,
        branch: options.branch()?.setting()?,
    })
}

/// The bucket that the options of the function `maker` name.
pub fn bucket(maker: &str, options: JsValue) -> Outcome<S3<JsHost>> {
    let options = GivenBucket(options);
    let read = S3Options {
        bucket: options.bucket()?.required(maker)?,
        access_key_id: options.access_key_id()?.required(maker)?,
        secret_access_key: options.secret_access_key()?.required(maker)?,
        session_token: options.session_token()?.setting()?,
        account_id: options.account_id()?.setting()?,
        endpoint: options.endpoint()?.setting()?,
        region: options.region()?.setting()?,
        prefix: options.prefix()?.setting()?,
    };
    S3::new(JsHost(options.0), read).map_err(|error| option_error(maker, error))
}

pub fn option_error(maker: &str, error: OptionError) -> JsValue {
    type_error(format!("in {maker}, {error}"))
}
