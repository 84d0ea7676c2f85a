//! What a call is for, judged by the words of its operation and never by its timing.
//!
//! A call wrongly taken for a read, a sign-in or telemetry escapes the question before a write, so
//! every rule here leans towards "the page's data".

use crate::http::{Request, Url};
use crate::recipe::path::is_identifier;
use crate::words::{listed, mentions, split};

/// What a call is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Data,
    /// Signs someone in or out, so that what was recorded may be another person's.
    SignIn,
    /// Fetches or renews a credential.
    Token,
    /// Says who is signed in, or how the app is set up; no page starts without it.
    Session,
    /// Telemetry, assets and a framework's own traffic.
    Background,
    /// An open stream of events, which is never mocked.
    Subscription,
}

impl Purpose {
    /// Whether a write with this purpose could save the page's data.
    pub fn may_save(self) -> bool {
        matches!(self, Self::Data | Self::Session)
    }
}

const READ_VERBS: &str = "get list search msearch mget query find fetch read lookup count describe retrieve \
autocomplete suggest browse";
/// Words that make a write of `getOrCreate`, `findAndModify` or `search-history/clear`.
const WRITE_WORDS: &str = "or and create add insert update upsert set put patch edit modify save delete remove \
destroy clear reset replace move rename import send submit sync mark archive reorder";
/// Words that make a thing of a read's verb, and things get written: a list item, a search alert.
const COMPOUNDS: &str = "item entry member receipt receipts status state alert alerts table history";
/// Words with which to list a thing is to offer it, as in `listForSale`.
const OFFERS: &str = "sale rent auction marketplace";
/// What may come before a read's verb, as in `batchGet`.
const BULK: &str = "batch bulk multi";

const SIGN_IN: &str = "login logout signin signout logon logoff authenticate";
const TOKEN: &str = "token refreshtoken accesstoken csrf csrftoken csrfcookie xsrf jwt tokenrefresh";
/// Names under which a call is about signing in.
const AUTH: &str = "auth oauth oauth2 oidc sso saml authentication token session";
/// Steps of signing in, which mean that only under one of those names.
const AUTH_STEPS: &str = "callback authorize local credentials session";
const AUTH_RENEWALS: &str = "refresh renew verify introspect";
const SESSION: &str = "me whoami session userinfo currentuser config configuration env environment bootstrap \
flags featureflags permissions providers manifest";
const SESSION_FOLDERS: &str = "locales i18n translations wellknown";

/// Last names that only telemetry has.
const TELEMETRY: &str = "telemetry beacon rum webvitals cspreport pageview pageviews";
/// Last names that are telemetry when nothing but an API's root comes before them.
const TELEMETRY_AT_ROOT: &str = "collect track traces analytics";
const ROOTS: &str = "api g j mp r v1 v2 v3 analytics otel otlp";
const TELEMETRY_HOSTS: &str = "google-analytics.com analytics.google.com doubleclick.net googletagmanager.com \
api.segment.io api-js.mixpanel.com api2.amplitude.com i.posthog.com browser-intake-datadoghq.com \
browser-intake-datadoghq.eu nr-data.net clarity.ms hotjar.io rs.fullstory.com heapanalytics.com \
notify.bugsnag.com sessions.bugsnag.com events.launchdarkly.com cloudflareinsights.com vercel-insights.com \
applicationinsights.azure.com dc.services.visualstudio.com";
/// Parameters and first members by which a telemetry protocol is known on any host.
const TELEMETRY_PARAMS: &str = "sentry_key ddsource ddforward idsite";
const TELEMETRY_BODIES: &str = r#"{"resourceSpans" {"resourceLogs" {"resourceMetrics" {"csp-report""#;
/// First segments that belong to a framework or a host, not to the app.
const FRAMEWORK: &str = "_next _nuxt _vercel cdn-cgi @vite __vite_ping __webpack_hmr sockjs-node \
__nextjs_original-stack-frames";
const ASSETS: &str = "js mjs css map wasm png jpg jpeg gif webp avif svg ico woff woff2 ttf mp4 webm m4s pbf";

/// Whether an operation's name says that it only reads, as `getUser` and `orders.search` do.
pub fn reads(name: &str) -> bool {
    let words = split(name.rsplit(['.', '/', ':']).next().unwrap_or_default());
    let mut words = words.iter().skip_while(|word| listed(BULK, word));
    let Some(verb) = words.next().filter(|verb| listed(READ_VERBS, verb)) else { return false };
    let rest: Vec<_> = words.collect();
    let writes = |word: &&String| {
        listed(WRITE_WORDS, word) || (verb != "get" && listed(COMPOUNDS, word)) || *word == "started"
    };
    // `notification.read` and `read-all` mark as read.
    let marks = verb == "read" && rest.iter().all(|word| *word == "all");
    let offers = verb == "list"
        && matches!(rest[..], [.., link, last] if listed("for on", link) && listed(OFFERS, last));
    !marks && !offers && !rest.iter().any(writes)
}

/// Whether a name ends as Relay's queries do, and says nothing of writing.
pub fn is_called_a_query(name: &str) -> bool {
    let words = split(name);
    words.last().is_some_and(|last| last == "query") && !words.iter().any(|word| listed(WRITE_WORDS, word))
}

/// Whether a POST to this path only reads.
pub fn path_reads(url: &Url) -> bool {
    let Some(last) = url.segments().next_back() else { return false };
    // After a record, these make a list on it or set its count; and a path has
    // `list-items` for the things that it adds to, where a procedure has `listItems` for a read.
    let on_record = url.segments().rev().nth(1).is_some_and(is_identifier);
    let is_noun =
        (on_record && listed("list count", last)) || listed("list-items list_items lookup-tables", last);
    !is_noun && reads(last)
}

/// The purpose of an operation with these names, outermost first: a path's segments, or the parts
/// of a procedure's name.
pub fn of_names(names: &[&str], write: bool) -> Purpose {
    if let [.., "sessions", _, "token" | "tokens" | "touch" | "refresh"] = names {
        return Purpose::Token;
    }
    // What is done to one record, such as `users/7/token`, is the page's data.
    if write && names.iter().rev().nth(1).is_some_and(|name| is_identifier(name)) {
        return Purpose::Data;
    }
    let Some((last, before)) = names.split_last() else { return Purpose::Data };
    let mut words = split(last.rsplit(':').next().unwrap_or_default());
    words.retain(|word| !listed("get fetch user mutation query json", word));
    let whole = words.concat();
    let head = words.split(|word| listed("with by via", word)).next().unwrap_or_default().concat();
    let under = |folders| before.iter().any(|name| listed(folders, &split(name).concat()));
    let under_step = before.last().is_some_and(|name| listed("callback signin login", name));
    if listed(SIGN_IN, &head) || (write && under(AUTH) && (listed(AUTH_STEPS, &whole) || under_step)) {
        Purpose::SignIn
    } else if listed(TOKEN, &whole) || (under(AUTH) && listed(AUTH_RENEWALS, &whole)) {
        // Posting for a token, other than to renew one, is how OAuth signs in.
        if write && whole == "token" { Purpose::SignIn } else { Purpose::Token }
    } else if write && whole == "session" {
        Purpose::SignIn
    } else if !write
        && (listed(SESSION, &whole)
            || listed("current viewer", &whole)
            || under(SESSION_FOLDERS)
            || under("auth"))
    {
        Purpose::Session
    } else if write && is_telemetry(&whole, before) {
        Purpose::Background
    } else {
        Purpose::Data
    }
}

fn is_telemetry(last: &str, before: &[&str]) -> bool {
    let at_root = before.iter().all(|name| listed(ROOTS, name));
    let under_telemetry = before.last().is_some_and(|name| listed("telemetry analytics", name));
    listed(TELEMETRY, last)
        || (at_root && listed(TELEMETRY_AT_ROOT, last))
        || (under_telemetry && listed("event events track batch collect", last))
}

/// The purpose of a plain HTTP request.
pub fn of_request(request: &Request, method: &str, write: bool) -> Purpose {
    let url = Url::new(&request.url);
    let body = request.body.as_deref().unwrap_or_default();
    let segments: Vec<_> = url.segments().collect();
    let host = url.host();
    let on_host =
        |domain| host.strip_suffix(domain).is_some_and(|sub: &str| sub.is_empty() || sub.ends_with('.'));
    let is_asset = url.path.rsplit_once('.').is_some_and(|(_, extension)| listed(ASSETS, extension));
    let is_background = TELEMETRY_HOSTS.split(' ').any(on_host)
        || url.pairs().any(|(name, _)| listed(TELEMETRY_PARAMS, name))
        || TELEMETRY_BODIES.split(' ').any(|start| body.starts_with(start.as_bytes()))
        || is_sentry_tunnel(body)
        || segments.first().is_some_and(|first| listed(FRAMEWORK, first))
        || (!write && (is_asset || request.headers.get("rsc").is_some()));
    if matches!(method, "PUT" | "PATCH") {
        return Purpose::Data;
    }
    match of_names(&segments, write) {
        // Next's page data lives among its assets.
        _ if is_background && !url.path.starts_with("/_next/data/") => Purpose::Background,
        Purpose::SignIn if mentions(body, "refresh_token") => Purpose::Token,
        Purpose::Background if method == "DELETE" => Purpose::Data,
        purpose => purpose,
    }
}

/// Sentry's envelope, sent through the app's own server: lines of JSON, the first naming a DSN.
fn is_sentry_tunnel(body: &[u8]) -> bool {
    let first_line = memchr::memchr(b'\n', body).and_then(|end| body.get(..end)).unwrap_or_default();
    mentions(first_line, r#""sent_at":"#) && mentions(first_line, r#""dsn":"#)
}
