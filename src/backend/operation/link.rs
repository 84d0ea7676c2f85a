//! A recipe to a link, and a link to its recipe.

use crate::describe::decode;
use crate::platform::{HostError, Http};
use maple_core::http::{Request, Url};
use maple_core::mask::LeftOut;
use maple_core::recipe::{MAX_BYTES, Recipe, link};

pub struct LinkInput<'a> {
    /// A recipe's JSON, or a link.
    pub text: &'a str,
    /// What an error calls the text, such as its file's name.
    pub name: &'a str,
    /// The page to link to.
    pub page: Option<&'a str>,
    /// Where a short link's server has Maple's route.
    pub base_path: &'a str,
}

pub enum LinkOutput {
    /// The input was a link, and no page was named.
    Recipe(Recipe),
    Link {
        /// The query string alone, if no page was named.
        link: String,
        left_out: LeftOut,
        /// The recipe's route, if the page is not on it.
        other_route: Option<String>,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("{0} has no maple-mock parameter. Use the box's Copy link, and quote the link")]
    NoParameter(String),
    #[error("{name} cannot be read: {problem}")]
    InvalidRecipe { name: String, problem: String },
    #[error("a short link needs its whole address, and an id of 32 characters. It may be cut short")]
    CutShort,
    #[error("{url} failed: {cause}")]
    Unreachable { url: String, cause: HostError },
    #[error(
        "{url} answered {status} and no recipe. The link may have expired; if the route is elsewhere, give --route"
    )]
    NotStored { url: String, status: u16 },
}

pub async fn link(http: &impl Http, input: &LinkInput<'_>) -> Result<LinkOutput, LinkError> {
    let (text, name) = (input.text.trim(), input.name.to_owned());
    let is_json = text.starts_with('{') || (text.contains('{') && link::read(text).is_none());
    let recipe = match link::read_id(text).filter(|_| !is_json) {
        Some(id) => fetch(http, text, id, input.base_path).await?,
        None if is_address(text) && link::read(text).is_none() => return Err(LinkError::NoParameter(name)),
        None => if is_json { Recipe::parse(text) } else { link::read_pasted(text) }
            .map_err(|invalid| LinkError::InvalidRecipe { name, problem: invalid.message() })?,
    };
    if !is_json && input.page.is_none() {
        return Ok(LinkOutput::Recipe(recipe));
    }
    let link::Shared { link, left_out } = link::share(input.page.unwrap_or_default(), &recipe);
    let is_elsewhere = input.page.is_some_and(|page| !recipe.applies_at(page));
    Ok(LinkOutput::Link { link, left_out, other_route: recipe.route.filter(|_| is_elsewhere) })
}

impl LinkInput<'_> {
    /// Whether some text is itself a link, and not the name of a file.
    pub fn is_link(text: &str) -> bool {
        is_address(text) || link::read(text).is_some()
    }
}

fn is_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

async fn fetch(http: &impl Http, link: &str, id: &str, base_path: &str) -> Result<Recipe, LinkError> {
    if !link::is_id(id) || !is_address(link) {
        return Err(LinkError::CutShort);
    }
    let url = format!("{}{}/mock/recipes/{id}", Url::new(link).origin, base_path.trim_end_matches('/'));
    let request = Request { method: "GET".to_owned(), url: url.clone(), ..Request::default() };
    let response = http
        .send(request, MAX_BYTES)
        .await
        .map_err(|cause| LinkError::Unreachable { url: url.clone(), cause })?;
    let recipe = Recipe::parse(&decode(&response.body)).ok().filter(|_| response.status == 200);
    recipe.ok_or(LinkError::NotStored { url, status: response.status })
}
