//! One run of one state: what it may not touch, the edits so far, and what it has to report.

use super::list::List;
use super::name::Name;
use super::notes::Notes;
use super::request::Request;
use super::rules::{Rule, Rules};
use super::superjson::Types;
use super::turn::Turn;
use super::{Dialect, MadeUp, Options, data_of, parts};
use crate::json::{Doc, Edits, Kind, Node, unescape};
use crate::shape::Schema;
use crate::table::{Table, Texts, mix};
use std::ops::RangeInclusive;

pub struct Job<'d> {
    pub options: &'d Options<'d>,
    pub request: Request,
    /// The part of the body that the state applies to.
    pub data: Node<'d>,
    /// The data, or what a protocol has wrapped in it.
    pub parts: Vec<Node<'d>>,
    /// The values that the `list` option names.
    pub targets: Vec<Node<'d>>,
    /// The page headers, as a JSON object.
    pub headers: Node<'d>,
    pub types: Types<'d>,
    pub rules: Rules<'d>,
    /// A sample for each of some schemas, by its identity.
    pub samples: Vec<(usize, Node<'d>)>,
    /// Whether the body is itself a sample, whose counts need not fit its lists.
    pub sampling: bool,
    pub edits: Edits<'d>,
    pub header_edits: Edits<'d>,
    /// What became of the list that the headers describe.
    pub header_turn: Option<Turn>,
    pub made_up: Vec<MadeUp>,
    /// Unescaped.
    pub shared: Texts,
    /// The hash of each id in use; for a made-up one, with the hash of the copy that has it.
    pub ids: Table,
    kept: Table,
    /// A bit for each kept value, by its position, which spares most values the table.
    maybe_kept: u64,
    pub notes: Notes<'d>,
}

/// A key for a value that holds across documents.
pub fn address(node: Node) -> u64 {
    mix(0, node.raw().as_ptr().addr() as u64)
}

impl<'d> Job<'d> {
    pub fn new(
        options: &'d Options,
        doc: &'d Doc,
        data: Node<'d>,
        headers: Node<'d>,
        types: Types<'d>,
        schema: Option<&Schema<'d>>,
    ) -> Self {
        let mut job = Self {
            options,
            request: Request::new(options.url),
            data,
            parts: parts::of(data),
            targets: Vec::new(),
            headers,
            types,
            rules: Rules::default(),
            samples: Vec::new(),
            sampling: false,
            edits: Edits::new(doc),
            header_edits: Edits::of(headers),
            header_turn: None,
            made_up: Vec::new(),
            shared: Texts::default(),
            ids: Table::default(),
            kept: Table::default(),
            maybe_kept: 0,
            notes: Notes::new(data),
        };
        if let Some(path) = options.list {
            resolve(data, path, &mut job.targets);
            if job.targets.is_empty() {
                resolve(doc.root(), path, &mut job.targets);
            }
            job.targets
                .retain(|target| data.holds(*target) && matches!(target.kind(), Kind::Array | Kind::Object));
        }
        job.adopt(data, schema);
        job
    }

    pub fn is_graphql(&self) -> bool {
        self.options.dialect == Dialect::Graphql
    }

    /// Puts a value, and whatever is inside it, out of the state's reach.
    pub fn keep(&mut self, node: Node) {
        self.kept.insert(address(node), 0);
        self.maybe_kept |= 1 << (node.index() % 64);
    }

    #[inline(always)]
    pub fn is_kept(&self, node: Node) -> bool {
        self.maybe_kept >> (node.index() % 64) & 1 == 1 && self.kept.contains_key(&address(node))
    }

    /// Whether a value is kept, is JSON only on the wire, or has a schema that allows nothing like it.
    #[inline(always)]
    pub fn is_fixed(&self, node: Node) -> bool {
        self.is_kept(node) || self.types.is_opaque(node) || self.rules.of(node).is_some_and(Rule::is_fixed)
    }

    /// Where `long` and `sparse` start.
    pub fn roots(&self) -> Vec<Node<'d>> {
        if self.options.list.is_some() { self.targets.clone() } else { self.parts.clone() }
    }

    /// How many items a list may have.
    pub fn size_of(&self, list: &List) -> RangeInclusive<usize> {
        self.rules.branch(list.node).map_or(0..=usize::MAX, |branch| branch.size.clone())
    }

    /// Notes a value of a made-up row that a real record may have too, if such values were asked for.
    pub fn share(&mut self, text: &[u8]) {
        if self.options.find_shared {
            self.shared.add(&unescape(text));
        }
    }

    /// Notes an id that a copy was given, and the real one that it stands for. Both are as they lie in the JSON.
    pub fn note_made_up(&mut self, id: &[u8], source: &[u8]) {
        if !self.options.forget_made_up {
            self.made_up
                .push(MadeUp { id: unescape(id).into_owned(), source: unescape(source).into_owned() });
        }
    }

    /// What a list is a list of: its own name, or for `items` and the like the nearest that says more.
    pub fn subject_of(&self, list: &List) -> Name {
        let mut names = [list.name, Name::of(list.holder)].into_iter();
        names.find(|name| name.stem != 0).unwrap_or(self.request.subject)
    }

    /// Applies the schema and the `keep` option to the body's data, or to a value lent to it.
    pub fn adopt(&mut self, data: Node<'d>, schema: Option<&Schema<'d>>) {
        if let Some(schema) = schema {
            self.rules.read(data, schema);
        }
        for path in self.options.keep {
            let mut found = Vec::new();
            for node in data.extent().map(|index| data.peer(index)).filter(|node| node.kind() == Kind::Object)
            {
                resolve(node, path, &mut found);
            }
            found.into_iter().for_each(|node| self.keep(node));
        }
    }

    /// What happened, or why nothing did.
    pub fn take_note(&mut self) -> String {
        match self.options.list {
            Some(path) if self.targets.is_empty() => format!("no list found at {path}"),
            _ => self.notes.take().unwrap_or_else(|| "no list found".into()),
        }
    }
}

/// What `look` finds in a body that is not to be changed. Nothing if it is not JSON.
pub fn inspect(body: &[u8], dialect: Dialect, look: &dyn Fn(&mut Job) -> Vec<String>) -> Vec<String> {
    let (Ok(doc), Ok(headers)) = (Doc::parse(body), Doc::parse(b"{}")) else { return Vec::new() };
    let Some(data) = data_of(&doc, dialect) else { return Vec::new() };
    let mut types = Types::default();
    if dialect == Dialect::Superjson {
        types.read(doc.root());
    }
    let options = Options { dialect, ..Options::default() };
    look(&mut Job::new(&options, &doc, data, headers.root(), types, None))
}

/// Collects the values at a dotted path. A name may itself hold dots, a number picks an array's
/// item, and any other step goes through every item.
pub fn resolve<'d>(node: Node<'d>, path: &str, found: &mut Vec<Node<'d>>) {
    if path.is_empty() {
        return found.push(node);
    }
    if node.kind() == Kind::Array {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        return match crate::words::number(step.as_bytes()) {
            Some(at) => {
                node.children().nth(at as usize).into_iter().for_each(|item| resolve(item, rest, found))
            }
            None => node.children().for_each(|item| resolve(item, path, found)),
        };
    }
    for member in node.children() {
        match path.strip_prefix(&*member.key()) {
            Some("") => found.push(member),
            Some(rest) => rest.strip_prefix('.').into_iter().for_each(|rest| resolve(member, rest, found)),
            None => {}
        }
    }
}
