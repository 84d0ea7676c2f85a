//! `maple mock schema`: a tRPC router's types, as a document that the route reads shapes from.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value, json};

use super::{Exit, Terminal, text};
use crate::platform::Fallible;
use maple_core::words::counted;

const INSTALL: &str = "npm install --save-dev --save-exact @trpc/openapi@11.18.0-alpha typescript@5";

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

pub async fn run(terminal: &impl Terminal, args: &ArgMatches) -> Fallible<Exit> {
    let [router, export] = ["router", "export"].map(|name| text(args, name).unwrap_or_default());
    terminal.read(router, 0).await?.ok_or_else(|| format!("there is no file {router}"))?;
    check_typescript(terminal.typescript())?;
    let generated = terminal.generate(router, export).await.map_err(|cause| {
        format!("{router} could not be described: {cause}\nIf the router's type is not exported as {export}, give --export.")
    })?;
    let generated =
        generated.ok_or_else(|| format!("@trpc/openapi is not installed here. Run: {INSTALL}"))?;
    let mut document: Map<String, Value> =
        serde_json::from_str(&generated).map_err(|error| error.to_string())?;
    let count = document.get("paths").and_then(Value::as_object).map_or(0, Map::len);
    if count == 0 {
        return Err(format!(
            "{export} in {router} has no query or mutation. Check that it is the router's type, and that the file compiles"
        ));
    }
    let mut stamp = Map::from_iter([("codec".into(), json!("trpc")), ("source".into(), json!("router"))]);
    stamp.extend(args.get_flag("superjson").then(|| ("superjson".into(), json!(true))));
    document.insert("x-maple-mock".into(), stamp.into());
    let json = format!("{:#}\n", Value::Object(document));
    let Some(out) = text(args, "out") else { return Ok(Exit { stdout: json, ..Exit::default() }) };
    terminal
        .write(out, json.as_bytes())
        .await
        .map_err(|cause| format!("{out} could not be written: {cause}"))?;
    let stderr = format!("Wrote {} to {out}\n", counted(count, "procedure"));
    Ok(Exit { stderr, ..Exit::default() })
}

/// The generator allows TypeScript 7, and then crashes as it is imported.
fn check_typescript(version: Option<String>) -> Fallible<()> {
    let version = version.ok_or_else(|| format!("TypeScript is not installed here. Run: {INSTALL}"))?;
    let numbers: Vec<u32> = version.split(['.', '-']).map_while(|number| number.parse().ok()).collect();
    if (vec![5, 7, 2]..vec![7]).contains(&numbers) {
        return Ok(());
    }
    Err(format!(
        "@trpc/openapi needs TypeScript from 5.7.2 to 6, and this project has {version}. Run: {INSTALL}"
    ))
}
