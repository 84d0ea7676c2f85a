//! What a call's name suggests. A name never lets a request through: it holds one back, or it chooses
//! which answer is suggested to the reviewer.

use crate::codec::{Access, Call, Param, Purpose};
use crate::http::{Request, Url, decode_form};
use crate::words::{listed, split};

const WRITING: &str = "accept acknowledge activate add apply approve archive assign ban block cancel clear clone \
close complete confirm create deactivate decline del delete destroy disable discard dismiss drop duplicate enable \
erase import follow increment insert invite join kick kill leave like lock mark merge modify move patch pay pin publish purge put refund reject \
remove rename reorder replace reset resolve restart restore retry revoke rm save send set star submit subscribe \
suspend sync terminate toggle transfer trash unarchive unfollow unlike unlink unlock unpublish unsubscribe update upload upsert \
vote wipe write";
/// Those that are verbs in any company, also when they are written joined to the next word.
const DESTROYING: &str = "delete remove destroy";
/// Last words that make a thing of a word of writing.
const THINGS: &str = "requests history log logs count time date at progress";
/// Parameters that shape an answer, whose values are the names of fields or free text.
const SHAPING: &str =
    "q query search sort order ordering include expand embed fields select filter status state tab";
/// Arguments that say what is to be done.
const ACTIONS: &str = "action op operation cmd command do method";
const SIGNING_OUT: &str = "logout signout logoff signoff endsession";
const SCRIPTS: &str = "php asp aspx ashx jsp do action cgi json";
const SESSIONS: &str = "auth oauth oauth2 session sessions token";
const ENDING: &str = "destroy revoke end invalidate clear delete";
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

/// Whether a call has a word of writing in its name, in its query, or in an argument that names an action.
pub fn says_write(call: &Call, request: &Request) -> bool {
    let chooses = |name: &str| !split(name).first().is_some_and(|first| listed(SHAPING, first));
    let in_query = |(name, value): (&str, &str)| {
        let (name, value) = (decode_form(name), decode_form(value));
        chooses(&name) && (is_writing(&name) || (!value.contains(' ') && is_writing(&value)))
    };
    let names_action =
        |param: &Param| listed(ACTIONS, &param.path.to_ascii_lowercase()) && is_writing(&param.value);
    call.operation.split(['/', '.', ':', ' ', ',']).any(is_writing)
        || Url::new(&call.request(request).url).pairs().any(in_query)
        || call.params().iter().any(names_action)
}

/// Whether a name has a word of writing, unless it names things that are read, as `merge_requests` does.
fn is_writing(name: &str) -> bool {
    let words = split(name);
    let is_joined = |word: &str| {
        DESTROYING.split(' ').any(|verb| word.strip_prefix(verb).is_some_and(|rest| rest.len() > 3))
    };
    let is_thing = words.len() > 1 && words.last().is_some_and(|last| listed(THINGS, last));
    words
        .iter()
        .any(|word| listed(DESTROYING, word) || is_joined(word) || (listed(WRITING, word) && !is_thing))
}

/// Whether a call may end the session, as some apps do with a GET.
pub fn signs_out(call: &Call, request: &Request) -> bool {
    let url = Url::new(&call.request(request).url);
    let is_it = |name: &str| listed(SIGNING_OUT, &split(name).concat());
    // `logout.php` is a page that does so, and `logout.svg` an icon.
    let stem = |segment| {
        Some(segment).and_then(|whole: &str| whole.rsplit_once('.')).filter(|(_, end)| listed(SCRIPTS, end))
    };
    let is_about_session = url.segments().any(|segment| listed(SESSIONS, segment));
    url.segments().any(|segment| is_it(stem(segment).map_or(segment, |(stem, _)| stem)))
        || url.pairs().any(|(name, value)| is_it(name) || is_it(value))
        || call.operation.rsplit(['.', ' ']).next().is_some_and(is_it)
        || (is_about_session && url.segments().next_back().is_some_and(|last| listed(ENDING, last)))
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
