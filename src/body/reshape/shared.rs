//! The values that a copy has in common with a real item, and by which a request could name that
//! item. A write that carries one cannot be told from a write to the real record.

use super::candidates::is_scalar;
use super::form::{is_constant, is_figure, is_media, path_start};
use super::identity::Identifier;
use super::job::Job;
use super::list::List;
use super::name::{Name, WIDTH, is_listed, is_own, is_role, qualifier, scalar_in};
use super::vocabulary::*;
use crate::json::{Doc, Edits, Kind, Node, unescape};
use crate::table::{Table, Texts, hash, mix};

/// A longer text is prose, and no request names an item by it.
const LONGEST_NAME: usize = 200;
/// Names of text that can name an item, though other rules take it for prose or for a setting.
const ALSO_NAMES: &str = "subject headline heading host phone mobile version";

/// The values that could each name one real item of a list.
pub struct RealValues {
    /// The hash of each with its column.
    naming: Table,
}

impl RealValues {
    pub fn new<'d>(job: &Job<'d>, list: &List<'d>, identifier: &mut Identifier<'d>) -> Self {
        let mut reader =
            Reader { job, subject: job.subject_of(list), identity: Vec::new(), cells: Vec::new() };
        for item in &list.items {
            reader.identity = identifier.values(job, list, *item);
            reader.read(*item, 0);
        }
        let (mut times, mut sizes, mut repeats) = (Table::default(), Table::default(), Table::default());
        for Cell { column, value, .. } in &reader.cells {
            let seen = times.entry(*value).or_default();
            *seen += 1;
            *sizes.entry(*column).or_default() += 1;
            *repeats.entry(*column).or_default() += u64::from(*seen > 1);
        }
        // Two namesakes do not make an enum of a column of names.
        let names_one = |cell: &&Cell| {
            let [size, repeats] =
                [&sizes, &repeats].map(|counts| counts.get(&cell.column).map_or(0, |count| *count));
            times.get(&cell.value) == Some(&1) && repeats * 4 <= size && (size > 1 || cell.sign == Sign::Name)
        };
        Self { naming: reader.cells.iter().filter(names_one).map(|cell| (cell.value, 0)).collect() }
    }

    /// Adds those that a copy has. It is read as written, since `mixed` may lend it another row's value.
    pub fn find_in(&self, copy: &Edits, shared: &mut Texts) {
        if !self.naming.is_empty()
            && let Ok(doc) = Doc::parse(&copy.write())
        {
            self.search(doc.root(), 0, shared);
        }
    }

    fn search(&self, node: Node, column: u64, shared: &mut Texts) {
        if node.is_empty() && self.naming.contains_key(&mix(column, hash(node.text()))) {
            shared.add(&unescape(node.text()));
        }
        for (at, child) in node.children().enumerate() {
            self.search(child, column_of(child, at, column), shared);
        }
    }
}

/// The column of the child `at` a place in a value whose column is `outer`.
fn column_of(child: Node, at: usize, outer: u64) -> u64 {
    mix(outer, if child.raw_key().is_empty() { at as u64 } else { hash(child.raw_key()) })
}

/// A value that could name its item.
struct Cell {
    column: u64,
    /// Its hash with the column.
    value: u64,
    sign: Sign,
}

/// What suggests that a value names its item.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Name,
    /// It only looks like a handle, so other items must show that it differs.
    Looks,
}

struct Reader<'r, 'd> {
    job: &'r Job<'d>,
    subject: Name,
    /// The identifying values of the item that is being read.
    identity: Vec<Node<'d>>,
    cells: Vec<Cell>,
}

impl<'d> Reader<'_, 'd> {
    /// Reads an item, or an object that is a part of it.
    fn read(&mut self, parent: Node<'d>, outer: u64) {
        let referred: Vec<_> = parent
            .children()
            .take(WIDTH)
            .filter(|member| Name::of(*member).ends(OWN) && !self.is_own(*member))
            .map(|member| Name::new(qualifier(member)))
            .collect();
        for (at, node) in parent.children().enumerate() {
            let name = Name::of(node);
            if node.kind() == Kind::Object && self.is_part(node, &name) {
                self.read(node, column_of(node, at, outer));
            } else if is_scalar(node)
                && let Some(sign) = self.sign(node, &name, &referred)
            {
                let column = column_of(node, at, outer);
                self.cells.push(Cell { column, value: mix(column, hash(node.text())), sign });
            }
        }
    }

    fn is_own(&self, member: Node<'d>) -> bool {
        is_own(member, &self.subject) || self.identity.contains(&member)
    }

    /// Whether an object says more about the item, and is not another record or a kind of thing.
    fn is_part(&self, object: Node<'d>, name: &Name) -> bool {
        let other = name.ends(PERSON | ENUMERATED | MEDIA | MONEY) || scalar_in(object, OWN).is_some();
        !other || object.raw_key() == b"node" || self.identity.iter().any(|value| object.holds(*value))
    }

    /// Why a program could put a value in a request to name its item, if it could. `referred` has the
    /// records that its object refers to: beside a `teamId`, `teamName` is the team's.
    fn sign(&self, node: Node<'d>, name: &Name, referred: &[Name]) -> Option<Sign> {
        let text = node.text();
        let is_enum = || self.job.rules.branch(node).is_some_and(|branch| branch.choices.is_some());
        let named = if self.identity.contains(&node) {
            true
        } else if is_enum() || is_role(node, name, &self.subject) {
            false
        } else if path_start(text).is_some() && !name.ends(OWN | KEY) {
            let media = name.has(MEDIA) || self.subject.has(MEDIA) || is_media(text);
            name.ends(LOCATOR) && self.is_own(node) && (!media || name.ends(PROGRAM))
        } else if name.ends(OWN | KEY | HANDLE | LOCATOR | NAME) {
            (self.is_own(node) || !is_anothers(node, name, referred))
                && (text.len() <= LONGEST_NAME || !name.ends(NAME))
        } else if node.kind() != Kind::String || text.len() > LONGEST_NAME {
            false
        } else if name.ends(PROGRAM | DISPLAY) {
            is_listed(ALSO_NAMES, node.raw_key())
        } else {
            let word = !text.contains(&b' ') && !is_constant(text) && !is_figure(text);
            return (word && !name.ends(TAG | PERSON | MEDIA | MONEY | TALLY | MEASURE | ID))
                .then_some(Sign::Looks);
        };
        named.then_some(Sign::Name)
    }
}

/// Whether a member is named for something besides its item: `teamId`, `countryCode`, `customerName`.
fn is_anothers(member: Node, name: &Name, referred: &[Name]) -> bool {
    let of = Name::new(qualifier(member));
    name.ends(OWN)
        || of.has(PERSON | MEDIA | MEASURE | ENUMERATED)
        || of.ends(PROGRAM) && !name.ends(NAME)
        || referred.iter().any(|record| record.shares_noun(&of))
}
