//! A field's values in the first rows of a body, and the texts in that body that a program reads.

use std::cell::OnceCell;

use super::candidates::counterpart;
use super::form::{extension_at, has_space, path_start};
use super::job::Job;
use super::list::{SAMPLE, is_map, is_row};
use super::name::{Name, WIDTH};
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
    if node.kind() == Kind::Array {
        !((is_item || matches!(node.raw_key(), b"cells" | b"row")) && is_row(node))
    } else {
        is_map(node)
    }
}

/// The nearest list around a value.
#[derive(Clone, Copy)]
pub struct Around<'d> {
    list: Node<'d>,
    /// The item that the value is or lies in, and the column of such items, which is never zero.
    item: Node<'d>,
    column: u64,
}

pub struct Column<'d> {
    pub name: Name,
    /// The first value, and the object that it lies in.
    pub member: Node<'d>,
    pub holder: Node<'d>,
    pub around: Around<'d>,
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
        roots
            .iter()
            .take(SAMPLE)
            .for_each(|root| columns.read(*root, &Name::of(*root), 0, Around::none(*root)));
        columns
    }

    /// Who reads a column. One that the first rows do not have is judged by this `member` of `holder` alone.
    #[inline(always)]
    pub fn reading(&mut self, key: u64, name: &Name, member: Node<'d>, holder: Node<'d>) -> Reading {
        let place = match self.places.get(&key) {
            Some(place) => *place as usize,
            None => self.add(key, name, member, holder, Around::none(holder)),
        };
        let judged = |column: &Column| *column.reading.get_or_init(|| judge(self, column));
        self.columns.get(place).map(judged).unwrap_or_default()
    }

    /// Adds a value to its column, and gives the column's place.
    fn add(
        &mut self,
        key: u64,
        name: &Name,
        member: Node<'d>,
        holder: Node<'d>,
        around: Around<'d>,
    ) -> usize {
        let place = *self.places.entry(key).or_insert(self.columns.len() as u64) as usize;
        if place == self.columns.len() {
            let (name, texts, reading) = (*name, [&[][..]; ROWS], OnceCell::new());
            self.columns.push(Column { name, member, holder, around, texts, len: 0, reading });
        }
        if let Some(column) = self.columns.get_mut(place)
            && let Some(text) = column.texts.get_mut(column.len)
        {
            *text = member.text();
            column.len += 1;
        }
        place
    }

    fn read(&mut self, holder: Node<'d>, outer_name: &Name, outer: u64, around: Around<'d>) {
        let listed = is_list(holder, holder == around.item && holder != around.list);
        let is_array = holder.kind() == Kind::Array;
        let second_item = around.list.children().nth(1).map_or(usize::MAX, Node::index);
        for (at, member) in holder.children().enumerate().take(if listed { ROWS } else { usize::MAX }) {
            // A column of numbers is judged by its first two.
            let is_late = around.item.index() > second_item && member.kind() == Kind::Number;
            if is_late || matches!(member.kind(), Kind::Null | Kind::Bool) || member.text().is_empty() {
                continue;
            }
            let own_name = if is_array { Name::default() } else { Name::of(member) };
            let (name, key) =
                (if is_array { *outer_name } else { own_name }, column_of(outer, listed, at, &own_name));
            self.keys.extend((listed && !is_array).then(|| member.raw_key()));
            let around = if listed { Around { list: holder, item: member, column: key | 1 } } else { around };
            if matches!(member.kind(), Kind::Array | Kind::Object) {
                self.read(member, &name, key, around);
            } else {
                self.add(key, &name, member, holder, around);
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
            if row.is_some_and(|row| !in_its_row || *row == column.around.column) {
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
            let (name, row) = (&column.name, column.around.column);
            if !spaced {
                add(name.hash, 0);
            }
            let shown = name.ends(NAME | DISPLAY) && !(name.ends(KEY) && name.words > 1);
            if shown || name.has(MEDIA) || column.member.kind() == Kind::Number {
                continue;
            }
            let named = name.ends(ID | PROGRAM | LOCATOR);
            for text in column.texts().iter().filter(|text| !spaced || named && has_space(text)) {
                if let Some(path) =
                    path_start(text).or((name.ends(ID | LOCATOR) || name.has(NAME)).then_some(0))
                {
                    let parts = |byte: &u8| matches!(byte, b'/' | b'\\' | b'?' | b'&' | b'=' | b'#' | b':');
                    // The folders of a file are often named for what people read, such as an artist and an album.
                    let most = if path == 0 && !name.ends(ID) && extension_at(text).is_some() {
                        1
                    } else {
                        usize::MAX
                    };
                    let segments = text.get(path..).unwrap_or_default().rsplit(parts).take(most);
                    segments.for_each(|segment| add(hash(segment), row));
                } else if named || text.first().is_some_and(u8::is_ascii_lowercase) && !has_space(text) {
                    add(hash(text), row);
                }
            }
        }
        spelled
    }
}

impl<'d> Around<'d> {
    fn none(top: Node<'d>) -> Self {
        Self { list: top, item: top, column: 1 }
    }
}

impl<'d> Column<'d> {
    /// Its values in many more rows than `texts` has.
    pub fn more_texts(&self) -> impl Iterator<Item = &'d [u8]> {
        let Around { list, item, .. } = self.around;
        list.children()
            .take(WIDTH)
            .filter_map(move |other| Some(counterpart(item, self.member, other)?.text()))
    }

    pub fn texts(&self) -> &[&'d [u8]] {
        self.texts.get(..self.len).unwrap_or_default()
    }

    /// The values beside its first.
    pub fn siblings(&self) -> impl Iterator<Item = Node<'d>> {
        self.holder.children().take(SAMPLE).filter(|other| *other != self.member)
    }
}
