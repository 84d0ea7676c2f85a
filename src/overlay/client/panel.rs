//! The second panel: who the page is shown as, and its flags. The words are the host's and the page's,
//! and every row starts on its real value.

use serde::Serialize;

use super::rows::tags;
use super::{Client, Layer, List, has_words};
use maple_core::json::{Doc, Kind, quote};
use maple_core::recipe::RawJson;

/// How many rows a list folds out at a time. A page can have hundreds of flags.
pub(super) const PAGE: usize = 50;

/// A flag that the page read or was offered.
#[derive(Clone, Default)]
pub struct Flag {
    pub key: String,
    /// `boolean`, `string`, `number` or `object`; blank where nobody has seen its value.
    pub kind: String,
    pub real: Option<RawJson>,
    pub variants: Vec<RawJson>,
    /// Whether the server read it.
    pub server: bool,
    /// Whether it was read on this route, and not only offered.
    pub used: bool,
}

/// The permissions, or the flags.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockLayerList"))]
pub struct LayerList {
    /// How many the page has.
    pub count: u32,
    /// Whether it is folded out. Folded, it still has the rows that the draft overrides.
    pub open: bool,
    pub rows: Vec<LayerRow>,
    /// Whether "Show more" has more to show.
    pub more: bool,
}

/// The role, a permission or a flag.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockLayerRow"))]
pub struct LayerRow {
    pub layer: Layer,
    pub key: String,
    pub choices: Vec<Choice>,
    /// The text of its field, for a flag that can be typed.
    pub text: Option<String>,
    /// Whether the draft overrides it.
    pub overridden: bool,
    /// Whether the sentence did that.
    pub planned: bool,
    /// "server" or "added".
    pub tags: Vec<String>,
    /// That it is not read here, its real value once another is typed, or what is wrong with that.
    pub note: String,
    pub invalid: bool,
}

/// A value that a row offers.
#[derive(Serialize)]
#[cfg_attr(feature = "types", derive(ts_rs::TS), ts(rename = "MockChoice"))]
pub struct Choice {
    pub label: String,
    pub json: RawJson,
    pub real: bool,
    pub chosen: bool,
}

impl Client {
    pub(super) fn unfolded(&self, list: List) -> usize {
        self.unfolded.get(list as usize).copied().unwrap_or_default()
    }

    /// What a layer offers. The role and the permissions are described as flags are.
    fn offered(&self, layer: Layer) -> Vec<Flag> {
        let (roles, real) = (self.rules.roles(), &self.real_as);
        let named =
            |key: &str, real: Option<RawJson>| Flag { key: key.into(), real, used: true, ..Flag::default() };
        let mut offered = Vec::new();
        match layer {
            Layer::Role if !roles.is_empty() => offered.push(Flag {
                variants: roles.iter().map(|role| quote(role)).collect(),
                ..named(
                    "",
                    real.as_ref()
                        .and_then(|real| real.role.as_ref().or_else(|| real.roles.as_ref()?.first()))
                        .map(|role| quote(role)),
                )
            }),
            Layer::Role => {}
            Layer::Permission => {
                let granted = real.as_ref().and_then(|real| real.permissions.as_ref());
                for name in self.rules.permissions.iter().flat_map(|field| &field.values) {
                    let real = granted.map(|granted| if granted.contains(name) { "true" } else { "false" });
                    offered.push(named(name, real.map(Into::into)));
                }
            }
            Layer::Flag => offered.clone_from(&self.flags),
        }
        for held in self.draft.overrides.all.iter().filter(|held| held.layer == layer) {
            if !offered.iter().any(|flag| flag.key == held.key) {
                offered.push(named(&held.key, None));
            }
        }
        offered
    }

    /// A layer's rows: a search's results, or else those of the page's that match `filter`.
    pub(super) fn layer(&self, layer: Layer, filter: &str) -> LayerList {
        let which = if layer == Layer::Flag { List::Flags } else { List::Permissions };
        let search = self.searching(which);
        let mut room = match search {
            Some(search) => search.limit,
            None if layer == Layer::Role || !filter.is_empty() => self.unfolded(which).max(PAGE),
            None => self.unfolded(which),
        };
        let mut list = LayerList { open: room > 0, ..LayerList::default() };
        // A closed box is drawn again after every request, and must not pay for hundreds of flags.
        for flag in if self.is_watched() { self.offered(layer) } else { Vec::new() } {
            let overridden = self.draft.overrides.get(layer, &flag.key).is_some();
            let on_page = flag.used || overridden;
            list.count += u32::from(on_page);
            let words = search.map_or(filter, |search| &search.view.text);
            if (on_page || search.is_some()) && has_words(&[&flag.key], words) {
                if room > 0 || (overridden && search.is_none()) {
                    list.rows.push(self.layer_row(layer, flag));
                } else {
                    list.more = list.open;
                }
                room = room.saturating_sub(1);
            }
        }
        list
    }

    fn layer_row(&self, layer: Layer, flag: Flag) -> LayerRow {
        let held = self.draft.overrides.get(layer, &flag.key);
        let value = held.map(|held| &held.value).or(flag.real.as_ref());
        let is_typed = !flag.kind.is_empty() && flag.kind != "boolean";
        let invalid = value.is_some_and(String::is_empty);
        let mut values = flag.variants;
        if !is_typed && layer != Layer::Role {
            values = vec!["true".to_owned(), "false".to_owned()];
        }
        // Whatever the page or a link has must be there to see, and to go back to.
        for known in [flag.real.as_ref(), value].into_iter().flatten() {
            if !is_typed && !values.contains(known) {
                values.push(known.clone());
            }
        }
        let choice = |json: &String| Choice {
            label: match (layer, json.as_str()) {
                (Layer::Permission, "true") => "Granted".to_owned(),
                (Layer::Permission, "false") => "Taken away".to_owned(),
                (_, "true") => "On".to_owned(),
                (_, "false") => "Off".to_owned(),
                (_, "\"\"") => json.clone(),
                _ => plain(json),
            },
            json: json.clone(),
            real: flag.real.as_ref() == Some(json),
            chosen: value == Some(json),
        };
        let mut choices: Vec<_> = values.iter().map(choice).collect();
        if is_typed && !choices.iter().any(|choice| choice.real) {
            let json = flag.real.clone().unwrap_or_default();
            choices.push(Choice { label: "Real".to_owned(), json, real: true, chosen: held.is_none() });
        }
        let spelled = |json: &String| if flag.kind == "string" { plain(json) } else { json.clone() };
        let typed = held.and_then(|held| held.typed.clone());
        LayerRow {
            layer,
            choices,
            text: is_typed.then(|| typed.or_else(|| value.map(spelled)).unwrap_or_default()),
            overridden: held.is_some(),
            planned: held.is_some_and(|held| held.planned),
            tags: tags(flag.server, !flag.used && held.is_some()),
            note: match &flag.real {
                _ if invalid && flag.kind == "number" => "Must be a number.".to_owned(),
                _ if invalid => "Must be JSON.".to_owned(),
                Some(real) if is_typed && held.is_some() => format!("Really {real}"),
                _ if !flag.used => "not read here".to_owned(),
                _ => String::new(),
            },
            invalid,
            key: flag.key,
        }
    }

    pub(super) fn type_flag(&mut self, key: &str, text: String) {
        let flag = self.flags.iter().find(|flag| flag.key == key);
        let kind = flag.map_or("", |flag| &flag.kind);
        let value = match Doc::parse(text.as_bytes()).as_ref().map(Doc::root) {
            _ if kind == "string" => quote(&text),
            Ok(value) if kind != "number" || value.kind() == Kind::Number => value.json().into(),
            _ => String::new(),
        };
        let is_real = flag.is_some_and(|flag| flag.real.as_ref() == Some(&value));
        self.draft.set(Layer::Flag, key, (!is_real).then_some(value), Some(text));
    }
}

/// A string's own text, and any other value's JSON.
pub(super) fn plain(json: &str) -> String {
    let doc = Doc::parse(json.as_bytes()).ok();
    doc.as_ref().and_then(|doc| doc.root().as_str()).as_deref().unwrap_or(json).to_owned()
}
