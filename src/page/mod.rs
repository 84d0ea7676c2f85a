//! The page module: the edge that patches `fetch` and `XMLHttpRequest` and owns a page's state.
