//! The arguments that may say which page a read asks for. They are only kept here; the planner makes sense of them.

use crate::codec::Param;
use crate::words::{listed, split};

const WORDS: &str = "page pagesize perpage pagenum offset skip start from end range limit size take top first max \
cursor after next marker";
/// Words that such a name may have beside those. Any other, as in `from_account`, makes it something else.
const BESIDE: &str = "number num no index current per at row results token continuation";
/// How many of a call's earlier arguments are kept, and how many of its latest request's.
const MOST: usize = 12;

/// `name=value` for a small number or a range of two, and the name alone for a cursor or anything else.
pub fn paging_arguments(params: &[Param]) -> Vec<String> {
    let paging = params.iter().filter(|param| {
        let words = split(param.path.rsplit('.').next().unwrap_or_default());
        words.iter().any(|word| listed(WORDS, word))
            && words.iter().all(|word| listed(WORDS, word) || listed(BESIDE, word))
    });
    let write = |Param { path, value }: &Param| {
        let is_position = value.len() < 10 && value.bytes().all(|byte| b"0123456789[,]".contains(&byte));
        format!("{path}={}", if is_position { value.as_str() } else { "" })
    };
    paging.take(MOST).map(write).collect()
}

/// The earlier arguments and then the latest, each once. A first page's `page=0` must outlast the later pages.
pub(super) fn gather(mut earlier: Vec<String>, latest: Vec<String>) -> Vec<String> {
    earlier.retain(|argument| !latest.contains(argument));
    earlier.truncate(MOST);
    earlier.extend(latest);
    earlier
}
