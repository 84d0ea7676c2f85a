//! A recipe as JSON, with its fields in the order that every Maple writes them.

use super::{Entry, Recipe};
use crate::json::{Object, array, quote};
use crate::words::digits;

impl Recipe {
    pub fn to_json(&self) -> String {
        let reads = array(&self.reads.iter().map(|key| quote(key)).collect::<Vec<_>>());
        let copies = self.copies.iter().fold(Object::new(), |all, (id, source)| all.text(id, source)).end();
        Object::new()
            .raw("version", &digits(self.version()))
            .raw("calls", &array(&self.calls.iter().map(Entry::to_json).collect::<Vec<_>>()))
            .raw_if("flags", self.flags.as_deref())
            .raw_if("as", self.shown_as.as_deref())
            .text_if("route", self.route.as_deref())
            .text_if("request", self.request.as_deref())
            .raw_if("reads", (!self.reads.is_empty()).then_some(&reads))
            .raw_if("copies", (!self.copies.is_empty()).then_some(&copies))
            .end()
    }
}

impl Entry {
    pub fn to_json(&self) -> String {
        let mut entry = Object::new().text("key", &self.key).text("state", self.state.name());
        for (name, number) in self.numbers() {
            entry = entry.raw_if(name, number.map(digits).as_deref());
        }
        entry = entry.raw_if("exact", self.exact.then_some("true"));
        if !self.query.is_empty() {
            let query = self.query.iter().fold(Object::new(), |query, wanted| {
                query.raw(
                    &wanted.name,
                    &if wanted.quoted { quote(&wanted.value) } else { wanted.value.clone() },
                )
            });
            entry = entry.raw("query", &query.end());
        }
        let id = match self.id.as_slice() {
            [] => None,
            [one] => Some(quote(one)),
            several => Some(array(&several.iter().map(|path| quote(path)).collect::<Vec<_>>())),
        };
        entry = entry.text_if("list", self.list.as_deref()).raw_if("id", id.as_deref());
        entry.text_if("origin", self.origin.as_deref()).text_if("route", self.route.as_deref()).end()
    }
}
