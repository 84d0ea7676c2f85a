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
    let under = [prefix, "."].concat();
    let meta = moved(meta, &|path| {
        if path == prefix { Some(Path::Root) } else { path.strip_prefix(&under).map(Path::at) }
    });
    wrap(data.raw(), meta)
}

/// A line's envelope, given the annotations of the data that lies at `prefix` in it.
pub fn lower(line: &[u8], meta: Option<Node>, prefix: &str) -> Vec<u8> {
    let meta = moved_down(meta, prefix);
    wrap(line, meta)
}

fn wrap(json: &[u8], meta: Option<String>) -> Vec<u8> {
    let meta = meta.map(|meta| [",\"meta\":", &meta].concat()).unwrap_or_default();
    [b"{\"json\":", json, meta.as_bytes(), b"}"].concat()
}

/// superjson writes the root in a form of its own, since the empty path means the empty key.
enum Path {
    Root,
    At(String),
}

impl Path {
    fn at(path: &str) -> Self {
        Self::At(path.to_owned())
    }
}

fn moved(meta: Option<Node>, place: &dyn Fn(&str) -> Option<Path>) -> Option<String> {
    let meta = meta?;
    let (mut values, mut root_value) = (Object::new(), None);
    for tree in members(meta.get("values")) {
        match place(&tree.key()) {
            Some(Path::Root) => root_value = Some(tree.json().into_owned()),
            Some(Path::At(path)) => values = values.raw(&path, &tree.json()),
            None => {}
        }
    }
    let (mut sources, mut root_copies) = (Object::new(), None);
    for source in members(meta.get("referentialEqualities")) {
        let copies = paths(source, &|path| match place(path)? {
            Path::At(path) => Some(path),
            Path::Root => None,
        });
        match place(&source.key()) {
            Some(Path::Root) => root_copies = Some(copies),
            Some(Path::At(path)) => sources = sources.raw(&path, &copies),
            None => {}
        }
    }
    let equalities = match (root_copies, filled(sources)) {
        (Some(copies), sources) => {
            Some(array(&[Some(copies), sources].into_iter().flatten().collect::<Vec<_>>()))
        }
        (None, sources) => sources,
    };
    written(meta, root_value.or(filled(values)), equalities)
}

fn moved_down(meta: Option<Node>, prefix: &str) -> Option<String> {
    let meta = meta?;
    let under = |path: &str| [prefix, ".", path].concat();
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
