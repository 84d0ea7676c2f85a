//! `maple connectors`: the kinds of connector, and what each built-in one can do.

use clap::{ArgMatches, Command};
use serde_json::json;

use super::{Exit, switch};
use crate::connector::kinds::{BUILT_INS, KINDS};

pub fn command() -> Command {
    Command::new("connectors")
        .about("Print the kinds of connector, and what the built-in ones can do")
        .arg(switch("json", "Print JSON instead of Markdown"))
}

pub fn run(args: &ArgMatches) -> Exit {
    let stdout = if args.get_flag("json") {
        let kinds = KINDS
            .map(|kind| json!({ "kind": kind.name, "required": kind.required, "optional": kind.optional }));
        let built_in =
            BUILT_INS.map(|one| json!({ "name": one.maker, "kind": one.kind, "methods": one.methods }));
        format!("{:#}\n", json!({ "kinds": kinds, "connectors": built_in }))
    } else {
        let kinds =
            KINDS.map(|kind| [kind.name.to_owned(), kind.required.join(", "), kind.optional.join(", ")]);
        let built_in = BUILT_INS.map(|one| {
            let all = KINDS.iter().filter(|kind| kind.name == one.kind).flat_map(|kind| kind.methods());
            let lacks: Vec<_> = all.filter(|method| !one.methods.contains(method)).collect();
            [one.maker.to_owned(), one.kind.to_owned(), one.methods.join(", "), lacks.join(", ")]
        });
        [
            table(["Kind", "Required", "Optional"], &kinds),
            table(["Connector", "Kind", "Has", "Lacks"], &built_in),
        ]
        .join("\n")
    };
    Exit { stdout, ..Exit::default() }
}

/// Markdown, with its columns lined up for a terminal.
fn table<const N: usize>(head: [&str; N], rows: &[[String; N]]) -> String {
    let mut widths = head.map(str::len);
    for row in rows {
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.len().max(*width));
    }
    let line = |row: &[String; N]| {
        row.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} ")).collect::<String>() + "|\n"
    };
    [head.map(String::from), widths.map(|width| "-".repeat(width))].iter().chain(rows).map(line).collect()
}
