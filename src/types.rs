//! Writes the TypeScript for every piece of data that crosses the edge, so none is typed twice.

use maple_mock::{client, recipe, reshape, resolve, states, status};
use ts_rs::{Config, TS};

macro_rules! declare {
    ($($data:ty,)*) => {
        $(println!("{}export {}\n", <$data>::docs().unwrap_or_default(), <$data>::decl(&Config::default()));)*
    };
}

fn main() {
    declare![
        client::Ask,
        client::Banner,
        client::CodeLine,
        client::Field,
        client::Group,
        client::Modifier,
        client::Notice,
        client::Row,
        client::Sides,
        client::Tone,
        client::View,
        recipe::BodyState,
        recipe::Entry,
        recipe::Issue,
        recipe::Recipe,
        recipe::Scalar,
        recipe::State,
        reshape::Dialect,
        states::ReshapeOptions,
        states::ReshapeResult,
        resolve::CallHints,
        resolve::Writes,
        status::Comparison,
        status::Effect,
        status::HeldCall,
        status::Question,
        status::ReportRow,
        status::SeenCall,
        status::ShortLink,
        status::Snapshot,
        status::Source,
    ];
    println!(
        "/** A mock, as a link carries it. */\nexport type Recipe = {{ version: 1 | 2 | 3 }} & RecipeFields;"
    );
}
