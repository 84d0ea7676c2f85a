//! Bodies with very many lists or members. Nothing is timed, but work that grew with the square of
//! their size would take minutes.

use maple_core::recipe::BodyState::{Empty, Many, Mixed};
use maple_core::reshape::{Dialect, Options};

use crate::*;

/// An object's members, with a number for each `#` in `member`.
fn members(count: usize, member: &str) -> String {
    (0..count).map(|at| member.replace('#', &at.to_string())).collect::<Vec<_>>().join(",")
}

#[test]
fn each_of_many_sibling_lists_is_padded() {
    let body = format!("{{{}}}", members(16_000, "'list#':{'items':[{'id':#}],'total':1}"));
    let (body, reshaped) = run(&body, Many, &Options { count: Some(3), ..Options::default() });
    let padded = |page: &&Value| distinct(&column(&page["items"], "/id")) == 3 && page["total"] == 3;
    assert_eq!(body.as_object().unwrap().values().filter(padded).count(), 16_000);
    assert_eq!(reshaped.made_up.len(), 32_000);
}

#[test]
fn many_side_loads_beside_many_members_are_emptied() {
    let body =
        format!("{{{},'included':{{{}}}}}", members(60_000, "'field#':1"), members(20_000, "'list#':[$1]"));
    let body = shaped(&body, Empty);
    let lists = body["included"].as_object().unwrap().values();
    assert_eq!(lists.filter(|list| list.as_array().unwrap().is_empty()).count(), 20_000);
}

#[test]
fn many_aliases_that_each_select_another_field_are_mixed() {
    let body = format!("{{'data':{{{}}}}}", members(20_000, "'alias#':[{'__typename':'Task','on#':true}]"));
    let (body, _) = run(&body, Mixed, &Options { dialect: Dialect::Graphql, ..Options::default() });
    let lists = body["data"].as_object().unwrap().values().enumerate();
    assert_eq!(lists.filter(|(at, list)| distinct(&column(list, &format!("/on{at}"))) == 2).count(), 20_000);
}
