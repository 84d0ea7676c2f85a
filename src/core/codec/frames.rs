//! What a codec gives for an answer that the page reads as it comes.

use super::Answer;

/// What becomes of one call of the page's request.
pub enum Slot {
    /// The server answers it, in this stream.
    Sent,
    /// It has its answer already.
    Answered(Answer),
    /// Another rewriter will answer it, later or never.
    Later,
}

/// Gives the answer that replaces the server's for the call at a position, if any.
pub type Visit<'a> = &'a mut dyn FnMut(usize, Answer) -> Option<Answer>;

/// Rewrites one stream from the server into the page's.
pub trait FrameRewriter {
    /// Takes bytes from the server, cut anywhere, and gives the whole frames that they complete.
    fn push(&mut self, piece: &[u8], visit: Visit) -> Vec<u8>;

    /// The frames of a stream that the server never began, given an answer for each call sent.
    fn without_server(&mut self, answers: &[Answer]) -> Vec<u8>;

    /// The rewriter for a call that is `Later` here. It is sent by itself, and its frames join this stream.
    fn late(&self, position: usize) -> Box<dyn FrameRewriter>;
}
