//! `maple mock schema`: a tRPC router's types, as a document that the route reads shapes from.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::{CommandError, CommandResult, Exit, Terminal, text};
use crate::operation::{RouterDocument, SchemaInput, describe_router};
use maple_core::words::counted;

pub fn command() -> Command {
    Command::new("schema")
        .about("Write the shapes of a tRPC router's procedures")
        .arg(Arg::new("router").value_name("ROUTER").required(true).help("The TypeScript file that exports the router's type"))
        .arg(Arg::new("out").long("out").value_name("FILE").help("Where to write the document [default: standard output]"))
        .arg(Arg::new("export").long("export").value_name("NAME").default_value("AppRouter").help("The name of the export"))
        .arg(Arg::new("superjson").long("superjson").action(ArgAction::SetTrue).help("The router's transformer is superjson"))
        .after_help(
            "Needs @trpc/openapi, and TypeScript from 5.7.2 to 6. The generator may import ROUTER, which runs\n\
             its top-level code.\n\nExample:\n  maple mock schema server/router.ts --out .maple/schema.json --superjson",
        )
}

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> CommandResult {
    let [router, export] = ["router", "export"].map(|name| text(args, name).unwrap_or_default());
    let input = SchemaInput { router, export, superjson: args.get_flag("superjson") };
    let RouterDocument { json, procedures } = describe_router(terminal, &input).await?;
    let Some(out) = text(args, "out") else { return Ok(Exit { stdout: json, ..Exit::default() }) };
    terminal.write(out, json.as_bytes()).await.map_err(|cause| CommandError::Write(out.to_owned(), cause))?;
    Ok(Exit { stderr: format!("Wrote {} to {out}\n", counted(procedures, "procedure")), ..Exit::default() })
}
