//! Every state of a page: what to visit, what counts as a finding, and the report.
