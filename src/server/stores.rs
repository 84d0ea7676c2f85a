//! `fileRecipes` and `r2Recipes`: the built-in stores, as a host calls them.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::task::spawn;
use super::text_option;
use crate::connector::RecipeStore;
use crate::connector::file::{FileRecipes, Place};
use crate::connector::s3::{Access, S3Recipes};
use crate::js::{self, Outcome};
use crate::options::refuse;

#[wasm_bindgen]
pub struct Store(Rc<BuiltIn>);

enum BuiltIn {
    File(FileRecipes<Lent>),
    S3(Box<S3Recipes<Lent>>),
}

#[wasm_bindgen]
impl Store {
    pub fn file(lent: JsValue, options: &JsValue) -> Result<Self, JsValue> {
        let text = |name| text_option(options, name);
        let place = Place { cwd: text("cwd")?.unwrap_or_default(), root: text("root")?, url: text("url")? };
        Ok(Self(Rc::new(BuiltIn::File(FileRecipes::new(Lent(lent), place)))))
    }

    pub fn s3(options: JsValue) -> Result<Self, JsValue> {
        // A value from an environment variable may be empty, or end in a newline.
        let text = |name| -> Outcome<_> {
            Ok(text_option(&options, name)?
                .map(|text| text.trim().to_owned())
                .filter(|text| !text.is_empty()))
        };
        let needed = |name| text(name)?.map_or_else(|| refuse(&format!("r2Recipes' {name}"), "given"), Ok);
        let access = Access {
            bucket: needed("bucket")?,
            access_key_id: needed("accessKeyId")?,
            secret_access_key: needed("secretAccessKey")?,
            session_token: text("sessionToken")?,
            account_id: text("accountId")?,
            endpoint: text("endpoint")?,
            region: text("region")?,
            prefix: text("prefix")?,
        };
        let store = S3Recipes::new(Lent(options), access)
            .map_err(|problem| js::error("TypeError", &format!("Maple Mock: in r2Recipes, {problem}.")))?;
        Ok(Self(Rc::new(BuiltIn::S3(Box::new(store)))))
    }

    /// A task that gives the new id.
    pub fn put(&self, recipe: JsValue, terms: JsValue) -> u32 {
        let store = self.0.clone();
        spawn(async move {
            let recipe = js::recipe(&recipe)?;
            let date = js::call(&js::construct("Date", &[&js::get(&terms, "expiresAt")])?, "getTime", &[])?;
            let Some(expires_at) = date.as_f64().filter(|ms| ms.is_finite()) else {
                return refuse("expiresAt", "a Date");
            };
            let id = match &*store {
                BuiltIn::File(store) => store.put(&recipe, expires_at as i64).await,
                BuiltIn::S3(store) => store.put(&recipe, expires_at as i64).await,
            };
            id.map(JsValue::from).map_err(|cause| js::error("Error", &cause))
        })
    }

    /// A task that gives the recipe, or `null`.
    pub fn get(&self, id: &JsValue) -> u32 {
        let (store, id) = (self.0.clone(), id.as_string().unwrap_or_default());
        spawn(async move {
            let recipe = match &*store {
                BuiltIn::File(store) => store.get(&id).await,
                BuiltIn::S3(store) => store.get(&id).await,
            };
            let recipe = recipe.map_err(|cause| js::error("Error", &cause))?;
            Ok(recipe.map_or(JsValue::NULL, |recipe| js::parse(&recipe.to_json())))
        })
    }
}
