//! Who reads a field, judged by its whole column and by what else in the answer spells its values. One value and
//! its name often cannot tell a place from an enum, or a title from a key.

use super::columns::{Column, Columns};
use super::form::{cents, extension_at, has_space, is_constant, is_symbol, is_written};
use super::grow::{is_amount, is_prose};
use super::name::{Name, WIDTH, qualifier, says, scalar_in};
use super::vocabulary::*;
use crate::json::{Kind, Node};

/// Things whose names never have a space.
const UNBROKEN: &str = "branch ref head base tag repo repository package bucket screen";
/// Things whose names people read, however they are spelled.
const TITLED: &str = "product project team group file full artist album country place shop store brand";
/// Names that are only ever shown, even where they are the same as a login.
const FOR_SHOW: &str = "display nick nickname first last middle given family surname";
/// Sums of money, where there is another or a currency beside them.
const SUMS: &str =
    "due paid net owed refund refunded discount charge credit debit tip vat shipping cash value";
/// Figures that may have two decimals and lie beside a price.
const MEASURES: &str = "lat lng lon latitude longitude weight volume distance factor star grade";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reading {
    /// Each value is judged by itself.
    #[default]
    Unknown,
    Program,
    /// A person, and it may have spaces.
    Words,
    /// A person, but it never gains a space.
    Handle,
    Amount,
}

pub fn judge(columns: &Columns, column: &Column) -> Reading {
    let Column { name, member, holder, .. } = column;
    let (texts, shown) = (column.texts(), name.ends(NAME | DISPLAY));
    let is_prose_column = || is_words(column) && !columns.is_spelled(column, false);
    if !shown && name.ends(ID | PROGRAM | MEDIA) {
        return if name.ends(FREE) && is_prose_column() { Reading::Words } else { Reading::Program };
    }
    let unsigned = member.text().strip_prefix(b"-").unwrap_or(member.text());
    if member.kind() == Kind::Number || !shown && cents(unsigned).is_some() {
        return figure(column);
    } else if !shown {
        return if is_prose_column() { Reading::Words } else { Reading::Unknown };
    }
    // The items of an array go by the array's name.
    let named = if holder.kind() == Kind::Array { *holder } else { *member };
    let unbroken = !texts.iter().any(|text| has_space(text));
    if (unbroken || name.ends(NAME)) && columns.is_spelled(column, false) && !says(named, FOR_SHOW) {
        return if is_only_shown(columns, column) { Reading::Handle } else { Reading::Program };
    }
    let handle = if unbroken && name.ends(NAME | KEY) { handle(columns, column, named) } else { None };
    // Under a name that is for reading, only a value such as `IBM` needs its column to speak for it.
    let has_constant = || texts.iter().any(|text| is_constant(text));
    handle
        .unwrap_or_else(|| if has_constant() && is_words(column) { Reading::Words } else { Reading::Unknown })
}

/// Who reads a column of names or slugs that have no spaces, if its name or its place says.
fn handle(columns: &Columns, column: &Column, named: Node) -> Option<Reading> {
    let (name, texts, outer) = (&column.name, column.texts(), Name::of(column.holder));
    if name.ends(KEY) {
        // A slug may grow if it is its item's own, and the item has an id to be found by.
        let refers = name.words > 1 || outer.stem != 0 && !outer.is(WRAPPER);
        return (refers || texts.len() > 1 && scalar_in(column.holder, OWN).is_none())
            .then_some(Reading::Program);
    }
    let symbols = texts.iter().all(|text| is_symbol(text));
    // A program compares `role.name` with "admin", and looks up a `className` or a `due_date`.
    let chosen = || {
        if name.words == 1 {
            scalar_in(column.holder, OWN).is_some()
        } else {
            name.has(PERSON) || says(named, FOR_SHOW)
        }
    };
    let snake_case = texts.iter().any(|text| text.contains(&b'_')) && !chosen();
    if name.has(SYMBOL) || symbols && (snake_case || outer.ends(ENUMERATED | SYMBOL)) {
        return Some(Reading::Program);
    } else if says(named, UNBROKEN) || says(column.holder, UNBROKEN) {
        return Some(Reading::Handle);
    }
    let of = Name::new(qualifier(named));
    let read = || {
        of.words == 0
            || of.has(PERSON | FREE | DISPLAY)
            || of.shares_noun(&columns.subject)
            || says(named, TITLED)
            || says(named, FOR_SHOW)
    };
    (symbols && says(named, "name")).then(|| if read() { Reading::Handle } else { Reading::Program })
}

/// Whether a name that recurs is for a person all the same, since a program goes by the login that repeats it, or
/// by the path of its file.
fn is_only_shown(columns: &Columns, column: &Column) -> bool {
    let repeats = |other: Node| Name::of(other).is(LOCATOR) && other.raw() == column.member.raw();
    let is_file = || column.texts().iter().any(|text| extension_at(text).is_some());
    column.name.is(NAME) && column.siblings().any(repeats)
        || column.name.ends(NAME | RUN) && is_file() && columns.is_spelled(column, true)
}

/// Whether a column holds names or phrases: one has several words, or all differ, as an enum's seldom do.
fn is_words(column: &Column) -> bool {
    let texts = column.texts();
    let distinct =
        || texts.iter().enumerate().all(|(at, text)| !texts.iter().take(at).any(|other| other == text));
    let is_name = |text: &&&[u8]| is_written(text) || is_constant(text) && !text.contains(&b'_');
    texts.len() > 1
        && texts.iter().filter(is_name).count() * 3 > texts.len() * 2
        && (texts
            .iter()
            .copied()
            .chain(column.more_texts())
            .any(|text| has_space(text) && is_prose(text, true))
            || texts.len() > 5 && distinct() && !texts.iter().any(|text| is_constant(text)))
}

fn figure(column: &Column) -> Reading {
    let name = &column.name;
    let amount = if is_amount(name) {
        name.has(MONEY) || !counts_a_neighbour(column)
    } else {
        goes_with_money(column)
    };
    match column.member.kind() {
        _ if amount => Reading::Amount,
        // Other rows may have text here.
        Kind::String if !is_amount(name) => Reading::Unknown,
        _ => Reading::Program,
    }
}

/// Whether a count is of what lies beside it, which `long` makes no more of.
fn counts_a_neighbour(column: &Column) -> bool {
    let (name, count) = (&column.name, cents(column.member.text()));
    let generic = name.has(TOTAL) && name.stem == 0;
    let in_envelope = generic && !name.ends(SUM) && scalar_in(column.holder, OWN).is_none();
    column.siblings().filter(|other| matches!(other.kind(), Kind::Array | Kind::Object)).any(|other| {
        let list = Name::of(other);
        let fits = || count == Some(other.children().take(WIDTH).count() as u64 * 100);
        in_envelope || (list.shares_stem(name) || generic && list.is(LIST)) && fits()
    })
}

/// Beside a sum of money or a currency, a figure with cents is money too. So is one that two sums add up to.
fn goes_with_money(column: &Column) -> bool {
    if column.name.ends(MEASURE | HANDLE | NAME) || column.holder.kind() == Kind::Array {
        return false;
    }
    let sums = column.siblings().filter(|other| Name::of(*other).has(MONEY));
    let (sums, value): (Vec<_>, _) =
        (sums.filter_map(|sum| cents(sum.text())).collect(), cents(column.member.text()));
    let adds_up = |&one: &u64| {
        let results = |other: u64| [Some(one - other), one.checked_add(other)];
        sums.iter()
            .any(|&other| one > other && other > 0 && value.is_some() && results(other).contains(&value))
    };
    let has_cents = column.texts().iter().all(|text| matches!(text, [.., b'.', _, _]));
    let priced = || {
        !sums.is_empty()
            || column.siblings().any(|other| says(other, "currency ccy") || Name::of(other).is(SUM))
    };
    let money = Name::of(column.holder).ends(MONEY)
        || (has_cents || says(column.member, SUMS)) && priced()
        || sums.iter().any(adds_up);
    money && !says(column.member, MEASURES)
}
