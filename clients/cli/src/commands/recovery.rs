//! `tacit recovery`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::{ArgGroup, Subcommand};
use std::path::PathBuf;
use tacit_client::Trust;
use tacit_consortium::{KeyKind, Profile, Recovery, SignedCheckpoint};
use tacit_wallet::{Document, files};

#[derive(Subcommand)]
pub enum RecoveryCommand {
    /// As a remaining member: make and sign a checkpoint at the last final block
    #[command(group(ArgGroup::new("loss").required(true).multiple(true)))]
    Propose {
        /// A member that is lost for good; may repeat
        #[arg(long, value_name = "NAME", group = "loss")]
        without: Vec<String>,
        /// The public file of a member that stays, with new keys for those that it lost; may repeat
        #[arg(long, value_name = "FILE", group = "loss")]
        with: Vec<PathBuf>,
        /// The new file, to send to the other members
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Check a checkpoint, and show what it changes and who has signed it
    Show { file: PathBuf },
    /// As a remaining member: add this member's signature to a checkpoint
    Sign { file: PathBuf },
    /// Let this home's wallets, node and executor follow the chain past a signed checkpoint
    Confirm {
        file: PathBuf,
        /// Its fingerprint, which you must learn from your own member, and not from the file or a node
        fingerprint: String,
    },
}

fn trust(context: &Context) -> Result<Trust, Failure> {
    let home = context.home();
    let unjoined = || Failure::input("this home has no network yet; run `tacit network join`");
    Ok(home.trust(home.genesis()?.ok_or_else(unjoined)?)?)
}

pub async fn run(context: &Context, command: RecoveryCommand) -> Outcome {
    let trust = trust(context)?;
    let checkpoint = match command {
        RecoveryCommand::Propose { without, with, output } => {
            let with =
                with.iter().map(|file| Profile::read(file)).collect::<Result<Vec<_>, _>>()?;
            let client = context.connect().await?;
            let mut checkpoint =
                SignedCheckpoint::propose(&client, &trust, &without, &with).await?;
            checkpoint.sign(&trust, &context.signer(KeyKind::Governor)?)?;
            if output.exists() {
                return Err(Failure::input(format!("{output:?} exists already")));
            }
            files::write_public(&output, checkpoint.to_text().as_bytes())?;
            checkpoint
        }
        RecoveryCommand::Show { file } => SignedCheckpoint::read(&file)?,
        RecoveryCommand::Sign { file } => {
            let mut checkpoint = SignedCheckpoint::read(&file)?;
            checkpoint.sign(&trust, &context.signer(KeyKind::Governor)?)?;
            files::write_public(&file, checkpoint.to_text().as_bytes())?;
            checkpoint
        }
        RecoveryCommand::Confirm { file, fingerprint } => {
            let checkpoint = SignedCheckpoint::read(&file)?;
            context.home().confirm_checkpoint(checkpoint.confirmed(&trust, &fingerprint)?)?;
            tell("confirmed; restart any node, executor or service that runs from this home");
            checkpoint
        }
    };
    Ok(show(checkpoint.review(&trust)?))
}

fn show(recovery: Recovery) -> Output {
    let names = |all: &[String]| if all.is_empty() { "nobody".into() } else { all.join(", ") };
    let mut rows = vec![
        row!["fingerprint", recovery.fingerprint],
        row!["last final block", recovery.block],
        row!["removes", names(&recovery.removed)],
    ];
    for (name, fingerprint) in &recovery.replaced {
        rows.push(row![format!("new keys of {name}"), fingerprint]);
    }
    rows.push(row!["signed by", names(&recovery.signed)]);
    rows.push(row!["yet to sign", names(&recovery.unsigned)]);
    Output::new(table(rows), recovery)
}
