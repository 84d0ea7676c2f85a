//! What a call is for, judged by the words of its operation. This decides how a call is listed and whether
//! its answers are kept. It never decides that a request may be sent.

use crate::http::{self, Request, Url};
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
    /// Telemetry, assets, templates, translations and a framework's own traffic.
    Background,
    /// An open stream of events, which is never mocked.
    Subscription,
}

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

/// First segments that belong to a framework or a host, not to the app.
const FRAMEWORK: &str = "_next _nuxt _vercel cdn-cgi @vite __vite_ping __webpack_hmr sockjs-node \
__nextjs_original-stack-frames";
const ASSETS: &str = "js mjs css map wasm png jpg jpeg gif webp avif svg ico woff woff2 ttf mp4 webm m4s pbf";
/// Extensions of templates and of message catalogues.
const TEMPLATES: &str = "html htm tpl tmpl hbs handlebars mustache ejs njk vue po mo ftl xlf xliff arb";
const TRANSLATION_FOLDERS: &str = "locale locales i18n l10n lang langs translations";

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
    } else {
        Purpose::Data
    }
}

/// The purpose of a plain HTTP request.
pub fn of_request(request: &Request, method: &str) -> Purpose {
    let url = Url::new(&request.url);
    let segments: Vec<_> = url.segments().collect();
    let write = !http::is_safe(method);
    let extension = url.path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_background = listed(ASSETS, extension)
        || listed(TEMPLATES, extension)
        || (extension == "json" && is_translation(&segments))
        || segments.first().is_some_and(|first| listed(FRAMEWORK, first))
        || request.headers.get("rsc").is_some();
    match of_names(&segments, write) {
        _ if matches!(method, "PUT" | "PATCH") => Purpose::Data,
        // Next's page data lives among its assets.
        _ if is_background && !write && !url.path.starts_with("/_next/data/") => Purpose::Background,
        Purpose::SignIn if mentions(request.body.as_deref().unwrap_or_default(), "refresh_token") => {
            Purpose::Token
        }
        purpose => purpose,
    }
}

/// Whether a file is named by its language, in a folder of translations: `locales/en/common.json`, `lang/app-pt-BR.json`.
fn is_translation(segments: &[&str]) -> bool {
    let is_language = |segment: &&str| {
        let is_code = |word: &str| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        segment.split(['-', '_', '.']).any(is_code)
    };
    segments.iter().skip_while(|segment| !listed(TRANSLATION_FOLDERS, segment)).any(is_language)
}
