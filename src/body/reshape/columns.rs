//! A field's values in the first rows of a body, and the texts in that body that a program reads.

use std::cell::OnceCell;

use super::form::{has_space, path_start};
use super::job::Job;
use super::list::{SAMPLE, is_map, is_row};
use super::name::Name;
use super::reading::{Reading, judge};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash, mix};

/// How many items of a list are read, and how many values of a column are kept.
const ROWS: usize = 6;

/// The column of the child `at` a place in a value whose column is `outer`. `listed` says that the value is a list.
#[inline(always)]
pub fn column_of(outer: u64, listed: bool, at: usize, name: &Name) -> u64 {
    if listed { outer } else { mix(outer, if name.words == 0 { at as u64 } else { name.hash }) }
}

/// Whether a value's children are items, and not fields. `is_item` says that it is an item itself.
#[inline(always)]
pub fn is_list(node: Node, is_item: bool) -> bool {
    if node.kind() == Kind::Array { !(is_item && is_row(node)) } else { is_map(node) }
}

pub struct Column<'d> {
    pub name: Name,
    /// The first value, and the object that it lies in.
    pub member: Node<'d>,
    pub holder: Node<'d>,
    /// The column of the nearest item around it.
    row: u64,
    texts: [&'d [u8]; ROWS],
    len: usize,
    reading: OnceCell<Reading>,
}

/// The columns of a body, as its first rows show them.
pub struct Columns<'d> {
    pub subject: Name,
    places: Table,
    columns: Vec<Column<'d>>,
    /// The names of the entries of maps.
    keys: Vec<&'d [u8]>,
    /// For the hash of each text that a program reads, the column of the items that it is in; zero for several.
    words: OnceCell<Table>,
    /// The same for texts with spaces.
    phrases: OnceCell<Table>,
}

impl<'d> Columns<'d> {
    pub fn new(job: &Job<'d>, roots: &[Node<'d>]) -> Self {
        let (subject, places) =
            (job.request.subject, Table::with_capacity_and_hasher(24, Default::default()));
        let mut columns = Self {
            subject,
            places,
            columns: Vec::with_capacity(16),
            keys: Vec::new(),
            words: OnceCell::new(),
            phrases: OnceCell::new(),
        };
        roots.iter().take(SAMPLE).for_each(|root| columns.read(*root, &Name::of(*root), [0, 0], false));
        columns
    }

    /// Who reads a column. One that the first rows do not have is judged by this `member` of `holder` alone.
    #[inline(always)]
    pub fn reading(&mut self, key: u64, name: &Name, member: Node<'d>, holder: Node<'d>) -> Reading {
        let place = match self.places.get(&key) {
            Some(place) => *place as usize,
            None => self.add(key, name, member, holder, 0),
        };
        let judged = |column: &Column| *column.reading.get_or_init(|| judge(self, column));
        self.columns.get(place).map(judged).unwrap_or_default()
    }

    /// Adds a value to its column, and gives the column's place.
    fn add(&mut self, key: u64, name: &Name, member: Node<'d>, holder: Node<'d>, row: u64) -> usize {
        let place = *self.places.entry(key).or_insert(self.columns.len() as u64) as usize;
        if place == self.columns.len() {
            let (name, texts, reading) = (*name, [&[][..]; ROWS], OnceCell::new());
            self.columns.push(Column { name, member, holder, row, texts, len: 0, reading });
        }
        if let Some(column) = self.columns.get_mut(place)
            && let Some(text) = column.texts.get_mut(column.len)
        {
            *text = member.text();
            column.len += 1;
        }
        place
    }

    fn read(&mut self, holder: Node<'d>, outer_name: &Name, [outer, row]: [u64; 2], is_item: bool) {
        let (listed, row) = (is_list(holder, is_item), if is_item { outer } else { row });
        let is_array = holder.kind() == Kind::Array;
        for (at, member) in holder.children().enumerate().take(if listed { ROWS } else { usize::MAX }) {
            if matches!(member.kind(), Kind::Null | Kind::Bool) || member.text().is_empty() {
                continue;
            }
            let own_name = if is_array { Name::default() } else { Name::of(member) };
            let (name, key) =
                (if is_array { *outer_name } else { own_name }, column_of(outer, listed, at, &own_name));
            self.keys.extend((listed && !is_array).then(|| member.raw_key()));
            if matches!(member.kind(), Kind::Array | Kind::Object) {
                self.read(member, &name, [key, row], listed);
            } else {
                self.add(key, &name, member, holder, row);
            }
        }
    }

    /// Whether most of a column's values, and all that have spaces, recur where a program reads them. With
    /// `in_its_row`, they do so nowhere but in the items that the column belongs to.
    pub fn is_spelled(&self, column: &Column, in_its_row: bool) -> bool {
        let mut recurring = 0;
        for text in column.texts() {
            let spaced = has_space(text);
            let end = if spaced { text } else { text.rsplit(|byte| *byte == b'/').next().unwrap_or(text) };
            let row = (if spaced { &self.phrases } else { &self.words })
                .get_or_init(|| self.read_by_programs(spaced))
                .get(&hash(end));
            if row.is_some_and(|row| !in_its_row || *row == column.row | 1) {
                recurring += 1;
            } else if spaced {
                return false;
            }
        }
        recurring * 2 > column.len
    }

    /// The names of fields and entries, the values of ids, references and settings, and the segments of links,
    /// which are not needed to look up a `spaced` text.
    fn read_by_programs(&self, spaced: bool) -> Table {
        let mut spelled =
            Table::with_capacity_and_hasher(if spaced { 0 } else { SAMPLE }, Default::default());
        let mut add = |hash: u64, row: u64| {
            let known = spelled.entry(hash).or_insert(row);
            *known = if *known == row { row } else { 0 };
        };
        self.keys.iter().for_each(|key| add(hash(key), 0));
        for column in &self.columns {
            let (name, row) = (&column.name, column.row | 1);
            if !spaced {
                add(name.hash, 0);
            }
            if name.ends(NAME | DISPLAY) || name.has(MEDIA) || column.member.kind() == Kind::Number {
                continue;
            }
            let named = name.ends(ID | PROGRAM | LOCATOR);
            for text in column.texts().iter().filter(|text| !spaced || named && has_space(text)) {
                if let Some(path) = path_start(text).or(name.ends(ID | LOCATOR).then_some(0)) {
                    let parts = |byte: &u8| matches!(byte, b'/' | b'\\' | b'?' | b'&' | b'=' | b'#' | b':');
                    text.get(path..)
                        .unwrap_or_default()
                        .split(parts)
                        .for_each(|segment| add(hash(segment), row));
                } else if named || text.first().is_some_and(u8::is_ascii_lowercase) && !has_space(text) {
                    add(hash(text), row);
                }
            }
        }
        spelled
    }
}

impl<'d> Column<'d> {
    pub fn texts(&self) -> &[&'d [u8]] {
        self.texts.get(..self.len).unwrap_or_default()
    }

    /// The values beside its first.
    pub fn siblings(&self) -> impl Iterator<Item = Node<'d>> {
        self.holder.children().take(SAMPLE).filter(|other| *other != self.member)
    }
}
