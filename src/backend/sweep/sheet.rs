//! The contact sheet: one file beside its screenshots, which needs no server.

use std::collections::HashMap;

use super::report::{Real, Report, Run};
use crate::escape::html as escape;
use maple_core::http::Url;
use maple_core::recipe::{State, key};
use maple_core::words::counted;

/// How a sheet begins, by which one is told from anyone else's page.
pub const START: &str = "<!doctype html>\n<!-- maple mock sweep -->\n";

/// After the real page, these make a row of data and a row of waiting and failing.
const ORDER: [State; 15] = [
    State::Empty,
    State::One,
    State::Many,
    State::Long,
    State::Sparse,
    State::Mixed,
    State::Slow,
    State::Loading,
    State::Error,
    State::Offline,
    State::Unauthorized,
    State::Forbidden,
    State::NotFound,
    State::Invalid,
    State::RateLimited,
];

/// A run, and whether it was skipped.
type Cell<'a> = (&'a Run, bool);

pub fn draw(report: &Report) -> String {
    let mut cells: HashMap<_, Vec<Cell>> = HashMap::new();
    for cell in report.runs.iter().map(|run| (run, false)).chain(report.skipped.iter().map(|run| (run, true)))
    {
        cells.entry((&cell.0.url, &cell.0.viewport)).or_default().push(cell);
    }
    let (mut found, mut links, mut sections) = (Vec::new(), String::new(), String::new());
    for (number, page) in report.pages.iter().enumerate() {
        let mut cells = cells.remove(&(&page.url, &page.viewport)).unwrap_or_default();
        cells.sort_by_key(|(run, _)| (&run.key, ORDER.iter().position(|state| state.name() == run.state)));
        for call in cells.chunk_by(is_same_call) {
            found.extend(faults(call).into_iter().map(|(run, others)| (page, run, others)));
        }
        let class = if cells.iter().any(|(run, _)| run.has_news()) {
            "broken"
        } else if page.reason.is_some() {
            "unchecked"
        } else {
            ""
        };
        let (route, size) = (escape(&page.route), size(&page.viewport));
        links += &format!(r##"<a class="{class}" href="#page-{number}">{route} <small>{size}</small></a>"##);
        sections += &section(number, page, &cells);
    }
    found.sort_by_key(|(_, run, _)| (!run.has_news(), run.findings.first().map(|finding| finding.kind)));
    let cards: String = found.iter().map(|(page, run, others)| card(page, run, others)).collect();
    let host = escape(report.pages.first().map_or("", |page| Url::new(&page.url).host()));
    let (verdict, runs) = (report.verdict(), counted(report.runs.len(), "run"));
    let mood = if report.has_news() {
        "broken"
    } else if report.is_whole() {
        "sound"
    } else {
        "unchecked"
    };
    format!(
        r#"{START}<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{verdict} in {runs} · {host}</title>
<style>{STYLE}</style>
<header>
<div><p class="brand">Maple Mock sweep <span>{host}</span></p><h1><em class="{mood}">{verdict}</em> in {runs}</h1></div>
<label class="larger"><input type="checkbox"> Larger tiles</label>
<nav aria-label="Pages">{links}</nav>
</header>
<main>
<div class="cards">{cards}</div>
{sections}
</main>
{VIEWER}
<script>{SCRIPT}</script>
</html>
"#
    )
}

const STYLE: &str = include_str!("sheet/sheet.css");
const VIEWER: &str = include_str!("sheet/viewer.html");
const SCRIPT: &str = include_str!("sheet/viewer.js");

fn is_same_call(one: &Cell, next: &Cell) -> bool {
    one.0.key == next.0.key
}

/// One fault shows in every failure state. Gives the first run that has each, and the states of the others.
fn faults<'a>(call: &[Cell<'a>]) -> Vec<(&'a Run, Vec<&'a str>)> {
    let mut faults: Vec<(&Run, Vec<&str>)> = Vec::new();
    for (run, _) in call.iter().filter(|(run, _)| !run.findings.is_empty()) {
        match faults.iter_mut().find(|(first, _)| first.findings == run.findings) {
            Some((_, others)) => others.push(&run.state),
            None => faults.push((run, Vec::new())),
        }
    }
    faults
}

fn section(number: usize, page: &Real, cells: &[Cell]) -> String {
    let real = Run {
        state: "real".to_owned(),
        link: page.url.clone(),
        screenshot: Some(page.screenshot.clone()),
        ..Run::default()
    };
    let row = |cells: &[Cell]| {
        let key = cells.first().map_or("", |(run, _)| &run.key);
        let (codec, label) = (escape(key.split(':').next().unwrap_or_default()), escape(key::label(key)));
        let tiles: String = [(&real, false)].iter().chain(cells).map(|cell| tile(page, *cell)).collect();
        format!("<h3>{label} <small>{codec}</small></h3>\n<div class=\"tiles\">{tiles}</div>\n")
    };
    let rows: String = cells.chunk_by(is_same_call).map(row).collect();
    let reason = page.reason.as_ref().map(|reason| format!("Not checked. {reason}"));
    let class = if reason.is_some() { r#" class="unchecked""# } else { "" };
    let notes: String = reason
        .iter()
        .chain(&page.notes)
        .map(|note| format!(r#"<p class="note">{}</p>"#, escape(note)))
        .collect();
    let (route, size, shape) = (escape(&page.route), size(&page.viewport), shape(&page.viewport));
    format!(
        "<section id=\"page-{number}\"{class} {shape}><h2>{route} <small>{size}</small></h2>{notes}\n{rows}</section>\n"
    )
}

fn tile(page: &Real, (run, skipped): Cell) -> String {
    let state = escape(&run.state);
    if skipped {
        let why = escape(&run.note);
        return format!(
            r#"<figure class="skipped"><p class="frame">{why}</p><figcaption><b>{state}</b></figcaption></figure>"#
        );
    }
    figure(page, run, &format!("<b>{state}</b>"))
}

fn card(page: &Real, run: &Run, others: &[&str]) -> String {
    let [state, label, route] = [&run.state, key::label(&run.key), &run.route].map(escape);
    let also =
        if others.is_empty() { String::new() } else { format!(" · also {}", escape(&others.join(", "))) };
    let size = size(&run.viewport);
    let caption = format!("<b>{state}</b> <span>{label}</span> <small>{route} · {size}{also}</small>");
    figure(page, run, &caption)
}

fn figure(page: &Real, run: &Run, caption: &str) -> String {
    let class = match (run.has_news(), run.findings.is_empty()) {
        (true, _) => "broken",
        (false, false) => "accepted",
        (false, true) if run.key.is_empty() => "real",
        (false, true) => "",
    };
    let mut before = None;
    let findings = run.findings.iter().map(|finding| {
        let class = if finding.accepted { "accepted" } else { "broken" };
        let again = if before.replace(finding.kind) == Some(finding.kind) { " again" } else { "" };
        format!(
            r#"<li class="{class}{again}"><mark>{}</mark> <span>{}</span></li>"#,
            finding.kind.name(),
            escape(&finding.detail)
        )
    });
    let findings: String = findings.collect();
    let what = if run.key.is_empty() {
        page.route.clone()
    } else {
        format!("{} on {}", key::label(&run.key), page.route)
    };
    let [what, state, note, real] = [&what, &run.state, &run.note, &page.screenshot].map(|text| escape(text));
    let picture = match &run.screenshot {
        Some(path) => format!(r#"<img src="{}" alt="{state}: {what}" loading="lazy">"#, escape(path)),
        None => "No screenshot".to_owned(),
    };
    let way = way(&page.viewport);
    // A report that was merged from files could name any scheme.
    let link = escape(Some(run.link.as_str()).filter(|link| link.starts_with("http")).unwrap_or_default());
    format!(
        r#"<figure class="{class}" data-what="{what}" data-note="{note}" data-real="{real}"><button class="frame {way}">{picture}</button><figcaption>{caption}<a href="{link}" target="_blank" aria-label="Open {state}: {what}">Open ↗</a></figcaption><ul>{findings}</ul></figure>
"#
    )
}

fn size(viewport: &str) -> String {
    escape(&viewport.replace('x', " × "))
}

/// The attributes that give a section's tiles the window's proportions.
fn shape(viewport: &str) -> String {
    let [width, height] = sides(viewport);
    format!(r#"class="{}" style="--shape: {width} / {height}""#, way(viewport))
}

fn way(viewport: &str) -> &'static str {
    let [width, height] = sides(viewport);
    if width < height { "tall" } else { "wide" }
}

fn sides(viewport: &str) -> [u32; 2] {
    let (width, height) = viewport.split_once('x').unwrap_or_default();
    [width, height].map(|side| side.parse().unwrap_or(1))
}
