//! Reads an indexed value into a serde type.
//!
//! serde_json would do, but it reads and formats floats, which costs a module well over 10 KB gzipped.
//! This reads what our own types have: structs, lists, options, text, booleans, whole numbers from 0 up, and enums
//! without fields.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};

use super::{Children, Kind, Node};

/// Gives `None` for a value of another type.
pub fn read<T: DeserializeOwned>(node: Node) -> Option<T> {
    T::deserialize(Reader(node)).ok()
}

#[derive(Debug, thiserror::Error)]
#[error("wrong type")]
struct WrongType;

impl de::Error for WrongType {
    fn custom<T>(_: T) -> Self {
        Self
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }

    fn invalid_value(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }
}

type Read<T> = Result<T, WrongType>;

struct Reader<'d>(Node<'d>);

impl<'d> Reader<'d> {
    fn children(&self, kind: Kind) -> Read<Members<'d>> {
        (self.0.kind() == kind).then(|| Members { rest: self.0.children(), current: None }).ok_or(WrongType)
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = WrongType;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.0.kind() {
            Kind::Null => visitor.visit_unit(),
            Kind::Bool => visitor.visit_bool(self.0.as_bool().ok_or(WrongType)?),
            Kind::Number => visitor.visit_u64(self.0.as_u64().ok_or(WrongType)?),
            Kind::String => visitor.visit_str(&self.0.as_str().ok_or(WrongType)?),
            Kind::Array => visitor.visit_seq(self.children(Kind::Array)?),
            Kind::Object => visitor.visit_map(self.children(Kind::Object)?),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        if self.0.kind() == Kind::Null { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// Only from an object, so that the code to read each struct from a list is left out.
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_map(self.children(Kind::Object)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(StrDeserializer::new(&self.0.as_str().ok_or(WrongType)?))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map identifier
    }
}

/// The items of a list, or the members of an object.
struct Members<'d> {
    rest: Children<'d>,
    /// The member whose name has been read.
    current: Option<Node<'d>>,
}

impl<'de> de::SeqAccess<'de> for Members<'_> {
    type Error = WrongType;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.rest.next().map(|item| seed.deserialize(Reader(item))).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = WrongType;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Read<Option<K::Value>> {
        self.current = self.rest.next();
        self.current.map(|member| seed.deserialize(StrDeserializer::new(&member.key()))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Read<V::Value> {
        seed.deserialize(Reader(self.current.ok_or(WrongType)?))
    }
}
