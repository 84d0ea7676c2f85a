//! The data of `plan`.

pub fn write() {
    declare![
        plan::Ask,
        plan::Call,
        plan::Flag,
        plan::Plan,
        plan::PlannedCall,
        plan::PlannedFlag,
        plan::PlannedRole,
        plan::Reading,
    ];
}
