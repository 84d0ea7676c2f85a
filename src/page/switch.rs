//! Changes the tab's mock, in place or by a reload.

use crate::kept::kept;
use crate::{
    address, bypass, cookie, dom, exchange, guard, heading, inventory, layers, overlay, session, storage,
};
use maple_core::recipe::{Recipe, link};
use maple_core::resolve;

const NOT_KEPT: &str = "The mock is too long for the address and storage is blocked or full, so the page was not \
    reloaded. It is in force for the requests still to come, until this page is left.";

/// Makes a recipe the tab's without a reload, and shows this address for it.
pub fn adopt(recipe: Option<Recipe>, address: &str) {
    let json = recipe.as_ref().map(Recipe::to_json);
    storage::write(storage::RECIPE, json.as_deref());
    kept().set_recipe(json.map(Into::into));
    kept().set_short_link(None);
    address::show(address);
    session::change(|session| session.take_recipe(recipe));
    layers::follow();
    bypass::watch(false);
    exchange::wake();
}

/// Puts a recipe in force for the requests still to come, and leaves the page as it is.
pub fn apply_in_place(recipe: Option<Recipe>) {
    kept().set_is_in_place(true);
    storage::write(storage::CHANGED, Some("1"));
    let address = resolve::address(&dom::address(), recipe.as_ref());
    let is_off = recipe.is_none();
    adopt(recipe, &address);
    if is_off {
        guard::turn_off();
    }
}

/// Reloads into a recipe, or into none. Patching each data library's cache in place would take an
/// integration per library; after a reload they all fetch again.
pub fn reload_into(recipe: Option<Recipe>) {
    let address = resolve::address(&dom::address(), recipe.as_ref());
    let is_kept = storage::write(storage::RECIPE, recipe.as_ref().map(Recipe::to_json).as_deref());
    if recipe.is_some() && !is_kept && link::read(&address).is_none() {
        apply_in_place(recipe);
        return session::problem(NOT_KEPT);
    }
    if recipe.is_none() {
        guard::turn_off();
    }
    session::read(|session| session.forget_answers());
    set_unloading(true);
    inventory::save();
    storage::write(storage::CHANGED, Some("1"));
    heading::arrive();
    cookie::follow(recipe.as_ref());
    // To navigate to the same address with a hash would not load anything.
    address::show(&address);
    drop(address::reload());
}

pub fn set_unloading(is_unloading: bool) {
    kept().set_is_unloading(is_unloading);
    overlay::check_asking();
}
