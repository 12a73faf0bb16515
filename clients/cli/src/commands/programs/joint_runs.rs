//! Proposing, joining and declining joint runs.

use super::{
    input_file::{InputFile, assignment},
    results, terms,
};
use crate::{
    commands::pay_file::answers::agrees,
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, printable, row, table, tell},
};
use clap::Args;
use serde::Serialize;
use std::io::{self, IsTerminal};
use tacit_programs::RunId;
use tacit_service::views::{JointRun, JointTerms};
use tacit_wallet::{Error, JoinOptions, JointRunInfo, Wallet, timestamp};

#[derive(Args)]
pub struct Propose {
    /// The program's name
    name: String,
    /// A party: its role, and an SS58 address or the name of a contact or a local wallet; may repeat
    #[arg(long = "party", value_name = "ROLE=ACCOUNT", required = true, num_args = 1.., value_parser = assignment)]
    parties: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Join {
    /// The run's ID
    id: RunId,
    #[command(flatten)]
    file: InputFile,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Agree to the run without being asked
    #[arg(long)]
    yes: bool,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    run: JointRun,
    terms: JointTerms,
}

async fn find(wallet: &Wallet, id: RunId) -> Result<JointRunInfo, Failure> {
    Ok(wallet.joint_run(id).await?.ok_or(Error::UnknownRun(id))?)
}

fn parties(run: &JointRunInfo) -> String {
    let rows = run.parties.iter().zip(0..).map(|(party, position)| {
        let own = if run.position == Some(position) { "(you)" } else { "" };
        row!["", party.role, party.account, party.name.as_deref().unwrap_or_default(), own]
    });
    table(rows)
}

/// All that a party agrees to. One who is no party sees what every role does.
fn agreement(run: &JointRunInfo) -> String {
    let terms = JointTerms::new(&run.program.plan);
    let roles =
        terms.roles.iter().filter(|role| run.role().is_none_or(|own| own.name == role.name));
    format!(
        "{} runs the program {}:\n{}\n\nIts parties:\n{}\n\n{}",
        run.id(),
        run.program.name,
        terms::text(&terms),
        parties(run),
        terms::disclosures(&terms, roles)
    )
}

pub async fn propose(context: &Context, Propose { name, parties: named }: Propose) -> Outcome {
    let party = |(role, account): (String, String)| Ok((role, context.home().payee(&account)?));
    let named = named.into_iter().map(party).collect::<Result<Vec<_>, Error>>()?;
    let run = context.wallet().await?.propose_run(&name, &named).await?;
    let text = format!(
        "{} is proposed to:\n{}\n\nBy {}, each of them runs: tacit program join {0} --input FILE",
        run.id(),
        parties(&run),
        timestamp(run.expires)
    );
    Ok(Output::new(text, JointRun::from(&run)))
}

pub async fn show(context: &Context, id: RunId) -> Outcome {
    let run = find(&context.wallet().await?, id).await?;
    let text = format!("{}\n\nThe run {}.", agreement(&run), printable(&run.detail));
    Ok(Output::new(text, Shown { run: (&run).into(), terms: JointTerms::new(&run.program.plan) }))
}

pub async fn decline(context: &Context, id: RunId) -> Outcome {
    let run = context.wallet().await?.decline_run(id).await?;
    Ok(Output::new(table([row![format!("{id} {}.", run.detail)]]), JointRun::from(&run)))
}

/// Passes only with the user's word for the `run`.
fn confirm(run: &JointRunInfo, is_agreed: bool) -> Result<(), Failure> {
    agreement(run).lines().for_each(tell);
    tell("");
    if is_agreed || (io::stdin().is_terminal() && agrees("Take part in this run?")) {
        return Ok(());
    }
    Err(Failure::input("nothing was sent; if you agree to this run, say so (--yes)"))
}

pub async fn join(context: &Context, Join { id, file, format, yes }: Join) -> Outcome {
    let wallet = context.wallet().await?;
    if let Some(result) = wallet.joint_result(id)? {
        file.input.iter().for_each(|_| tell("note: this run has ended, so the file was not read"));
        return results::joint(context, &wallet, &result, format).await;
    }
    let run = find(&wallet, id).await?;
    let rows = file.read(|bytes, headings| run.read_table(bytes, headings))?;
    wallet.check_join(&run, rows.clone()).await.map_err(|error| file.blamed(error))?;
    if !run.has_joined {
        confirm(&run, yes)?;
    }
    let result =
        wallet.join_run(id, rows, options(context)).await.map_err(|error| file.blamed(error))?;
    results::joint(context, &wallet, &result, format).await
}

pub fn options(context: &Context) -> JoinOptions<'static> {
    // A person can interrupt the wait, and a script must not hang for a week.
    let is_patient = io::stdin().is_terminal() && context.timeout().is_none();
    JoinOptions { is_patient, report: &|stage| tell(stage) }
}
