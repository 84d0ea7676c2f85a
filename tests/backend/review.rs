//! The gate's table, the fence and the ledger. tests/server has the stores and the endpoints.

use maple_backend::review::gate::{Conclusion, Facts, Why, decide};
use maple_backend::review::{Approval, Change, Comment, Ledger, Reason, Series, Status, fence, markdown};
use proptest::prelude::*;
use serde_json::json;

const SERIES: Series = Series { store: "gh", scope: "7" };

fn comment(body: &str, status: Status) -> Comment {
    Comment { branch: "b".into(), body: body.into(), status, ..Comment::default() }
}

fn mocked(body: &str, status: Status, characters: usize) -> Comment {
    let mut comment = comment(body, status);
    comment.context.url = "https://preview.example.com/orders".into();
    comment.context.mock = Some(
        json!({ "version": 2, "calls": [{ "key": format!("trpc:{}", "a".repeat(characters)), "state": "empty" }] }),
    );
    comment
}

fn ledger(comments: Vec<Comment>) -> Ledger {
    let mut ledger = Ledger::empty();
    ledger.apply(&Change::Append(comments), &SERIES).unwrap();
    ledger
}

fn read(markdown: &str) -> Ledger {
    Ledger::parse(&fence::find(markdown).unwrap()).unwrap()
}

#[test]
fn the_first_row_of_the_gate_that_matches_wins() {
    use Conclusion::{Blocked, Clear, Neutral};
    let (open, resolved) = ([comment("a", Status::Open)], [comment("a", Status::Resolved)]);
    let approved = json!([Approval { commit: "abc".into(), ..Approval::default() }]);
    for (comments, facts, conclusion, reason) in [
        (None, json!({ "hasReview": false, "statusTracked": false }), Neutral, Why::NoReview),
        (None, json!({ "statusTracked": false }), Neutral, Why::Unreadable),
        (Some(&open[..]), json!({ "statusTracked": false }), Neutral, Why::StatusUntracked),
        (Some(&open), json!({ "requireApproval": true }), Blocked, Why::CommentsOpen),
        (Some(&[comment("a", Status::NeedsReverify)]), json!({}), Blocked, Why::CommentsOpen),
        (Some(&[comment("a", Status::Orphaned)]), json!({}), Blocked, Why::CommentsOpen),
        (Some(&open), json!({ "blockOn": ["orphaned"] }), Clear, Why::AllResolved),
        (
            Some(&resolved),
            json!({ "requireApproval": true, "commit": "abc" }),
            Neutral,
            Why::ApprovalUntracked,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved }),
            Neutral,
            Why::ApprovalUntracked,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": [], "commit": "abc" }),
            Blocked,
            Why::AwaitingApproval,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved, "commit": "abcd" }),
            Blocked,
            Why::AwaitingApproval,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved, "commit": "abc" }),
            Clear,
            Why::NoComments,
        ),
        (Some(&resolved), json!({}), Clear, Why::AllResolved),
    ] {
        let verdict = decide(comments, &serde_json::from_value::<Facts>(facts.clone()).unwrap());
        assert_eq!((verdict.conclusion, verdict.reason), (conclusion, reason), "{facts}");
    }
}

#[test]
fn a_summary_fits_a_check_run_whatever_is_open() {
    let mut comments = vec![mocked(&"@".repeat(4_000), Status::Open, 600); 500];
    comments.iter_mut().for_each(|comment| comment.context.url += &"|".repeat(30));
    let verdict = decide(Some(&comments), &Facts::default());
    assert_eq!((verdict.open, verdict.total, verdict.title.as_str()), (500, 500, "500 of 500 comments open"));
    assert!(verdict.summary.len() < 65_535 && verdict.summary.ends_with("- and 480 more\n"));
}

#[test]
fn only_a_block_of_its_own_is_the_fence() {
    for (markdown, found) in [
        ("a\r\n```maple\r\n1\r\n```\r\n```maple\r\n2\r\n```", Some("1")),
        ("``` maple\n1\n````", Some("1")),
        ("```inline``` text\n```maple\n1\n```", Some("1")),
        ("````md\n```maple\n1\n```\n````\n~~~maple\n2\n~~~", Some("2")),
        ("> ```maple\n> 1\n> ```", None),
        ("```maple-mock\n1\n```", None),
    ] {
        assert_eq!(fence::find(markdown).as_deref(), found, "{markdown}");
    }
}

#[test]
fn a_fence_over_budget_sheds_resolved_recipes_first_and_says_so() {
    let comments =
        [(Status::Open, 17_000), (Status::Resolved, 9_000), (Status::Open, 16_000), (Status::Open, 10)];
    let comments =
        comments.iter().zip(["a", "b", "c", "d"]).map(|((status, size), body)| mocked(body, *status, *size));
    let body = markdown::post(ledger(comments.collect()), true).unwrap();
    let kept: Vec<_> = read(&body).comments.iter().map(|comment| comment.context.mock.is_some()).collect();
    assert_eq!(kept, [true, false, true, true]);
    assert!(body.contains("mocked (no room for the recipe)") && fence::length(&body) <= markdown::MAX_BODY);
}

#[test]
fn a_full_ledger_takes_no_comment_and_can_still_be_resolved() {
    let filled =
        |count: usize| ledger((0..count).map(|at| comment(&format!("{at:>100}"), Status::Open)).collect());
    let counts: Vec<_> = (1..400).collect();
    let most = counts.partition_point(|count| markdown::post(filled(*count), true).is_ok());
    assert_eq!(markdown::post(filled(most + 1), true).unwrap_err().reason, Reason::Full);
    let mut full = filled(most);
    for number in 1..=most {
        full.apply(&Change::SetStatus(format!("gh_7_{number}"), Status::Resolved, None), &SERIES).unwrap();
    }
    assert_eq!(read(&markdown::post(full.clone(), false).unwrap()), full);
}

#[test]
fn a_withdrawn_approval_does_not_come_back_or_lend_its_id() {
    let approve = |at: &str| Change::Approve(Box::new(Approval { at: at.into(), ..Approval::default() }));
    let mut stale = Ledger::empty();
    stale.apply(&approve("1"), &SERIES).unwrap();
    let mut edited = stale.clone();
    edited.apply(&Change::Unapprove("gha_7_1".into()), &SERIES).unwrap();
    stale.absorb(&edited);
    assert_eq!(stale.approvals, []);
    assert_eq!(stale.apply(&approve("2"), &SERIES).unwrap()["id"], "gha_7_2");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_comes_back_from_the_fence(bodies in prop::collection::vec("(```|maple|~~~|[\r\n|\\\\\"<@\u{2028}]|\\PC){0,30}", 1..4)) {
        let written = ledger(bodies.iter().map(|body| comment(body, Status::Open)).collect());
        let markdown = markdown::export(written.clone(), true);
        prop_assert_eq!(markdown.lines().count(), 10 + written.comments.len());
        prop_assert_eq!(read(&markdown), written);
    }
}
