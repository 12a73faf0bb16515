use serde_json::{Map, Value, json};
use tacit_programs::{Column, Input, Name, Plan, rounded_up};
use tacit_wallet::{Error, ProgramInfo, RunResult};

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

/// All that there is to know of a program.
pub fn program(plan: &Plan) -> Result<Value, Error> {
    let (program, parameters) = (plan.program(), plan.parameters());
    let rotations = plan.keys().filter(|(steps, _)| steps.is_some()).count();
    let input = |Input { name, is_confidential, least, most }: &Input| json!({ "name": text(name), "confidential": is_confidential, "least": least.get(), "most": most.get() });
    let bounds = plan.error_bounds().map_err(|why| Error::Disproved(why.to_string()))?;
    let bounds = Vec::from_iter(bounds.into_iter().map(rounded_up));
    let outputs = program.outputs.iter().zip(&bounds).map(|(output, bound)| {
        json!({ "name": text(&output.name), "per_row": plan.is_column(output), "error_bound": bound })
    });
    Ok(json!({
        "depth": plan.depth(),
        "parameters": { "degree": parameters.degree, "primes": parameters.chain + 1, "prime_bits": parameters.bits() },
        "keys": { "relinearisation": plan.keys().count() - rotations, "rotation": rotations, "bytes": plan.key_bytes() },
        "max_rows": program.max_rows,
        "inputs": Vec::from_iter(program.inputs.iter().map(input)),
        "outputs": Vec::from_iter(outputs),
        "error_bound": bounds.iter().copied().fold(0.0, f64::max),
        "digest": hex::encode(program.digest()),
    }))
}

/// The same, with its name and its author.
pub fn registered_program(info: &ProgramInfo) -> Result<Value, Error> {
    let mut json = program(&info.plan)?;
    (json["name"], json["author"]) = (json!(info.name), json!(info.author));
    Ok(json)
}

/// A run's outputs, with their error bounds.
pub fn run_result(RunResult { id, program, parts, outputs }: &RunResult) -> Value {
    let by_name = |each: fn(&Column) -> Value| {
        Map::from_iter(outputs.iter().map(|column| (column.name.clone(), each(column))))
    };
    json!({
        "id": id.to_string(),
        "program": program,
        "rows": parts.iter().sum::<u32>(),
        "parts": parts,
        "outputs": by_name(|column| column.values.iter().map(|value| value + 0.0).collect()),
        "error_bound": outputs.iter().map(|column| column.error_bound).fold(0.0, f64::max),
        "error_bounds": by_name(|column| column.error_bound.into()),
    })
}
