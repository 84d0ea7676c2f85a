//! What a call's name suggests. A name never lets a request through: it holds one back, or it chooses
//! which answer is suggested to the reviewer.

use crate::codec::{Access, Call, Purpose};
use crate::http::{Request, Url, decode_form};
use crate::words::{listed, split};

const WRITING: &str = "accept acknowledge activate add apply approve archive assign ban block cancel clear clone \
close complete confirm create deactivate decline del delete destroy disable discard dismiss drop duplicate enable \
erase import increment insert invite kill lock mark merge modify move patch pay pin publish purge put refund reject \
remove rename reorder replace reset resolve restart restore retry revoke rm save send set star submit subscribe \
suspend sync terminate toggle transfer trash unarchive unlink unlock unpublish unsubscribe update upload upsert \
vote wipe write";
/// Words that join a second action to a read's verb, as in `GetOrMake`.
const JOINING: &str = "or and then";
/// Words of calls that report what happened.
const REPORTING: &str = "track log logs event events beacon collect telemetry heartbeat ping visit";
const READING: &str = "get list search query find fetch read lookup count describe retrieve load autocomplete \
suggest browse filter";
/// The verbs that the conventions of RPC keep for reads. `List` is one only before a plural.
const READ_METHODS: &str = "get search describe";
/// Words after which a name says how its noun is chosen, as in `ListOrdersByUser`.
const CHOOSING: &str = "by for in of with from v1 v2 v3";

/// What a call that nothing shows to be harmless probably does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Reads,
    Unknown,
    Writes,
}

/// A guess from a call's protocol and its name.
pub fn guess(call: &Call, request: &Request) -> Guess {
    let words = split(&call.operation);
    let has = |vocabulary| words.iter().any(|word| listed(vocabulary, word));
    let last = split(call.operation.rsplit(['.', '/', ':', ' ']).next().unwrap_or_default());
    let reads = last.first().is_some_and(|verb| listed(READING, verb)) || has("query");
    match call.access {
        _ if says_write(call, request) || has(JOINING) || call.purpose == Purpose::SignIn => Guess::Writes,
        Access::Mutation => Guess::Writes,
        _ if reads => Guess::Reads,
        // A posted procedure is a mutation, unless its client posts every query too.
        _ if has(REPORTING) || call.key.starts_with("trpc:") => Guess::Writes,
        _ => Guess::Unknown,
    }
}

/// Whether a call has a word of writing in its name, or leading a name or a value of its query.
pub fn says_write(call: &Call, request: &Request) -> bool {
    let leads = |text: &str| {
        let words = split(&decode_form(text));
        // `update_time` is a field to sort by.
        words.first().is_some_and(|first| listed(WRITING, first))
            && !words.last().is_some_and(|last| listed("time date at", last))
    };
    split(&call.operation).iter().any(|word| listed(WRITING, word))
        || Url::new(&request.url).pairs().any(|(name, value)| leads(name) || leads(value))
}

/// Whether an RPC method is `Get…`, `Search…`, `Describe…` or a plural `List…`, with no word of writing.
pub fn is_read_method(method: &str) -> bool {
    let name = method.rsplit(['.', '/']).next().unwrap_or_default();
    // In `eth_getBalance`, the part before the underscore is a namespace.
    let is_camel = |own: &&str| !own.contains('_') && own.contains(char::is_uppercase);
    let words = split(name.split_once('_').map(|(_, own)| own).filter(is_camel).unwrap_or(name));
    let Some((verb, rest)) = words.split_first() else { return false };
    let noun = rest.iter().take_while(|word| !listed(CHOOSING, word)).last();
    let is_plural =
        |noun: &String| noun.ends_with('s') && !["ss", "us", "is"].iter().any(|end| noun.ends_with(end));
    (listed(READ_METHODS, verb) || verb == "list" && noun.is_some_and(is_plural))
        && !split(name).iter().any(|word| listed(WRITING, word) || listed(JOINING, word))
}
