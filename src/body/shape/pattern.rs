//! Enough of regular expressions for a string that has a `pattern`: a short text that matches one, and whether a
//! short text does. Lookarounds are not followed.

/// A text that matches `pattern`: the first of each choice and the least of each repeat, with `extra` more
/// repeats where the pattern allows them. Each `nth` starts further into a range such as `0-9`.
pub fn matching(pattern: &str, extra: usize, nth: usize) -> String {
    let pattern: Vec<_> = pattern.chars().take(LONGEST).collect();
    Reader { rest: &pattern, extra, nth, fuel: 0 }.write(0)
}

/// Whether a text surely fails a pattern. A long text or a costly pattern is not judged.
pub fn refuses(pattern: &str, text: &str) -> bool {
    let [pattern, text] = [pattern, text].map(|text| text.chars().take(LONGEST).collect::<Vec<_>>());
    if pattern.len() == LONGEST || text.len() >= Places::BITS as usize {
        return false;
    }
    let mut reader = Reader { rest: &pattern, extra: 0, nth: 0, fuel: FUEL };
    reader.follow(&text, Places::MAX >> (Places::BITS as usize - 1 - text.len()), 0) == 0 && reader.fuel > 0
}

const LONGEST: usize = 1000;
const DEEPEST: usize = 64;
/// How many atoms are read to judge one text.
const FUEL: usize = 4000;

/// Places between the characters of a text, one bit each.
type Places = u64;

/// What a quantifier may follow.
enum Atom {
    /// One character that is in these ranges, or with `true` one that is not.
    Class(Vec<(char, char)>, bool),
    /// A group whose contents come next, and whether it is a lookaround.
    Group(bool),
    Start,
    End,
    Boundary,
}

struct Reader<'p> {
    rest: &'p [char],
    extra: usize,
    nth: usize,
    fuel: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<char> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(*first)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest.first() == Some(&wanted) && self.next().is_some()
    }

    /// Reads up to the end of a group, and gives the text of its first choice.
    fn write(&mut self, depth: usize) -> String {
        let mut text = String::new();
        while depth < DEEPEST && !self.rest.is_empty() && !self.eat(')') {
            if self.eat('|') {
                self.write(depth + 1);
                break;
            }
            let atom = match self.atom() {
                Atom::Class(ranges, negated) => self.pick(&ranges, negated).into(),
                Atom::Group(looks) => Some(self.write(depth + 1)).filter(|_| !looks).unwrap_or_default(),
                _ => continue,
            };
            let is_optional = self.rest.first() == Some(&'?');
            let (least, most) = self.repeats();
            let more = if is_optional { 0 } else { self.extra.min(most.saturating_sub(least)) };
            self.extra -= more;
            text.push_str(
                &atom.repeat((least + more).min(LONGEST.saturating_sub(text.len()) / atom.len().max(1))),
            );
        }
        text
    }

    /// Reads up to the end of a group, and gives the places where a match that starts at one of `from` may end.
    fn follow(&mut self, text: &[char], from: Places, depth: usize) -> Places {
        let (mut ends, mut at) = (0, from);
        if depth >= DEEPEST {
            self.fuel = 0;
        }
        while self.fuel > 0 && !self.rest.is_empty() && !self.eat(')') {
            if self.eat('|') {
                (ends, at) = (ends | at, from);
                continue;
            }
            let atom = self.rest;
            let mut further = self.step(text, at, depth);
            let (least, most) = self.repeats();
            let after = self.rest;
            at = if least == 0 { at } else { 0 };
            for times in 1..=most {
                let is_new = further & !at != 0;
                at |= if times >= least { further } else { 0 };
                if !is_new || times == most || self.fuel == 0 {
                    break;
                }
                self.rest = atom;
                further = self.step(text, further, depth);
            }
            self.rest = after;
        }
        ends | at
    }

    /// The same for one atom.
    fn step(&mut self, text: &[char], from: Places, depth: usize) -> Places {
        self.fuel = self.fuel.saturating_sub(1);
        match self.atom() {
            Atom::Class(ranges, negated) => {
                let fits = |places, c: &char| places << 1 | Places::from(has(&ranges, *c) != negated);
                (text.iter().rev().fold(0, fits) & from) << 1
            }
            Atom::Group(looks) => Some(self.follow(text, from, depth + 1)).filter(|_| !looks).unwrap_or(from),
            Atom::Start => from & 1,
            Atom::End => from & 1 << text.len(),
            Atom::Boundary => from,
        }
    }

    fn atom(&mut self) -> Atom {
        match self.next() {
            Some('^') => Atom::Start,
            Some('$') | None => Atom::End,
            Some('(') => {
                let mut looks = false;
                if self.eat('?') && !self.eat(':') {
                    let behind = self.eat('<');
                    looks = self.eat('=') || self.eat('!');
                    while behind && !looks && self.next().is_some_and(|c| c != '>') {}
                }
                Atom::Group(looks)
            }
            Some('[') => self.class(),
            Some('\\') => self.escape().map_or(Atom::Boundary, |ranges| Atom::Class(ranges, false)),
            Some('.') => Atom::Class(ranges(ANY), false),
            Some(c) => Atom::Class(vec![(c, c)], false),
        }
    }

    /// The characters that an escape stands for, the plainest first; none for a boundary.
    fn escape(&mut self) -> Option<Vec<(char, char)>> {
        let one = match self.next()? {
            'd' => return Some(ranges("09")),
            'w' => return Some(ranges("azAZ09__")),
            's' => return Some(ranges("  \t\r")),
            'D' => return Some(ranges("az\0/:\u{10ffff}")),
            'S' => return Some(ranges("az!\u{10ffff}")),
            'W' => return Some(ranges("  \0/:@[^``{\u{10ffff}")),
            'p' | 'P' => {
                while self.next().is_some_and(|c| c != '}') {}
                return Some(ranges(ANY));
            }
            'b' | 'B' => return None,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            kind @ ('u' | 'x') => {
                let digits = (0..if kind == 'u' { 4 } else { 2 }).filter_map(|_| self.next()?.to_digit(16));
                char::from_u32(digits.fold(0, |code, digit| code * 16 + digit))?
            }
            c => c,
        };
        Some(vec![(one, one)])
    }

    fn class(&mut self) -> Atom {
        let negated = self.eat('^');
        let mut ranges: Vec<(char, char)> = Vec::new();
        let mut joins = false;
        while let Some(c) = self.next().filter(|c| *c != ']') {
            let is_single = ranges.last().is_some_and(|(from, to)| from == to);
            if c == '-' && !joins && is_single && self.rest.first() != Some(&']') {
                joins = true;
                continue;
            }
            let more = if c == '\\' { self.escape() } else { None }.unwrap_or_else(|| vec![(c, c)]);
            match ranges.last_mut().zip(more.first()).filter(|_| std::mem::take(&mut joins)) {
                Some((last, (_, to))) => last.1 = *to,
                None => ranges.extend(more),
            }
        }
        Atom::Class(ranges, negated)
    }

    fn pick(&self, ranges: &[(char, char)], negated: bool) -> char {
        let plain = "aA0_- ".chars().find(|c| has(ranges, *c) != negated);
        match ranges.iter().find(|(from, _)| Some(*from) == plain).or(ranges.first()) {
            Some(&(from, to)) if !negated => {
                let span = (to as u32).saturating_sub(from as u32) + 1;
                char::from_u32(from as u32 + self.nth as u32 % span).unwrap_or(from)
            }
            _ => plain.unwrap_or('~'),
        }
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.rest.first().and_then(|c| c.to_digit(10)) {
            number = Some((number.unwrap_or(0) * 10 + digit as usize).min(LONGEST));
            self.next();
        }
        number
    }

    /// Reads a quantifier, if one follows, and gives the least and the most times that its atom may come.
    fn repeats(&mut self) -> (usize, usize) {
        let repeats = match () {
            () if self.eat('*') => (0, LONGEST),
            () if self.eat('+') => (1, LONGEST),
            () if self.eat('?') => (0, 1),
            () if self.eat('{') => {
                let least = self.number().unwrap_or(0);
                let most = if self.eat(',') { self.number().unwrap_or(LONGEST) } else { least };
                self.eat('}');
                (least, most)
            }
            () => return (1, 1),
        };
        self.eat('?');
        repeats
    }
}

/// Every character, as the ends of ranges.
const ANY: &str = "az\0\u{10ffff}";

fn ranges(ends: &str) -> Vec<(char, char)> {
    let mut ends = ends.chars();
    std::iter::from_fn(|| ends.next().zip(ends.next())).collect()
}

fn has(ranges: &[(char, char)], c: char) -> bool {
    ranges.iter().any(|(from, to)| (*from..=*to).contains(&c))
}
