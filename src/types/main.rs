//! Writes the TypeScript for every piece of data that crosses the edge, so none is typed twice.

/// Takes paths within the library.
macro_rules! declare {
    ($($($part:ident)::+),* $(,)?) => {
        $($crate::declare::<maple_mock::$($part)::+>();)*
    };
}

mod client;
mod layers;
mod plan;
mod review;
mod sweep;

fn declare<Data: ts_rs::TS>() {
    println!("{}export {}\n", Data::docs().unwrap_or_default(), Data::decl(&ts_rs::Config::default()));
}

fn main() {
    declare![
        recipe::BodyState,
        recipe::Entry,
        recipe::Issue,
        recipe::Recipe,
        recipe::Scalar,
        recipe::State,
        reshape::Dialect,
        states::ReshapeOptions,
        states::ReshapeResult,
    ];
    println!(
        "/** A mock, as a link carries it. */\nexport type Recipe = {{ version: 1 | 2 | 3 }} & RecipeFields;"
    );
    client::write();
    layers::write();
    plan::write();
    review::write();
    sweep::write();
}
