//! The gate's table, the fence and the ledger. tests/server has the stores and the endpoints.

use maple_backend::review::{
    Approval, Comment, Conclusion, GateOptions, GateReason, IdPrefix, Ledger, Reason, Status, decide, fence,
    markdown,
};
use proptest::prelude::*;
use serde_json::json;

const PREFIX: IdPrefix = IdPrefix { store: "gh", scope: "7" };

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
    ledger.append(&comments, &PREFIX);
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
        (None, json!({ "hasReview": false, "statusTracked": false }), Neutral, GateReason::NoReview),
        (None, json!({ "statusTracked": false }), Neutral, GateReason::Unreadable),
        (Some(&open[..]), json!({ "statusTracked": false }), Neutral, GateReason::StatusUntracked),
        (Some(&open), json!({ "requireApproval": true }), Blocked, GateReason::CommentsOpen),
        (Some(&[comment("a", Status::NeedsReverify)]), json!({}), Blocked, GateReason::CommentsOpen),
        (Some(&[comment("a", Status::Orphaned)]), json!({}), Blocked, GateReason::CommentsOpen),
        (Some(&open), json!({ "blockOn": ["orphaned"] }), Clear, GateReason::AllResolved),
        (
            Some(&resolved),
            json!({ "requireApproval": true, "commit": "abc" }),
            Neutral,
            GateReason::ApprovalUntracked,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved }),
            Neutral,
            GateReason::ApprovalUntracked,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": [], "commit": "abc" }),
            Blocked,
            GateReason::AwaitingApproval,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved, "commit": "abcd" }),
            Blocked,
            GateReason::AwaitingApproval,
        ),
        (
            Some(&[]),
            json!({ "requireApproval": true, "approvals": approved, "commit": "abc" }),
            Clear,
            GateReason::NoComments,
        ),
        (Some(&resolved), json!({}), Clear, GateReason::AllResolved),
    ] {
        let verdict = decide(comments, &serde_json::from_value::<GateOptions>(facts.clone()).unwrap());
        assert_eq!((verdict.conclusion, verdict.reason), (conclusion, reason), "{facts}");
    }
}

#[test]
fn a_summary_fits_a_check_run_whatever_is_open() {
    let mut comments = vec![mocked(&"@".repeat(4_000), Status::Open, 600); 500];
    comments.iter_mut().for_each(|comment| comment.context.url += &"|".repeat(30));
    let verdict = decide(Some(&comments), &GateOptions::default());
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
        full.set_status(&format!("gh_7_{number}"), Status::Resolved, None).unwrap();
    }
    assert_eq!(read(&markdown::post(full.clone(), false).unwrap()), full);
}

#[test]
fn a_withdrawn_approval_does_not_come_back_and_its_id_is_not_reused() {
    let approval = |at: &str| Approval { at: at.into(), ..Approval::default() };
    let mut stale = Ledger::empty();
    stale.approve(&approval("1"), &PREFIX);
    let mut edited = stale.clone();
    edited.unapprove("gha_7_1").unwrap();
    stale.absorb(&edited);
    assert_eq!(stale.approvals, []);
    assert_eq!(stale.approve(&approval("2"), &PREFIX).id, "gha_7_2");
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
