//! `sparse`: whatever the body proves may be missing is missing everywhere. Ids, tags, the lists and
//! their page fields stay.

use super::job::Job;
use super::list::List;
use super::survey::Survey;
use crate::json::{Kind, Node};

pub fn apply<'d>(job: &mut Job<'d>, lists: &[List<'d>]) {
    let roots = job.roots();
    lists.iter().flat_map(|list| &list.fields).for_each(|field| job.keep(field.node));
    let survey = Survey::new(job, &roots);
    let mut thinner = Thinner { job, survey, lists, thinned: 0 };
    for root in roots {
        thinner.walk(root);
    }
    match thinner.thinned {
        0 => job.remark(None, &["nothing shows that a field may be missing"]),
        thinned => job.tally(None, ["nulled or left out", " "], thinned as u64, "value"),
    }
}

struct Thinner<'t, 'd> {
    job: &'t mut Job<'d>,
    survey: Survey<'d>,
    /// The lists that the walk has yet to pass.
    lists: &'t [List<'d>],
    thinned: usize,
}

impl<'d> Thinner<'_, 'd> {
    fn walk(&mut self, parent: Node<'d>) {
        for node in parent.children() {
            let field = self.survey.field_of(node).filter(|field| !field.essential);
            let optional = field.is_some_and(|field| self.survey.is_optional(field));
            let null = field.and_then(|field| field.null).filter(|_| node.kind() != Kind::Null);
            if !optional && null.is_none() && node.is_empty() || self.job.is_kept(node) {
                continue;
            }
            match null {
                _ if !optional && null.is_none() || self.holds_a_list(node) => {
                    self.walk(node);
                    continue;
                }
                // The witness is copied, since under superjson it may stand for `undefined`.
                Some(null) if !optional => self.job.edits.copy(node, null),
                _ => self.job.edits.remove(node),
            }
            self.thinned += 1;
        }
    }

    fn holds_a_list(&mut self, node: Node) -> bool {
        while let [passed, rest @ ..] = self.lists {
            if passed.node.index() >= node.index() {
                return node.holds(passed.node);
            }
            self.lists = rest;
        }
        false
    }
}
