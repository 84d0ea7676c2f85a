//! What Maple does on request, as functions from typed input to typed output. They parse no arguments, print
//! nothing and know no status codes: the command and the route do that.

mod comments;
mod config;
mod draft;
mod gate;
mod link;
mod plan;
mod review;
mod schema;
mod sweep;
mod workflow;

pub use comments::{Listing, NewApproval, approve, list_comments, reopen, resolve, unapprove};
pub use draft::{CheckedDraft, Draft, DraftError, MAX_SCREENSHOT_BYTES, add_comment};
pub use gate::{GateInput, GateOutput, Publication, UpdateError, check_gate, update_gate};
pub use link::{LinkError, LinkInput, LinkOutput, link};
pub use plan::{NoRecipe, PlanError, PlanInput, PlanOutput, plan};
pub use review::{Environment, Review, ReviewError, ReviewInput, StoreChoice};
pub use schema::{RouterDocument, SchemaError, SchemaGenerator, SchemaInput, describe_router};
pub use sweep::{Driver, Launch, Missing, SweepInput, Swept, merge_sweeps, sweep, sweep_in};
