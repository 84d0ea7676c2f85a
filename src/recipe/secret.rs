//! What looks like a secret, by its name or its shape. Links and stored bodies leave these out.

use crate::words::{listed, mentions, split};

/// Words that make a name secret wherever they stand in it.
const SECRET: &str = "password passwords passwd pwd passphrase passcode secret secrets token tokens jwt bearer \
credential credentials authorization cookie cookies csrf xsrf otp totp signature apikey sessionid \
sessid phpsessid jsessionid ssn cvv cvc dsn mnemonic verifier";
/// Those of them that are also written joined to the word before.
const JOINED: &str = "token secret password";
/// Two words that are secret together.
const SECRET_PAIRS: &str = "apikey apikeys accesskey privatekey signingkey encryptionkey licensekey masterkey \
sessionkey authkey clientkey streamkey servicekey sessionid cardnumber connectionstring authcode recoverycode \
recoverycodes backupcode backupcodes verificationcode resetcode protectionbypass";
/// Words after which a token is a place in a list or a tally, and no credential.
const NOT_A_CREDENTIAL: &str = "page next prev previous continuation cursor pagination total prompt completion \
input output max";
/// Last words that make a name about a secret, and not the secret itself.
const ABOUT: &str = "type at count url uri endpoint name expires expiry in required enabled status symbol";
/// Whole names that are secret in an address, though not in a body.
const SECRET_PARAMETERS: &str =
    "code key sig auth session sid ticket nonce hmac pin samlresponse samlrequest";

/// Whether a field's name says that it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let words = split(name.trim_end_matches(|mark: char| mark.is_ascii_digit()));
    if words.last().is_some_and(|last| listed(ABOUT, last)) {
        return false;
    }
    let mut before = "";
    words.iter().any(|word| {
        // `refreshtoken` is read as `refresh` and `token`.
        let joined = JOINED
            .split(' ')
            .find_map(|end| word.strip_suffix(end).zip(Some(end)))
            .filter(|(start, _)| !start.is_empty());
        let (start, end) = joined.unwrap_or((before, word));
        let is_place =
            end.starts_with("token") && (listed(NOT_A_CREDENTIAL, start) || start.ends_with("page"));
        let secret = (listed(SECRET, end) && !is_place) || listed(SECRET_PAIRS, &[before, word].concat());
        before = word;
        secret
    })
}

/// Whether a parameter of an address looks secret. Both are decoded.
pub fn is_secret_parameter(name: &str, value: &str) -> bool {
    is_secret_name(name) || listed(SECRET_PARAMETERS, &name.to_ascii_lowercase()) || holds_jwt(value)
}

/// Whether text is a JSON Web Token: three or more base64url parts, the first a JSON object.
pub fn is_jwt(text: &str) -> bool {
    text.starts_with("eyJ") && text.chars().all(in_jwt) && text.split('.').count() >= 3
}

/// Whether a JSON Web Token stands anywhere in text.
pub fn holds_jwt(text: &str) -> bool {
    mentions(text, "eyJ") && text.split(|mark| !in_jwt(mark)).any(is_jwt)
}

fn in_jwt(mark: char) -> bool {
    mark.is_ascii_alphanumeric() || matches!(mark, '-' | '_' | '.')
}
