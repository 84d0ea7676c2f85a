//! A GitHub App's tokens. Each lasts an hour, and is had in exchange for a JSON Web Token that the App's key signs.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::TokenRequest;
use super::api::{Api, data, not_the_api, number, text};
use crate::connector::{OptionError, TextMap};
use crate::platform::{Clock, HostResult, Http};
use crate::review::{Reason, StoreResult};

/// A token is replaced this long before it expires, so that none expires in the middle of a write.
const RENEW_EARLY_MS: i64 = 300_000;
/// GitHub asks for a JWT to be dated this far back, in case the two clocks differ.
const JWT_BACKDATED_S: i64 = 60;
/// GitHub refuses a JWT that expires over ten minutes ahead.
const JWT_LASTS_S: i64 = 480;
/// How a PKCS#8 RSA key begins in DER: version 0, the algorithm `rsaEncryption`, and no parameters.
const PKCS8_RSA: &[u8] = b"\x02\x01\x00\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00";
const DER_OCTET_STRING: u8 = 0x04;
const DER_SEQUENCE: u8 = 0x30;

pub trait Signer {
    /// An RSASSA-PKCS1-v1_5 signature with SHA-256. `key` is PKCS#8, in DER.
    async fn sign_rs256(&self, key: &[u8], message: &[u8]) -> HostResult<Vec<u8>>;
}

pub struct GitHubApp {
    /// The App's id, or its client id.
    id: String,
    key: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct CachedToken {
    token: String,
    renew_at: i64,
}

impl GitHubApp {
    pub fn new(id: String, pem: &str) -> Result<Self, OptionError> {
        Ok(Self { id, key: pkcs8(pem).ok_or(OptionError::PrivateKey)? })
    }

    /// A token for this repository alone, from `cache` while it lasts.
    pub async fn token(
        &self,
        platform: &(impl Clock + Http + Signer),
        cache: &impl TextMap,
        request: &TokenRequest,
    ) -> StoreResult<String> {
        let TokenRequest { owner, repo, base_url, rejected } = request;
        let repository = format!("{base_url}/repos/{owner}/{repo}");
        let cached = cache.get(&repository).and_then(|json| serde_json::from_str::<CachedToken>(&json).ok());
        if let Some(cached) = cached.filter(|cached| !rejected && platform.now() < cached.renew_at) {
            return Ok(cached.token);
        }
        let jwt = self.jwt(platform).await?;
        let name = format!("{owner}/{repo}");
        let api = Api { platform, base: &repository, name: &name, token: &jwt };
        let found = api.accept("GET /installation", api.send("GET", "/installation", None).await?, &[404])?;
        if found.status == 404 {
            return Err(
                Reason::Refused.because(format!("the GitHub App {} is not installed on {name}", self.id))
            );
        }
        let path = format!("/app/installations/{}/access_tokens", number(&data(&found)?, "id")?);
        let api = Api { base: base_url, ..api };
        let issued = api.send("POST", &path, Some(&json!({ "repositories": [repo] }))).await?;
        let issued = data(&api.accept(&format!("POST {path}"), issued, &[])?)?;
        let expires: Timestamp = text(&issued, "/expires_at").parse().map_err(|_| not_the_api())?;
        let token = text(&issued, "/token").to_owned();
        let cached = CachedToken { token, renew_at: expires.as_millisecond() - RENEW_EARLY_MS };
        cache.set(&repository, &json!(cached).to_string());
        Ok(cached.token)
    }

    async fn jwt(&self, platform: &(impl Clock + Signer)) -> StoreResult<String> {
        let now = platform.now() / 1000;
        let issuer = self.id.parse::<u64>().map_or(json!(self.id), |number| json!(number));
        let [header, claims] = [
            json!({ "alg": "RS256", "typ": "JWT" }),
            json!({ "iat": now - JWT_BACKDATED_S, "exp": now + JWT_LASTS_S, "iss": issuer }),
        ]
        .map(|part| URL_SAFE_NO_PAD.encode(part.to_string()));
        let message = format!("{header}.{claims}");
        let signature = (platform.sign_rs256(&self.key, message.as_bytes()).await).map_err(|cause| {
            Reason::Refused.because(format!("githubApp's privateKey cannot sign: {cause}"))
        })?;
        Ok(format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}

/// A PEM file's key as PKCS#8, which WebCrypto takes. GitHub gives PKCS#1.
fn pkcs8(pem: &str) -> Option<Vec<u8>> {
    // An environment variable often has `\n` written out, or spaces, in place of its line ends.
    let pem = pem.replace("\\n", "\n").replace("\\r", "");
    let (label, rest) = pem.split_once("-----BEGIN ")?.1.split_once("-----")?;
    let encoded: String = rest.split_once("-----END ")?.0.split_whitespace().collect();
    let key = STANDARD.decode(encoded).ok().filter(|key| key.first() == Some(&DER_SEQUENCE))?;
    match label {
        "PRIVATE KEY" => Some(key),
        "RSA PRIVATE KEY" => der(DER_SEQUENCE, &[PKCS8_RSA, &der(DER_OCTET_STRING, &key)?].concat()),
        _ => None,
    }
}

/// A DER value whose length takes two bytes, as that of every RSA key in use does.
fn der(tag: u8, content: &[u8]) -> Option<Vec<u8>> {
    let [high, low] = u16::try_from(content.len()).ok()?.to_be_bytes();
    Some([&[tag, 0x82, high, low], content].concat())
}
