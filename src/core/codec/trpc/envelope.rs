//! superjson's `{json, meta}` envelope in a stream. There a whole line is serialised, so a call's
//! annotations sit under the path of its data in the line; these move them out and back.

use crate::json::{Kind, Node, Object, array, quote};

/// Whether a value has the envelope's members and no others.
pub fn is_envelope(node: Node) -> bool {
    let is_meta = |meta: Node| meta.get("values").or(meta.get("referentialEqualities")).is_some();
    node.get("json").is_some() && node.len() == 1 + usize::from(node.get("meta").is_some_and(is_meta))
}

/// The envelope of `data`, which lies at `prefix` in a line whose annotations are `meta`.
pub fn lift(data: Node, meta: Option<Node>, prefix: &str) -> Vec<u8> {
    wrap(data.raw(), meta.and_then(|meta| moved_up(meta, prefix)))
}

/// A line's envelope, given the annotations of the data that lies at `prefix` in it.
pub fn lower(line: &[u8], meta: Option<Node>, prefix: &str) -> Vec<u8> {
    wrap(line, meta.and_then(|meta| moved_down(meta, prefix)))
}

fn wrap(json: &[u8], meta: Option<String>) -> Vec<u8> {
    let meta = meta.map(|meta| format!(",\"meta\":{meta}")).unwrap_or_default();
    [b"{\"json\":", json, meta.as_bytes(), b"}"].concat()
}

/// superjson writes the root's annotations in a form of their own, since the empty path means the empty key.
fn moved_up(meta: Node, prefix: &str) -> Option<String> {
    let inside = |path: &str| Some(path.strip_prefix(prefix)?.strip_prefix('.')?.to_owned());
    // What is said of the root, and of the paths inside it.
    let part = |name, write: &dyn Fn(Node) -> String| {
        let all = || members(meta.get(name));
        let kept = all().filter_map(|member| Some((inside(&member.key())?, write(member))));
        let root = all().find(|member| member.key() == prefix).map(write);
        (root, filled(kept.fold(Object::new(), |object, (path, json)| object.raw(&path, &json))))
    };
    let (root_value, values) = part("values", &|tree| tree.json().into_owned());
    let equalities = match part("referentialEqualities", &|source| paths(source, &inside)) {
        (Some(copies), sources) => Some(array(&[copies].into_iter().chain(sources).collect::<Vec<_>>())),
        (None, sources) => sources,
    };
    written(meta, root_value.or(values), equalities)
}

fn moved_down(meta: Node, prefix: &str) -> Option<String> {
    let under = |path: &str| format!("{prefix}.{path}");
    let root_value = meta.get("values").filter(|values| values.kind() == Kind::Array).map(Node::json);
    let mut values = Object::new().raw_if(prefix, root_value.as_deref());
    for tree in members(meta.get("values")) {
        values = values.raw(&under(&tree.key()), &tree.json());
    }
    let equalities = meta.get("referentialEqualities");
    let root_copies =
        equalities.and_then(|both| both.item(0)).map(|copies| paths(copies, &|path| Some(under(path))));
    let mut sources = Object::new().raw_if(prefix, root_copies.as_deref());
    for source in members(equalities.and_then(|both| both.item(1)).or(equalities)) {
        sources = sources.raw(&under(&source.key()), &paths(source, &|path| Some(under(path))));
    }
    written(meta, filled(values), filled(sources))
}

fn members(object: Option<Node>) -> impl Iterator<Item = Node> {
    object.filter(|object| object.kind() == Kind::Object).into_iter().flat_map(|object| object.children())
}

fn paths(list: Node, place: &dyn Fn(&str) -> Option<String>) -> String {
    array(&list.children().filter_map(|path| Some(quote(&place(&path.as_str()?)?))).collect::<Vec<_>>())
}

fn filled(object: Object) -> Option<String> {
    (!object.is_empty()).then(|| object.end())
}

/// `meta` with other annotations and the same version; none when it has nothing to say.
fn written(meta: Node, values: Option<String>, equalities: Option<String>) -> Option<String> {
    let annotations = Object::new()
        .raw_if("values", values.as_deref())
        .raw_if("referentialEqualities", equalities.as_deref());
    (!annotations.is_empty()).then(|| annotations.raw_if("v", meta.get("v").map(Node::json).as_deref()).end())
}
