//! `tacit audit`.

use super::{
    audit_payments::{self, PaymentQuery, Range},
    statement::day,
};
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell},
};
use chrono::NaiveDate;
use clap::Subcommand;
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_service::views::{AuditedAccount, AuditedBalances, AuditedCycle, AuditedPosition};
use tacit_wallet::{Address, Replay, asset_name};

#[derive(Subcommand)]
pub enum AuditCommand {
    /// As the auditor: read every balance, and check that money is conserved
    Balances {
        asset: String,
        /// At the end of this day in the company's time zone, from an archive node [default: now]
        #[arg(long, value_name = "DAY", value_parser = day)]
        as_of: Option<NaiveDate>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// As the auditor: find or export payments, from an archive node
    Payments(PaymentQuery),
    /// As the auditor: read each participant's position in every cycle, from an archive node
    Cycles(Range),
    /// As anyone: verify every proof and recompute every settlement, from an archive node
    Replay {
        /// Start afresh at this block [default: where the last replay stopped]
        #[arg(long, value_name = "BLOCK")]
        from: Option<BlockNumber>,
    },
    /// As the auditor: give a successor the secrets that it needs, and have wallets trust it
    HandOver {
        asset: String,
        successor: String,
        /// Do so even if those secrets read other assets too
        #[arg(long)]
        reveal_other_assets: bool,
    },
}

#[derive(Serialize)]
struct Replayed {
    first_block: BlockNumber,
    last_sound_block: BlockNumber,
    proofs: u64,
    settlements: u64,
    cycles: u64,
    wrong_block: Option<BlockNumber>,
    fault: Option<String>,
}

#[derive(Serialize)]
struct HandedOver {
    asset: String,
    successor: Address,
}

pub async fn run(context: &Context, command: AuditCommand) -> Outcome {
    match command {
        AuditCommand::Balances { asset, as_of, format } => {
            balances(context, &asset, as_of, format).await
        }
        AuditCommand::Payments(query) => audit_payments::run(context, query).await,
        AuditCommand::Cycles(range) => {
            let (wallet, asset) = context.wallet_in(&range.asset).await?;
            let read = match wallet.audit_blocks(&asset, &range.period()).await? {
                Some(span) => {
                    wallet.audit_cycles(&asset, Some(span.first), Some(span.last)).await?
                }
                None => Vec::new(),
            };
            let read = Vec::from_iter(read.iter().map(|it| AuditedCycle::new(&asset, it)));
            Ok(cycles(&read, range.format))
        }
        AuditCommand::Replay { from } => replay(context, from).await,
        AuditCommand::HandOver { asset, successor, reveal_other_assets } => {
            hand_over(context, &asset, &successor, reveal_other_assets).await
        }
    }
}

async fn balances(
    context: &Context,
    asset: &str,
    as_of: Option<NaiveDate>,
    format: Format,
) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let audit = match as_of {
        Some(day) => wallet.audit_balances_on(&asset, day).await?,
        None => wallet.audit_balances(&asset).await?,
    };
    let audit = AuditedBalances::new(&asset, &audit);
    let AuditedBalances { asset, block, time, accounts, total, public, supply, conserved } = &audit;
    let cells = |it: &AuditedAccount| row![it.address, it.total, it.pending];
    let mut output = Output::listing(
        format,
        row!["ADDRESS", "TOTAL", "PENDING"],
        accounts.iter().map(cells),
        &audit,
    );
    let sums = format!(
        "at block {block}, from {time}, the accounts hold {total} {asset} and public balances {public}, of a supply of {supply}"
    );
    if *conserved {
        tell(format_args!("conserved: {sums}"));
    } else {
        output.failure = Some(Failure::fault(format!("money is not conserved: {sums}")));
    }
    Ok(output)
}

fn cycles(cycles: &[AuditedCycle], format: Format) -> Output {
    let rows = cycles.iter().flat_map(|cycle| {
        cycle.positions.iter().map(|AuditedPosition { address, has_row, position: it }| {
            let posted = if *has_row { "posted" } else { "missing" };
            row![
                cycle.cycle,
                cycle.circle,
                cycle.block,
                cycle.status,
                address,
                posted,
                it.owes,
                it.owed,
                it.net
            ]
        })
    });
    let header =
        row!["CYCLE", "CIRCLE", "BLOCK", "STATUS", "PARTICIPANT", "ROW", "OWES", "OWED", "NET"];
    Output::listing(format, header, rows, cycles)
}

async fn replay(context: &Context, from: Option<BlockNumber>) -> Outcome {
    let Replay { first, last, proofs, settlements, cycles, fault } =
        tacit_wallet::replay(&context.home(), &context.connect().await?, from, tell).await?;
    let text = table([
        row!["sound blocks", format!("{first} to {last}")],
        row!["proofs", proofs],
        row!["settlements", settlements],
        row!["cycles", cycles],
    ]);
    let json = Replayed {
        first_block: first,
        last_sound_block: last,
        proofs,
        settlements,
        cycles,
        wrong_block: fault.as_ref().map(|_| last + 1),
        fault: fault.clone(),
    };
    let mut output = Output::new(text, json);
    output.failure =
        fault.map(|fault| Failure::fault(format!("block {} is wrong: {fault}", last + 1)));
    Ok(output)
}

async fn hand_over(context: &Context, asset: &str, successor: &str, may_reveal: bool) -> Outcome {
    let (successor, (wallet, asset)) =
        (context.home().payee(successor)?, context.wallet_in(asset).await?);
    let revealed = wallet.revealed_by_handover(&asset, successor).await?;
    if !revealed.is_empty() && !may_reveal {
        return Err(Failure::input(format!(
            "the same key audits {}, which the successor could then read too; pass --reveal-other-assets to allow that",
            revealed.join(", ")
        )));
    }
    wallet.hand_over(&asset, successor).await?;
    tell("warning: those secrets read this account's own money too, until `tacit rekey`");
    let asset = asset_name(&asset.terms);
    Ok(Output::new(
        format!("{successor} can read {asset} as this auditor does."),
        HandedOver { asset, successor },
    ))
}
