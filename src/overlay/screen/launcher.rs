//! The tab on the window's edge that opens the box without a key.

use super::dialog::{CROSS, leaf};
use super::dom::{El, el, icon};
use crate::client::{Message, View};

pub fn draw(view: &View) -> Option<El> {
    let key = view.shortcut.as_ref().filter(|_| view.launcher)?.to_ascii_uppercase();
    let open = el("button.open[aria-label=Open Maple Mock]")
        .attr("title", &format!("Maple Mock ({key}, or Alt+{key} in a field)"))
        .sends(&Message::Open)
        .child(leaf());
    let hide = el("button.hide[aria-label=Hide the Maple Mock launcher][title=Hide in this tab]")
        .sends(&Message::HideLauncher)
        .child(icon(CROSS));
    Some(el("div.launcher[role=complementary][aria-label=Maple Mock]").child(open).child(hide))
}
