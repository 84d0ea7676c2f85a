//! The gate's verdict as a check run. Blocked is a run still in progress: it holds the merge, and
//! sends nobody word of a failure.

use serde_json::{Map, Value, json};

use super::{GitHub, TokenSource, number, text};
use crate::connector::{Gate, GateReport};
use crate::platform::{Clock, Http};
use crate::review::{Conclusion, GateReason, Reason, StoreResult, Verdict};
use maple_core::http::encode;

const CHECK: &str = "maple/visual-review";
const MAX_SUMMARY_BYTES: usize = 65_535;

impl<P: Clock + Http + TokenSource> GitHub<P> {
    /// The verdict that was last published on a commit.
    pub async fn verdict(&self, sha: &str) -> StoreResult<Option<Verdict>> {
        Ok(self.latest_run(sha).await?.as_ref().and_then(verdict))
    }

    async fn latest_run(&self, sha: &str) -> StoreResult<Option<Value>> {
        if sha.is_empty() || !sha.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Reason::Argument.because("sha must be a commit's hex digits"));
        }
        let runs = self
            .get(&format!("/commits/{sha}/check-runs?check_name={}&filter=latest", encode(CHECK)))
            .await?;
        let runs = runs.get("check_runs").and_then(Value::as_array).into_iter().flatten();
        Ok(runs.max_by_key(|run| number(run, "id").ok()).cloned())
    }
}

impl<P: Clock + Http + TokenSource> Gate for GitHub<P> {
    async fn publish(&self, report: &GateReport) -> StoreResult<()> {
        let (new, run) = (&report.verdict, self.latest_run(&report.sha).await?);
        let summary = new.summary.get(..new.summary.floor_char_boundary(MAX_SUMMARY_BYTES));
        let conclusion = match new.conclusion {
            Conclusion::Blocked => None,
            Conclusion::Clear => Some("success"),
            Conclusion::Neutral => Some("neutral"),
        };
        let fields = [
            ("name", json!(CHECK)),
            ("status", json!(conclusion.map_or("in_progress", |_| "completed"))),
            ("conclusion", json!(conclusion)),
            ("external_id", json!(json!([new.reason, new.open, new.total]).to_string())),
            ("details_url", json!(report.review_url)),
            ("output", json!({ "title": new.title, "summary": summary })),
        ];
        let fields = fields.into_iter().filter(|(_, value)| !value.is_null());
        let mut body: Map<_, _> = fields.map(|(name, value)| (name.to_owned(), value)).collect();
        // A completed run cannot be put back in progress, and only the app that made a run may change it.
        if let Some(run) = run.filter(|run| conclusion.is_some() || text(run, "/status") != "completed") {
            let path = format!("/check-runs/{}", number(&run, "id")?);
            if self.send("PATCH", &path, Some(body.clone().into()), &[403, 404]).await?.status == 200 {
                return Ok(());
            }
        }
        body.insert("head_sha".into(), json!(report.sha));
        self.send("POST", "/check-runs", Some(body.into()), &[]).await.map(drop)
    }
}

fn verdict(run: &Value) -> Option<Verdict> {
    let (reason, open, total): (GateReason, _, _) = serde_json::from_str(text(run, "/external_id")).ok()?;
    let conclusion = match text(run, "/conclusion") {
        "success" => Conclusion::Clear,
        "neutral" => Conclusion::Neutral,
        _ => Conclusion::Blocked,
    };
    let [title, summary] = ["/output/title", "/output/summary"].map(|at| text(run, at).to_owned());
    Some(Verdict { conclusion, reason, title, summary, open, total })
}
