//! What a name says of its value: the name of a field, a parameter, a header or a variable.

use super::values::{is_opaque, is_placeholder};
use crate::words::{listed, split};

/// Words that make a name secret wherever they stand in it.
const SECRET: &str = "password passwords passwd pwd passphrase passcode secret secrets token tokens jwt bearer \
credential credentials creds authorization cookie cookies csrf xsrf otp totp signature apikey sessionid \
sessid phpsessid jsessionid ssn cvv cvc dsn mnemonic verifier";
/// Those of them that are also written joined to the word before.
const JOINED: &str = "token secret password passwd apikey";
/// Two words that are secret together, whether or not they are written as one.
const SECRET_PAIRS: &str = "apikeys apikey accesskey privatekey privkey signingkey encryptionkey licensekey \
masterkey sessionkey authkey clientkey streamkey servicekey rolekey accountkey adminkey appkey consumerkey \
hmackey sharedkey subscriptionkey functionskey sessionid cardnumber connectionstring authcode oobcode \
recoverycode recoverycodes backupcode backupcodes verificationcode resetcode protectionbypass smtppass dbpass \
storepass keypass requirepass";
/// Words after which a token is a place in a list, a tally or a piece of source text, and no credential.
const NOT_A_CREDENTIAL: &str = "page next prev previous continuation cursor pagination total prompt completion \
input output max unexpected";
/// Last words that make a name about a secret, and not the secret itself.
const ABOUT: &str = "type at count url uri endpoint name expires expiry in required enabled status symbol \
length limit policy strength label placeholder error errors usage used";
/// Last words that are short for "password", unless one of [`NOT_A_PASSWORD`] stands before them.
const SHORT: &str = "pass pw";
const NOT_A_PASSWORD: &str = "boarding season day week month monthly annual guest visitor event bus rail ski gym \
battle wallet first second last single multi render low high by did is has can must should will to not all test \
tests check checks mountain";
/// Whole names that hold a secret in some addresses, and a plain word or number in others.
const DOUBTFUL: &str = "code key sig auth session sid ticket nonce hmac pin appid samlresponse samlrequest";
/// The words for a secret that a person chose, which can therefore be an ordinary word.
const CHOSEN: &str = "password passwd pwd passphrase passcode secret pass";

/// How much a name says.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    Ordinary,
    /// It is secret in an address if its value looks made by a program: `code`, `key`.
    Doubtful,
    /// Its text is secret, but its number is a tally: `smtpPass`, but `{ "pass": 12, "fail": 1 }`.
    SecretText,
    Secret,
}

impl Naming {
    pub fn of(name: &str) -> Self {
        let words = split(name.trim_end_matches(|mark: char| mark.is_ascii_digit()));
        let mut backwards = words.iter().rev().map(String::as_str);
        let (last, before) = (backwards.next().unwrap_or_default(), backwards.next().unwrap_or_default());
        if listed(ABOUT, last) {
            Self::Ordinary
        } else if has_secret_word(&words) {
            Self::Secret
        } else if listed(SHORT, last) && !listed(NOT_A_PASSWORD, before) {
            Self::SecretText
        } else if last == "auth" || listed(DOUBTFUL, &words.concat()) {
            Self::Doubtful
        } else {
            Self::Ordinary
        }
    }

    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::SecretText)
    }
}

fn has_secret_word(words: &[String]) -> bool {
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
        let is_pair = listed(SECRET_PAIRS, word) || listed(SECRET_PAIRS, &[before, word].concat());
        before = word;
        (listed(SECRET, end) && !is_place) || is_pair
    })
}

/// Whether a name says that it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    Naming::of(name).is_secret()
}

/// Whether a name ends in a word for a secret that a person chose.
pub fn is_password_name(name: &str) -> bool {
    split(name).last().is_some_and(|last| listed(CHOSEN, last))
}

/// Whether a parameter of an address is secret by its name, given its value. Both are decoded.
pub fn is_secret_parameter(name: &str, value: &str) -> bool {
    match Naming::of(name) {
        Naming::Ordinary => false,
        Naming::Doubtful if name.eq_ignore_ascii_case("pin") => {
            is_opaque(value) || (value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit()))
        }
        Naming::Doubtful => is_opaque(value),
        Naming::SecretText | Naming::Secret => !is_placeholder(value),
    }
}
