//! `tacit audit`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell},
};
use clap::{Args, Subcommand};
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_service::views::{
    AuditedAccount, AuditedBalances, AuditedCycle, AuditedPayment, AuditedPosition,
};
use tacit_wallet::{Address, Replay, asset_name};

#[derive(Subcommand)]
pub enum AuditCommand {
    /// As the auditor: read every balance, and check that money is conserved
    Balances {
        asset: String,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// As the auditor: read every payment, from an archive node
    Payments(Range),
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

#[derive(Args)]
pub struct Range {
    asset: String,
    /// The first block [default: the asset's first]
    #[arg(long, value_name = "BLOCK")]
    from: Option<BlockNumber>,
    /// The last block [default: the last final one]
    #[arg(long, value_name = "BLOCK")]
    to: Option<BlockNumber>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
        AuditCommand::Balances { asset, format } => balances(context, &asset, format).await,
        AuditCommand::Payments(Range { asset, from, to, format }) => {
            let (wallet, asset) = context.wallet_in(&asset).await?;
            let read = wallet.audit_payments(&asset, from, to).await?;
            let read = Vec::from_iter(read.iter().map(|it| AuditedPayment::new(&asset, it)));
            Ok(payments(&read, format))
        }
        AuditCommand::Cycles(Range { asset, from, to, format }) => {
            let (wallet, asset) = context.wallet_in(&asset).await?;
            let read = wallet.audit_cycles(&asset, from, to).await?;
            Ok(cycles(&Vec::from_iter(read.iter().map(|it| AuditedCycle::new(&asset, it))), format))
        }
        AuditCommand::Replay { from } => replay(context, from).await,
        AuditCommand::HandOver { asset, successor, reveal_other_assets } => {
            hand_over(context, &asset, &successor, reveal_other_assets).await
        }
    }
}

async fn balances(context: &Context, asset: &str, format: Format) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let audit = AuditedBalances::new(&asset, &wallet.audit_balances(&asset).await?);
    let AuditedBalances { asset, block, accounts, total, public, supply, conserved } = &audit;
    let cells = |it: &AuditedAccount| row![it.address, it.total, it.pending];
    let mut output = Output::listing(
        format,
        row!["ADDRESS", "TOTAL", "PENDING"],
        accounts.iter().map(cells),
        &audit,
    );
    let sums = format!(
        "at block {block}, the accounts hold {total} {asset} and public balances {public}, of a supply of {supply}"
    );
    if *conserved {
        tell(format_args!("conserved: {sums}"));
    } else {
        output.failure = Some(Failure::fault(format!("money is not conserved: {sums}")));
    }
    Ok(output)
}

fn payments(payments: &[AuditedPayment], format: Format) -> Output {
    let unreadable = payments.iter().filter(|it| it.memo_unreadable).count();
    if unreadable > 0 {
        tell(format_args!(
            "warning: {unreadable} memos are unreadable; their amounts come from the ciphertexts, and are right"
        ));
    }
    let cells = |it: &AuditedPayment| {
        let flags = [
            it.memo_unreadable.then(|| "memo unreadable".into()),
            it.swap.then(|| "swap".into()),
            it.circle.as_ref().map(|circle| format!("circle {circle}")),
            it.cycle.map(|cycle| format!("cycle {cycle}")),
            it.flagged.then(|| "lines do not add up".into()),
            it.forced.as_ref().map(|reason| format!("forced: {reason}")),
        ];
        let flags = Vec::from_iter(flags.into_iter().flatten()).join("; ");
        let block = it.block.map_or("null".into(), |block| block.to_string());
        row![
            it.time,
            block,
            it.kind,
            it.sender,
            it.recipient,
            it.amount,
            it.status,
            it.reference,
            it.memo,
            flags,
            it.id
        ]
    };
    let header = row![
        "TIME",
        "BLOCK",
        "KIND",
        "SENDER",
        "RECIPIENT",
        "AMOUNT",
        "STATUS",
        "REF",
        "MEMO",
        "FLAGS",
        "ID"
    ];
    Output::listing(format, header, payments.iter().map(cells), payments)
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
