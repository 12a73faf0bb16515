//! `tacit ceremony`.

use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use serde::Serialize;
use std::path::{Path, PathBuf};
use tacit_circuits::keys::file_hash;
use tacit_protocol::StatementKind;
use tacit_wallet::files;

/// Room for 2^21 powers of tau. The circuits need 2^17.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Subcommand)]
pub enum CeremonyCommand {
    /// Write each statement's circuit as STATEMENT.r1cs
    Export {
        /// The folder to write them in
        folder: PathBuf,
    },
    /// End phase one, as `snarkjs powersoftau prepare phase2` does, but several times faster
    Prepare {
        /// The last contributor's .ptau file
        input: PathBuf,
        /// The prepared file
        output: PathBuf,
    },
    /// Turn each STATEMENT.zkey in a folder into a key for the network
    Import {
        /// The folder of verified .zkey files
        folder: PathBuf,
        /// The folder to write each STATEMENT.key in
        #[arg(long, value_name = "DIR")]
        output: PathBuf,
    },
}

#[derive(Serialize)]
struct Circuit {
    statement: &'static str,
    hash: String,
}

#[derive(Serialize)]
struct Prepared {
    hash: String,
}

#[derive(Serialize)]
struct ImportedKey {
    statement: &'static str,
    contributions: u32,
    id: String,
    hash: String,
}

pub fn run(command: CeremonyCommand) -> Outcome {
    match command {
        CeremonyCommand::Export { folder } => export(&folder),
        CeremonyCommand::Prepare { input, output } => prepare(&input, &output),
        CeremonyCommand::Import { folder, output } => import(&folder, &output),
    }
}

fn refused(path: &Path) -> impl FnOnce(tacit_ceremony::Error) -> Failure {
    move |why| Failure::input(format!("cannot use {path:?}: {why}"))
}

fn export(folder: &Path) -> Outcome {
    let (mut rows, mut circuits) = (vec![row!["STATEMENT", "HASH"]], Vec::new());
    for kind in StatementKind::ALL {
        let circuit = tacit_ceremony::export(kind);
        files::write_public(&folder.join(kind.name()).with_extension("r1cs"), &circuit)?;
        let hash = file_hash(&circuit);
        rows.push(row![kind.name(), hash]);
        circuits.push(Circuit { statement: kind.name(), hash });
    }
    Ok(Output::new(table(rows), circuits))
}

fn prepare(input: &Path, output: &Path) -> Outcome {
    let powers = files::read_given(input, MAX_BYTES)?;
    let prepared = tacit_ceremony::prepare(&powers, |part| tell(format_args!("part {part} of 4")));
    let prepared = prepared.map_err(refused(input))?;
    files::write_public(output, &prepared)?;
    let hash = file_hash(&prepared);
    Ok(Output::new(table([row!["hash", hash]]), Prepared { hash }))
}

fn import(folder: &Path, output: &Path) -> Outcome {
    let (mut rows, mut keys) = (vec![row!["STATEMENT", "CONTRIBUTIONS", "HASH"]], Vec::new());
    let zkeys =
        StatementKind::ALL.map(|kind| (kind, folder.join(kind.name()).with_extension("zkey")));
    for (kind, path) in zkeys.into_iter().filter(|(_, path)| path.exists()) {
        let zkey = files::read_given(&path, MAX_BYTES)?;
        let imported = tacit_ceremony::import(kind, &zkey).map_err(refused(&path))?;
        if imported.contributions == 1 {
            tell(format_args!("warning: the one contributor to {path:?} can forge its proofs"));
        }
        let bytes = imported.key.to_bytes();
        files::write_public(&output.join(kind.name()).with_extension("key"), &bytes)?;
        let hash = file_hash(&bytes);
        rows.push(row![kind.name(), imported.contributions, hash]);
        keys.push(ImportedKey {
            statement: kind.name(),
            contributions: imported.contributions,
            id: hex::encode(imported.key.id()),
            hash,
        });
    }
    if keys.is_empty() {
        return Err(Failure::input(format!("{folder:?} has no file such as transfer.zkey")));
    }
    Ok(Output::new(table(rows), keys))
}
