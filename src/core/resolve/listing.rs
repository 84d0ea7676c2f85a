//! What may be asked of the inventory besides this route's calls.

use serde::Serialize;

use super::Session;
use crate::mask::json as mask;
use crate::recipe::key;
use crate::status::SeenCall;
use crate::words::places;
use crate::{http, json};

impl Session {
    /// The calls of every route, newest first, as JSON.
    pub fn all_calls(&self) -> String {
        #[derive(Serialize)]
        struct Routed<'a> {
            #[serde(flatten)]
            call: &'a SeenCall,
            route: &'a str,
        }
        let seen = self.inventory.newest_first().into_iter();
        json::write(&seen.map(|seen| Routed { call: &seen.call, route: &seen.route }).collect::<Vec<_>>())
    }

    /// A REST key with `:id` for each segment that names a record though it looks like a word. Such a segment
    /// is in the page's address, and is a value in an answer. The last segment says what is done, and stays.
    pub(super) fn for_any_record(&mut self, given: &str, page: &str) -> String {
        self.digest();
        let Some((before, last)) = given.rsplit_once('/').filter(|_| key::rest(given).is_some()) else {
            return given.to_owned();
        };
        let names_record = |segment: &str| {
            let value = json::quote(&http::decode(segment));
            let answers = self.inventory.newest_first().into_iter().filter_map(|seen| seen.data.as_ref());
            let mut small = answers.filter(|answer| answer.kept.size() <= super::MAX_SPLIT);
            // A member's name is followed by a colon, and a value never is.
            let has_it =
                |body: Vec<u8>| places(&body, &value).any(|at| body.get(at + value.len()) != Some(&b':'));
            page.split(['/', '?', '#']).any(|part| part == segment)
                && small.any(|answer| has_it(answer.kept.body()))
        };
        let general = before
            .split('/')
            .map(|segment| if !segment.is_empty() && names_record(segment) { ":id" } else { segment });
        general.chain([last]).collect::<Vec<_>>().join("/")
    }

    /// A call's last real answer, masked as stored bodies are.
    pub fn recorded(&mut self, key: &str) -> Option<String> {
        self.digest();
        let mut seen = self.inventory.newest_first().into_iter().filter(|seen| seen.call.key == key);
        let recording =
            seen.find_map(|seen| seen.data.as_ref()).filter(|data| data.kept.size() <= super::MAX_SPLIT)?;
        mask(&super::sources::recorded(recording).body, recording.dialect)
    }
}
