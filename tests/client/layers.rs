//! The second panel, and what the banner says of its layers.

use maple_core::layers::{Identity, Rules};
use maple_core::status::Layers;
use maple_overlay::client::{Flag, Layer, LayerRow};

use super::*;

fn flag(key: &str, kind: &str, real: &str) -> Flag {
    Flag { key: key.into(), kind: kind.into(), real: Some(real.into()), used: true, ..Flag::default() }
}

fn flagged(flags: Vec<Flag>) -> Client {
    let mut client = open(page(&[]));
    client.flags = flags;
    client
}

/// A row's choices, the real one marked with a dot and the chosen one in brackets.
fn choices(row: &LayerRow) -> String {
    let spelled = row.choices.iter().map(|choice| {
        let label = format!("{}{}", choice.label, if choice.real { "." } else { "" });
        if choice.chosen { format!("[{label}]") } else { label }
    });
    spelled.collect::<Vec<_>>().join(" ")
}

#[test]
fn identity_starts_on_its_real_values_and_a_rendered_one_applies_at_once() {
    let mut client = open(page(&[]));
    client.rules = Rules::parse(r#"{"roles":["owner","guest"],"permissions":["void","pay"]}"#).unwrap();
    client.real_as =
        Some(Identity { role: Some("owner".into()), permissions: Some(vec!["void".into()]), roles: None });
    assert_eq!(choices(&client.view().role.unwrap()), "[owner.] guest");
    assert!(client.view().permissions.rows.is_empty());

    assert_eq!(client.update(Message::Set(Layer::Permission, "void".into(), Some("false".into()))), None);
    let folded = client.view().permissions;
    assert_eq!((folded.count, folded.rows.len()), (2, 1));
    assert_eq!(choices(&folded.rows[0]), "Granted. [Taken away]");

    client.rules.server = Some(Default::default());
    let applied = client.update(Message::Set(Layer::Role, String::new(), Some(r#""guest""#.into())));
    let Some(Command::Apply(json)) = applied else { panic!("nothing was applied") };
    assert!(json.contains(r#""as":{"role":"guest","permissions":{"void":false}}"#));
}

#[test]
fn a_typed_flag_keeps_its_type() {
    let mut client =
        flagged(vec![flag("s", "string", r#""a""#), flag("n", "number", "5"), flag("o", "object", "{}")]);
    client.update(Message::Unfold(List::Flags));
    let texts = |client: &Client| {
        client.view().flags.rows.into_iter().map(|row| row.text.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(texts(&client), ["a", "5", "{}"]);
    for (key, bad) in [("n", ""), ("n", "five"), ("n", "\"5\""), ("o", "{a:1}"), ("o", "1,\"x\":2")] {
        client.update(Message::Type(key.into(), bad.into()));
        assert_eq!(client.view().notice.unwrap().text, format!("Fix {key} to apply."));
        assert_eq!(client.update(Message::Apply), None);
        client.update(Message::Set(Layer::Flag, key.into(), None));
    }
    for (key, text) in [("s", "12 \"x\""), ("n", " -0.5"), ("o", r#"{ "a": [1] }"#)] {
        client.update(Message::Type(key.into(), text.into()));
    }
    assert_eq!(applied(&mut client)["flags"], json!({ "s": "12 \"x\"", "n": -0.5, "o": { "a": [1] } }));
    client.update(Message::Type("s".into(), String::new()));
    client.update(Message::Type("n".into(), "5".into()));
    assert_eq!(applied(&mut client)["flags"], json!({ "s": "", "o": { "a": [1] } }));
}

#[test]
fn hundreds_of_flags_come_a_page_at_a_time_and_a_search_reaches_those_not_read() {
    let flags = (0..500).map(|at| Flag { used: at < 120, ..flag(&format!("flag-{at}"), "boolean", "false") });
    let mut client = flagged(flags.collect());
    let shown = |client: &Client| (client.view().flags.rows.len(), client.view().flags.more);
    assert_eq!((client.view().flags.count, shown(&client)), (120, (0, false)));
    client.update(Message::Unfold(List::Flags));
    assert_eq!(shown(&client), (50, true));
    client.update(Message::More(List::Flags));
    client.update(Message::More(List::Flags));
    assert_eq!(shown(&client), (120, false));
    client.update(Message::Unfold(List::Flags));

    assert_eq!(client.update(Message::Search(Some(List::Flags))), None);
    assert_eq!(shown(&client), (20, true));
    client.update(Message::Seek("G-499".into()));
    assert_eq!(client.view().flags.rows[0].note, "not read here");
    client.update(Message::Set(Layer::Flag, "flag-499".into(), Some("true".into())));
    client.update(Message::Escape);
    let rows = client.view().flags.rows;
    assert_eq!(
        (rows.len(), choices(&rows[0]).as_str(), &rows[0].tags[..]),
        (1, "[On] Off.", &["added".into()][..])
    );
}

#[test]
fn the_banner_says_who_the_page_is_shown_as_only_where_that_took_effect() {
    let banner = |layers: Layers| {
        let recipe = json!({
            "version": 2, "calls": [], "flags": { "a": 1, "b": 2 }, "as": { "role": "barista" },
        });
        let mut mocked = recipe.clone();
        mocked.as_object_mut().unwrap().retain(|name, _| name != "as" || layers.shown_as);
        let (recipe, mocked) = (Some(recipe.to_string()), Some(mocked.to_string()));
        open(Snapshot { recipe, mocked, applies: true, layers, ..page(&[]) }).view().banner.unwrap()
    };
    let shown = banner(Layers { shown_as: true, writes: 2, ..Layers::default() });
    assert_eq!(shown.title, "Showing as barista. The server still acts as you.");
    assert_eq!(
        (shown.layers, shown.notes),
        (vec!["2 flags set.".into()], vec!["2 writes reached the server as you.".into()])
    );
    let ruleless = banner(Layers { shown_as: false, notes: vec!["No rules.".into()], ..Layers::default() });
    assert_eq!((ruleless.title.as_str(), ruleless.notes), ("2 flags set.", vec!["No rules.".into()]));
}
