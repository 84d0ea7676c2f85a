//! `fileRecipes` and `r2Recipes`: the built-in stores, as a host calls them.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::machine::Lent;
use super::task::spawn;
use super::{made, needed, setting};
use maple_backend::connector::RecipeStore;
use maple_backend::connector::file::{Local, Place};
use maple_backend::connector::s3::{Access, S3};
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

#[wasm_bindgen]
pub struct Store(Rc<BuiltIn>);

enum BuiltIn {
    File(Local<Lent>),
    S3(Box<S3<Lent>>),
}

#[wasm_bindgen]
impl Store {
    pub fn file(lent: JsValue, options: &JsValue) -> Result<Self, JsValue> {
        Ok(Self(Rc::new(BuiltIn::File(Local::new(Lent(lent), place(options)?)))))
    }

    pub fn s3(options: &JsValue) -> Result<Self, JsValue> {
        Ok(Self(Rc::new(BuiltIn::S3(Box::new(bucket("r2Recipes", options)?)))))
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

/// The options of every file connector.
pub fn place(options: &JsValue) -> Outcome<Place> {
    let text = |name| setting(options, name);
    Ok(Place {
        cwd: text("cwd")?.unwrap_or_default(),
        root: text("root")?,
        url: text("url")?,
        branch: text("branch")?,
    })
}

/// The bucket that the options of the function `maker` name.
pub fn bucket(maker: &str, options: &JsValue) -> Outcome<S3<Lent>> {
    let access = Access {
        bucket: needed(maker, options, "bucket")?,
        access_key_id: needed(maker, options, "accessKeyId")?,
        secret_access_key: needed(maker, options, "secretAccessKey")?,
        session_token: setting(options, "sessionToken")?,
        account_id: setting(options, "accountId")?,
        endpoint: setting(options, "endpoint")?,
        region: setting(options, "region")?,
        prefix: setting(options, "prefix")?,
    };
    made(maker, S3::new(Lent(options.clone()), access))
}
