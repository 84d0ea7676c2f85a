//! Flags, and who the page is told the reviewer is.
