//! Generates the web wallet's types from the methods' parameters and results, and checks that the
//! committed file is current.

use crate::{
    failure::{self, Result},
    methods, page,
    registry::{Call, Registry},
};
use std::{any::TypeId, collections::BTreeMap, env, fs};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = "ui/src/service/generated.ts";

struct Declarations {
    config: Config,
    /// By their names in TypeScript.
    types: BTreeMap<String, (TypeId, String)>,
    /// The lines of the table of methods.
    methods: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // TypeScript's own types, such as strings and arrays, have no path.
        if T::output_path().is_none() {
            return;
        }
        let (name, id) = (T::ident(&self.config), TypeId::of::<T>());
        if let Some((other, _)) = self.types.get(&name) {
            assert_eq!(*other, id, "two types are named {name}");
            return;
        }
        let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.types.insert(name, (id, one_field_a_line(&text)));
        T::visit_dependencies(self);
    }
}

impl Registry for Declarations {
    fn add<P: TS + 'static, R: TS + 'static>(
        &mut self,
        name: &'static str,
        _: impl AsyncFn(&Call, P) -> Result<R>,
    ) {
        self.visit::<P>();
        self.visit::<R>();
        let (params, result) = (P::name(&self.config), R::name(&self.config));
        self.methods += &format!("  {name}: [{params}, {result}];\n");
    }
}

/// ts-rs writes a type on one line, which would make its changes hard to review.
fn one_field_a_line(declaration: &str) -> String {
    let (mut text, mut indent) = (String::new(), "");
    for line in declaration.lines() {
        if line.starts_with("/*") || line.starts_with(" *") {
            text += &format!("{indent}{line}\n");
            continue;
        }
        let mut fields = line;
        if let Some((head, rest)) =
            line.split_once(" = { ").filter(|_| declaration.ends_with(", };"))
        {
            text += &format!("{head} = {{\n");
            (indent, fields) = ("  ", rest);
        } else if indent.is_empty() {
            text += &format!("{line}\n");
            continue;
        }
        for field in fields.split_inclusive(", ").map(str::trim) {
            text += &format!("{}{field}\n", if field == "};" { "" } else { indent });
        }
    }
    text
}

fn error_codes() -> String {
    let line = |(name, code, meaning)| format!("  /** {meaning} */\n  {name}: {code},\n");
    Vec::from_iter(failure::codes().into_iter().map(line)).concat()
}

fn generate() -> String {
    // JSON has one kind of number, which is never parsed as a `bigint`.
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, types: BTreeMap::new(), methods: String::new() };
    methods::register(&mut declarations);
    page::register(&mut declarations);
    let Declarations { types, methods, .. } = declarations;
    let types = Vec::from_iter(types.into_values().map(|(_, text)| text)).join("\n");
    let codes = error_codes();
    format!(
        "\
// Generated from the structs in clients/service by `make types`. Do not edit it.
//
// docs/integrator/service.md describes the `wallet_` methods, which are public. The `page_` ones
// answer only this page, and change with it.

/** Each method's named parameters, and its result. */
export interface Methods {{
{methods}}}

/** The `code` of a JSON-RPC error. */
export const Code = {{
{codes}}} as const;

{types}"
    )
}

#[test]
fn the_web_wallets_types_are_current() {
    let current = generate();
    if env::var_os("TACIT_WRITE_TYPES").is_some() {
        return fs::write(format!("../../{FILE}"), current).unwrap();
    }
    // Compiled in, so that `make check` sees this test change with the file.
    let committed = include_str!("../../../ui/src/service/generated.ts");
    assert!(committed == current, "{FILE} is stale; run `make types`");
}
