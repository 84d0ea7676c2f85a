//! What shows without being asked for: the banner, problems, and the question before a write.

use super::dialog::leaf;
use super::dom::{El, button, el, icon, text};
use super::events::QUESTION_KEY;
use super::row;
use crate::client::{Banner, Message, View};

const WARNING: &str = "M8 6.5v2.7m0 2.1v.1M8 2 1.5 13.5h13z";

/// The corner that holds problems and the banner.
pub fn dock(view: &View) -> El {
    el("div", "dock").child(problems(view)).child(view.banner.as_ref().map(banner))
}

fn sentences(class: &'static str, sentences: &[String]) -> Vec<El> {
    sentences.iter().map(|sentence| text("p", class, sentence)).collect()
}

fn banner(banner: &Banner) -> El {
    let headline = el("p", "headline")
        .child(text("span", "spoken", "Maple Mock: "))
        .child(text("strong", "", &[&banner.title, " "].concat()))
        .child(banner.state.map(|state| el("span", "chip").child(row::state(Some(state)))))
        .child(
            (banner.more > 0)
                .then(|| text("span", "note", &[" and ", &banner.more.to_string(), " more"].concat())),
        );
    let buttons = el("div", "buttons").child(button("quiet", "Edit", Message::Open)).child(button(
        "plain",
        "Turn off",
        Message::TurnOff,
    ));
    let holding = banner.holding.as_ref().map(|calls| {
        el("div", "extra held").child(text("p", "note", calls)).child(button(
            "primary",
            "Release",
            Message::Release,
        ))
    });
    el("div", "banner")
        .attr("role", "status")
        .child(el("div", "lead").child(leaf()).child(headline).child(buttons))
        .child(holding)
        .child(
            (!banner.notes.is_empty())
                .then(|| el("div", "extra").children(sentences("note warning", &banner.notes))),
        )
}

fn problems(view: &View) -> Option<El> {
    view.problems.first()?;
    let words =
        el("div", "words").child(text("strong", "", "Maple Mock")).children(sentences("", &view.problems));
    let buttons = el("div", "buttons")
        .child(
            (view.can_turn_off && view.banner.is_none())
                .then(|| button("quiet", "Turn off", Message::TurnOff)),
        )
        .child(view.can_dismiss.then(|| button("plain", "Dismiss", Message::Dismiss)))
        .child(view.can_retry.then(|| button("primary", "Retry", Message::Retry)));
    Some(el("div", "problem").attr("role", "alert").child(icon("sign", WARNING)).child(words).child(buttons))
}

/// It never takes the focus, so that no keystroke meant for the page can answer it. Each question is
/// a new element, so the focus on one answer does not pass to the next.
pub fn question(view: &View) -> Option<El> {
    let question = view.question.as_ref()?;
    let operations = question.operations.iter().map(|operation| text("code", "", &[operation, " "].concat()));
    let words = el("div", "words")
        .child(text("strong", "", "Send this to the real server? "))
        .child(el("div", "operations").children(operations.collect()))
        .child(text("p", "note", &question.text));
    let keys = el("span", "keys").child(text("kbd", "", QUESTION_KEY)).child(text(
        "span",
        "",
        " to answer by keyboard",
    ));
    let buttons = el("div", "buttons")
        .child(keys)
        .child(button("primary", "Block", Message::Answer(question.id, false)))
        .child(button("plain", "Send", Message::Answer(question.id, true)));
    let card = el("div", "question").attr("id", row::id("question", question.id)).attr("role", "alert");
    Some(card.child(icon("sign", WARNING)).child(words).child(buttons))
}
