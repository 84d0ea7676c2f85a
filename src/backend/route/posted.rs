//! What every endpoint that takes a write checks first.

use super::refusal;
use crate::platform::Body;
use maple_core::http::{Request, Response, Url};

pub(super) fn same_site(request: &Request) -> Result<(), Response> {
    if is_cross_site(request) { Err(refusal(403, "Another site cannot post here.")) } else { Ok(()) }
}

/// A request's body as text. Past `most` bytes it is left unread, and refused with `over`.
pub(super) async fn posted(
    request: &Request,
    body: &mut impl Body,
    most: usize,
    over: &str,
) -> Result<String, Response> {
    if request.headers.get("content-encoding").is_some_and(|coding| !coding.eq_ignore_ascii_case("identity"))
    {
        return Err(refusal(415, "Send the body with no Content-Encoding."));
    }
    let declared = request.headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
    if declared > Some(most as u64) {
        return Err(refusal(413, over));
    }
    let bytes = body.capped(most).await.map_err(|_| refusal(400, "The body was cut short."))?;
    String::from_utf8(bytes.ok_or_else(|| refusal(413, over))?)
        .map_err(|_| refusal(400, "The body is not UTF-8."))
}

/// A browser says where a request comes from, and a page cannot change what it says. A program that
/// says nothing has no reviewer's cookies to borrow.
fn is_cross_site(request: &Request) -> bool {
    let header = |name| request.headers.get(name);
    if let Some(site) = header("sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    // Plain HTTP has only `Origin`. Behind a proxy, the address that the browser used is forwarded.
    let forwarded = header("x-forwarded-host").and_then(|hosts| hosts.split(',').next());
    let own = [Some(Url::new(&request.url).host()), header("host"), forwarded];
    header("origin").is_some_and(|origin| {
        let host = Url::new(origin).host();
        host.is_empty() || !own.iter().flatten().any(|own| own.trim().eq_ignore_ascii_case(host))
    })
}
