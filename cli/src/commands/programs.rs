//! Checking, registering and listing programs.

use super::Outcome;
use crate::{
    context::Context,
    failure::Failure,
    output::{Output, row, table},
};
use serde_json::{Value, json};
use std::path::Path;
use tacit_programs::{Input, MAX_SOURCE_BYTES, Name, Plan, compile, rounded_up};
use tacit_wallet::ProgramInfo;

fn read(file: &Path) -> Result<Plan, Failure> {
    let refusal =
        |why: &dyn std::fmt::Display| Failure::input(format!("{}: {why}", file.display()));
    let source =
        tacit_tables::read_text(file, MAX_SOURCE_BYTES).map_err(|error| refusal(&error))?;
    compile(&source).map_err(|mistake| refusal(&mistake))
}

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

/// All that there is to know of a program.
fn describe(plan: &Plan) -> Result<(String, Value), Failure> {
    let (program, parameters) = (plan.program(), plan.parameters());
    let (degree, primes, bits) = (parameters.degree, parameters.chain + 1, parameters.bits());
    let rotations = plan.keys().filter(|(steps, _)| steps.is_some()).count();
    let relinearisations = plan.keys().count() - rotations;
    let megabytes = plan.key_bytes() as f64 / 1e6;
    let mut rows = vec![
        row!["depth", plan.depth()],
        row!["parameters", format!("N = {degree}, {primes} primes of {bits} bits")],
        row![
            "keys",
            format!("{relinearisations} for products, {rotations} for sums: {megabytes:.1} MB")
        ],
        row!["rows", format!("up to {}", program.max_rows)],
    ];

    let mut inputs = Vec::new();
    for Input { name, is_confidential, least, most } in &program.inputs {
        let (name, least, most) = (text(name), least.get(), most.get());
        let kind = if *is_confidential { "confidential" } else { "public" };
        rows.push(row![format!("input {name}"), format!("{kind}, from {least} to {most}")]);
        inputs.push(
            json!({ "name": name, "confidential": is_confidential, "least": least, "most": most }),
        );
    }
    let (mut outputs, mut error_bound) = (Vec::new(), 0f64);
    for (output, bound) in program.outputs.iter().zip(plan.error_bounds().map_err(Failure::fault)?)
    {
        let (name, bound, per_row) =
            (text(&output.name), rounded_up(bound), plan.is_column(output));
        let count = if per_row { "one for each row" } else { "one number" };
        rows.push(row![
            format!("output {name}"),
            format!("{count}, with an error bound of {bound}")
        ]);
        outputs.push(json!({ "name": name, "per_row": per_row, "error_bound": bound }));
        error_bound = error_bound.max(bound);
    }
    let digest = hex::encode(program.digest());
    rows.push(row!["digest", digest]);
    let json = json!({
        "depth": plan.depth(),
        "parameters": { "degree": degree, "primes": primes, "prime_bits": bits },
        "keys": { "relinearisation": relinearisations, "rotation": rotations, "bytes": plan.key_bytes() },
        "max_rows": program.max_rows,
        "inputs": inputs,
        "outputs": outputs,
        "error_bound": error_bound,
        "digest": digest,
    });
    Ok((table(rows), json))
}

fn describe_registered(program: &ProgramInfo) -> Result<(String, Value), Failure> {
    let (text, mut json) = describe(&program.plan)?;
    (json["name"], json["author"]) = (json!(program.name), json!(program.author));
    Ok((text, json))
}

pub fn check(file: &Path) -> Outcome {
    describe(&read(file)?).map(|(text, json)| Output::new(text, json))
}

pub async fn register(context: &Context, name: &str, file: &Path) -> Outcome {
    let plan = read(file)?;
    let program = context.wallet().await?.register_program(name, &plan).await?;
    let (text, json) = describe_registered(&program)?;
    Ok(Output::new(format!("{} is registered.\n\n{text}", program.name), json))
}

pub async fn list(context: &Context) -> Outcome {
    let programs = ProgramInfo::all(&context.connect().await?).await?;
    let line = |ProgramInfo { name, plan, .. }: &ProgramInfo| {
        let input = |input: &Input| {
            format!("{}{}", text(&input.name), if input.is_confidential { "" } else { " (public)" })
        };
        let inputs = Vec::from_iter(plan.program().inputs.iter().map(input));
        let outputs =
            Vec::from_iter(plan.program().outputs.iter().map(|output| text(&output.name)));
        row![name, inputs.join(", "), outputs.join(", "), plan.program().max_rows]
    };
    let rows = [row!["PROGRAM", "INPUTS", "OUTPUTS", "MOST ROWS"]].into_iter();
    let described = programs.iter().map(|program| Ok(describe_registered(program)?.1));
    let json = described.collect::<Result<_, Failure>>()?;
    Ok(Output::new(table(rows.chain(programs.iter().map(line))), json))
}
