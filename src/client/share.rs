//! Copy link. A link is short where Maple's route will store its recipe, and carries the recipe
//! itself everywhere else, so that a host with no route needs no setting.

use super::{Client, Command, Notice, Tone};
use crate::recipe::{Recipe, link};

/// A recipe to store on the route before its link is copied.
#[derive(Debug, PartialEq)]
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
            address: [self.page.endpoint.trim_end_matches('/'), "/mock/recipes"].concat(),
            probe: !self.page.endpoint_known && self.stores.is_none(),
            page: self.page.url.clone(),
            inline: link::share(&self.page.url, &recipe).link,
            json: Recipe { request: None, ..recipe }.to_json(),
        };
        Some(if self.page.endpoint.is_empty() || self.stores == Some(false) {
            Command::Copy(self.stored(store, Stored::Failed))
        } else {
            self.notice = Some(Notice::new("Making the link…".into(), Tone::Plain));
            Command::Store(store)
        })
    }

    /// Hears how storing went, and gives the link to copy.
    pub fn stored(&mut self, store: Store, stored: Stored) -> String {
        let id = match &stored {
            Stored::Id(id) if id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()) => Some(id),
            _ => None,
        };
        if id.is_some() || matches!(stored, Stored::NoRoute) {
            self.stores = Some(id.is_some());
        }
        let short = link::share_id(&store.page, id.map_or("", String::as_str));
        let copied = if id.is_some() { short.link } else { store.inline };

        let mut said =
            Notice::new(if id.is_some() { "Short link copied." } else { "Link copied." }.into(), Tone::Plain);
        if !short.left_out.is_empty() {
            said.text += &[" Left out as secret: ", &short.left_out.join(", "), "."].concat();
        }
        if copied.len() > link::LONG {
            said.text += " This link may be too long for some servers.";
        }
        self.copying = Some(Notice { by_hand: Some(copied.clone()), ..said });
        copied
    }
}
