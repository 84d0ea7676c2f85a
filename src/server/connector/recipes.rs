//! Recipe stores: `fileRecipes` and `r2Recipes` as a host calls them, and any store as the route calls it.

use std::rc::Rc;

use js_sys::{Date, Promise};
use wasm_bindgen::prelude::*;

use super::options::{bucket, file_options};
use crate::convert::{host_error, plain_error};
use crate::host::JsHost;
use crate::task::{promise, wait_for_host};
use maple_backend::connector::{FileStore, RecipeStore, S3};
use maple_backend::review::StoreResult;
use maple_core::recipe::Recipe;
use maple_web::js::{self, Outcome};
use maple_web::options::refuse;

members!(struct GivenTerms { expires_at: "expiresAt" });

#[wasm_bindgen]
extern "C" {
    /// Any object with `put` and `get`.
    pub type HostRecipes;
    #[wasm_bindgen(method, catch, js_name = put)]
    fn call_put(this: &HostRecipes, recipe: &JsValue, terms: &Terms) -> Outcome<JsValue>;
    #[wasm_bindgen(method, catch, js_name = get)]
    fn call_get(this: &HostRecipes, id: &str) -> Outcome<JsValue>;

    type Terms;
    #[wasm_bindgen(method, setter = expiresAt)]
    fn set_expires_at(this: &Terms, date: &Date);

    #[wasm_bindgen(js_name = Date)]
    type ParsedDate;
    #[wasm_bindgen(constructor, catch, js_class = "Date")]
    fn new(value: &JsValue) -> Outcome<ParsedDate>;
}

impl RecipeStore for HostRecipes {
    async fn put(&self, recipe: &Recipe, expires_at: i64) -> StoreResult<String> {
        let terms: Terms = js::blank();
        terms.set_expires_at(&Date::new(&(expires_at as f64).into()));
        Ok(wait_for_host(self.call_put(&js::parse(&recipe.to_json()), &terms))
            .await?
            .as_string()
            .unwrap_or_default())
    }

    async fn get(&self, id: &str) -> StoreResult<Option<Recipe>> {
        let stored = wait_for_host(self.call_get(id)).await?;
        Ok(stored.is_truthy().then(|| js::recipe(&stored).map_err(host_error)).transpose()?)
    }
}

/// A built-in recipe store.
#[wasm_bindgen]
pub struct Recipes(Rc<Medium>);

enum Medium {
    Files(FileStore<JsHost>),
    S3(Box<S3<JsHost>>),
}

#[wasm_bindgen]
impl Recipes {
    pub fn file(machine: JsValue, options: JsValue) -> Result<Self, JsValue> {
        Ok(Self(Rc::new(Medium::Files(FileStore::new(JsHost(machine), file_options(options)?)))))
    }

    pub fn s3(options: JsValue) -> Result<Self, JsValue> {
        Ok(Self(Rc::new(Medium::S3(bucket("r2Recipes", options)?.into()))))
    }

    /// Gives the new id.
    pub fn put(&self, recipe: JsValue, terms: JsValue) -> Promise {
        let medium = self.0.clone();
        promise(async move {
            let recipe = js::recipe(&recipe)?;
            let expires_at =
                ParsedDate::new(&GivenTerms(terms).expires_at()?.value)?.unchecked_into::<Date>().get_time();
            if !expires_at.is_finite() {
                return refuse("expiresAt", "a Date");
            }
            let id = match &*medium {
                Medium::Files(store) => store.put(&recipe, expires_at as i64).await,
                Medium::S3(store) => store.put(&recipe, expires_at as i64).await,
            };
            id.map(JsValue::from).map_err(plain_error)
        })
    }

    /// Gives the recipe, or `null`.
    pub fn get(&self, id: &JsValue) -> Promise {
        let (medium, id) = (self.0.clone(), id.as_string().unwrap_or_default());
        promise(async move {
            let recipe = match &*medium {
                Medium::Files(store) => store.get(&id).await,
                Medium::S3(store) => store.get(&id).await,
            };
            Ok(recipe.map_err(plain_error)?.map_or(JsValue::NULL, |recipe| js::parse(&recipe.to_json())))
        })
    }
}
