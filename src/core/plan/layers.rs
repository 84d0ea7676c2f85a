//! The role and the flags that a sentence names. Only listed ones are read, and their words pick
//! no call.

use super::calls::Page;
use super::sentence::{Word, is_at, spend, words};
use super::vocabulary::*;
use super::{Ask, Flag, PlannedFlag, PlannedRole};
use crate::recipe::RawJson;

const NAMED: f64 = 0.9;
const UNNAMED: f64 = 0.05;

/// Reads both, and spends their words.
pub fn read(said: &mut [Word], ask: &Ask, page: &Page) -> (Vec<PlannedFlag>, Option<PlannedRole>) {
    let role = role(said, &ask.roles).map(|role| PlannedRole { role: role.clone(), p: NAMED });
    let keys: Vec<_> = ask.flags.iter().map(|flag| places(said, without_ticket(&flag.key))).collect();
    let mut flags = Vec::new();
    let fresh = said.to_vec();
    for (flag, key) in ask.flags.iter().zip(&keys) {
        // "New checkout flow" names `new-checkout-flow`, and not `checkout` as well.
        let within = |other: &Vec<usize>| other.len() > key.len() && key.iter().all(|at| other.contains(at));
        let is_named = !key.is_empty() && !keys.iter().any(within);
        let named = is_named.then(|| value(said, &fresh, flag, key, page)).flatten();
        let p = if named.is_some() { NAMED } else { UNNAMED };
        flags.extend(
            named.or(flag.values().into_iter().next()).map(|value| PlannedFlag::new(&flag.key, value, p)),
        );
    }
    (flags, role)
}

/// A key without a ticket at its start, such as `SHOP-412-`.
pub fn without_ticket(key: &str) -> &str {
    let number = key.trim_start_matches(|mark: char| mark.is_ascii_alphabetic());
    let digits = number.strip_prefix(['-', '_']).unwrap_or_default();
    let rest = digits.trim_start_matches(|mark: char| mark.is_ascii_digit());
    if rest.len() < digits.len() && rest.len() > 1 && rest.starts_with(['-', '_']) { rest } else { key }
}

/// Where each word of a name is in the sentence; nothing unless all are there.
fn places(said: &[Word], name: &str) -> Vec<usize> {
    let place = |part: &Word| said.iter().position(|word| !word.used && word.stem == part.stem);
    words(name).iter().map(place).collect::<Option<_>>().unwrap_or_default()
}

/// The longest role that follows "as" or "for", or is said to see or not to be able to.
fn role<'a>(said: &mut [Word], roles: &'a [String]) -> Option<&'a String> {
    let mut best: Option<(usize, _, _)> = None;
    for role in roles {
        let name = words(role.strip_prefix("ROLE_").unwrap_or(role));
        for start in 0..said.len() {
            let end = start + name.len();
            let spelled = |there: &[Word]| there.iter().zip(&name).all(|(word, part)| word.stem == part.stem);
            let lead = start - usize::from(is_at(said, start.wrapping_sub(1), ARTICLES));
            let led = is_at(said, lead.wrapping_sub(1), BEFORE_ROLE);
            let viewed = is_at(said, end, AFTER_ROLE);
            // "Members can't load" is about the page's members.
            let unable = is_at(said, end, UNABLE) && !is_at(said, end + 1, "load be loading");
            let is_longest = best.as_ref().is_none_or(|(length, ..)| name.len() > *length);
            if !name.is_empty()
                && said.get(start..end).is_some_and(spelled)
                && (led || viewed || unable)
                && is_longest
            {
                best = Some((name.len(), role, lead - usize::from(led)..end + usize::from(viewed)));
            }
        }
    }
    let (_, role, span) = best?;
    spend(said, span);
    Some(role)
}

/// What the sentence sets a flag to, whose key's words are at `key`.
fn value(said: &mut [Word], fresh: &[Word], flag: &Flag, key: &[usize], page: &Page) -> Option<RawJson> {
    let (first, last) = (*key.iter().min()?, *key.iter().max()?);
    let mut spent = key.to_vec();
    let value = if flag.kind == "boolean" {
        let skipping = |from: usize, step: usize| {
            let mut places = (1..4).map(|steps: usize| from.wrapping_add(step.wrapping_mul(steps)));
            places.find(|at| !is_at(fresh, *at, AROUND_FLAG)).unwrap_or(usize::MAX)
        };
        let (before, after) = (skipping(first, usize::MAX), skipping(last, 1));
        // A switch between two flags, as in "swimlanes off summary on", belongs to the first.
        let switch = [(after, SWITCHES_AFTER), (before, SWITCHES_BEFORE)]
            .into_iter()
            .find(|(at, switches)| is_at(fresh, *at, switches));
        let switch = switch.map(|(at, _)| at);
        let is_data = key.iter().all(|at| fresh.get(*at).is_some_and(|word| page.has_subject(word)));
        if is_data && switch.is_none_or(|at| is_at(fresh, at, "no without with")) {
            return None;
        }
        match switch {
            Some(at) if at < first => spend(said, at..first),
            Some(at) => spend(said, last..at + 1),
            // Alone, one word may be the page's data as well.
            None if key.len() == 1 => spent.clear(),
            None => {}
        }
        if switch.is_some_and(|at| is_at(fresh, at, OFF)) { "false" } else { "true" }.to_owned()
    } else {
        let variants = flag.variants.iter().map(|variant| (variant, places(fresh, variant)));
        let mut named = variants.filter(|(_, at)| at.iter().any(|at| !key.contains(at)));
        let (variant, at) = named.next().filter(|_| named.next().is_none())?;
        spent.extend(at);
        variant.clone()
    };
    spent.into_iter().for_each(|at| spend(said, at..at + 1));
    Some(value)
}

/// The sentence less the role and the flags that it names, and the words that joined them to it.
pub fn without_layers(ask: &Ask) -> String {
    let mut said = words(&ask.request);
    read(&mut said, ask, &Page::new(&ask.calls));
    let mut spent_next = false;
    for word in said.iter_mut().rev() {
        word.used |= spent_next && word.is("with and the a an turn turned switch set to flag");
        spent_next = word.used;
    }
    let (mut rest, mut from, mut spent_before) = (String::new(), 0, false);
    for word in &said {
        spent_before = word.used || (spent_before && rest.trim().is_empty() && word.is("with and flag"));
        if spent_before {
            rest += ask.request.get(from..word.span.start).unwrap_or_default();
            from = word.span.end;
        } else if rest.trim().is_empty() {
            rest += ask.request.get(from..word.span.end).unwrap_or_default();
            from = from.max(word.span.end);
        }
    }
    rest += ask.request.get(from..).unwrap_or_default();
    rest.split_whitespace().collect::<Vec<_>>().join(" ").trim_matches([',', ':', '-', ' ']).to_owned()
}
