//! Who reads a field, judged by its values in several rows and by what else in the answer spells them. One
//! value and its name often cannot tell a place from an enum, or a title from a key.

use std::cell::OnceCell;

use super::form::{cents, is_constant, is_figure, is_symbol, is_written, path_start};
use super::grow::{Reading, is_amount, is_prose};
use super::job::Job;
use super::list::{SAMPLE, is_map, is_row};
use super::name::{Name, is_listed, qualifier, says};
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::table::{Table, hash, mix};

/// How many items of a list are read, and how many values of a column are kept.
const ROWS: usize = 12;
/// Things whose names never have a space.
const UNBROKEN: &str = "branch ref tag repo repository package bucket screen";
/// Things whose names people read, however they are spelled.
const TITLED: &str =
    "first last middle given family nick product company project team group file display full";
const MEASURES: &str = "lat lng lon latitude longitude weight volume distance factor";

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

struct Column<'d> {
    name: Name,
    /// The first value, and the object that it lies in.
    member: Node<'d>,
    holder: Node<'d>,
    /// The column of the nearest item around it.
    row: u64,
    texts: [&'d [u8]; ROWS],
    len: usize,
    reading: OnceCell<Reading>,
}

/// The columns of a body, as its first rows show them.
pub struct Columns<'d> {
    subject: Name,
    places: Table,
    columns: Vec<Column<'d>>,
    /// The names of the entries of maps.
    keys: Vec<&'d [u8]>,
    /// For the hash of each text that a program reads, the column of the items that it is in; zero for several.
    spelled: OnceCell<Table>,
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
            spelled: OnceCell::new(),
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
        let judged = |column: &Column| *column.reading.get_or_init(|| self.judge(column));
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

    fn judge(&self, column: &Column) -> Reading {
        let Column { name, member, .. } = column;
        let (texts, shown) = (column.texts(), name.ends(NAME | DISPLAY));
        // A program compares `role.name` with "admin".
        let compared = || {
            name.is(NAME)
                && Name::of(column.holder).ends(ENUMERATED)
                && texts.iter().all(|text| is_symbol(text))
        };
        if !shown && name.ends(ID | PROGRAM | MEDIA) || compared() {
            return Reading::Program;
        } else if cents(member.text().strip_prefix(b"-").unwrap_or(member.text())).is_some() {
            return column.judge_number();
        } else if member.kind() == Kind::Number {
            return Reading::Unknown;
        }
        let unbroken = texts.iter().all(|text| !text.contains(&b' '));
        if shown && (unbroken || name.ends(NAME)) && self.is_spelled(column, None) {
            let siblings = || column.holder.children().take(SAMPLE).filter(|other| other != member);
            // A program goes by the login or the path beside a name, and a file's name may be all that its row shows.
            let doubled = siblings().any(|other| Name::of(other).is(LOCATOR) && other.raw() == member.raw());
            let alone = !siblings().any(|other| Name::of(other).ends(NAME | DISPLAY))
                && self.is_spelled(column, Some(column.row));
            let only_shown = doubled && name.is(NAME) || alone && name.ends(NAME | RUN);
            return if only_shown { Reading::Handle } else { Reading::Program };
        }
        let member = if column.holder.kind() == Kind::Array { &column.holder } else { member };
        if name.ends(NAME) && unbroken && says(*member, "name") {
            let of = Name::new(qualifier(*member));
            let read = of.words == 0
                || of.has(PERSON | FREE)
                || of.shares_noun(&self.subject)
                || says(*member, TITLED);
            if says(*member, UNBROKEN) || says(column.holder, UNBROKEN) {
                return Reading::Handle;
            } else if texts.iter().all(|text| is_symbol(text)) {
                return if read { Reading::Handle } else { Reading::Program };
            }
        }
        // An enum has few members, so four different words in four rows are hardly one.
        let distinct =
            || texts.iter().enumerate().all(|(at, text)| !texts.iter().take(at).any(|other| other == text));
        let words = texts.len() > 1
            && (texts.iter().any(|text| is_prose(text, text.contains(&b' ')))
                || texts.len() > 3 && distinct())
            && texts.iter().filter(|text| is_written(text)).count() * 3 > texts.len() * 2
            && (shown || !texts.iter().any(|text| is_constant(text) && text.contains(&b'_')));
        if words && (shown || !self.is_spelled(column, None)) { Reading::Words } else { Reading::Unknown }
    }

    /// Whether most of a column's values, and all that have spaces, recur where a program reads them. With `within`,
    /// they do so only in items of that column.
    fn is_spelled(&self, column: &Column, within: Option<u64>) -> bool {
        let spelled = self.spelled.get_or_init(|| self.read_by_programs());
        let recurs = |text: &&&[u8]| {
            let end = if text.contains(&b' ') { None } else { text.rsplit(|byte| *byte == b'/').next() };
            spelled
                .get(&hash(end.unwrap_or(text)))
                .is_some_and(|outer| within.is_none_or(|within| within | 1 == *outer))
        };
        let texts = || column.texts().iter();
        texts().filter(recurs).count() * 2 > column.len
            && texts().all(|text| !text.contains(&b' ') || recurs(&text))
    }

    /// The names of fields and entries, the segments of links, and the values of ids, references and settings.
    fn read_by_programs(&self) -> Table {
        let mut spelled = Table::default();
        spelled.reserve(SAMPLE);
        let mut add = |hash: u64, outer: u64| {
            let known = spelled.entry(hash).or_insert(outer);
            *known = if *known == outer { outer } else { 0 };
        };
        self.keys.iter().for_each(|key| add(hash(key), 0));
        for column in &self.columns {
            add(column.name.hash, 0);
            if column.name.ends(NAME | DISPLAY) || column.member.kind() == Kind::Number {
                continue;
            }
            let (outer, named) = (column.row | 1, column.name.ends(ID | PROGRAM | LOCATOR));
            for text in column.texts() {
                if let Some(path) = path_start(text).or(column.name.ends(ID | LOCATOR).then_some(0)) {
                    let segments =
                        text.get(path..).unwrap_or_default().split(|byte| b"/\\?&=#:".contains(byte));
                    segments
                        .filter(|segment| !segment.is_empty())
                        .for_each(|segment| add(hash(segment), outer));
                } else if named || is_symbol(text) && !is_figure(text) {
                    add(hash(text), outer);
                }
            }
        }
        spelled
    }
}

impl<'d> Column<'d> {
    fn texts(&self) -> &[&'d [u8]] {
        self.texts.get(..self.len).unwrap_or_default()
    }

    fn judge_number(&self) -> Reading {
        let siblings = || self.holder.children().take(SAMPLE).filter(|other| *other != self.member);
        let (name, value) = (&self.name, cents(self.member.text()));
        if name.has(TOTAL) && !name.has(MONEY) {
            let counted = |other: Node| {
                let (list, fits) = (Name::of(other), value == Some(other.len() as u64 * 100));
                matches!(other.kind(), Kind::Array | Kind::Object)
                    && (fits && list.shares_stem(name)
                        || name.stem == 0 && list.is(LIST) && (fits || !name.ends(SUM)))
            };
            return if siblings().any(counted) { Reading::Program } else { Reading::Unknown };
        }
        if is_amount(name) || name.ends(MEASURE | HANDLE | NAME) || self.holder.kind() == Kind::Array {
            return Reading::Unknown;
        }
        // Beside a sum of money, so is a figure with cents, and one that two others add up to.
        let money =
            || siblings().filter(|other| Name::of(*other).has(MONEY)).filter_map(|other| cents(other.text()));
        let has_cents = self.texts().iter().all(|text| matches!(text, [.., b'.', _, _]));
        let adds_up = |one: u64| {
            money().any(|other| {
                one > other
                    && other > 0
                    && [one - other, one.saturating_add(other)].map(Some).contains(&value)
            })
        };
        let priced = || siblings().any(|other| says(other, "currency"));
        let amount = (has_cents || is_listed("value", self.member.raw_key())) && priced()
            || has_cents && money().next().is_some()
            || money().any(adds_up);
        if amount && !says(self.member, MEASURES) { Reading::Amount } else { Reading::Unknown }
    }
}
