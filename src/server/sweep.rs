//! The sweep's browser, over what the shim lends.

use super::machine::Lent;
use crate::cli::sweep::Driver;

impl Driver for Lent {}
