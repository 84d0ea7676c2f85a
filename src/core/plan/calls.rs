//! A page's calls as words: those of each key, and the names of the lists and fields in each answer.

use super::Call;
use super::sentence::{Word, is_slip, stem};
use super::vocabulary::*;
use crate::codec::{Purpose, purpose};
use crate::recipe::key;
use crate::words::{listed, split};

/// From this score on, a call was named and not merely hinted at.
pub const NAMED: u32 = 7;

/// Where a word stands in a call.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Last in its key.
    Head,
    /// Before that in the same segment, as `workflow` is in `workflow-count`; or a router's name.
    Qualifier,
    /// Earlier in its path.
    Folder,
    /// The name of a list in its answer, or of that list's type.
    List,
    /// The name of a list inside each item, or what the items' fields suggest that they are.
    Inner,
    /// The whole name of a field at the top of its answer.
    TopField,
    Field,
}

/// What a sentence wants of a call, which decides where its noun may stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Wants {
    /// A list to cut or pad.
    List,
    /// Values to change.
    Fields,
    /// The call as a whole, to fail or delay.
    Call,
}

pub struct Name {
    pub word: String,
    stem: String,
    pub place: Place,
    /// The dotted path of the list that it names.
    pub list: Option<String>,
}

pub struct Named {
    pub key: String,
    pub write: bool,
    /// Whether `any:reads` passes it over.
    pub session: bool,
    /// Whether it is about one record, as `/orders/:id` is.
    pub record: bool,
    /// Whether its key says that it gives a list.
    plural: bool,
    /// How many lists its answer has outside any item; `None` with no answer to go by.
    pub lists: Option<usize>,
    pub names: Vec<Name>,
    /// The stem of what a write does.
    pub verb: String,
}

pub struct Page(pub Vec<Named>);

/// Whether a call is a write, where its summary does not say.
pub fn looks_like_a_write(key: &str) -> bool {
    let last = split(key::label(key).rsplit(['/', '.']).next().unwrap_or_default());
    match key::rest(key) {
        Some((method, _)) => !listed("GET HEAD OPTIONS", method),
        None => last.first().is_some_and(|first| {
            family(&VERBS, &stem(first)).is_some()
                && stem(first).len() + 1 >= first.len()
                && !first.ends_with('s')
        }),
    }
}

/// Which of some families of words a stem is in.
pub fn family(families: &[&str], of: &str) -> Option<usize> {
    let has = |word: &str| word.as_bytes().first() == of.as_bytes().first() && stem(word) == of;
    families.iter().position(|family| family.split(' ').any(has))
}

/// Whether a segment names one record, also where the key could not tell it from a word.
fn is_id(segment: &str) -> bool {
    segment.starts_with(':')
        || segment.len() == 1
        || segment == "default"
        || segment.rsplit_once('-').is_some_and(|(_, end)| end.parse::<u64>().is_ok())
}

impl Named {
    fn new(call: &Call) -> Self {
        let write = call.summary.split(' ').any(|word| listed("mutation mutation: (mutation)", word))
            || (looks_like_a_write(&call.key) && !call.summary.starts_with("query"));
        let (method, path) = key::rest(&call.key).unwrap_or(("", key::label(&call.key)));
        let segments: Vec<_> = path.trim_end_matches(".json").split(['/', '.']).collect();
        let parts: Vec<_> = segments.iter().filter(|part| !is_id(part)).map(|part| split(part)).collect();
        let last = parts.last().cloned().unwrap_or_default();
        let record = segments.last().is_some_and(|last| is_id(last))
            || last.iter().any(|word| listed("id detail details", word) || listed(SELF, word));
        let plural = last.last().is_some_and(|word| word.ends_with('s') || listed(LISTING, word));
        let verb = match method {
            _ if !write => "",
            "DELETE" => "delete",
            // In `/orders/:id/refund` the last word is the verb.
            _ if method.is_empty() || (!record && !plural && parts.len() > 2) => {
                last.first().map_or("", String::as_str)
            }
            "POST" => "create",
            _ => "update",
        };
        let session = !write && purpose::of_names(&segments, false) == Purpose::Session;
        let key = call.key.clone();
        let mut named =
            Self { key, write, session, record, plural, lists: None, names: Vec::new(), verb: stem(verb) };
        // A template's name says what it draws, and no state changes that.
        if !path.ends_with(".html") {
            named.read_key(&parts, verb, method.is_empty());
            named.read_summary(&call.summary);
        }
        named
    }

    fn read_key(&mut self, parts: &[Vec<String>], verb: &str, is_procedure: bool) {
        let mut place = Place::Head;
        for word in parts.iter().rev().flat_map(|part| part.iter().rev().map(Some).chain([None])) {
            match word {
                Some(word) if word == verb => {}
                Some(word) => {
                    let is_noun = self.add(word, place, None) && !listed(LISTING, word);
                    if is_noun && place == Place::Head && !self.write {
                        place = Place::Qualifier;
                    }
                }
                None if place == Place::Qualifier && !is_procedure => place = Place::Folder,
                None => {}
            }
        }
        if !self.write && parts.last().into_iter().flatten().any(|word| listed(SELF, word)) {
            self.add("user", Place::Head, None);
        }
    }

    /// Reads a line such as `data {projects [id, tags []]}, total`.
    fn read_summary(&mut self, summary: &str) {
        let (mut open, mut lists) = (Vec::<(&str, bool)>::new(), Vec::new());
        let mut fields = Vec::new();
        for piece in summary.split_inclusive(['[', '{', ']', '}', ',', ':', '—']) {
            let name = piece.trim_end_matches(['[', '{']).split_whitespace().last().unwrap_or_default();
            let depth = open.iter().filter(|(_, is_list)| *is_list).count();
            if piece.ends_with('[') && depth < 2 {
                let names = || open.iter().map(|(name, _)| *name).chain([name]);
                let steps: Vec<_> = names().skip_while(|name| name.is_empty()).collect();
                let path = (!steps.is_empty() && !steps.contains(&"")).then(|| steps.join("."));
                // `issues {nodes […]}` is a list of issues.
                let is_generic = name.is_empty() || listed(THINGS, name);
                let holder = open.last().filter(|(_, is_list)| is_generic && !is_list);
                let place = if depth == 0 { Place::List } else { Place::Inner };
                for word in split(holder.map_or(name, |(holder, _)| holder)) {
                    self.add(&word, place, path.clone());
                }
                if depth == 0 && !lists.contains(&path) {
                    lists.push(path);
                }
            } else {
                let words = split(piece);
                if open.last().is_some_and(|(_, is_list)| *is_list) && depth == 1 {
                    fields.extend(words.clone());
                }
                let place = match words.len() {
                    _ if piece.ends_with(':') && open.len() < 2 => Place::List,
                    1 if open.is_empty() => Place::TopField,
                    _ => Place::Field,
                };
                // `avatarUrl` is an avatar, and `spamFilter` is no spam.
                let last =
                    words.iter().rposition(|word| !listed(SUFFIXES, word)).filter(|_| place != Place::List);
                words.iter().skip(last.unwrap_or_default()).for_each(|word| _ = self.add(word, place, None));
            }
            match piece.chars().next_back() {
                Some(mark @ ('[' | '{')) => open.push((name, mark == '[')),
                Some(']' | '}') => _ = open.pop(),
                Some('—') => open.clear(),
                _ => {}
            }
        }
        self.lists = (!listed("mutation query", summary) && !summary.is_empty()).then_some(lists.len());
        for (noun, signs) in SIGNS.iter().filter(|_| lists.len() == 1 && !self.record).collect::<Vec<_>>() {
            if signs.split(',').any(|all| all.split(' ').all(|sign| fields.iter().any(|field| field == sign)))
            {
                self.add(noun, Place::Inner, None);
            }
        }
    }

    /// Says whether the word was worth adding. Every answer has `data` or `items`, but `/items` is a name.
    fn add(&mut self, word: &str, place: Place, list: Option<String>) -> bool {
        let is_name = !listed(PLUMBING, word)
            && !listed(FILLER, word)
            && (place == Place::Head || !listed(THINGS, word));
        if is_name {
            self.names.push(Name { word: word.to_owned(), stem: stem(word), place, list });
        }
        is_name
    }

    fn worth_at(&self, place: Place, wants: Wants, is_plural: bool) -> u32 {
        let gives_list = !self.record && self.lists != Some(0);
        let means_list = wants != Wants::Call || is_plural;
        match (place, wants) {
            (Place::Head | Place::Qualifier, Wants::List) if !gives_list => 0,
            (Place::Head, _) if self.record && !is_plural => 13,
            (Place::Head, _) if !means_list => 12,
            (Place::Head, _) if gives_list && self.plural && self.lists.is_some() => 13,
            (Place::Head, _) => 10 + u32::from(gives_list),
            (Place::List, _) if means_list => 12,
            (Place::Qualifier, _) => 9,
            (Place::List, _) => 8,
            (Place::Inner, Wants::List) => NAMED,
            (Place::Folder, _) => 3,
            (Place::TopField, Wants::Call) => NAMED,
            (_, Wants::Fields) => 4,
            _ => 1,
        }
    }

    /// The name that a word fits best, and what that says for this call. A near word says less than the name.
    pub fn best(&self, word: &Word, wants: Wants) -> Option<(&Name, u32)> {
        if word.is(FILLER) {
            return None;
        }
        let kin: Vec<_> = KIN.into_iter().filter(|kin| family(&[kin], &word.stem).is_some()).collect();
        let worth = |name: &Name| match self.worth_at(name.place, wants, word.is_plural()) {
            worth if name.stem == word.stem => worth,
            _ if word.is(STYLE) => 0,
            worth if worth > NAMED && is_near(word, name) => worth - 1,
            worth if family(&kin, &name.stem).is_some() => worth * 3 / 4,
            _ => 0,
        };
        let scored = self.names.iter().rev().map(|name| (name, worth(name)));
        scored.filter(|(_, worth)| *worth > 0).max_by_key(|(_, worth)| *worth)
    }

    pub fn worth(&self, word: &Word, wants: Wants) -> u32 {
        self.best(word, wants).map_or(0, |(_, worth)| worth)
    }
}

/// A slip, `notif` for `notification`, or `msg` for `message`.
fn is_near(word: &Word, name: &Name) -> bool {
    let (typed, spelled, name) = (&word.stem, &name.word, &name.stem);
    let mut letters = name.bytes();
    let is_clipped = typed.len() >= 3
        && !word.text.bytes().skip(1).any(|letter| b"aeiouy".contains(&letter))
        && typed.as_bytes().first() == name.as_bytes().first()
        && typed.bytes().all(|letter| letters.any(|other| other == letter));
    is_slip(typed, name)
        || is_slip(&word.text, spelled)
        || is_clipped
        || (typed.len() >= 5 && name.starts_with(typed.as_str()))
}

impl Page {
    pub fn new(calls: &[Call]) -> Self {
        Self(calls.iter().map(Named::new).collect())
    }

    fn best(&self, word: &Word, wants: Wants) -> u32 {
        let reads = self.0.iter().filter(|call| !call.write);
        reads.map(|call| call.worth(word, wants)).max().unwrap_or_default()
    }

    /// Whether a word names one of the reads, or a list in its answer.
    pub fn has_subject(&self, word: &Word) -> bool {
        self.best(word, Wants::Fields) >= NAMED
    }

    /// Whether it names a list, even one inside an item.
    pub fn has_list(&self, word: &Word) -> bool {
        self.best(word, Wants::List) >= NAMED
    }

    pub fn has_field(&self, word: &Word) -> bool {
        self.best(word, Wants::Fields) > 0
    }
}
