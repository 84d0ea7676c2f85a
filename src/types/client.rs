//! The data of `client`.

pub fn write() {
    declare![
        client::Ask,
        client::Banner,
        client::Choice,
        client::CodeLine,
        client::Comment,
        client::Comments,
        client::Field,
        client::Group,
        client::Layer,
        client::LayerList,
        client::LayerRow,
        client::List,
        client::Modifier,
        client::Notice,
        client::Row,
        client::SearchView,
        client::Sides,
        client::Tone,
        client::View,
    ];
}
