//! A draft's ways out of the box and into it. A link is short where Maple's route will store its recipe, and carries the recipe
//! itself everywhere else, so that a host with no route needs no setting.

use super::{Client, Command, Job, Notice, Tone};
use crate::recipe::{InvalidRecipe, Recipe, link};
use crate::words::mentions;

/// A recipe to store on the route before its link is copied.
#[cfg_attr(not(target_arch = "wasm32"), derive(Debug, PartialEq))]
pub struct Store {
    /// Where to POST it.
    pub address: String,
    /// The recipe, less the reviewer's own words.
    pub json: String,
    /// Whether to make sure first, with a GET, that the address is Maple's and not the app's own.
    pub probe: bool,
    page: String,
    inline: String,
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
        let recipe = self.shareable()?;
        let store = Store {
            address: [self.endpoint(), "/mock/recipes"].concat(),
            probe: !self.page.endpoint_known && self.stores.is_none(),
            page: self.page.url.clone(),
            inline: link::share(&self.page.url, &recipe).link,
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
        let short = link::share_id(&store.page, id.map_or("", String::as_str));
        let copied = if id.is_some() { short.link } else { store.inline };

        let mut said = if id.is_some() { "Short link copied." } else { "Link copied." }.to_owned();
        if !short.left_out.is_empty() {
            said += &[" Left out as secret: ", &short.left_out.join(", "), "."].concat();
        }
        if copied.len() > link::LONG {
            said += " This link may be too long for some servers.";
        }
        self.copying = Some(Notice { text: said, tone: Tone::Plain, by_hand: Some(copied.clone()) });
        copied
    }

    pub(super) fn copy_recipe(&mut self) -> Option<Command> {
        let json = self.shareable()?.to_json();
        self.copying =
            Some(Notice { text: "Recipe copied.".into(), tone: Tone::Plain, by_hand: Some(json.clone()) });
        Some(Command::Copy(json))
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
            return Some(Command::Request(Job::Paste, ["/mock/recipes/", id].concat(), None));
        }
        let recipe = link::read_pasted(text);
        if recipe.is_ok() || is_recipe(text) {
            self.take(recipe);
        } else {
            self.notice = Notice::of(&["Paste a recipe or a link into the field above."], Tone::Warning);
        }
        None
    }

    pub(super) fn take(&mut self, recipe: Result<Recipe, InvalidRecipe>) {
        self.notice = match recipe {
            Ok(recipe) => {
                self.search(None);
                self.forget_sentence();
                self.filter.clear();
                self.draft.replace(&recipe, &self.page.route);
                if recipe.applies_at(&self.page.url) {
                    Notice::of(&["Recipe pasted."], Tone::Plain)
                } else {
                    Notice::of(&["Recipe pasted. It is for ", &self.draft.route, "."], Tone::Warning)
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
