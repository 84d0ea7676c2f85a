//! GraphQL's schema language.

use apollo_parser::Parser;
use apollo_parser::cst::{self, Definition};

use super::{Type, Types};
use crate::describe::{DocumentError, DocumentResult};

const MAX_DEPTH: usize = 128;

impl Types {
    pub fn add_sdl(&mut self, text: &str) -> DocumentResult<()> {
        let tree = Parser::new(text).recursion_limit(MAX_DEPTH).parse();
        if let Some(error) = tree.errors().next() {
            let before = text.get(..error.index()).unwrap_or(text);
            let (line, column) =
                (before.split('\n').count(), before.chars().rev().take_while(|c| *c != '\n').count() + 1);
            return Err(DocumentError::Syntax(format!("{} at line {line} column {column}", error.message())));
        }
        let document = tree.document();
        if document.definitions().all(|definition| definition.is_executable_definition()) {
            return Err(DocumentError::NoTypes);
        }
        for definition in document.definitions() {
            let own = name(definition.name()).unwrap_or_default();
            match definition {
                Definition::SchemaDefinition(it) => self.add_roots(it.root_operation_type_definitions()),
                Definition::SchemaExtension(it) => self.add_roots(it.root_operation_type_definitions()),
                Definition::ObjectTypeDefinition(it) => {
                    self.add_object(&own, it.fields_definition(), it.implements_interfaces());
                }
                Definition::ObjectTypeExtension(it) => {
                    self.add_object(&own, it.fields_definition(), it.implements_interfaces());
                }
                Definition::InterfaceTypeDefinition(it) => {
                    self.add_object(&own, it.fields_definition(), None)
                }
                Definition::InterfaceTypeExtension(it) => self.add_object(&own, it.fields_definition(), None),
                Definition::UnionTypeDefinition(it) => self.add_members(&own, it.union_member_types()),
                Definition::UnionTypeExtension(it) => self.add_members(&own, it.union_member_types()),
                Definition::EnumTypeDefinition(it) => self.add_values(&own, it.enum_values_definition()),
                Definition::EnumTypeExtension(it) => self.add_values(&own, it.enum_values_definition()),
                _ => {}
            }
        }
        Ok(())
    }

    fn add_roots(&mut self, roots: impl Iterator<Item = cst::RootOperationTypeDefinition>) {
        for root in roots {
            let operation = root.operation_type().and_then(|it| it.query_token().or(it.mutation_token()));
            if let Some((operation, named)) = operation.zip(root.named_type().and_then(|it| name(it.name())))
            {
                self.roots.entry(operation.text().to_owned()).or_insert(named);
            }
        }
    }

    fn add_object(
        &mut self,
        own: &str,
        fields: Option<cst::FieldsDefinition>,
        implements: Option<cst::ImplementsInterfaces>,
    ) {
        let fields = fields.iter().flat_map(cst::FieldsDefinition::field_definitions);
        self.named(own).fields.extend(fields.filter_map(|field| name(field.name()).zip(kind(field.ty()?))));
        for interface in implements.iter().flat_map(cst::ImplementsInterfaces::named_types) {
            self.named(&name(interface.name()).unwrap_or_default()).members.push(own.to_owned());
        }
    }

    fn add_members(&mut self, own: &str, members: Option<cst::UnionMemberTypes>) {
        let members = members.iter().flat_map(cst::UnionMemberTypes::named_types);
        self.named(own).members.extend(members.filter_map(|member| name(member.name())));
    }

    fn add_values(&mut self, own: &str, values: Option<cst::EnumValuesDefinition>) {
        let values = values.iter().flat_map(cst::EnumValuesDefinition::enum_value_definitions);
        self.named(own).values.extend(values.filter_map(|value| name(value.enum_value()?.name())));
    }
}

fn name(name: Option<cst::Name>) -> Option<String> {
    Some(name?.ident_token()?.text().to_owned())
}

fn kind(written: cst::Type) -> Option<Type> {
    Some(match written {
        cst::Type::NamedType(named) => Type::Named(name(named.name())?),
        cst::Type::ListType(list) => Type::List(Box::new(kind(list.ty()?)?)),
        cst::Type::NonNullType(it) => {
            let inner = it.named_type().map(cst::Type::NamedType).or(it.list_type().map(cst::Type::ListType));
            Type::NonNull(Box::new(kind(inner?)?))
        }
    })
}
