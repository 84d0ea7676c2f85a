//! `sparse`: whatever may be missing is missing everywhere, by the schema or by what the body proves.
//! Ids, tags, the lists and their page fields stay.

use super::job::Job;
use super::list::List;
use super::name::scalar_in;
use super::survey::Survey;
use super::vocabulary::OWN;
use crate::json::{Edits, Kind, Node};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) {
    let roots = job.roots();
    let mut needed = vec![false; job.data.extent().end];
    for list in lists {
        let fields = list.fields.iter().map(|field| field.node).filter(|field| field.same_document(job.data));
        for node in fields.chain([list.node]) {
            needed.get_mut(node.index()).into_iter().for_each(|needed| *needed = true);
        }
    }
    lists.iter().flat_map(|list| &list.fields).for_each(|field| job.keep(field.node));
    let edits = std::mem::replace(&mut job.edits, Edits::of(job.data));
    let mut thinner = Thinner { job, survey: Survey::new(job, &roots), needed, edits };
    for root in roots {
        thinner.walk(root, job.options.list.is_none());
    }
    job.edits = thinner.edits;
    job.notes.tally(
        None,
        "nulled or left out",
        job.edits.len(),
        "value",
        "nothing shows that a field may be missing",
    );
}

struct Thinner<'t, 'd> {
    job: &'t Job<'d>,
    survey: Survey<'d>,
    /// By a value's index, whether it is a list or a page field.
    needed: Vec<bool>,
    edits: Edits<'d>,
}

impl<'d> Thinner<'_, 'd> {
    /// `outer` says that only envelopes enclose `parent`'s members.
    fn walk(&mut self, parent: Node<'d>, outer: bool) {
        let outer = outer && parent.kind() == Kind::Object && scalar_in(parent, OWN).is_none();
        for node in parent.children() {
            let field = self.survey.field_of(node).filter(|field| !field.essential);
            let optional = field.is_some_and(|field| self.survey.is_optional(self.job, field, node));
            let nullable =
                field.filter(|field| node.kind() != Kind::Null && field.is_nullable(self.job, node));
            if !optional && nullable.is_none() && node.is_empty() || self.job.is_kept(node) {
                continue;
            }
            // In `{ user: { … } }`, the user is the answer rather than a field of it.
            let is_answer = outer
                && node.kind() == Kind::Object
                && (node.raw().len() * 2 > parent.raw().len()
                    || node.extent().len() + 1 == parent.extent().len());
            let needed = || self.needed.get(node.extent()).is_some_and(|inside| inside.contains(&true));
            match nullable {
                _ if !optional && nullable.is_none() || is_answer || needed() => self.walk(node, is_answer),
                Some(field) if !optional => field.nullify(self.job, node, &mut self.edits),
                _ => self.edits.remove(node),
            }
        }
    }
}
