//! The data of `server`.

pub fn write() {
    declare![];
}
