//! The data of `layers`.

pub fn write() {
    declare![
        layers::Identity,
        layers::flag::SeenFlag,
        resolve::CallHints,
        resolve::Writes,
        status::Comparison,
        status::Effect,
        status::HeldCall,
        status::Layers,
        status::Question,
        status::ReportRow,
        status::SeenCall,
        status::ShortLink,
        status::Snapshot,
        status::Source,
    ];
}
