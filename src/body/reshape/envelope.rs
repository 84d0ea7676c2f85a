//! The fields that describe a page of a list: which they are, and which list they belong to. A field
//! is known by the words of its name, its type and its place, and the whole must look like a page.

use super::extras;
use super::form::{cents, path_start};
use super::job::Job;
use super::list::{List, Standing};
use super::name::{Name, WIDTH, says, scalar_in};
use super::request::FURTHEST;
use super::vocabulary::*;
use crate::json::{Kind, Node};
use crate::words::number;

/// An envelope has at most this many fields.
const FIELDS: usize = 48;
/// Words that make a `next` the way to a page, whatever else its name says.
const PAGE_WORDS: &str = "page cursor token offset marker batch has more max min after start continuation";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Count,
    Pages,
    Size,
    /// `size` or `items`, until the other fields settle it.
    SizeOrCount,
    Page,
    Offset,
    To,
    Remaining,
    Next,
    Previous,
    First,
    Last,
    Empty,
    /// What the first or the last item is known by.
    Edge,
    /// An array of links.
    Links,
}

#[derive(Clone, Copy)]
pub struct Field<'d> {
    pub role: Role,
    pub node: Node<'d>,
    pub name: Name,
    /// The object that it is a member of.
    pub holder: Node<'d>,
    /// Its value, if that is a whole number or a string of digits.
    pub number: Option<u64>,
    /// The stem of the list that it names, as `totalUsers` does; zero if it names none.
    about: u32,
}

impl Field<'_> {
    /// Whether it is true, or leads somewhere.
    pub fn is_set(&self) -> bool {
        !matches!(self.node.text(), b"" | b"null" | b"false" | b"0" | b"-1" | b"{}" | b"[]")
    }
}

/// The part that a member would play in an envelope.
pub fn role(name: &Name, node: Node) -> Option<Role> {
    let kind = node.kind();
    let numeric = number(node.text()).is_some();
    let flag = kind == Kind::Bool;
    let counts = [
        (PAGES | LAST, Role::Pages),
        (SIZE, Role::Size),
        (PAGE, Role::Page),
        (OFFSET, Role::Offset),
        (TO, Role::To),
        (REMAINING, Role::Remaining),
        (SIZE_OR_COUNT, Role::SizeOrCount),
    ];
    if let Some((_, role)) = counts.iter().find(|(set, _)| numeric && name.is(*set)) {
        return Some(*role);
    }
    Some(match () {
        () if name.is(LAST) && kind != Kind::Array => Role::Last,
        () if name.is(FIRST) && kind != Kind::Array => Role::First,
        () if name.is(EMPTY) && flag => Role::Empty,
        () if name.is(EDGE) => Role::Edge,
        () if name.has(PREVIOUS) => Role::Previous,
        () if name.has(NEXT) || name.is(ONWARD) => Role::Next,
        () if name.is(OFFSET) && name.is(ABSENT) && kind == Kind::String => Role::Next,
        () if name.has(TOTAL) && numeric => Role::Count,
        () if name.is(ON_PAGE) && numeric => Role::Count,
        () if name.words == 1 && name.ends(META) && kind == Kind::Array => Role::Links,
        () => return None,
    })
}

/// Collects the would-be page fields of an object and of the envelopes inside it.
fn gather<'d>(holder: Node<'d>, lists: &[List], about: u32, depth: usize, fields: &mut Vec<Field<'d>>) {
    let compound = holder.kind() == Kind::Array;
    for node in holder.children() {
        if fields.len() >= FIELDS {
            return;
        }
        let name = Name::of(node);
        let is_object = node.kind() == Kind::Object;
        let mut field = |role, node: Node<'d>, about| {
            fields.push(Field { role, node, name, holder, number: number(node.text()), about });
        };
        let named = if name.stem == 0 { about } else { name.stem };
        if compound && node.kind() == Kind::Number {
            field(Role::Count, node, 0);
        } else if is_object && name.has(SUM) && name.stem == 0 && !name.ends(ENVELOPE) {
            node.get("value")
                .or(node.get("count"))
                .into_iter()
                .for_each(|value| field(Role::Count, value, about));
        } else if is_object && depth < 3 && is_envelope(node, &name, compound) {
            // `usersMeta` is about the users if there are any; `searchInfo` may be about any list.
            let particular =
                name.ends(AGGREGATE) || lists.iter().take(FIELDS).any(|list| list.name.shares_stem(&name));
            gather(node, lists, if particular { named } else { about }, depth + 1, fields);
        } else if let Some(role) = role(&name, node) {
            let worded =
                matches!(role, Role::Count | Role::Next | Role::Previous) && !name.is(ONWARD | ON_PAGE);
            field(role, node, if worded { named } else { about });
        }
    }
}

/// Whether an object is there to describe a list: it holds no records, and is named or filled so.
fn is_envelope(object: Node, name: &Name, compound: bool) -> bool {
    let is_list =
        |member: Node| member.kind() == Kind::Array && Name::of(member).is(LIST) && !name.ends(META);
    if name.has(NEXT | PREVIOUS) || object.children().any(is_list) && !name.ends(AGGREGATE) {
        return false;
    }
    if name.ends(ENVELOPE) {
        // A `cursor` that is an object may be the cursor itself.
        return !name.is(ONWARD) || is_paged(object);
    }
    let nested = |member: Node| matches!(member.kind(), Kind::Array | Kind::Object);
    !object.children().any(nested)
        && (compound && !object.is_empty() || roles(object).count_ones() > 1 && is_paged(object))
}

/// The roles among an object's own members, as bits, leaving out those that name a list.
fn roles(object: Node) -> u32 {
    let bit = |member| {
        let name = Name::of(member);
        let role = role(&name, member)?;
        let named =
            matches!(role, Role::Count | Role::Next | Role::Previous) && name.stem != 0 && !name.is(ONWARD);
        (!named).then_some(1 << role as u32)
    };
    object.children().take(WIDTH).filter_map(bit).fold(0, |roles, bit| roles | bit)
}

/// Whether an object's own members count a list or lead to its next page.
pub fn is_paged(object: Node) -> bool {
    let anchors = 1 << Role::Count as u32 | 1 << Role::Pages as u32 | 1 << Role::Next as u32;
    object.kind() == Kind::Object && roles(object) & anchors != 0
}

/// Gives the page fields of `holder` to the lists inside it that they describe.
pub fn attach<'d>(job: &Job<'d>, holder: Node<'d>, lists: &mut [List<'d>]) {
    if lists.is_empty() || holder.is_empty() {
        return;
    }
    let mut fields = Vec::new();
    gather(holder, lists, 0, 0, &mut fields);
    fields.retain(|field| !job.is_kept(field.node));
    if fields.is_empty() {
        return;
    }
    // Of several lists, the page is the one that is named, sized or filled most like one.
    let several = lists.len() > 1;
    let sum: usize = lists.iter().map(|list| list.len).sum();
    let shared = fields.iter().any(|field| field.role == Role::Count && field.number == Some(sum as u64));
    let rank = |list: &List| {
        let sized = fields.iter().any(|field| {
            matches!(field.role, Role::Count | Role::Size)
                && field.about == 0
                && field.number == Some(list.len as u64)
        });
        let marks = [
            list.standing == Standing::Data,
            !(several && list.paged),
            list.name.is(LIST),
            !list.holds_scalars(),
            sized && !shared,
        ];
        let marks = marks.iter().fold(0, |marks, mark| marks << 1 | u64::from(*mark));
        marks << 32 | if shared { 0 } else { list.len as u64 }
    };
    let rank = |list: &List| if several { rank(list) } else { 0 };
    let best = lists.iter().map(rank).max().unwrap_or_default();
    // Fields that could be any of dozens of lists' are none's.
    let claimed = lists.iter().filter(|list| rank(list) == best).nth(FIELDS).is_none();
    let surroundings = Surroundings::new(holder, job.headers == holder);
    for list in lists {
        let owns = claimed && rank(list) == best && !(several && list.paged);
        let named = |field: &Field| {
            field.about != 0 && [list.name.stem, Name::of(list.holder).stem].contains(&field.about)
        };
        let has_count =
            fields.iter().any(|field| field.role == Role::Count && (field.about == 0 || named(field)));
        // `totalUsers` counts a list called `data` when nothing else does.
        let adopted = |field: &Field| {
            let total = field.name.has(SUM) && !field.name.ends(SUM) && !field.name.has(MONEY | MEASURE);
            let fits = field.about == job.request.subject.stem || total && !has_count && !surroundings.record;
            let follows = field.role == Role::Count && list.len > 1 && field.number == Some(list.len as u64);
            list.name.is(LIST) && (fits || follows && !has_count && !field.name.has(MONEY))
        };
        let mut own: Vec<_> = fields
            .iter()
            .filter(|field| named(field) || owns && (field.about == 0 || adopted(field)))
            .copied()
            .collect();
        let counts = own.iter().chain(&list.fields).filter(|field| field.role == Role::Count);
        if let Some(total) =
            counts.filter_map(|field| field.number).max().filter(|total| *total < list.len as u64)
        {
            extras::by_total(list, total);
        }
        settle(&mut own, list, job);
        let paged = surroundings.make_a_page(&mut own, list);
        list.paged |= paged && owns;
        if list.fields.is_empty() {
            list.fields = own;
        } else {
            list.fields.append(&mut own);
        }
    }
}

/// Decides what `size` means, and drops numbers that cannot be what their names suggest.
fn settle(fields: &mut Vec<Field>, list: &List, job: &Job) {
    let len = list.len as u64;
    let has = |role| fields.iter().chain(&list.fields).any(|field| field.role == role);
    let beside = |size: &Field| {
        fields.iter().any(|other| other.role == Role::SizeOrCount && other.holder == size.holder)
    };
    let sized = fields.iter().any(|field| field.role == Role::Size && beside(field));
    let counted = has(Role::Count);
    let placed = has(Role::Page) && !has(Role::Pages);
    for field in fields.iter_mut().filter(|field| field.role == Role::SizeOrCount) {
        let size = field.name.is(MEASURE);
        let is_size = !sized && (counted || size && (placed || field.number != Some(len)));
        field.role = if is_size { Role::Size } else { Role::Count };
    }
    let pages = |field: &Field| match field.role {
        Role::Count => field.number > Some(len),
        Role::Next | Role::Previous => !numbers_a_record(field),
        _ => true,
    };
    let paged =
        list.name.is(LIST) || job.request.limit.is_some() || fields.iter().chain(&list.fields).any(pages);
    fields.retain(|field| match field.role {
        Role::Next | Role::Previous if numbers_a_record(field) => paged && field.name.ends(ID),
        Role::Count => field.number.is_some_and(|count| count >= len || job.sampling),
        Role::Offset | Role::To | Role::Page | Role::Pages => {
            field.number.is_some_and(|position| position < FURTHEST)
        }
        // A `next` that is a record is the next episode, not the next page.
        Role::Next | Role::Previous | Role::First | Role::Last => {
            field.name.has(CARRIER) || field.name.is(ONWARD) || scalar_in(field.node, OWN | NAME).is_none()
        }
        _ => true,
    });
}

/// Whether a `next` or a `previous` may be about one record, as `nextInvoiceNumber` and `nextId` are.
fn numbers_a_record(field: &Field) -> bool {
    let plain =
        matches!(field.node.kind(), Kind::Number | Kind::String) && path_start(field.node.text()).is_none();
    plain && (field.about != 0 || says(field.node, "id number num")) && !says(field.node, PAGE_WORDS)
}

/// What the object around a list is, apart from its page fields.
struct Surroundings<'d> {
    holder: Node<'d>,
    /// It has an id or a name.
    record: bool,
    /// It holds money.
    bill: bool,
    headers: bool,
}

impl<'d> Surroundings<'d> {
    fn new(holder: Node<'d>, headers: bool) -> Self {
        let (mut bill, mut record) = (Name::of(holder).is(BILL), false);
        for member in holder.children().filter(|member| member.kind() != Kind::Array) {
            let name = Name::of(member);
            // Beside a `totalAmount`, a `total` is not that.
            bill |= name.has(BILL) && !name.has(TOTAL);
            record |= name.is(OWN | NAME) && matches!(member.kind(), Kind::String | Kind::Number);
        }
        Self { holder, record, bill, headers }
    }

    /// Whether the fields make a page. If not, only those that plainly count the list are left.
    fn make_a_page(&self, fields: &mut Vec<Field<'d>>, list: &List) -> bool {
        let navigates = |field: &Field| match field.role {
            Role::Links => field.node.children().any(|link| super::turn::relation(link).has(NEXT)),
            // A book has pages too.
            Role::Pages if self.record && fields.len() == 1 => false,
            Role::Next | Role::Pages | Role::Size | Role::Page | Role::Offset => {
                let counted = fields.iter().any(|field| field.role == Role::Count);
                field.name.words > 1
                    || field.holder != self.holder
                    || counted && !self.bill
                    || !self.record && field.role == Role::Next
            }
            Role::Last => field.name.words > 1 && field.node.kind() == Kind::Bool,
            _ => false,
        };
        if self.headers || list.paged && !self.record || fields.iter().any(navigates) {
            return !fields.is_empty();
        }
        let counts = |field: &Field| {
            let follows = field.number == Some(list.len as u64);
            let maybe_sum = field.name.ends(SUM) && field.holder == self.holder;
            let plain = !self.record
                || follows
                || field.about != 0
                || field.name.words > 1 && !maybe_sum
                || list.name.is(FOUND);
            field.role == Role::Count
                && plain
                && !(maybe_sum && !follows && (self.bill || list.name.is(BILL) || is_sum(field, list)))
        };
        let paged = !self.record && fields.iter().any(|field| field.about == 0 && counts(field));
        fields.retain(|field| counts(field) || paged && field.role != Role::Count);
        paged
    }
}

/// Whether a `total` is what the items' amounts add up to, each times its quantity or not.
fn is_sum(total: &Field, list: &List) -> bool {
    let cents = |node: Node| cents(node.text());
    let (mut plain, mut times) = (0_u64, 0_u64);
    for item in &list.items {
        let member =
            |set| item.children().find(|member| Name::of(*member).ends(set) && cents(*member).is_some());
        let Some(amount) = member(MONEY).or_else(|| item.get("total")).and_then(cents) else { return false };
        let quantity = member(TALLY).and_then(Node::as_u64).unwrap_or(1);
        (plain, times) =
            (plain.saturating_add(amount), times.saturating_add(amount.saturating_mul(quantity)));
    }
    list.len > 0 && [Some(plain), Some(times)].contains(&cents(total.node))
}
