//! What shows without being asked for: the banner, problems, the question before a write, and the launcher.

use super::dialog::{BACK, leaf};
use super::dom::{El, el, icon, text};
use super::events::QUESTION_KEY;
use super::row;
use crate::client::{Banner, Message, View};
use crate::words::digits;

fn sign() -> El {
    icon("path.sign[d=M8 6.5v2.7m0 2.1v.1M8 2 1.5 13.5h13z]")
}

/// The corner that holds problems and the banner.
pub fn dock(view: &View) -> El {
    el("div.dock").maybe(problems(view)).maybe(view.banner.as_ref().map(|one| banner(one, view.folded)))
}

/// The way in where there is no key to press. The styles show it only on a touch screen.
pub fn launcher(view: &View) -> Option<El> {
    (view.shortcut.is_some() && !view.open && view.banner.is_none())
        .then(|| el("button.launcher[aria-label=Open Maple Mock]").sends(&Message::Open).child(leaf()))
}

fn banner(banner: &Banner, folded: bool) -> El {
    // One element folded or not, so that it keeps the focus.
    let fold = el("button.fold").flag("aria-expanded", !folded).sends(&Message::Fold(!folded));
    let (status, lead) = (el("div.banner[role=status]").when("data-folded", folded), el("div.lead"));
    if folded {
        let warns = banner.holding.is_some() || !banner.notes.is_empty();
        let chip = fold.attr("title", "Unfold the banner").child(leaf()).text("span", "Mock on");
        return status.child(lead.child(chip.maybe(warns.then(sign))));
    }
    let more =
        (banner.more > 0).then(|| text("span.note", &[" and ", &digits(banner.more), " more"].concat()));
    let headline = el("p.headline")
        .text("span.spoken", "Maple Mock: ")
        .text("strong", &[&banner.title, " "].concat())
        .maybe(banner.state.map(|state| el("span.chip").child(row::state(Some(state)))))
        .maybe(more);
    let buttons = el("div.buttons").button(true, "button.quiet", "Edit", &Message::Open).button(
        true,
        "button.plain",
        "Turn off",
        &Message::TurnOff,
    );
    let fold = fold.attr("aria-label", "Fold the banner").attr("title", "Fold the banner");
    let holding = banner.holding.as_ref().map(|calls| {
        el("div.extra.held").text("p.note", calls).button(
            true,
            "button.primary",
            "Release",
            &Message::Release,
        )
    });
    let lines = el("div.extra")
        .each(&banner.layers, |line| text("p.note", line))
        .each(&banner.notes, |note| text("p.note.warning", note));
    let lead = lead.child(leaf()).child(headline).child(buttons).child(fold.child(icon(BACK)));
    status.child(lead).maybe(holding).maybe(lines.filled())
}

fn problems(view: &View) -> Option<El> {
    view.problems.first()?;
    let words =
        el("div.words").text("strong", "Maple Mock").each(&view.problems, |problem| text("p", problem));
    let buttons = el("div.buttons")
        .button(view.can_turn_off && view.banner.is_none(), "button.quiet", "Turn off", &Message::TurnOff)
        .button(view.can_dismiss, "button.plain", "Dismiss", &Message::Dismiss)
        .button(view.can_retry, "button.primary", "Retry", &Message::Retry);
    Some(el("div.problem[role=alert]").child(sign()).child(words).child(buttons))
}

/// It never takes the focus, so that no keystroke meant for the page can answer it. Each question is
/// a new element, so the focus on one answer does not pass to the next.
pub fn question(view: &View) -> Option<El> {
    let question = view.question.as_ref()?;
    let operations =
        el("div.operations").each(&question.operations, |one| text("code", &[one, " "].concat()));
    let words = el("div.words")
        .text("strong", "Send this to the real server? ")
        .child(operations)
        .text("p.note", &question.text);
    let buttons = el("div.buttons")
        .child(el("span.keys").text("kbd", QUESTION_KEY).text("span", " to answer by keyboard"))
        .button(true, "button.primary", "Block", &Message::Answer(question.id, false))
        .button(true, "button.plain", "Send", &Message::Answer(question.id, true));
    let card = el("div.question[role=alert]").attr("id", &row::id("question", question.id));
    Some(card.child(sign()).child(words).child(buttons))
}
