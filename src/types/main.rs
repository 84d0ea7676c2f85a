//! Writes the TypeScript for every piece of data that crosses the edge, so none is typed twice.

use maple_backend::{connector, operation, review, sweep};
use maple_core::{layers, plan, recipe, reshape, resolve, status};
use maple_overlay::client;
use maple_page::states;

macro_rules! declare {
    ($($data:ty),* $(,)?) => {
        $(declare::<$data>();)*
    };
}

fn declare<Data: ts_rs::TS>() {
    println!("{}export {}\n", Data::docs().unwrap_or_default(), Data::decl(&ts_rs::Config::default()));
}

fn main() {
    declare![
        client::Ask,
        client::AskRow,
        client::Banner,
        client::Choice,
        client::CodeLine,
        client::Comment,
        client::Comments,
        client::Field,
        client::Group,
        client::Layer,
        client::LayerList,
        client::LayerRow,
        client::List,
        client::Modifier,
        client::Notice,
        client::Row,
        client::SearchView,
        client::Sides,
        client::StandingRow,
        client::Tone,
        client::View,
        connector::TokenRequest,
        layers::Identity,
        layers::flag::SeenFlag,
        operation::Launch,
        plan::Ask,
        plan::Call,
        plan::Flag,
        plan::Plan,
        plan::PlannedCall,
        plan::PlannedFlag,
        plan::PlannedRole,
        plan::Reading,
        recipe::BodyState,
        recipe::Entry,
        recipe::Issue,
        recipe::Recipe,
        recipe::Scalar,
        recipe::State,
        reshape::Dialect,
        resolve::CallHints,
        resolve::Writes,
        review::Approval,
        review::Author,
        review::Comment,
        review::Context,
        review::MediaRef,
        review::Page,
        review::Provenance,
        review::Query,
        review::Reason,
        review::Resolution,
        review::Status,
        review::Conclusion,
        review::GateOptions,
        review::Verdict,
        review::GateReason,
        states::ReshapeOptions,
        states::ReshapeResult,
        status::Comparison,
        status::Effect,
        status::Exposure,
        status::HeldCall,
        status::Layers,
        status::Question,
        status::ReportRow,
        status::SeenCall,
        status::ShortLink,
        status::Snapshot,
        status::Source,
        status::Standing,
        status::Verdict,
        sweep::Fate,
        sweep::Look,
        sweep::LookCall,
        sweep::LookRow,
        sweep::Pace,
        sweep::TimerStep,
        sweep::Refusal,
        sweep::Seen,
        sweep::Spill,
        sweep::Viewport,
        sweep::Visit,
    ];
    println!(
        "/** A mock, as a link carries it. */\nexport type Recipe = {{ version: 1 | 2 | 3 | 4 }} & RecipeFields;"
    );
}
