//! A date in any common spelling, so that a series can be carried on in the spelling that it has.

use std::ops::Range;

use super::form::{is_digits, is_hex, write_number};
use super::name::is_listed;
use crate::words::number;

const MONTHS: &str = "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";
/// The year of a date that names none.
const SOME_YEAR: i64 = 2001;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Year,
    Month,
    MonthName,
    Day,
    /// The `th` of `4th`.
    Ordinal,
    Weekday,
}

pub struct Date<'t> {
    text: &'t [u8],
    /// In the order of the text. Whatever lies between and after them, such as a time, is never changed.
    parts: Vec<(Part, Range<usize>, i64)>,
}

impl<'t> Date<'t> {
    /// `day_first` says how to read `03/04/2026`.
    pub fn read(text: &'t [u8], day_first: bool) -> Option<Self> {
        let mut date = Self { text, parts: Vec::new() };
        let mut at = 0;
        while let Some(rest @ [first, ..]) = text.get(at..) {
            let digits = first.is_ascii_digit();
            let alike = |byte: &&u8| if digits { byte.is_ascii_digit() } else { byte.is_ascii_alphabetic() };
            let (word, after) = rest.split_at_checked(rest.iter().take_while(alike).count())?;
            if after.starts_with(b":") || is_listed("T at", word) {
                break;
            } else if !word.is_empty() {
                let (part, value) = part(word)?;
                date.parts.push((part, at..at + word.len(), value));
            } else if !b" ,.-/\\".contains(first) || date.parts.len() > 5 {
                return None;
            }
            at += word.len().max(1);
        }
        date.settle(day_first)?;
        let count = |wanted: &[Part]| date.parts.iter().filter(|(part, ..)| wanted.contains(part)).count();
        let [years, days] = [Part::Year, Part::Day].map(|part| count(&[part]));
        let once = count(&[Part::Month, Part::MonthName]) == 1 && years < 2 && days < 2 && years + days > 0;
        (once && (1..=12).contains(&date.month()) && (1..=31).contains(&date.value(Part::Day).unwrap_or(1)))
            .then_some(date)
    }

    /// Decides which small number is the month, where no word is.
    fn settle(&mut self, day_first: bool) -> Option<()> {
        if self.value(Part::MonthName).is_none() {
            let year_first = self.parts.iter().position(|(part, ..)| *part == Part::Year)? == 0;
            let mut small = self.parts.iter_mut().filter(|(part, ..)| *part == Part::Day);
            let month = if day_first && !year_first { small.next_back() } else { small.next() };
            month?.0 = Part::Month;
        }
        Some(())
    }

    fn value(&self, wanted: Part) -> Option<i64> {
        self.parts.iter().find(|(part, ..)| *part == wanted).map(|(.., value)| *value)
    }

    fn month(&self) -> i64 {
        self.value(Part::Month).or(self.value(Part::MonthName)).unwrap_or_default()
    }

    /// Its place among the days since 1 March of the year 0, or among all months if it names no day.
    pub fn place(&self) -> i64 {
        let (year, month) = (self.value(Part::Year).unwrap_or(SOME_YEAR), self.month());
        let Some(day) = self.value(Part::Day) else { return year * 12 + month - 1 };
        let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
        days_before(year) + (153 * month + 2) / 5 + day - 1
    }

    /// Appends the date that lies `by` places on.
    pub fn write_moved(&self, by: i64, out: &mut Vec<u8>) {
        let place = self.place().saturating_add(by);
        let (year, month, day) = match self.value(Part::Day) {
            Some(_) => calendar(place.clamp(306, 3_652_000)),
            None => (place.clamp(12, 119_999) / 12, place.rem_euclid(12) + 1, 1),
        };
        let padded = self.parts.iter().all(|(_, span, _)| span.len() > 1);
        let mut end = 0;
        for (part, span, old) in &self.parts {
            out.extend_from_slice(self.text.get(end..span.start).unwrap_or_default());
            end = span.end;
            let real = self.text.get(span.clone()).unwrap_or_default();
            let zero = real.starts_with(b"0") || padded && self.value(Part::Month).is_some();
            match part {
                Part::Year => write_number(year as u64, 4, out),
                Part::Month => write_number(month as u64, 1 + usize::from(zero), out),
                Part::Day => write_number(day as u64, 1 + usize::from(zero), out),
                Part::MonthName => write_name(MONTHS, month, (real, *old), out),
                Part::Weekday => {
                    write_name(WEEKDAYS, (old - 1 + by % 7).rem_euclid(7) + 1, (real, *old), out)
                }
                Part::Ordinal => out.extend_from_slice(match day {
                    1 | 21 | 31 => b"st",
                    2 | 22 => b"nd",
                    3 | 23 => b"rd",
                    _ => b"th",
                }),
            }
        }
        out.extend_from_slice(self.text.get(end..).unwrap_or_default());
    }
}

/// What a word of a date is, and its value. A small number is taken for the day.
fn part(word: &[u8]) -> Option<(Part, i64)> {
    let among = |names: &str| {
        let begins = |name: &str| {
            name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        Some(names.split(' ').position(begins).filter(|_| word.len() > 2)? as i64 + 1)
    };
    match number(word) {
        Some(year @ 1900..2200) => Some((Part::Year, year as i64)),
        Some(small) => (word.len() < 3).then_some((Part::Day, small as i64)),
        None if is_listed("st nd rd th", word) => Some((Part::Ordinal, 0)),
        None => {
            among(MONTHS).map(|at| (Part::MonthName, at)).or(among(WEEKDAYS).map(|at| (Part::Weekday, at)))
        }
    }
}

/// Appends the `nth` name, as short as the `real` one is and in its case.
fn write_name(names: &str, nth: i64, (real, its): (&[u8], i64), out: &mut Vec<u8>) {
    let name = |nth: i64| names.split(' ').nth(nth as usize - 1).unwrap_or_default().as_bytes();
    let length = if real.len() > 3 && real.len() == name(its).len() { usize::MAX } else { 3 };
    for (at, letter) in name(nth).iter().take(length).enumerate() {
        let capital = real.get(at.min(1)).is_some_and(u8::is_ascii_uppercase);
        out.push(if capital { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() });
    }
}

/// The year, month and day of a day's place.
fn calendar(place: i64) -> (i64, i64, i64) {
    let mut year = place * 400 / 146_097 + 1;
    while days_before(year) > place {
        year -= 1;
    }
    let day = place - days_before(year);
    let month = (5 * day + 2) / 153;
    let day = day - (153 * month + 2) / 5 + 1;
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}

fn days_before(year: i64) -> i64 {
    year * 365 + year / 4 - year / 100 + year / 400
}

/// Whether a text is a date, with or without a time.
pub fn is_date(text: &[u8]) -> bool {
    (5..=48).contains(&text.len())
        && !is_digits(text)
        && !is_hex(text)
        && Date::read(text, true).or_else(|| Date::read(text, false)).is_some()
}
