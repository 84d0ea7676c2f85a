//! Reading and calling JavaScript values by name, for the edges.
//!
//! Every call catches: an exception that unwinds through wasm frames would leave its stack and its
//! borrows as they were.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::js::Outcome;

#[wasm_bindgen]
extern "C" {
    type Indexed;

    #[wasm_bindgen(method, structural, indexing_getter, catch)]
    fn member(this: &Indexed, name: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static GLOBALS: JsValue;
}

thread_local! {
    static NAMES: RefCell<Vec<(String, Rc<JsValue>)>> = RefCell::new(vec![Default::default(); 509]);
}

/// A name as a JavaScript string. The same few are asked for again and again, and decoding one
/// takes far longer than the lookup that it is for.
pub fn key(name: &str) -> Rc<JsValue> {
    let hash = name.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    NAMES.with_borrow_mut(|names| {
        let Some(slot) = names.get_mut(hash % 509).filter(|_| !name.is_empty()) else {
            return Rc::new(name.into());
        };
        if slot.0 != name {
            *slot = (name.to_owned(), Rc::new(name.into()));
        }
        slot.1.clone()
    })
}

/// A property, or `undefined` where there is none to read.
pub fn get(target: &JsValue, name: &str) -> JsValue {
    if target.is_null_or_undefined() {
        return JsValue::UNDEFINED;
    }
    target.unchecked_ref::<Indexed>().member(&key(name)).unwrap_or_default()
}

/// A property that is a string.
pub fn text(target: &JsValue, name: &str) -> Option<String> {
    get(target, name).as_string()
}

/// `globalThis`.
pub fn globals() -> JsValue {
    GLOBALS.with(JsValue::clone)
}

/// A property of `globalThis`.
pub fn global(name: &str) -> JsValue {
    GLOBALS.with(|globals| get(globals, name))
}

/// Sets a property, and says whether it took.
pub fn set(target: &JsValue, name: &str, value: &JsValue) -> bool {
    Reflect::set(target, &key(name), value).unwrap_or(false)
}

pub fn array(items: &[&JsValue]) -> Array {
    let array = Array::new();
    for item in items {
        array.push(item);
    }
    array
}

pub fn object(fields: &[(&str, &JsValue)]) -> JsValue {
    let object = Object::new().into();
    for (name, value) in fields {
        set(&object, name, value);
    }
    object
}

/// Calls a function on a receiver. If it is no function, the error is `null`.
pub fn apply(function: &JsValue, this: &JsValue, args: &[&JsValue]) -> Outcome {
    // Absent functions are common here, and to have the platform throw for one is slow.
    if !function.is_function() {
        return Err(JsValue::NULL);
    }
    Reflect::apply(function.unchecked_ref::<js_sys::Function>(), this, &array(args))
}

/// Calls a method.
pub fn call(target: &JsValue, method: &str, args: &[&JsValue]) -> Outcome {
    apply(&get(target, method), target, args)
}

/// `new Class(...args)`, for a global class.
pub fn construct(class: &str, args: &[&JsValue]) -> Outcome {
    Reflect::construct(global(class).unchecked_ref::<js_sys::Function>(), &array(args))
}

/// The items of an array or any other iterable; none for anything else.
pub fn items(iterable: &JsValue) -> Vec<JsValue> {
    if iterable.is_null_or_undefined() {
        return Vec::new();
    }
    let array =
        if iterable.is_array() { Ok(iterable.clone()) } else { call(&global("Array"), "from", &[iterable]) };
    array.map(|array| array.unchecked_into::<Array>().to_vec()).unwrap_or_default()
}

/// The strings of an array, or a lone string.
pub fn texts(value: &JsValue) -> Vec<String> {
    value
        .as_string()
        .map_or_else(|| items(value).iter().filter_map(JsValue::as_string).collect(), |one| vec![one])
}

pub fn number(target: &JsValue, name: &str) -> f64 {
    get(target, name).as_f64().unwrap_or_default()
}

pub fn run(target: &JsValue, method: &str, args: &[&JsValue]) {
    drop(call(target, method, args));
}

pub fn flag(target: &JsValue, name: &str) -> bool {
    get(target, name).is_truthy()
}
