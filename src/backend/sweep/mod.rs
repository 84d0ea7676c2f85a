//! Every state of a page: what to visit, what counts as a finding, and the report.

mod accept;
mod error;
mod findings;
mod folder;
pub mod input;
mod page;
mod plan;
mod report;
mod rounds;
mod session;
mod sheet;
mod traffic;
mod visit;

use std::collections::HashSet;

use crate::platform::HostResult;
pub use accept::Accepted;
pub use error::{SweepError, SweepResult};
use findings::{Finding, Kind, judge};
pub use folder::Folder;
use maple_core::recipe::State;
pub use page::{Page, public};
pub use plan::{Plan, SweepOptions, Viewport};
pub use report::Report;
pub use rounds::{Pace, Tab, TimerStep, follow};
pub use session::{Answered, write_back};
pub use traffic::{Fate, Traffic};
pub use visit::{Look, LookCall, LookRow, Refusal, Seen, Spill, Visit};

/// Opens pages and measures them.
pub trait Browser {
    /// What each visit showed, in their order. `on_start` is called with a visit's position as the visit begins.
    async fn visit(&self, visits: &[Visit], on_start: &dyn Fn(usize)) -> HostResult<Vec<Seen>>;
    /// Adds to the `reads` and the `mutations` of later visits, and says whether any of them is new.
    async fn declare(&self, reads: &[String], mutations: &[String]) -> HostResult<bool>;
}

/// What a sweep tells while it runs.
pub enum Progress<'a> {
    /// A page is being opened. The label names it, and says how far the sweep is.
    Visiting { label: &'a str },
    /// A person's answer about a call was added to a list in the config file.
    AnswerSaved { key: &'a str, list: &'a str, path: &'a str },
    /// The config file is a module or has comments, so its author has to add the answer.
    AnswerNotSaved { key: &'a str, list: &'a str, path: &'a str },
}

pub type OnProgress<'a> = &'a dyn Fn(Progress);

async fn visit_all(
    browser: &impl Browser,
    visits: &[Visit],
    on_progress: OnProgress<'_>,
) -> HostResult<Vec<Seen>> {
    let on_start = |at: usize| {
        visits.get(at).into_iter().for_each(|visit| on_progress(Progress::Visiting { label: &visit.label }))
    };
    browser.visit(visits, &on_start).await
}

/// Opens every page with no mock, to learn its calls and how it really looks.
pub async fn learn(
    browser: &impl Browser,
    plan: &Plan,
    on_progress: OnProgress<'_>,
) -> SweepResult<Vec<Page>> {
    let pages = open(browser, plan, on_progress).await?;
    // An app that has Maple Mock may have `reads` of its own, which only its pages can tell.
    let refusing =
        pages.iter().map(|page| &page.real).filter(|real| real.refused.iter().any(|one| !one.background));
    let own = refusing.flat_map(|real| &real.look).flat_map(|look| &look.reads);
    if browser.declare(&own.cloned().collect::<Vec<_>>(), &[]).await? {
        open(browser, plan, on_progress).await
    } else {
        Ok(pages)
    }
}

async fn open(browser: &impl Browser, plan: &Plan, on_progress: OnProgress<'_>) -> SweepResult<Vec<Page>> {
    let mut visits: Vec<_> = plan.pages().map(|(url, viewport)| Visit::real(url, viewport)).collect();
    let mut pages = Vec::new();
    // The runs open the address that a page ended on, so that is the one to compare them with.
    let mut moved = Vec::new();
    for (visit, seen) in visits.iter().zip(visit_all(browser, &visits, on_progress).await?) {
        let page = Page::new(visit, seen, plan)?;
        moved.extend(page.has_moved().then_some(pages.len()));
        pages.push(page);
    }
    visits = moved.iter().filter_map(|at| pages.get(*at)).map(Page::revisit).collect();
    for ((at, visit), seen) in moved.iter().zip(&visits).zip(visit_all(browser, &visits, on_progress).await?)
    {
        if let Some(page) = pages.get_mut(*at) {
            *page = Page::new(visit, seen, plan)?.reached_from(page);
        }
    }
    let mut known = HashSet::new();
    pages.retain(|page| known.insert((page.url.clone(), page.viewport)));
    Ok(pages)
}

/// Puts each call of each page through the plan's states.
pub async fn run(
    browser: &impl Browser,
    plan: &Plan,
    pages: &[Page],
    on_progress: OnProgress<'_>,
) -> SweepResult<Report> {
    let states = plan.visited_states();
    let total = pages.iter().map(|page| page.keys.len() * states.len()).sum::<usize>();
    let (mut report, mut begun) = (Report::default(), 0);
    for page in pages {
        report.add_page(page);
        let cells: Vec<(&str, State)> =
            page.keys.iter().flat_map(|key| states.iter().map(|state| (key.as_str(), *state))).collect();
        let mut visits = Vec::new();
        for &(key, state) in &cells {
            begun += 1;
            let visit = page.visit(key, state, plan.states.contains(&state));
            visits.push(Visit { label: format!("{begun}/{total} {}", visit.label), ..visit });
        }
        let first = visit_all(browser, &visits, on_progress).await?;
        let loading = |key: &str| {
            cells.iter().zip(&first).find(|(cell, _)| **cell == (key, State::Loading))?.1.look.as_ref()
        };
        let found = |(key, state): (&str, State), seen: &Seen| judge(&page.real, loading(key), state, seen);

        // A busy machine can make a page look settled too soon, so nothing is reported on one visit.
        let shown =
            || cells.iter().zip(&visits).zip(&first).filter(|((cell, _), _)| plan.states.contains(&cell.1));
        let is_doubted = |cell, seen: &Seen| !seen.was_reached() || !found(cell, seen).is_empty();
        let doubted = shown().filter(|((cell, _), seen)| is_doubted(**cell, seen));
        let again: Vec<_> = doubted.map(|((_, visit), _)| visit.again()).collect();
        let mut second = visit_all(browser, &again, on_progress).await?.into_iter();
        for ((&cell, visit), seen) in shown() {
            let repeated = if is_doubted(cell, seen) { second.next() } else { None };
            let last = repeated.as_ref().unwrap_or(seen);
            if let Some(failure) = &last.failure {
                return Err(SweepError::PageStopped { page: page.address(), cause: failure.clone() });
            }
            let (before, mut findings) = (found(cell, seen), found(cell, last));
            findings
                .retain(|finding| !seen.was_reached() || before.iter().any(|one| one.kind == finding.kind));
            report.add_run(page, cell, visit, last, findings);
        }
    }
    Ok(report)
}
