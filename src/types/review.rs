//! The data of `review`.

pub fn write() {
    declare![];
}
