//! The RPC protocols that can be recognised on the wire, and the methods that a request of one runs.

use crate::http::{Request, Url};
use crate::json::{Doc, Kind, Node};
use crate::words::mentions;

/// A POST's methods.
pub struct Methods {
    /// The protocol's name in a key, if its methods share one address. Otherwise the address names the method.
    pub shared_by: Option<&'static str>,
    pub names: Vec<String>,
}

pub fn methods(request: &Request) -> Option<Methods> {
    if let Some(names) = json_rpc(request.body.as_deref().unwrap_or_default()) {
        return Some(Methods { shared_by: Some("jsonrpc"), names });
    }
    if let Some(target) = request.headers.get("x-amz-target") {
        return Some(Methods { shared_by: Some("aws"), names: vec![target.to_owned()] });
    }
    let url = Url::new(&request.url);
    let media_type = request.headers.content_type();
    let is_rpc = request.headers.get("connect-protocol-version").is_some()
        || ["application/grpc", "application/connect+"].iter().any(|start| media_type.starts_with(start))
        || url.segments().nth_back(2) == Some("twirp");
    let method = url.segments().next_back().filter(|_| is_rpc)?;
    Some(Methods { shared_by: None, names: vec![method.to_owned()] })
}

/// The methods of a JSON-RPC request or batch.
fn json_rpc(body: &[u8]) -> Option<Vec<String>> {
    let doc = mentions(body, "jsonrpc").then(|| Doc::parse(body))?.ok()?;
    let method = |call: Node| call.get("jsonrpc").and(call.string("method")).map(String::from);
    match doc.root().kind() {
        Kind::Array if !doc.root().is_empty() => doc.root().children().map(method).collect(),
        _ => Some(vec![method(doc.root())?]),
    }
}
