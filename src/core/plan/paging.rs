//! Which request asks for a given page of a call. It is worked out in the page, from the call's own arguments and
//! answer, so that no planner needs either.

use serde::{Deserialize, Serialize};

use crate::http::{Url, decode_form};
use crate::json::{Doc, Kind, Node};
use crate::recipe::Wanted;
use crate::words::{listed, split};

const PAGE: &str = "page pagenumber pagenum pageno pageindex currentpage";
const OFFSET: &str = "offset skip start startat startindex startrow from pageoffset";
const SIZE: &str = "limit size perpage pagesize pagelimit take top first maxresults";
const CURSOR: &str = "cursor after pagetoken nexttoken continuationtoken marker";

/// How a call's requests tell its pages apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Paging {
    #[default]
    Unknown,
    /// Each answer gives a token for the next page.
    Cursor,
    /// An argument that is `first` on the first page, and grows by `step`.
    Counted {
        name: String,
        first: u64,
        step: u64,
        /// Whether the request for the first page has it too.
        always: bool,
    },
    /// An argument such as `range=[0,9]`.
    Range { name: String, step: u64 },
}

/// A name and a number, from a request or an answer.
type Numbers = Vec<(String, u64)>;

/// Whether a name, or the end of a dotted one, is in a vocabulary: `page[number]` and `input.page` are pages.
fn is_one_of(vocabulary: &str, name: &str) -> bool {
    listed(vocabulary, &split(name.rsplit('.').next().unwrap_or(name)).concat())
}

fn values<'a>(
    numbers: &'a Numbers,
    vocabulary: &'a str,
) -> impl DoubleEndedIterator<Item = &'a (String, u64)> {
    numbers.iter().filter(move |(name, _)| is_one_of(vocabulary, name))
}

/// The members of an answer that are in no list.
fn envelope(value: Node<'_>) -> Vec<Node<'_>> {
    let members = value.children().filter(|_| value.kind() == Kind::Object);
    members.flat_map(|member| envelope(member).into_iter().chain([member])).collect()
}

impl Paging {
    /// From a call's [`paging`](crate::status::SeenCall::paging) arguments and its last real answer.
    pub fn of(arguments: &[String], answer: &[u8]) -> Self {
        let arguments: Vec<_> = arguments.iter().filter_map(|argument| argument.rsplit_once('=')).collect();
        let numeric = |(name, value): (&str, &str)| Some((name.to_owned(), value.parse().ok()?));
        let asked: Numbers = arguments.iter().copied().filter_map(numeric).collect();
        let doc = Doc::parse(answer).ok();
        let members = doc.iter().flat_map(|doc| envelope(doc.root())).collect::<Vec<_>>();
        let told: Numbers =
            members.iter().filter_map(|one| Some((one.key().into(), one.as_u64()?))).collect();
        let links = members.iter().filter(|one| split(&one.key()).contains(&"next".to_owned()));
        let linked = links.filter_map(|link| link.as_str()).flat_map(|link| {
            let pairs =
                Url::new(&link).pairs().filter_map(|(name, value)| numeric((&decode_form(name), value)));
            pairs.collect::<Vec<_>>()
        });
        let linked: Numbers = linked.collect();
        let is_cursor = |name: &str| CURSOR.split(' ').any(|end| split(name).concat().ends_with(end));
        let has_cursor = arguments.iter().any(|(name, _)| is_cursor(name))
            || members.iter().any(|one| is_cursor(&one.key()) && one.kind() != Kind::Number);

        let root = doc.iter().map(Doc::root);
        let lists = root.chain(members.iter().copied()).filter(|one| one.kind() == Kind::Array);
        let length = lists.map(|list| list.len() as u64).max();
        let span = values(&asked, "end").next_back().zip(values(&asked, OFFSET).next_back());
        let size = values(&asked, SIZE).next_back().map(|(_, size)| *size);
        let size = size.or(span.and_then(|((_, end), (_, start))| end.checked_sub(*start)));
        let size = size.or([&linked, &told].iter().find_map(|numbers| Some(values(numbers, SIZE).next()?.1)));
        let step = size.or(length).filter(|step| *step > 0);

        // An answer that says `page: 1` most likely takes `page`, unless it gives a cursor.
        let echoed =
            told.iter().filter(|(name, _)| !has_cursor && listed("page offset skip start startAt", name));
        let sources = [asked.clone(), linked, echoed.cloned().collect()];
        let counted = sources.iter().find_map(|numbers| {
            let lowest = |vocabulary| values(numbers, vocabulary).min_by_key(|(_, value)| *value);
            let always = |name: &str, first| asked.contains(&(name.to_owned(), first));
            if let Some((name, lowest)) = lowest(PAGE) {
                // Spring's `number` counts from 0.
                let from_zero = *lowest == 0
                    || values(&told, PAGE).any(|(_, page)| *page == 0)
                    || told.iter().any(|(name, _)| name == "totalElements");
                let first = u64::from(!from_zero);
                return Some(Self::Counted {
                    name: name.clone(),
                    first,
                    step: 1,
                    always: always(name, first),
                });
            }
            let (step, (name, lowest)) = step.zip(lowest(OFFSET))?;
            let first = u64::from(*lowest == 1);
            // A `from` or a `start` that is no multiple of the size is a filter.
            ((lowest - first) % step == 0).then(|| Self::Counted {
                name: name.clone(),
                first,
                step,
                always: always(name, first),
            })
        });
        let range = arguments.iter().rev().find_map(|(name, value)| {
            let (start, end) = value.strip_prefix('[')?.strip_suffix(']')?.split_once(',')?;
            let step = end.parse::<u64>().ok()?.checked_sub(start.parse().ok()?)? + 1;
            is_one_of("range", name).then(|| Self::Range { name: (*name).to_owned(), step })
        });
        counted.or(range).unwrap_or(if has_cursor { Self::Cursor } else { Self::Unknown })
    }

    /// What the request for a page has, counting pages from 1; or why that cannot be said.
    pub(super) fn request_for(&self, page: u32) -> Result<Wanted, &'static str> {
        let before = u64::from(page.saturating_sub(1));
        match self {
            Self::Unknown => Err("has not shown how it is paged"),
            Self::Cursor => Err("is paged by a cursor"),
            Self::Counted { always: false, .. } if before == 0 => Err("may leave its first page unnumbered"),
            Self::Counted { name, first, step, .. } => {
                let value = before.saturating_mul(*step).saturating_add(*first).to_string();
                Ok(Wanted { name: name.clone(), value, quoted: false })
            }
            Self::Range { name, step } => {
                let value = format!("[{},{}]", before * step, (before + 1) * step - 1);
                Ok(Wanted { name: name.clone(), value, quoted: true })
            }
        }
    }
}
