//! Opens a short link, whose recipe the route has.

use crate::kept::{given, kept};
use crate::{address, dom, exchange, host, layers, route, session, switch};
use maple_core::http;
use maple_core::recipe::{Recipe, link};
use maple_web::js::Outcome;

/// Holds the page's requests for the recipe, if there is a short link. It is fetched in a later task, by when
/// the host has given its options.
pub fn follow() {
    if let Some(id) = kept().short_link() {
        session::read(|session| session.await_short_link());
        host::later(0, move || route::get(&format!("/mock/recipes/{}", http::encode(&id)), take));
    }
}

fn take(text: Result<String, String>) {
    match text.and_then(|text| Recipe::parse(&text).map_err(|invalid| invalid.message())) {
        Ok(recipe) if layers::has_read_flags_of(&recipe) => return switch::reload_into(Some(recipe)),
        // The id leaves the address, so as not to be passed on by accident.
        Ok(recipe) => {
            switch::adopt(Some(recipe), &link::write(&dom::address(), None));
            layers::catch_server_up();
        }
        Err(cause) => {
            given().warn(&format!("The shared mock could not be loaded: {cause}."));
            session::change(|session| session.lose_short_link());
        }
    }
    if !kept().is_reloading() {
        layers::doubt_arrival();
    }
    exchange::wake();
}

/// Loads the page again with its short link, which a router may have dropped from the address.
pub fn retry() -> Outcome {
    kept().short_link().iter().for_each(|id| address::show(&link::write_id(&dom::address(), id)));
    address::reload()
}
