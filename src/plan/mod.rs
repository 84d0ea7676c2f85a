//! A sentence, read as a draft.
