//! `/mock/plan`.

use maple_mock::route::plan::Planning;

use crate::route::Site;

impl Planning for Site {}
