//! The data of `sweep`.

pub fn write() {
    declare![];
}
