//! The data of `plan`.

pub fn write() {
    declare![];
}
