//! `/mock/identity`.

use maple_mock::route::identity::Identities;

use crate::route::Site;

impl Identities for Site {}
