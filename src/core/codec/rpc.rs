//! The RPC protocols that can be recognised on the wire, and the methods that a request of one runs.

use super::{Purpose, grpc, jsonrpc, purpose};
use crate::http::{Request, Url};
use crate::json::Node;

/// A POST's methods.
pub struct Methods {
    /// The protocol's name in a key, if its methods share one address. Otherwise the address names the method.
    pub shared_by: Option<&'static str>,
    pub names: Vec<String>,
}

pub fn methods(request: &Request) -> Option<Methods> {
    if let Some(names) = json_rpc(request) {
        return Some(Methods { shared_by: Some("jsonrpc"), names });
    }
    if let Some(target) = request.headers.get("x-amz-target") {
        return Some(Methods { shared_by: Some("aws"), names: vec![target.to_owned()] });
    }
    let method = grpc::protocol(request).and(Url::new(&request.url).segments().next_back())?;
    Some(Methods { shared_by: None, names: vec![method.to_owned()] })
}

/// The purpose of a posted method.
pub fn purpose(method: &str) -> Purpose {
    purpose::of_names(&method.split(['.', '/']).collect::<Vec<_>>(), true)
}

/// The methods of a JSON-RPC request that its own codec has not taken apart.
fn json_rpc(request: &Request) -> Option<Vec<String>> {
    let doc = jsonrpc::parse(request)?;
    let method = |call: Node| call.get("jsonrpc").and(call.string("method")).map(String::from);
    jsonrpc::items(doc.root()).into_iter().map(method).collect()
}
