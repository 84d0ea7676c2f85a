//! The rows that a state adds to a list. Each is written out as soon as the next comes, since a row's
//! edits take many times its bytes, in small blocks. Wasm memory would grow a page at a time for
//! those, and once it is large each growth can cost a garbage collection.

use super::Dialect;
use super::job::Job;
use super::list::List;
use crate::json::{Edits, Node};

pub struct Padding<'d> {
    list: Node<'d>,
    /// How many rows there are.
    pub len: usize,
    /// The rows that are not written yet.
    held: Vec<Edits<'d>>,
    /// A row that has been written, whose memory the next can use.
    spare: Option<Edits<'d>>,
}

impl<'d> Padding<'d> {
    pub fn new(list: &List<'d>) -> Self {
        Self { list: list.node, len: 0, held: Vec::new(), spare: None }
    }

    /// A row that is `item`, with no edits yet.
    pub fn start(&mut self, item: Node<'d>) -> Edits<'d> {
        let mut row = self.spare.take().unwrap_or_else(|| Edits::of(item));
        row.reset(item);
        row
    }

    /// Adds a row. The body may have no other edit until [`Padding::finish`].
    pub fn push(&mut self, job: &mut Job<'d>, row: Edits<'d>) {
        self.write(job);
        self.held.push(row);
        self.len += 1;
    }

    /// Puts the rest of the rows into the body, and gives the last.
    pub fn finish(mut self, job: &mut Job<'d>) -> Option<Edits<'d>> {
        self.write(job);
        let Some(last) = self.held.last().cloned() else { return self.spare.filter(|_| self.len > 0) };
        job.edits.append(self.list, self.held);
        Some(last)
    }

    fn write(&mut self, job: &mut Job<'d>) {
        // superjson's annotations follow each value through the edits, so those must be kept.
        if job.options.dialect != Dialect::Superjson
            && let Some(row) = self.held.pop()
        {
            job.edits.append_written(self.list, &row);
            self.spare = Some(row);
        }
    }
}
