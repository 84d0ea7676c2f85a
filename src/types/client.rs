//! The data of `client`.

pub fn write() {
    declare![
        client::Ask,
        client::Banner,
        client::CodeLine,
        client::Field,
        client::Group,
        client::Modifier,
        client::Notice,
        client::Row,
        client::Sides,
        client::Tone,
        client::View,
    ];
}
