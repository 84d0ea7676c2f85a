//! `/mock/schema` and `/mock/calls`: what the host's documents say.

use std::rc::Rc;

use serde_json::{Map, json};

use super::{Host, Reply, Route, answer, refusal};
use crate::describe::{Catalog, CatalogError, Listed, MAX_BYTES};
use maple_core::http::{Response, Url, decode_form};
use maple_core::json::Object;

const MAX_KEYS: usize = 100;
const MAX_QUERY: usize = 500;
const PAGE: usize = 20;

impl Route {
    pub(super) async fn schema(&self, host: &impl Host, url: &Url<'_>) -> Reply {
        let asked = url.pairs().filter(|(name, _)| *name == "key").take(MAX_KEYS + 1);
        let keys: Vec<_> = asked.map(|(_, key)| decode_form(key)).collect();
        if keys.is_empty() || keys.len() > MAX_KEYS {
            return Err(refusal(400, "Give the parameter \"key\" from 1 to 100 times."));
        }
        let catalog = catalog(host).await?;
        let (mut shapes, mut size, mut warnings) = (Object::new(), 0, Vec::new());
        for (position, key) in keys.iter().enumerate() {
            let is_new = !keys.iter().take(position).any(|earlier| earlier == key);
            let shape = is_new.then(|| catalog.shape(key, &mut warnings)).flatten();
            size += shape.as_ref().map_or(0, String::len);
            if size > MAX_BYTES {
                return Err(refusal(400, "These shapes come to over 64 MB. Ask for fewer keys at once."));
            }
            shapes = shapes.raw_if(key, shape.as_deref());
        }
        warnings.retain(|warning| self.logged.borrow_mut().insert(warning.clone()));
        warnings.iter().for_each(|warning| host.warn(warning));
        Ok(answer(Object::new().raw("shapes", &shapes.end()).end()))
    }
}

pub async fn calls(host: &impl Host, url: &Url<'_>) -> Reply {
    let query = url.param("q").unwrap_or_default().to_lowercase();
    if query.chars().count() > MAX_QUERY {
        return Err(refusal(400, "The parameter \"q\" is over the limit of 500 characters."));
    }
    let cursor =
        url.param("cursor").filter(|cursor| !cursor.is_empty()).map_or(Ok(0), |cursor| cursor.parse());
    let skipped: usize =
        cursor.map_err(|_| refusal(400, "The cursor must be the \"next\" of the page before."))?;
    let catalog = catalog(host).await?;
    let matches = |call: &&Listed| {
        let text =
            [&call.method, &call.path, call.summary.as_deref().unwrap_or_default()].join(" ").to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut seen = std::collections::HashSet::new();
    let mut found = catalog.calls().filter(|call| seen.insert(&call.key)).filter(matches).skip(skipped);
    let mut page = Map::from_iter([("calls".into(), json!(found.by_ref().take(PAGE).collect::<Vec<_>>()))]);
    page.extend(found.next().map(|_| ("next".into(), (skipped + PAGE).to_string().into())));
    Ok(answer(json!(page).to_string()))
}

pub async fn catalog(host: &impl Host) -> Result<Rc<Catalog>, Response> {
    host.catalog().await.map_err(|problem| {
        host.warn(&problem.to_string());
        refusal(
            if matches!(problem, CatalogError::FunctionTimedOut(_)) { 502 } else { 500 },
            &problem.to_string(),
        )
    })
}
