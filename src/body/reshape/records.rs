//! What the records of a sample are known by. A sample's id, such as 1, may well be a real record's.

use super::envelope::role;
use super::identity::{Identifier, of_record};
use super::job::{Job, inspect};
use super::list::List;
use super::name::Name;
use super::vocabulary::*;
use super::{Dialect, find};
use crate::json::{Kind, Node, unescape};

/// The identifying values of every record in a body, each once and unescaped. None if it is not JSON.
pub fn identities(body: &[u8], dialect: Dialect) -> Vec<String> {
    inspect(body, dialect, &|job| {
        for list in find::lists(job) {
            share_items(job, &list);
        }
        share_records(job, job.data);
        std::mem::take(&mut job.shared.all)
    })
}

/// Notes what the sample that was lent to a list, and each record inside it, is known by.
pub fn share_sample<'d>(job: &mut Job<'d>, list: &List<'d>) {
    share_items(job, list);
    list.items.iter().for_each(|item| share_records(job, *item));
}

fn share_items<'d>(job: &mut Job<'d>, list: &List<'d>) {
    let mut identifier = Identifier::default();
    for item in &list.items {
        let key = Some(item.raw_key()).filter(|_| list.node.kind() == Kind::Object);
        let values = identifier.values(job, list, *item);
        key.into_iter()
            .chain(values.iter().map(|value| value.text()))
            .for_each(|text| _ = job.shared.add(&unescape(text)));
    }
}

/// An object that is no item may be an envelope, so only a name can show that a value identifies it.
fn share_records<'d>(job: &mut Job<'d>, top: Node<'d>) {
    let identifies = |value: &Node| {
        let name = Name::of(*value);
        let status = name.ends(STATUS) && value.kind() == Kind::Number;
        name.ends(OWN | KEY | HANDLE | LOCATOR) && !status && role(&name, *value).is_none()
    };
    for object in top.extent().map(|index| top.peer(index)).filter(|node| node.kind() == Kind::Object) {
        let values = of_record(job, object);
        values.into_iter().filter(identifies).for_each(|value| _ = job.shared.add(&unescape(value.text())));
    }
}
