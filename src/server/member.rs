//! Reading a host's objects. A getter or a proxy of the host's may throw, and a wrong option is refused by its name.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use maple_web::js::Outcome;
use maple_web::options::refuse;

/// Declares a view of a host's object, with a getter for each member. Every member of `null` or `undefined` is absent.
macro_rules! members {
    ($(#[$about:meta])* $visible:vis struct $name:ident { $($getter:ident: $member:literal),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone)]
        $visible struct $name(pub JsValue);

        const _: () = {
            #[wasm_bindgen]
            extern "C" {
                type Members;
                $(
                    #[wasm_bindgen(method, getter, catch, js_name = $member)]
                    fn $getter(this: &Members) -> Result<JsValue, JsValue>;
                )*
            }

            impl $name {
                $(
                    pub fn $getter(&self) -> Result<$crate::member::Member, JsValue> {
                        let holder = (!self.0.is_null_or_undefined()).then(|| self.0.unchecked_ref::<Members>());
                        let value = holder.map(Members::$getter).transpose()?.unwrap_or_default();
                        Ok($crate::member::Member { name: $member, value })
                    }
                )*
            }
        };
    };
}

/// A member of a host's object.
pub struct Member {
    pub name: &'static str,
    pub value: JsValue,
}

impl std::ops::Deref for Member {
    type Target = JsValue;

    fn deref(&self) -> &JsValue {
        &self.value
    }
}

impl Member {
    /// Its value, unless it is left out.
    pub fn given(self) -> Option<JsValue> {
        Some(self.value).filter(|value| !value.is_null_or_undefined())
    }

    /// Its value, if that is a function.
    pub fn function(self) -> Option<Function> {
        self.value.is_function().then(|| self.value.unchecked_into())
    }

    /// It must be text if it is given.
    pub fn text(self) -> Outcome<Option<String>> {
        self.check("a string", JsValue::as_string)
    }

    /// Text that may come from the environment, where it can be empty or end in a newline.
    pub fn setting(self) -> Outcome<Option<String>> {
        Ok(self.text()?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
    }

    /// A setting that the function `maker` cannot do without.
    pub fn required(self, maker: &str) -> Outcome<String> {
        let name = self.name;
        self.setting()?.map_or_else(|| refuse(&format!("in {maker}, {name}"), "given"), Ok)
    }

    pub fn positive(self) -> Outcome<Option<f64>> {
        self.check("a number above 0", |value| {
            value.as_f64().filter(|number| *number > 0.0 && number.is_finite())
        })
    }

    pub fn count(self) -> Outcome<Option<usize>> {
        self.check("a number, 0 or more", |value| {
            Some(value.as_f64().filter(|number| *number >= 0.0)? as usize)
        })
    }

    fn check<T>(self, expected: &str, read: impl FnOnce(&JsValue) -> Option<T>) -> Outcome<Option<T>> {
        let name = self.name;
        self.given().map(|value| read(&value).map_or_else(|| refuse(name, expected), Ok)).transpose()
    }
}
