//! A draft's ways out of the box and into it. A link is short where Maple's route will store its recipe, and carries the recipe
//! itself everywhere else, so that a host with no route needs no setting.

use super::{Client, Command, Job, Notice, Tone};
use maple_core::mask::{self, LeftOut, Masked};
use maple_core::recipe::{InvalidRecipe, Recipe, link};
use maple_core::words::mentions;

pub const EXPIRED: &str = "The route has no recipe for that short link: it may have expired.";

/// A recipe to store on the route before its link is copied.
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug, PartialEq))]
pub struct Store {
    /// Where to POST it.
    pub address: String,
    /// The recipe, less its secrets and the reviewer's own words.
    pub json: String,
    /// Whether to make sure first, with a GET, that the address is Maple's and not the app's own.
    pub probe: bool,
    page: String,
    inline: String,
    left_out: LeftOut,
}

/// How storing went.
pub enum Stored {
    /// The route's id for the recipe.
    Id(String),
    /// Whatever is at the address stores no recipes, so there is no use in asking again.
    NoRoute,
    Failed,
}

impl Client {
    pub(super) fn copy_link(&mut self) -> Option<Command> {
        let Masked { value: page, mut left_out } = link::page(&self.page.url);
        let recipe = self.outgoing(&mut left_out)?;
        let store = Store {
            address: format!("{}/mock/recipes", self.endpoint()),
            probe: !self.page.endpoint_known && self.stores.is_none(),
            inline: link::write(&page, Some(&recipe)),
            page,
            left_out,
            json: Recipe { request: None, ..recipe }.to_json(),
        };
        Some(if self.page.endpoint.is_empty() || self.stores == Some(false) {
            Command::Copy(self.stored(store, Stored::Failed))
        } else {
            self.notice = Notice::of(&["Making the link…"], Tone::Plain);
            Command::Store(store)
        })
    }

    /// Hears how storing went, and gives the link to copy.
    pub fn stored(&mut self, store: Store, stored: Stored) -> String {
        let id = match &stored {
            Stored::Id(id) if link::is_id(id) => Some(id),
            _ => None,
        };
        if id.is_some() || matches!(stored, Stored::NoRoute) {
            self.stores = Some(id.is_some());
        }
        let copied = id.map_or(store.inline, |id| link::write_id(&store.page, id));
        let mut said = store.left_out.after(if id.is_some() { "Short link copied." } else { "Link copied." });
        if copied.len() > link::LONG {
            said += " This link may be too long for some servers.";
        }
        self.copying = Some(Notice { text: said, tone: Tone::Plain, by_hand: Some(copied.clone()) });
        copied
    }

    pub(super) fn copy_recipe(&mut self) -> Option<Command> {
        let mut left_out = LeftOut::default();
        let json = self.outgoing(&mut left_out)?.to_json();
        let text = left_out.after("Recipe copied.");
        self.copying = Some(Notice { text, tone: Tone::Plain, by_hand: Some(json.clone()) });
        Some(Command::Copy(json))
    }

    /// Whether a click on Copy waits for the sentence to be planned.
    pub fn awaits_copy(&self) -> bool {
        self.copy_when_planned.is_some() && self.sentence.is_busy()
    }

    /// Does the copying that waited for a plan. The draft from before the sentence is not what was meant.
    pub(super) fn copy_planned(&mut self) -> Option<Command> {
        let message = self.copy_when_planned.take()?;
        if self.sentence.is_read() {
            return self.update(message);
        }
        self.notice = Notice::of(&["Nothing was copied, since the sentence changed nothing."], Tone::Warning);
        None
    }

    /// The draft without its secrets. `left_out` gets their names, and those that its rows have lost already.
    fn outgoing(&self, left_out: &mut LeftOut) -> Option<Recipe> {
        let recipe = mask::recipe(&self.shareable()?);
        left_out.extend(&recipe.left_out);
        for lost in recipe.value.calls.iter().filter_map(|call| self.sentence.left_out_of(&call.key)) {
            left_out.extend(lost);
        }
        Some(recipe.value)
    }

    /// Hears whether the clipboard took the text. If it did not, the box shows it.
    pub fn copied(&mut self, taken: bool) {
        let Some(done) = self.copying.clone() else { return };
        let refused = "The browser refused the clipboard. Copy it from here:";
        self.notice = Some(if taken {
            Notice { by_hand: None, ..done }
        } else {
            Notice { text: refused.into(), tone: Tone::Warning, ..done }
        });
    }

    pub(super) fn paste(&mut self, text: &str) -> Option<Command> {
        if let Some(id) = link::read_id(text.trim()) {
            return Some(Command::Request(Job::Paste, format!("/mock/recipes/{id}"), None));
        }
        match link::read_pasted(text) {
            // A link opens whole, as it would from the address bar.
            Ok(recipe) if link::read(text.trim()).is_none() => {
                let Masked { value, left_out } = mask::recipe(&recipe);
                self.take(Ok(value));
                self.notice.iter_mut().for_each(|notice| notice.text = left_out.after(&notice.text));
            }
            recipe if recipe.is_ok() || is_recipe(text) => self.take(recipe),
            _ => self.notice = Notice::of(&["Paste a recipe or a link into the field above."], Tone::Warning),
        }
        None
    }

    pub(super) fn take(&mut self, recipe: Result<Recipe, InvalidRecipe>) {
        self.notice = match recipe {
            Ok(recipe) => {
                self.search(None);
                self.forget_sentence();
                self.filter.clear();
                self.draft.replace(&recipe);
                let mut calls = recipe.with_route_on_calls().calls.into_iter();
                match calls.find(|entry| !entry.applies_at(&self.page.url)).and_then(|entry| entry.route) {
                    Some(route) => {
                        Notice::of(&["Recipe pasted. It has calls for ", &route, "."], Tone::Warning)
                    }
                    None => Notice::of(&["Recipe pasted."], Tone::Plain),
                }
            }
            Err(invalid) => Notice::of(&["Nothing was pasted: ", &invalid.message(), "."], Tone::Error),
        };
    }
}

/// Whether text is meant as a recipe or a link to one, readable or not.
pub fn is_recipe(text: &str) -> bool {
    let has_link = text.contains('=') && mentions(text, link::PARAM);
    has_link || (text.contains('{') && mentions(text, "\"version\""))
}
