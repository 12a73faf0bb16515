//! Describing a program, and what it reveals.

use crate::output::{printable, row, table};
use tacit_service::views::{JointTerms, ProgramPlan, ProgramRole};

fn indented<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let line =
        |line: &str| format!("  {}", printable(&line.replace('\t', " "))).trim_end().to_owned();
    Vec::from_iter(lines.into_iter().map(line)).join("\n")
}

/// The program as its author wrote it.
pub fn text(terms: &JointTerms) -> String {
    indented(terms.text.lines())
}

/// What is revealed to the parties with each of `roles`, and by them.
pub fn disclosures<'a>(terms: &JointTerms, roles: impl Iterator<Item = &'a ProgramRole>) -> String {
    let part = |ProgramRole { name, brings, learns, others_learn, .. }: &ProgramRole| {
        let sentences = [brings].into_iter().chain(learns).chain(others_learn);
        format!("As {name}:\n{}", indented(sentences.map(String::as_str)))
    };
    let rest = terms.owed.iter().chain(&terms.cautions).map(String::as_str);
    Vec::from_iter(roles.map(part).chain([format!("For every party:\n{}", indented(rest))]))
        .join("\n\n")
}

pub fn describe(plan: &ProgramPlan) -> String {
    let ProgramPlan { depth, parameters, keys, max_rows, inputs, outputs, digest, joint, .. } =
        plan;
    let megabytes = keys.bytes as f64 / 1e6;
    let mut rows = vec![
        row!["depth", depth],
        row![
            "parameters",
            format!(
                "N = {}, {} primes of {} bits",
                parameters.degree, parameters.primes, parameters.prime_bits
            )
        ],
        row![
            "keys",
            format!(
                "{} for products, {} for sums: {megabytes:.1} MB",
                keys.relinearisation, keys.rotation
            )
        ],
        row!["rows", format!("up to {max_rows}")],
    ];
    for input in inputs {
        let kind = if input.confidential { "confidential" } else { "public" };
        rows.push(row![
            format!("input {}", input.name),
            format!("{kind}, from {} to {}", input.least, input.most)
        ]);
    }
    for output in outputs {
        let count = match (output.per_row, joint) {
            (false, _) => "one number",
            (true, None) => "one for each row",
            (true, Some(_)) => "one for each group or item",
        };
        let bound = output
            .error_bound
            .map_or("that depends on its divisor".into(), |bound| format!("of {bound}"));
        rows.push(row![
            format!("output {}", output.name),
            format!("{count}, with an error bound {bound}")
        ]);
    }
    rows.push(row!["digest", digest]);
    let revealed = joint.iter().map(|terms| disclosures(terms, terms.roles.iter()));
    Vec::from_iter(revealed.chain([table(rows)])).join("\n\n")
}
