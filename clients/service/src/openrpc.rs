//! Generates the OpenRPC document of the public methods from their types.

use crate::{
    failure::{self, Result},
    methods,
    registry::{Call, PublicRegistry},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::{BTreeMap, BTreeSet};

const OPENRPC_VERSION: &str = "1.3.2";

#[derive(Serialize)]
struct Document {
    openrpc: &'static str,
    info: Info,
    methods: Vec<Method>,
    components: Components,
}

#[derive(Serialize)]
struct Info {
    title: &'static str,
    description: &'static str,
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Method {
    name: &'static str,
    summary: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    param_structure: &'static str,
    params: Vec<ContentDescriptor>,
    result: ContentDescriptor,
    errors: Vec<Reference>,
}

#[derive(Serialize)]
struct ContentDescriptor {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    required: bool,
    schema: Schema,
}

#[derive(Serialize)]
struct Reference {
    #[serde(rename = "$ref")]
    path: String,
}

#[derive(Serialize)]
struct Components {
    schemas: BTreeMap<String, Schema>,
    errors: BTreeMap<&'static str, ErrorObject>,
}

#[derive(Serialize)]
struct ErrorObject {
    code: i32,
    message: &'static str,
}

/// The schema of a method's parameters, which OpenRPC lists one by one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    description: String,
    properties: BTreeMap<String, Schema>,
    required: BTreeSet<String>,
}

struct Descriptions {
    methods: Vec<Method>,
    /// It keeps the schemas that results refer to.
    results: SchemaGenerator,
}

impl Parameters {
    fn of<P: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<P>();
        Self::deserialize(schema.as_value()).expect("parameters are a struct")
    }

    /// The required ones come first, as OpenRPC demands.
    fn descriptors(self) -> Vec<ContentDescriptor> {
        let describe = |(name, schema): (String, Schema)| ContentDescriptor {
            description: schema.get("description").and_then(|it| it.as_str()).map(String::from),
            required: self.required.contains(&name),
            name,
            schema,
        };
        let mut descriptors = Vec::from_iter(self.properties.into_iter().map(describe));
        descriptors.sort_by_key(|it| !it.required);
        descriptors
    }
}

impl PublicRegistry for Descriptions {
    fn add<P: JsonSchema, R: JsonSchema>(
        &mut self,
        name: &'static str,
        _: impl AsyncFn(&Call, P) -> Result<R>,
    ) -> &mut Self {
        let parameters = Parameters::of::<P>();
        let description = parameters.description.replace('\n', " ");
        let first_sentence = description.split_inclusive(". ").next().unwrap_or_default();
        let summary = first_sentence.trim_end().to_owned();
        let schema = self.results.subschema_for::<R>();
        let errors = failure::codes()
            .into_iter()
            .map(|(name, ..)| Reference { path: format!("#/components/errors/{name}") });
        self.methods.push(Method {
            name,
            summary,
            description,
            param_structure: "by-name",
            params: parameters.descriptors(),
            result: ContentDescriptor {
                name: "result".into(),
                description: None,
                required: true,
                schema,
            },
            errors: errors.collect(),
        });
        self
    }

    fn summary(&mut self, summary: &'static str) {
        if let Some(method) = self.methods.last_mut() {
            method.summary = summary.into();
        }
    }
}

fn generate() -> Document {
    let settings = SchemaSettings::draft07()
        .for_serialize()
        .with(|it| it.definitions_path = "/components/schemas".into());
    let mut descriptions = Descriptions { methods: Vec::new(), results: settings.into_generator() };
    methods::register(&mut descriptions);
    let Descriptions { methods, mut results } = descriptions;
    let schemas = results
        .take_definitions(true)
        .into_iter()
        .map(|(name, schema)| (name, Schema::try_from(schema).expect("a definition is a schema")));
    let errors = failure::codes()
        .into_iter()
        .map(|(name, code, message)| (name, ErrorObject { code, message }));
    Document {
        openrpc: OPENRPC_VERSION,
        info: Info {
            title: "Tacit wallet service",
            description: "Every call needs the HTTP header `Authorization: Bearer TOKEN`.",
            version: env!("CARGO_PKG_VERSION"),
        },
        methods,
        components: Components { schemas: schemas.collect(), errors: errors.collect() },
    }
}

/// The answer to `rpc.discover`.
pub fn document() -> Box<RawValue> {
    to_raw_value(&generate()).expect("the document is plain data")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_method_has_a_summary_of_its_own() {
        let mut seen = BTreeSet::from([String::new()]);
        for Method { name, summary, .. } in generate().methods {
            assert!(seen.insert(summary), "give {name} a `.summary(..)` where it is registered");
        }
    }

    #[test]
    fn parameters_have_their_names_in_json_and_the_required_come_first() {
        let pay = generate().methods.into_iter().find(|it| it.name == "wallet_pay").unwrap();
        let (required, optional) = pay.params.split_at(4);
        assert!(required.iter().map(|it| &it.name).eq(["amount", "asset", "id", "payee"]));
        assert!(required.iter().all(|it| it.required && it.schema.get("type").is_some()));
        assert!(optional.iter().all(|it| !it.required));
        assert!(optional.iter().any(|it| it.name == "ref"));
    }

    #[test]
    fn every_reference_leads_to_a_component() {
        let (Components { schemas, errors }, text) = (generate().components, document());
        assert!(schemas.contains_key("Payment"));
        for rest in text.get().split(r#""$ref":""#).skip(1) {
            let path = rest.split('"').next().unwrap();
            let is_there = match path.rsplit_once('/').unwrap() {
                ("#/components/schemas", name) => schemas.contains_key(name),
                ("#/components/errors", name) => errors.contains_key(name),
                _ => false,
            };
            assert!(is_there, "{path}");
        }
    }
}
