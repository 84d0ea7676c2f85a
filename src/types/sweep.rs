//! The data of `sweep`.

pub fn write() {
    declare![
        cli::sweep::Launch,
        sweep::Fate,
        sweep::Look,
        sweep::LookCall,
        sweep::LookRow,
        sweep::Pace,
        sweep::Refusal,
        sweep::Seen,
        sweep::Spill,
        sweep::Viewport,
        sweep::Visit,
    ];
}
