//! The little that is needed of a GraphQL document: each operation's kind, name and root fields.
//! Everything below the root is skipped by its brackets, which is why no full parser is carried.

/// One operation of a document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Operation<'a> {
    /// `query`, `mutation` or `subscription`.
    pub kind: &'a str,
    pub name: Option<&'a str>,
    /// The fields at its root, by their own names rather than their aliases.
    pub fields: Vec<&'a str>,
}

/// The operation that a request runs: the one named, or else the first. `None` for any text that
/// is not an executable document, such as a search box's `query`.
pub fn operation<'a>(document: &'a str, wanted: Option<&str>) -> Option<Operation<'a>> {
    let mut tokens = Tokens(document);
    let mut operations = Vec::new();
    while let Some(mut first) = tokens.next() {
        // Any definition may open with a description, except a query that is only braces.
        if first.starts_with('"') {
            first = tokens.next().filter(|token| *token != "{")?;
        }
        let mut operation = Operation { kind: "query", ..Operation::default() };
        if first != "{" {
            operation.kind = Some(first)
                .filter(|kind| ["query", "mutation", "subscription", "fragment"].contains(kind))?;
            let mut token = tokens.next()?;
            operation.name = Some(token).filter(|token| is_name(token));
            while token != "{" {
                if token == "(" {
                    tokens.close()?;
                }
                token = tokens.next()?;
            }
        }
        operation.fields = root_fields(&mut tokens)?;
        if operation.kind != "fragment" {
            operations.push(operation);
        }
    }
    // A name that the document lacks is an error to the server; judge it by its riskiest operation.
    let chosen = operations.iter().position(|operation| wanted.is_some() && operation.name == wanted);
    let chosen = chosen.or_else(|| operations.iter().position(|operation| operation.kind == "mutation"));
    operations.into_iter().nth(chosen.unwrap_or(0))
}

/// Reads a selection set whose opening brace has been taken. A spread counts as a field.
fn root_fields<'a>(tokens: &mut Tokens<'a>) -> Option<Vec<&'a str>> {
    let mut fields = Vec::new();
    let mut previous = "{";
    loop {
        let token = tokens.next()?;
        match token {
            "}" => return (previous != "{").then_some(fields),
            "{" | "(" if previous != "{" => tokens.close()?,
            ":" => drop(fields.pop()),
            "." | "@" => {}
            _ if !is_name(token) => return None,
            _ if previous == "@" || (previous == "." && token == "on") => {}
            _ => fields.push(token),
        }
        previous = if token == "{" { "}" } else { token };
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// Names, strings and single punctuation marks, without spaces, commas and comments.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Option<&'a str> {
        loop {
            self.0 = self.0.trim_start_matches([' ', '\t', '\n', '\r', ',', '\u{feff}']);
            let Some(comment) = self.0.strip_prefix('#') else { break };
            self.0 = comment.trim_start_matches(|mark| mark != '\n' && mark != '\r');
        }
        let bytes = self.0.as_bytes();
        let length = match bytes {
            [b'"', b'"', b'"', ..] => string_length(bytes, b"\"\"\"")?,
            [b'"', ..] => string_length(bytes, b"\"")?,
            _ => {
                bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count().max(1)
            }
        };
        let (token, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(token)
    }

    /// Skips to the end of the bracket just opened.
    fn close(&mut self) -> Option<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()? {
                "{" | "(" => depth += 1,
                "}" | ")" => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }
}

/// A backslash escapes anything in a string, but in a block string only its closing quotes.
fn string_length(text: &[u8], quotes: &[u8]) -> Option<usize> {
    let mut at = quotes.len();
    loop {
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        if rest.starts_with(quotes) {
            return Some(at + quotes.len());
        }
        let escaped =
            rest.strip_prefix(b"\\").is_some_and(|rest| quotes.len() == 1 || rest.starts_with(quotes));
        at += 1 + if escaped { quotes.len() } else { 0 };
    }
}
