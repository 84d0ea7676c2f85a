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

/// How to read the dates of a series.
#[derive(Clone, Copy, Default)]
pub struct Series {
    /// Whether `03/04/2026` is in April.
    pub day_first: bool,
    /// The day of the month that all fall on, so that they are months apart.
    pub same_day: Option<i64>,
}

pub struct Date<'t> {
    text: &'t [u8],
    monthly: bool,
    /// In the order of the text. Whatever lies between and after them, such as a time, is never changed.
    parts: Vec<(Part, Range<usize>, i64)>,
}

impl<'t> Date<'t> {
    pub fn read(text: &'t [u8], series: Series) -> Option<Self> {
        let mut date = Self { text, monthly: series.same_day.is_some(), parts: Vec::new() };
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
        date.settle(series.day_first)?;
        date.monthly |= date.day().is_none();
        let count = |wanted: &[Part]| date.parts.iter().filter(|(part, ..)| wanted.contains(part)).count();
        let [years, days] = [Part::Year, Part::Day].map(|part| count(&[part]));
        let once = count(&[Part::Month, Part::MonthName]) == 1 && years < 2 && days < 2 && years + days > 0;
        let day = date.day().unwrap_or(1);
        let valid = once && (1..=12).contains(&date.month()) && (1..=31).contains(&day);
        if let (Some(_), [_, (last @ Part::Day, _, year)]) = (series.same_day, date.parts.as_mut_slice()) {
            // Beside `Feb 26`, `Jan 26` is a month.
            (*last, *year) = (Part::Year, *year + 2000);
        }
        (valid && series.same_day.is_none_or(|same| same == day)).then_some(date)
    }

    /// Decides which small numbers are the month and the year.
    fn settle(&mut self, day_first: bool) -> Option<()> {
        if self.value(Part::MonthName).is_none() {
            let year_first = self.parts.iter().position(|(part, ..)| *part == Part::Year)? == 0;
            let mut small = self.parts.iter_mut().filter(|(part, ..)| *part == Part::Day);
            let month = if day_first && !year_first { small.next_back() } else { small.next() };
            month?.0 = Part::Month;
        } else if let [(Part::Day, ..), _, (last @ Part::Day, _, year)] = self.parts.as_mut_slice() {
            // `04-Mar-26`
            (*last, *year) = (Part::Year, *year + 2000);
        }
        Some(())
    }

    fn value(&self, wanted: Part) -> Option<i64> {
        self.parts.iter().find(|(part, ..)| *part == wanted).map(|(.., value)| *value)
    }

    fn month(&self) -> i64 {
        self.value(Part::Month).or(self.value(Part::MonthName)).unwrap_or_default()
    }

    pub fn day(&self) -> Option<i64> {
        self.value(Part::Day)
    }

    fn year(&self) -> i64 {
        self.value(Part::Year).unwrap_or(SOME_YEAR)
    }

    /// Its place among all days, or among all months if its series is monthly.
    pub fn place(&self) -> i64 {
        let (year, month) = (self.year(), self.month());
        if self.monthly { year * 12 + month - 1 } else { days(year, month, self.day().unwrap_or(1)) }
    }

    /// Appends the date that lies `by` places on.
    pub fn write_moved(&self, by: i64, out: &mut Vec<u8>) {
        let (place, real_day) = (self.place().saturating_add(by), self.day().unwrap_or(1));
        let (year, month, day) = if self.monthly {
            (place.clamp(12, 119_999) / 12, place.rem_euclid(12) + 1, real_day)
        } else {
            calendar(place.clamp(306, 3_652_000))
        };
        let by = days(year, month, day) - days(self.year(), self.month(), real_day);
        let padded = self.parts.iter().all(|(_, span, _)| span.len() > 1);
        let mut end = 0;
        for (part, span, old) in &self.parts {
            out.extend_from_slice(self.text.get(end..span.start).unwrap_or_default());
            end = span.end;
            let real = self.text.get(span.clone()).unwrap_or_default();
            let zero = real.starts_with(b"0") || padded && self.value(Part::Month).is_some();
            match part {
                Part::Year if real.len() == 2 => write_number(year as u64 % 100, 2, out),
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

/// A day's place, counted from 1 March of the year 0.
fn days(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    days_before(year) + (153 * month + 2) / 5 + day - 1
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
        && [true, false]
            .iter()
            .any(|&day_first| Date::read(text, Series { day_first, same_day: None }).is_some())
}
