//! A header list that keeps its order and ignores the case of names.

/// Headers, with names held in lower case.
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug))]
pub struct Headers(Vec<(String, String)>);

impl Headers {
    /// Reads `name: value` lines, as `getAllResponseHeaders` gives them.
    pub fn from_lines(lines: &str) -> Self {
        let fields = lines.split('\n').filter_map(|line| line.split_once(':'));
        fields.map(|(name, value)| (name, value.trim_ascii())).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(held, _)| held.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The `Content-Type`, or nothing.
    pub fn content_type(&self) -> &str {
        self.get("content-type").unwrap_or_default()
    }

    /// Replaces a header where it stands, or adds it.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(held, _)| held.eq_ignore_ascii_case(name)) {
            Some((_, held)) => value.clone_into(held),
            None => self.0.push((name.to_ascii_lowercase(), value.to_owned())),
        }
    }

    /// Adds to a header, joining values with a comma as browsers do.
    pub fn append(&mut self, name: &str, value: &str) {
        let joined = self.get(name).map(|held| format!("{held}, {value}"));
        self.set(name, joined.as_deref().unwrap_or(value));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(held, _)| !held.eq_ignore_ascii_case(name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Headers {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(fields: I) -> Self {
        let mut headers = Self::default();
        for (name, value) in fields {
            headers.append(name, value);
        }
        headers
    }
}
