//! The answer to a read of made-up ids. The server was asked for the items that they copy, and the
//! page gets those under the ids that it asked for, so that saving one is refused.

use super::name::{Name, WIDTH, is_own};
use super::references::{Payload, gather, page_url};
use super::superjson::{self, Types};
use super::vocabulary::{HANDLE, KEY, LOCATOR};
use super::{Dialect, MadeUp, data_of};
use crate::http::{Url, decode, decode_form};
use crate::json::{Doc, Edits, Kind, Node, quote};
use crate::table::{ByText, Texts};
use crate::words::{listed, split};

/// Names of a record's own id, in a field or in a parameter.
const OWN_ID: &str =
    "id ids uuid uuids uid pk key keys slug slugs number sku skus hash objectid idstr json in eq";

/// What a request asks of one real item.
#[derive(Default)]
struct Asked<'a> {
    /// The made-up ids that stand for it.
    ids: Vec<&'a str>,
    /// Whether a parameter names them as the ids of the rows wanted, and not of what the rows belong to.
    as_rows: bool,
}

/// `url` is the page's own request, with any input as its query. `None` if nothing is to change.
pub fn open(body: &[u8], url: &str, dialect: Dialect, made_up: &[MadeUp]) -> Option<Vec<u8>> {
    if let Some(payload) = Payload::of(body) {
        let mut open_part =
            |part: &[u8], _: Option<&[u8]>| open(part, &page_url(url), Dialect::Superjson, made_up);
        return payload.ok()?.edit_data(None, &mut open_part).ok()?;
    }
    let url = Url::new(url);
    // An id earlier in the path names what the answer belongs to, which keeps its real references.
    let last = url.segments().next_back().map(|last| (false, decode(last)));
    let params = url.pairs().map(|(name, value)| {
        let words = split(&decode_form(name));
        (
            words.is_empty()
                || listed(OWN_ID, &words.concat())
                || listed("filterid whereid idin", &words.concat()),
            decode_form(value),
        )
    });
    let mut values = ByText::<bool>::default();
    for (as_rows, value) in last.into_iter().chain(params) {
        for part in value.split([',', '(', ')', '[', ']', '{', '}', '"', '.', ':']).chain([value.as_str()]) {
            values.update(part, |rows| *rows |= as_rows || value.starts_with("{\"id\":"));
        }
    }
    // A file's path may take several segments.
    let path = decode(url.path);
    let ends_path = |id: &str| id.contains('/') && path.ends_with(id);
    let mut asked = ByText::<Asked>::default();
    for MadeUp { id, source } in made_up {
        if let Some(as_rows) = values.get(id).or(ends_path(id).then_some(&false)) {
            asked.update(source, |asked| {
                asked.ids.push(id);
                asked.as_rows |= as_rows;
            });
        }
    }

    let doc = Doc::parse(body).ok()?;
    let mut types = Types::default();
    if dialect == Dialect::Superjson {
        types.read(doc.root());
        if let Some(whole) = superjson::without_references(doc.root(), &mut types).ok()? {
            return open(&whole, &url.write(), dialect, made_up);
        }
    }
    let mut edits = Edits::new(&doc);
    let mut level = vec![data_of(&doc, dialect)?];
    while edits.is_empty() && !level.is_empty() {
        for &node in &level {
            if let Some((field, asked)) = own_id(node, &asked) {
                rename(node, field, asked.ids.first()?, &mut edits);
            } else if node.children().any(|row| own_id(row, &asked).is_some_and(|(_, asked)| asked.as_rows))
                && node.kind() == Kind::Array
            {
                let rows = node.children().flat_map(|row| copies(row, &asked, &values));
                edits.fill(node, rows.collect());
            }
        }
        level = level
            .iter()
            .filter(|node| node.kind() == Kind::Object)
            .flat_map(|node| node.children())
            .collect();
    }
    super::write(&edits, &doc, dialect, &types).ok()?
}

/// The other keys of each record in an answer that has a made-up id. They are still the real record's.
pub fn real_keys(opened: &[u8], made_up: &[MadeUp]) -> Vec<String> {
    if let Some(keys) = gather(opened, &|part| real_keys(part, made_up)) {
        return keys;
    }
    let Ok(doc) = Doc::parse(opened) else { return Vec::new() };
    let ids: Texts = made_up.iter().map(|made_up| made_up.id.as_str()).collect();
    let mut keys = Vec::new();
    for record in doc.root().extent().map(|at| doc.root().peer(at)).filter(|node| node.kind() == Kind::Object)
    {
        let own = record.children().take(WIDTH).filter(|field| listed(OWN_ID, &split(&field.key()).concat()));
        let values = own.chain(other_keys(record)).filter_map(Node::scalar).map(String::from);
        let (ours, real): (Vec<_>, Vec<_>) = values.partition(|value| ids.contains(value.as_str()));
        keys.extend(real.into_iter().filter(|value| !ours.is_empty() && !value.is_empty()));
    }
    keys
}

/// A record's own id, if it is one that was asked for. `orderId` counts only where there is no `id`.
fn own_id<'d, 'a>(record: Node<'d>, asked: &'a ByText<Asked>) -> Option<(Node<'d>, &'a Asked<'a>)> {
    let fields =
        || record.children().filter(move |field| record.kind() == Kind::Object && field.scalar().is_some());
    let is_own = |field: &Node| listed(OWN_ID, &split(&field.key()).concat());
    let has_own = fields().any(|field| is_own(&field));
    let is_id = |field: &Node| {
        if has_own { is_own(field) } else { split(&field.key()).last().is_some_and(|last| last == "id") }
    };
    let mut candidates = fields().filter(is_id).chain(other_keys(record));
    candidates.find_map(|field| Some((field, asked.get(&field.scalar()?)?)))
}

/// The texts besides its id that a record may be found by: its path, its name, its link.
fn other_keys(record: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    record.children().take(WIDTH).filter(|field| {
        let name = Name::of(*field);
        field.kind() == Kind::String && name.ends(KEY | HANDLE | LOCATOR) && is_own(*field, &Name::default())
    })
}

/// Gives a record's `field` a made-up id, and keeps a path and the name that it ends with in step.
fn rename<'d>(record: Node<'d>, field: Node<'d>, id: &str, edits: &mut Edits<'d>) {
    let source = field.scalar().unwrap_or_default();
    let names = source.rsplit_once('/').zip(id.rsplit_once('/'));
    for key in other_keys(record) {
        let text = key.as_str().unwrap_or_default();
        if let Some(folder) =
            text.strip_suffix(&*source).filter(|folder| folder.is_empty() || folder.ends_with('/'))
        {
            edits.replace(key, quote(&[folder, id].concat()));
        } else if let Some((_, (_, name))) = names.filter(|((_, real), _)| *real == text) {
            edits.replace(key, quote(name));
        }
    }
    edits.replace(field, spelled(field, id));
}

/// A row once for each id that stands for it, and as itself if that was asked for too.
fn copies<'d>(row: Node<'d>, asked: &ByText<Asked>, values: &ByText<bool>) -> Vec<Edits<'d>> {
    let Some((field, asked)) = own_id(row, asked).filter(|(_, asked)| asked.as_rows) else {
        return vec![Edits::of(row)];
    };
    let itself = field.scalar().is_some_and(|real| values.get(&real) == Some(&true)).then(|| Edits::of(row));
    let copy = |id: &&str| {
        let mut copy = Edits::of(row);
        rename(row, field, id, &mut copy);
        copy
    };
    itself.into_iter().chain(asked.ids.iter().map(copy)).collect()
}

fn spelled(field: Node, id: &str) -> String {
    if field.kind() == Kind::Number && id.bytes().all(|byte| byte.is_ascii_digit()) {
        id.to_owned()
    } else {
        quote(id)
    }
}
