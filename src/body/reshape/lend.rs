//! Values for places that have none: items for an empty list, from an earlier answer or else from
//! the schema, and for `mixed` a value for a field that no row has.

use super::job::Job;
use super::list::List;
use super::superjson::Types;
use super::{Dialect, data_of, find};
use crate::json::{Doc, Kind, Node, array};
use crate::shape::{Schema, sample_value};

/// How many schemas are sampled for one answer.
const SAMPLES: usize = 200;

/// Gives each list that has no items those that it had in an earlier answer.
pub fn from_recording<'d>(job: &mut Job<'d>, lists: &mut [List<'d>], recording: &'d Doc) {
    let Some(data) = data_of(recording, job.options.dialect) else { return };
    let mut types = Types::default();
    if job.options.dialect == Dialect::Superjson {
        types.read(recording.root());
        job.types.read(recording.root());
    }
    let schema = job.rules.of(job.data).map(|rule| rule.schema.clone());
    let lenders =
        find::lists(&mut Job::new(job.options, recording, data, job.headers, types, schema.as_ref()));
    job.adopt(data, schema.as_ref());
    for (list, lender) in lists.iter_mut().zip(lenders) {
        let same = list.node.raw_key() == lender.node.raw_key() && list.node.kind() == lender.node.kind();
        if same && list.items.is_empty() {
            list.items = lender.items;
        }
    }
}

/// The schemas that have been sampled.
pub struct Samples<'d> {
    schemas: Vec<Schema<'d>>,
}

impl<'d> Samples<'d> {
    /// Samples an item for each list that has none, or with `fields` each property of their rows.
    /// The samples come as one JSON array.
    pub fn new(job: &Job<'d>, lists: &[List<'d>], fields: bool) -> (Self, String) {
        let mut schemas: Vec<Schema> = Vec::new();
        let mut want = |schema: &Schema<'d>| {
            if schemas.len() < SAMPLES && schemas.iter().all(|known| known.identity() != schema.identity()) {
                schemas.push(schema.clone());
            }
        };
        for list in lists {
            if !fields && list.items.is_empty() {
                item_schema(job, list).iter().for_each(&mut want);
            }
            let rows = list.sample().iter().filter(|_| fields);
            for branch in rows
                .flat_map(|row| [*row].into_iter().chain(row.children()))
                .filter_map(|object| job.rules.branch(object))
            {
                branch.properties.iter().for_each(|property| want(branch.member(&property.name)));
            }
        }
        let sample = |schema| sample_value(schema, job.options.dialect).unwrap_or_else(|| "null".into());
        let json = array(&schemas.iter().map(sample).collect::<Vec<_>>());
        (Self { schemas }, json)
    }

    /// Makes the samples, indexed as `doc`, known to the job, and lends each empty list its own.
    pub fn lend(&self, job: &mut Job<'d>, lists: &mut [List<'d>], doc: &'d Doc) {
        for (mut value, schema) in doc.root().children().zip(&self.schemas) {
            if job.options.dialect == Dialect::Superjson {
                job.types.read(value);
                value = value.get("json").unwrap_or(value);
            }
            // Which fields a GraphQL operation selects is not known, so no record can be made up.
            let record = value.extent().any(|index| value.peer(index).kind() == Kind::Object);
            if value.kind() != Kind::Null && !(record && job.is_graphql()) {
                job.adopt(value, Some(schema));
                job.samples.push((schema.identity(), value));
            }
        }
        for list in lists.iter_mut().filter(|list| list.items.is_empty()) {
            list.items.extend(item_schema(job, list).and_then(|schema| sample_of(job, &schema)));
            list.sampled = !list.items.is_empty();
        }
    }
}

fn item_schema<'d>(job: &Job<'d>, list: &List) -> Option<Schema<'d>> {
    let items = job.rules.branch(list.node).filter(|_| list.node.kind() == Kind::Array)?.item(0);
    items.is_nullable().map(|_| items)
}

/// The sample of a schema, if one was made.
pub fn sample_of<'d>(job: &Job<'d>, schema: &Schema) -> Option<Node<'d>> {
    job.samples.iter().find(|(identity, _)| *identity == schema.identity()).map(|(_, value)| *value)
}
