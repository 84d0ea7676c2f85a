//! Who reads a field, judged by its whole column and by what else in the answer spells its values. One value and
//! its name often cannot tell a place from an enum, or a title from a key.

use super::columns::{Column, Columns};
use super::form::{cents, has_space, is_constant, is_symbol, is_written};
use super::grow::{is_amount, is_prose};
use super::name::{Name, is_listed, qualifier, says};
use super::vocabulary::*;
use crate::json::{Kind, Node};

/// Things whose names never have a space.
const UNBROKEN: &str = "branch ref tag repo repository package bucket screen";
/// Things whose names people read, however they are spelled.
const TITLED: &str =
    "first last middle given family nick product company project team group file display full";
/// Figures that may have two decimals and lie beside a price.
const MEASURES: &str = "lat lng lon latitude longitude weight volume distance factor";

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
    let symbols = || texts.iter().all(|text| is_symbol(text));
    // A program compares `role.name` with "admin".
    if !shown && name.ends(ID | PROGRAM | MEDIA)
        || name.is(NAME) && Name::of(*holder).ends(ENUMERATED) && symbols()
    {
        return Reading::Program;
    }
    let unsigned = member.text().strip_prefix(b"-").unwrap_or(member.text());
    if member.kind() == Kind::Number || !shown && cents(unsigned).is_some() {
        return figure(column);
    }
    let unbroken = !texts.iter().any(|text| has_space(text));
    if shown && (unbroken || name.ends(NAME)) && columns.is_spelled(column, false) {
        return if is_only_shown(columns, column) { Reading::Handle } else { Reading::Program };
    }
    let named = if holder.kind() == Kind::Array { *holder } else { *member };
    if name.ends(NAME) && unbroken && says(named, "name") {
        let of = Name::new(qualifier(named));
        if says(named, UNBROKEN) || says(*holder, UNBROKEN) {
            return Reading::Handle;
        } else if symbols() {
            let read = of.words == 0
                || of.has(PERSON | FREE)
                || of.shares_noun(&columns.subject)
                || says(named, TITLED);
            return if read { Reading::Handle } else { Reading::Program };
        }
    }
    // Under a name that is for reading, only a value such as `IBM` needs its column to speak for it.
    let doubtful = !shown || texts.iter().any(|text| is_constant(text));
    if doubtful && is_words(texts) && (shown || !columns.is_spelled(column, false)) {
        Reading::Words
    } else {
        Reading::Unknown
    }
}

/// Whether a name that recurs is for a person all the same. A program goes by the login or the path that repeats
/// it, and a file's name may be all that its row has to show.
fn is_only_shown(columns: &Columns, column: &Column) -> bool {
    let repeats = |other: Node| Name::of(other).is(LOCATOR) && other.raw() == column.member.raw();
    let alone = || !column.siblings().any(|other| Name::of(other).ends(NAME | DISPLAY));
    column.name.is(NAME) && column.siblings().any(repeats)
        || column.name.ends(NAME | RUN) && alone() && columns.is_spelled(column, true)
}

/// Whether some values are names or phrases. An enum has few members, so four different words are hardly one.
fn is_words(texts: &[&[u8]]) -> bool {
    let distinct =
        || texts.iter().enumerate().all(|(at, text)| !texts.iter().take(at).any(|other| other == text));
    texts.len() > 1
        && texts.iter().filter(|text| is_written(text)).count() * 3 > texts.len() * 2
        && (texts.iter().any(|text| is_prose(text, has_space(text))) || texts.len() > 3 && distinct())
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
    column.siblings().filter(|other| matches!(other.kind(), Kind::Array | Kind::Object)).any(|other| {
        let (list, fits) = (Name::of(other), count == Some(other.len() as u64 * 100));
        fits && list.shares_stem(name)
            || name.has(TOTAL) && name.stem == 0 && list.is(LIST) && (fits || !name.ends(SUM))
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
    let priced = || column.siblings().any(|other| says(other, "currency"));
    let money = has_cents && !sums.is_empty()
        || (has_cents || is_listed("value", column.member.raw_key())) && priced()
        || sums.iter().any(adds_up);
    money && !says(column.member, MEASURES)
}
