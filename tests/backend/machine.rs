//! Files, a network and a clock that a test can see into.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use maple_backend::connector::{FileOptions, FileStore};
use maple_backend::platform::{Clock, Files, Git, HostResult, Http, Random, Reader, Timer};
use maple_core::http::{Request, Response};

#[derive(Clone, Default)]
pub struct Memory {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    pub time: Rc<Cell<i64>>,
    pub branch: Rc<Cell<Option<&'static str>>>,
    pub sent: Rc<RefCell<Vec<Request>>>,
    pub answer: Rc<RefCell<Response>>,
    ids: Rc<Cell<u128>>,
}

impl Memory {
    pub fn paths(&self) -> Vec<String> {
        self.files.borrow().keys().cloned().collect()
    }

    pub fn store(&self, url: Option<&str>) -> FileStore<Self> {
        FileStore::new(
            self.clone(),
            FileOptions { cwd: "/app".into(), url: url.map(String::from), ..FileOptions::default() },
        )
    }
}

impl Clock for Memory {
    fn now(&self) -> i64 {
        self.time.get()
    }
}

impl Timer for Memory {
    async fn sleep(&self, milliseconds: i64) {
        self.time.update(|time| time + milliseconds);
    }
}

impl Random for Memory {
    fn random(&self) -> HostResult<u128> {
        Ok(self.ids.replace(self.ids.get() + 1))
    }
}

impl Git for Memory {
    async fn git(&self, _: &str, args: &[&str]) -> Option<String> {
        self.branch.get().map(|branch| if args[0] == "rev-parse" { "/main/.git\n" } else { branch }.into())
    }
}

impl Http for Memory {
    async fn send(&self, request: Request, _: usize) -> HostResult<Response> {
        self.sent.borrow_mut().push(request);
        Ok(self.answer.borrow().clone())
    }
}

impl Reader for Memory {
    async fn read(&self, path: &str, most: usize) -> HostResult<Option<Vec<u8>>> {
        Ok(self.files.borrow().get(path).map(|bytes| bytes.iter().copied().take(most + 1).collect()))
    }
}

impl Files for Memory {
    async fn write(&self, path: &str, bytes: &[u8]) -> HostResult<()> {
        self.files.borrow_mut().insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    async fn remove(&self, path: &str) -> HostResult<()> {
        self.files.borrow_mut().remove(path);
        Ok(())
    }

    async fn list(&self, folder: &str) -> HostResult<Vec<String>> {
        let name = |path: &String| Some(path.strip_prefix(folder)?.split('/').nth(1)?.to_owned());
        let mut names: Vec<_> = self.paths().iter().filter_map(name).collect();
        names.dedup();
        Ok(names)
    }
}
