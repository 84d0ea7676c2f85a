//! Which recipe a page opens with: its link's, or else its tab's.

use crate::recipe::{Recipe, link};

/// How a page was reached.
pub struct Arrival<'a> {
    pub url: &'a str,
    /// The tab's recipe, as stored.
    pub stored: Option<&'a str>,
    /// Whether this is a step back or forward in a tab whose mock has since been changed or turned off.
    pub revisited: bool,
}

/// What a page starts with.
#[derive(Default)]
pub struct Opening {
    pub recipe: Option<Recipe>,
    /// The id of the stored recipe that the link names instead.
    pub id: Option<String>,
    /// Why there is none, when there should have been one.
    pub problem: Option<String>,
    /// The address to show instead, when this one names a mock that is no longer on.
    pub address: Option<String>,
}

/// A link wins over the tab, so that it shows what was shared; a link that cannot be read turns the
/// tab's mock off and says so, since real data looks just like a mock that works.
pub fn open(arrival: &Arrival) -> Opening {
    let linked = link::read(arrival.url);
    let id = link::read_id(arrival.url).filter(|_| linked.is_none());
    let is_stale = arrival.revisited && (linked.is_some() || id.is_some());
    if let Some(id) = id.filter(|_| !is_stale) {
        return Opening { id: Some(id.to_owned()), ..Opening::default() };
    }
    let (read, what) = match linked.filter(|_| !is_stale) {
        Some(read) => (Some(read), "This link's mock"),
        None => (arrival.stored.map(Recipe::parse), "This tab's mock"),
    };
    let mut opening = Opening::default();
    match read {
        Some(Ok(recipe)) => opening.recipe = Some(recipe),
        Some(Err(invalid)) => {
            opening.problem =
                Some(format!("{what} could not be read, so the data is real: {}.", invalid.message()));
        }
        None => {}
    }
    opening.address = is_stale.then(|| address(arrival.url, opening.recipe.as_ref()));
    opening
}

/// The address that the tab shows for a recipe. One too long to reload safely leaves it to the tab's storage.
pub fn address(url: &str, recipe: Option<&Recipe>) -> String {
    Some(link::write(url, recipe))
        .filter(|link| link.len() <= link::LONG)
        .unwrap_or_else(|| link::write(url, None))
}
