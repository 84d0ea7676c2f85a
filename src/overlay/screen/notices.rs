//! What shows without being asked for: the banner, problems, and the question before a write.

use super::dialog::{BACK, leaf};
use super::dom::{El, el, icon, text};
use super::events::QUESTION_KEY;
use super::row;
use crate::client::{AskRow, Banner, Message, StandingRow, View};
use maple_core::status::Verdict;

fn sign() -> El {
    icon("path.sign[d=M8 6.5v2.7m0 2.1v.1M8 2 1.5 13.5h13z]")
}

/// The corner that holds problems and the banner.
pub fn dock(view: &View) -> El {
    el("div.dock").maybe(problems(view)).maybe(view.banner.as_ref().map(|one| banner(one, view)))
}

fn banner(banner: &Banner, view: &View) -> El {
    let folded = view.folded;
    // That a call only reads changes nothing on screen, so the box alone lists those.
    let answers: Vec<_> = view.standing.iter().filter(|row| row.verdict != Verdict::Reads).collect();
    // One element folded or not, so that it keeps the focus.
    let fold = el("button.fold").flag("aria-expanded", !folded).sends(&Message::Fold(!folded));
    let (status, lead) = (el("div.banner[role=status]").when("data-folded", folded), el("div.lead"));
    if folded {
        let warns = banner.holding.is_some() || !banner.notes.is_empty() || !answers.is_empty();
        let chip = fold.attr("title", "Unfold the banner").child(leaf()).text("span", "Mock on");
        return status.child(lead.child(chip.maybe(warns.then(sign))));
    }
    let more = (banner.more > 0).then(|| text("span.note", &format!(" and {} more", banner.more)));
    let headline = el("p.headline")
        .text("span.spoken", "Maple Mock: ")
        .text("strong", &format!("{} ", banner.title))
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
        .each(&banner.notes, |note| text("p.note.warning", note))
        .each(&answers, |row| standing(row));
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
    let requests: u32 = question.rows.iter().map(|row| row.waiting).sum();
    let title = match requests {
        1 => "Send this to the real server? ".to_owned(),
        _ => format!("Send these {requests} requests to the real server? "),
    };
    let rows = el("div.operations").each(&question.rows, |row| waiting(row, question.rows.len() > 1));
    let remember = tick("Don't ask again", question.remember, &Message::Remember(!question.remember))
        .attr("title", "Send or Block then holds until the mock changes")
        .text("span", "Don't ask again");
    let words = el("div.words").text("strong", &title).child(rows).text("p.note", &question.text);
    let keys = el("span.keys").text("kbd", QUESTION_KEY).text("span", " to answer by keyboard");
    let answer = |label, verdict| {
        text(
            if verdict == question.suggested { "button.answer.primary" } else { "button.answer.plain" },
            label,
        )
        .sends(&Message::Answer(question.id, verdict))
        .flag(
            "aria-disabled",
            !question.rows.iter().any(|row| row.chosen && (row.may_read || verdict != Verdict::Reads)),
        )
    };
    let buttons = el("div.buttons")
        .child(
            answer("This only reads", Verdict::Reads)
                .attr("title", "Never asked again on this site. Links say so too"),
        )
        .child(answer("Block", Verdict::Block).attr("id", "block"))
        .child(answer("Send", Verdict::Send));
    let card = el("div.question[role=alert]").attr("id", &row::id("question", question.rows.first()?.id));
    Some(card.child(sign()).child(words).child(el("div.options").child(remember).child(keys)).child(buttons))
}

/// A row of the question. Among several, each can be left out of the answer.
fn waiting(row: &AskRow, is_one_of_several: bool) -> El {
    let line = match is_one_of_several {
        true => tick(&row.operations.join(", "), row.chosen, &Message::Choose(row.id, !row.chosen)),
        false => el("div.check"),
    };
    let times = if row.waiting > 1 { format!("{} times ", row.waiting) } else { String::new() };
    line.child(
        el("span.names")
            .each(&row.operations, |one| text("code", &format!("{one} ")))
            .text("span.note", &times),
    )
}

fn tick(label: &str, is_ticked: bool, message: &Message) -> El {
    let mark = el("span.checkmark").child(icon("path[d=m4 8.5 2.7 2.7L12 5.5]"));
    el("button.check[role=checkbox]")
        .attr("aria-label", label)
        .flag("aria-checked", is_ticked)
        .sends(message)
        .child(mark)
}

/// A standing answer, and the way to take it back.
pub fn standing(row: &StandingRow) -> El {
    let back = text("button.link", "Ask again").attr("aria-description", &row.text);
    el("div.standing").text("p.note", &row.text).child(back.sends(&Message::TakeBack(row.name.clone())))
}
