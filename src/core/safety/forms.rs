//! The POSTs that a published convention or a service's own wire form shows to be harmless.

use super::Evidence::{self, Convention, Flags, Renewal, Telemetry};
use crate::codec::Call;
use crate::http::{Request, Url};
use crate::json::Doc;
use crate::words::mentions;

/// Hosts that take nothing but telemetry.
const TELEMETRY_HOSTS: &str = "google-analytics.com analytics.google.com doubleclick.net googletagmanager.com \
api.segment.io api-js.mixpanel.com api2.amplitude.com i.posthog.com browser-intake-datadoghq.com \
browser-intake-datadoghq.eu nr-data.net clarity.ms hotjar.io rs.fullstory.com heapanalytics.com \
notify.bugsnag.com sessions.bugsnag.com events.launchdarkly.com cloudflareinsights.com vercel-insights.com \
applicationinsights.azure.com dc.services.visualstudio.com";

/// What a request must have, besides its path.
enum Mark {
    /// A header, or a parameter of the address.
    Named(&'static str),
    /// An argument with this value, in the address or the body.
    Argument(&'static str, &'static str),
    /// An argument at this dotted path.
    Member(&'static str),
    MediaType(&'static str),
    /// The body's first bytes.
    Opens(&'static str),
}

use Mark::{Argument, MediaType, Member, Named, Opens};

const ALGOLIA: &[Mark] = &[Named("x-algolia-application-id")];
const PROTOBUF: &[Mark] = &[MediaType("application/x-protobuf")];

/// Each form's paths, and its marks. A path may end any address, since a service may sit behind a proxy.
/// In a path, `*` is any one segment.
const FORMS: &[(Evidence, &str, &[Mark])] = &[
    (Convention, "search _search", &[]),
    // Elasticsearch and OpenSearch, then CouchDB. Both reserve the names that start with an underscore.
    (Convention, "_msearch _mget _count _field_caps _search/template _msearch/template _search/scroll", &[]),
    (Convention, "*/_find */_all_docs */_bulk_get", &[Opens("{")]),
    (Convention, "1/indexes/*/queries 1/indexes/*/query 1/indexes/*/browse", ALGOLIA),
    (Convention, "1/indexes/*/objects 1/indexes/*/recommendations 1/indexes/*/facets/*/query", ALGOLIA),
    // Meilisearch, then Typesense.
    (Convention, "multi-search", &[Member("queries.indexUid")]),
    (Convention, "indexes/*/facet-search", &[Member("facetName")]),
    (Convention, "indexes/*/documents/fetch", &[Opens("{")]),
    (Convention, "multi_search", &[Named("x-typesense-api-key")]),
    // Firestore's live queries. Its writes have a channel of their own.
    (Convention, "google.firestore.v1.Firestore/Listen/channel", &[]),
    // Next's dev server, as it maps an error to its source.
    (Telemetry, "__nextjs_original-stack-frames", &[Member("frames.methodName")]),
    // OFREP, LaunchDarkly, Unleash, Statsig and PostHog.
    (Flags, "ofrep/v1/evaluate/flags ofrep/v1/evaluate/flags/*", &[]),
    (Flags, "sdk/poll/eval sdk/stream/eval", &[Opens("{")]),
    (Flags, "frontend proxy", &[Named("unleash-appname"), Member("context.appName")]),
    (Flags, "v1/initialize", &[Named("k"), Named("st"), Named("sv")]),
    (Flags, "flags decide", &[Named("v"), Member("token"), Member("distinct_id")]),
    (Renewal, "token access_token token.oauth2", &[Argument("grant_type", "refresh_token")]),
    // Sentry, Datadog, Google Analytics, Matomo, Segment, Plausible and Umami.
    (Telemetry, "api/*/envelope api/*/store", &[Named("sentry_key")]),
    (Telemetry, "api/v2/rum api/v2/logs api/v2/replay", &[Named("ddsource"), Named("dd-api-key")]),
    (Telemetry, "", &[Named("ddforward")]),
    (Telemetry, "collect", &[Named("v"), Named("tid"), Named("cid")]),
    (Telemetry, "", &[Named("idsite"), Argument("rec", "1")]),
    (Telemetry, "", &[Member("writeKey"), Member("messageId"), Member("anonymousId")]),
    (Telemetry, "api/event", &[Member("n"), Member("u"), Member("d")]),
    (Telemetry, "api/send", &[Argument("type", "event"), Member("payload.website")]),
    // OpenTelemetry, a browser's own reports, and the paths that Vercel and Cloudflare reserve.
    (Telemetry, "v1/traces v1/logs v1/metrics", PROTOBUF),
    (Telemetry, "", &[Opens(r#"{"resourceSpans""#)]),
    (Telemetry, "", &[Opens(r#"{"resourceLogs""#)]),
    (Telemetry, "", &[Opens(r#"{"resourceMetrics""#)]),
    (Telemetry, "", &[Opens(r#"{"csp-report""#)]),
    (Telemetry, "", &[MediaType("application/reports+json")]),
    (Telemetry, "_vercel/insights/* _vercel/speed-insights/* cdn-cgi/rum", &[]),
];

/// The methods of Firestore's REST API that read.
const FIRESTORE_READS: [&str; 5] =
    ["runQuery", "runAggregationQuery", "batchGet", "listCollectionIds", "partitionQuery"];

/// What a plain POST's form shows, if anything.
pub fn evidence(call: &Call, request: &Request) -> Option<Evidence> {
    let url = Url::new(&request.url);
    let body = request.body.as_deref().unwrap_or_default();
    if is_telemetry_host(url.host()) || is_sentry_tunnel(body) {
        return Some(Telemetry);
    }
    if is_firestore_read(&url) {
        return Some(Convention);
    }
    let params = std::cell::LazyCell::new(|| call.all_params(request));
    let has = |mark: &Mark| match *mark {
        Named(name) => {
            request.headers.get(name).is_some()
                || url.pairs().any(|(held, _)| held.eq_ignore_ascii_case(name))
        }
        Argument(path, value) => params.iter().any(|param| param.path == path && param.value == value),
        // Most bodies are not worth taking apart.
        Member(path) => {
            mentions(body, path.rsplit('.').next().unwrap_or(path))
                && params.iter().any(|param| param.path == path)
        }
        MediaType(media_type) => request.headers.content_type().starts_with(media_type),
        Opens(start) => body.starts_with(start.as_bytes()),
    };
    let fits =
        |paths: &str, marks: &[Mark]| paths.split(' ').any(|path| ends(&url, path)) && marks.iter().all(has);
    FORMS.iter().find(|(_, paths, marks)| fits(paths, marks)).map(|(evidence, ..)| *evidence)
}

/// Whether an address's path ends with these segments.
fn ends(url: &Url, path: &str) -> bool {
    let mut segments = url.segments().rev();
    let mut wanted = path.rsplit('/').filter(|part| !part.is_empty());
    wanted.all(|part| segments.next().is_some_and(|segment| part == "*" || part == segment))
}

pub fn is_telemetry_host(host: &str) -> bool {
    let is_under =
        |domain| host.strip_suffix(domain).is_some_and(|sub: &str| sub.is_empty() || sub.ends_with('.'));
    TELEMETRY_HOSTS.split(' ').any(is_under)
}

/// `…/projects/P/databases/D/documents[/…]:runQuery`, and the like.
fn is_firestore_read(url: &Url) -> bool {
    let Some((path, method)) = url.path.rsplit_once(':') else { return false };
    let segments: Vec<_> = path.split('/').collect();
    FIRESTORE_READS.contains(&method)
        && segments.windows(5).any(|parts| matches!(parts, ["projects", _, "databases", _, "documents"]))
}

/// Sentry's envelope, sent through the app's own server: lines of JSON, the first naming a DSN.
fn is_sentry_tunnel(body: &[u8]) -> bool {
    let first_line = memchr::memchr(b'\n', body).and_then(|end| body.get(..end)).unwrap_or_default();
    mentions(first_line, "sent_at")
        && Doc::parse(first_line).is_ok_and(|head| head.root().get("dsn").is_some())
}
