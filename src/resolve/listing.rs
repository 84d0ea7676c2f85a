//! What the box may ask of the inventory besides this route's calls.

use serde::Serialize;

use super::Session;
use crate::json;
use crate::mask::json as mask;
use crate::status::SeenCall;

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

    /// A call's last real answer, masked as stored bodies are.
    pub fn recorded(&mut self, key: &str) -> Option<String> {
        self.digest();
        let mut seen = self.inventory.newest_first().into_iter().filter(|seen| seen.call.key == key);
        let recording =
            seen.find_map(|seen| seen.data.as_ref()).filter(|data| data.kept.size() <= super::MAX_SPLIT)?;
        mask(&recording.kept.body(), recording.dialect)
    }
}
