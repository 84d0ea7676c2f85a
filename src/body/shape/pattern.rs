//! A short text that matches a regular expression, for a string that has a `pattern` and no example.
//! It takes the first of each choice and the least of each repeat; lookarounds are not followed.

/// A text that matches `pattern`, with `extra` more repeats where the pattern allows them. Each `nth`
/// starts further into a range such as `0-9`.
pub fn matching(pattern: &str, extra: usize, nth: usize) -> String {
    let pattern: Vec<_> = pattern.chars().take(LONGEST).collect();
    Reader { rest: &pattern, extra, nth }.group(0)
}

const LONGEST: usize = 1000;

struct Reader<'p> {
    rest: &'p [char],
    extra: usize,
    nth: usize,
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
    fn group(&mut self, depth: usize) -> String {
        let mut text = String::new();
        while let Some(c) = self.next().filter(|c| *c != ')' && depth < 64) {
            let atom = match c {
                '|' => {
                    self.group(depth + 1);
                    break;
                }
                '^' | '$' => continue,
                '(' => self.parenthesis(depth),
                '[' => self.class().into(),
                '\\' => self.escape().map(|range| self.pick(range)).map(String::from).unwrap_or_default(),
                '.' => self.pick(('a', 'z')).into(),
                c => c.into(),
            };
            let times = self.repeats();
            text.push_str(&atom.repeat(times.min(LONGEST.saturating_sub(text.len()) / atom.len().max(1))));
        }
        text
    }

    fn parenthesis(&mut self, depth: usize) -> String {
        let mut looks = false;
        if self.eat('?') && !self.eat(':') {
            let behind = self.eat('<');
            looks = self.eat('=') || self.eat('!');
            while behind && !looks && self.next().is_some_and(|c| c != '>') {}
        }
        Some(self.group(depth + 1)).filter(|_| !looks).unwrap_or_default()
    }

    /// The characters that an escape stands for; none for a boundary.
    fn escape(&mut self) -> Option<(char, char)> {
        let one = match self.next()? {
            'd' => return Some(('0', '9')),
            'w' | 'S' | 'D' => return Some(('a', 'z')),
            'p' => {
                while self.next().is_some_and(|c| c != '}') {}
                return Some(('a', 'z'));
            }
            'b' | 'B' => return None,
            's' | 'W' => ' ',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            kind @ ('u' | 'x') => {
                let digits = (0..if kind == 'u' { 4 } else { 2 }).filter_map(|_| self.next()?.to_digit(16));
                char::from_u32(digits.fold(0, |code, digit| code * 16 + digit))?
            }
            c => c,
        };
        Some((one, one))
    }

    fn class(&mut self) -> char {
        let negated = self.eat('^');
        let mut ranges: Vec<(char, char)> = Vec::new();
        let mut joins = false;
        while let Some(c) = self.next().filter(|c| *c != ']') {
            if c == '-' && !joins && !ranges.is_empty() && self.rest.first() != Some(&']') {
                joins = true;
                continue;
            }
            let range = if c == '\\' { self.escape().unwrap_or((c, c)) } else { (c, c) };
            match ranges.last_mut().filter(|_| std::mem::take(&mut joins)) {
                Some(last) => last.1 = range.1,
                None => ranges.push(range),
            }
        }
        let listed = |c: &char| ranges.iter().any(|(from, to)| (from..=to).contains(&c));
        let plain = "aA0_- ".chars().find(|c| listed(c) != negated);
        match ranges.iter().find(|(from, _)| Some(*from) == plain).or(ranges.first()) {
            Some(range) if !negated => self.pick(*range),
            _ => plain.unwrap_or('~'),
        }
    }

    fn pick(&self, (from, to): (char, char)) -> char {
        let span = (to as u32).saturating_sub(from as u32) + 1;
        char::from_u32(from as u32 + self.nth as u32 % span).unwrap_or(from)
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.rest.first().and_then(|c| c.to_digit(10)) {
            number = Some((number.unwrap_or(0) * 10 + digit as usize).min(LONGEST));
            self.next();
        }
        number
    }

    /// Reads a quantifier, if one follows, and gives how many times its atom is written.
    fn repeats(&mut self) -> usize {
        let (least, most) = match () {
            () if self.eat('*') => (0, LONGEST),
            () if self.eat('+') => (1, LONGEST),
            () if self.eat('?') => (0, 0),
            () if self.eat('{') => {
                let least = self.number().unwrap_or(0);
                let most = if self.eat(',') { self.number().unwrap_or(LONGEST) } else { least };
                self.eat('}');
                (least, most)
            }
            () => return 1,
        };
        self.eat('?');
        let more = self.extra.min(most.saturating_sub(least));
        self.extra -= more;
        least + more
    }
}
