//! What a state tells the reviewer. Changes come first, so that they are never crowded out by lists that stayed.

use super::list::List;
use crate::json::{Kind, Node};
use crate::words::counted;

/// How many remarks a note spells out.
const REMARKS: usize = 4;

pub struct Notes<'d> {
    /// Where the paths of lists start.
    data: Node<'d>,
    changes: Vec<String>,
    others: Vec<String>,
}

impl<'d> Notes<'d> {
    pub fn new(data: Node<'d>) -> Self {
        Self { data, changes: Vec::new(), others: Vec::new() }
    }

    /// Says what changed, in a list or in the whole body.
    pub fn change(&mut self, about: Option<&List>, text: String) {
        add(&mut self.changes, self.data, about, text);
    }

    /// Says why something did not change, or what to know about a change.
    pub fn remark(&mut self, about: Option<&List>, text: &str) {
        add(&mut self.others, self.data, about, text.into());
    }

    /// Says how many of something a state changed, or else why there were none.
    pub fn tally(&mut self, about: Option<&List>, verb: &str, count: usize, noun: &str, none: &str) {
        match count {
            0 => self.remark(about, none),
            _ => self.change(about, [verb, " ", &counted(count, noun)].concat()),
        }
    }

    /// The whole note, if anything was said.
    pub fn take(&mut self) -> Option<String> {
        let mut all = std::mem::take(&mut self.changes);
        all.append(&mut self.others);
        if all.len() > REMARKS {
            all.truncate(REMARKS);
            all.push("and more".into());
        }
        if all.len() > 1 { Some(all.join("; ")) } else { all.pop() }
    }
}

fn add(remarks: &mut Vec<String>, data: Node, about: Option<&List>, text: String) {
    if remarks.len() <= REMARKS {
        let name = about.filter(|list| !list.alone).map(|list| path(data, list.node)).unwrap_or_default();
        remarks.push(if name.is_empty() { text } else { name + ": " + &text });
    }
}

/// The dotted path from `top` to a value inside it, as the `list` and `id` options take it.
pub fn path(mut top: Node, node: Node) -> String {
    let mut steps = Vec::new();
    while let Some((at, step)) = top.children().enumerate().find(|(_, child)| child.holds(node)) {
        steps.push(if top.kind() == Kind::Array { at.to_string() } else { step.key().into_owned() });
        top = step;
    }
    steps.join(".")
}
