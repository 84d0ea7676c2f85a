//! What the route and the connectors need of the machine they run on. The edge implements these
//! over JavaScript, and the native tests over memory.

use maple_core::http::{Request, Response};

/// A failure of the machine, or of a function that the host wrote.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum HostError {
    /// What it threw, in its own words.
    #[error("{0}")]
    Threw(String),
    #[error("it gave no answer in {ms} ms")]
    TimedOut { ms: f64 },
    /// It gave something that it may not. The text says what was expected.
    #[error("{0}")]
    WrongAnswer(&'static str),
    #[error("its answer is too long")]
    TooLong,
}

pub type HostResult<T> = Result<T, HostError>;

impl HostError {
    pub fn is_timeout(&self) -> bool {
        matches!(self, Self::TimedOut { .. })
    }
}

pub trait Clock {
    /// Milliseconds since 1970.
    fn now(&self) -> i64;
}

pub trait Timer {
    async fn sleep(&self, milliseconds: i64);
}

pub trait Random {
    /// From a source fit for secrets.
    fn random(&self) -> HostResult<u128>;
}

pub trait Http {
    /// Fails if the answer's body is longer than `most` bytes.
    async fn send(&self, request: Request, most: usize) -> HostResult<Response>;
}

/// A body that arrives in pieces.
pub trait Body {
    async fn next(&mut self) -> HostResult<Option<Vec<u8>>>;

    /// All of it, or `None` as soon as it proves longer than `most` bytes.
    async fn capped(&mut self, most: usize) -> HostResult<Option<Vec<u8>>> {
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
    async fn read(&self, path: &str, most: usize) -> HostResult<Option<Vec<u8>>>;
}

pub trait Files: Reader {
    /// Makes the folders above a file, and puts it in place whole or not at all.
    async fn write(&self, path: &str, bytes: &[u8]) -> HostResult<()>;
    /// A missing file is no failure.
    async fn remove(&self, path: &str) -> HostResult<()>;
    /// The names in a folder; none if it is missing.
    async fn list(&self, folder: &str) -> HostResult<Vec<String>>;
}

pub trait Git {
    /// What a git command prints in a folder, or `None` if it fails.
    async fn git(&self, cwd: &str, args: &[&str]) -> Option<String>;

    /// The one line that it prints.
    async fn git_line(&self, cwd: &str, args: &[&str]) -> Option<String> {
        self.git(cwd, args).await.map(|printed| printed.trim().to_owned()).filter(|line| !line.is_empty())
    }

    /// Not by `--short`, which gives `heads/x` when a tag is named `x` too.
    async fn checked_out(&self, cwd: &str) -> Option<String> {
        let name = self.git_line(cwd, &["symbolic-ref", "--quiet", "HEAD"]).await?;
        Some(name.strip_prefix("refs/heads/").unwrap_or(&name).to_owned())
    }
}
