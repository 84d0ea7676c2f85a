//! The `maple` command, and what it needs of its process.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use crate::connector::{BuiltIn, Connector};
use crate::convert::{from_js, host_error};
use crate::host::{JsHost, answer, optional_bytes};
use crate::task::promise;
use maple_backend::cli::{self, Terminal};
use maple_backend::connector::kinds::Kind;
use maple_backend::operation::{Driver, Environment, Launch, Missing, SchemaGenerator, StoreChoice};
use maple_backend::platform::HostResult;
use maple_backend::review::StoreResult;
use maple_web::js::{self, Outcome};

#[wasm_bindgen]
extern "C" {
    /// `terminal`, of pkg-template/maple.ts.
    type Process;
    #[wasm_bindgen(method)]
    fn variable(this: &Process, name: &str) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = importFrom)]
    fn import_from(this: &Process, path: &str, name: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn input(this: &Process, most: usize) -> Outcome<JsValue>;
    #[wasm_bindgen(method)]
    fn tell(this: &Process, text: &str);
    #[wasm_bindgen(method, js_name = showProgress)]
    fn show_progress(this: &Process, line: &str);
    #[wasm_bindgen(method, catch)]
    fn typescript(this: &Process) -> Outcome<Option<String>>;
    #[wasm_bindgen(method, catch)]
    fn generate(this: &Process, router: &str, export: &str) -> Outcome<JsValue>;

    #[wasm_bindgen(method, catch)]
    fn launch(this: &Process, launch: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn configure(this: &Process, path: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn absolute(this: &Process, path: &str) -> Outcome<String>;
    #[wasm_bindgen(method, catch, js_name = tryState)]
    fn try_state(this: &Process, state: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn prepare(this: &Process, launch: &JsValue) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = askPerson)]
    fn ask_person(this: &Process, question: &str) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch)]
    fn quit(this: &Process) -> Outcome<JsValue>;
}

/// Runs the `maple` command, and gives its exit code and its output.
#[wasm_bindgen]
pub fn command(terminal: JsValue, args: Vec<String>) -> Promise {
    promise(async move { Ok(js::data(&cli::run(&JsHost(terminal), &args).await)) })
}

impl JsHost {
    fn process(&self) -> &Process {
        self.0.unchecked_ref()
    }
}

impl Terminal for JsHost {
    async fn input(&self, most: usize) -> HostResult<Option<Vec<u8>>> {
        answer(self.process().input(most)).await.map(optional_bytes)
    }

    fn tell(&self, text: &str) {
        self.process().tell(text);
    }

    fn show_progress(&self, line: &str) {
        self.process().show_progress(line);
    }
}

impl Environment for JsHost {
    type Connector = Connector;

    fn variable(&self, name: &str) -> Option<String> {
        self.process().variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    async fn connect(&self, kind: &Kind, choice: &StoreChoice) -> StoreResult<Connector> {
        let built_in = match choice {
            StoreChoice::File { branch } => BuiltIn::files_here(self.clone(), branch),
            StoreChoice::GitHub(options) => BuiltIn::github_with_cache(options)?,
            StoreChoice::Module(path) => {
                let export = answer(self.process().import_from(path, kind.name)).await?;
                let label = format!("the export \"{}\" of {path}", kind.name);
                return Ok(Connector::new(kind, &label, export).map_err(host_error)?);
            }
        };
        Ok(Connector::built_in(choice.name(), built_in))
    }
}

impl SchemaGenerator for JsHost {
    fn typescript(&self) -> HostResult<Option<String>> {
        self.process().typescript().map_err(host_error)
    }

    async fn generate(&self, router: &str, export: &str) -> HostResult<Option<String>> {
        Ok(answer(self.process().generate(router, export)).await?.as_string())
    }
}

impl Driver for JsHost {
    async fn launch(&self, launch: &Launch) -> HostResult<Option<Missing>> {
        from_js(&answer(self.process().launch(&js::data(launch))).await?)
    }

    async fn configure(&self, path: &str) -> HostResult<bool> {
        Ok(answer(self.process().configure(path)).await?.is_truthy())
    }

    fn absolute(&self, path: &str) -> HostResult<String> {
        self.process().absolute(path).map_err(host_error)
    }

    async fn try_state(&self, state: &str) -> HostResult<()> {
        answer(self.process().try_state(&js::parse(state))).await.map(drop)
    }

    async fn prepare(&self, launch: &Launch) -> HostResult<()> {
        answer(self.process().prepare(&js::data(launch))).await.map(drop)
    }

    async fn ask_person(&self, question: &str) -> HostResult<Option<String>> {
        Ok(answer(self.process().ask_person(question)).await?.as_string())
    }

    async fn quit(&self) {
        drop(answer(self.process().quit()).await);
    }
}
