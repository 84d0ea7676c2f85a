//! What the route and the connectors need of the machine they run on. The edge implements these
//! over JavaScript, and the native tests over memory.

#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future needs to be Send")]

use maple_core::http::{Request, Response};

/// A value, or a sentence for the host's log.
pub type Fallible<T> = Result<T, String>;

pub trait Clock {
    /// Milliseconds since 1970.
    fn now(&self) -> i64;
}

pub trait Timer {
    async fn sleep(&self, milliseconds: i64);
}

pub trait Http {
    /// Fails if the answer's body is longer than `most` bytes.
    async fn send(&self, request: Request, most: usize) -> Fallible<Response>;
}

/// A body that arrives in pieces.
pub trait Body {
    async fn next(&mut self) -> Fallible<Option<Vec<u8>>>;

    /// All of it, or `None` as soon as it proves longer than `most` bytes.
    async fn capped(&mut self, most: usize) -> Fallible<Option<Vec<u8>>> {
        let mut whole = Vec::new();
        while let Some(piece) = self.next().await? {
            if whole.len() + piece.len() > most {
                return Ok(None);
            }
            whole.extend(piece);
        }
        Ok(Some(whole))
    }
}

pub trait Reader {
    /// A file's bytes, or `None` if there is no such file. Stops one byte past `most`.
    async fn read(&self, path: &str, most: usize) -> Fallible<Option<Vec<u8>>>;
}

pub trait Files: Reader {
    /// Makes the folders above a file, and puts it in place whole or not at all.
    async fn write(&self, path: &str, bytes: &[u8]) -> Fallible<()>;
    /// A missing file is no failure.
    async fn remove(&self, path: &str) -> Fallible<()>;
    /// The names in a folder; none if it is missing.
    async fn list(&self, folder: &str) -> Fallible<Vec<String>>;
}
