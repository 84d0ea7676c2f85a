//! What the box may ask of the inventory besides this route's calls.

use super::Session;
use crate::inventory::mask::mask;
use crate::json::array;

impl Session {
    /// The calls of every route, newest first, as JSON.
    pub fn all_calls(&self) -> String {
        let seen = self.inventory.newest_first().into_iter();
        array(&seen.map(|seen| seen.call.members().text("route", &seen.route).end()).collect::<Vec<_>>())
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
