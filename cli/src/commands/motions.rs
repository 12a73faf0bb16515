//! Showing motions, with all that a voter needs to check.

use super::Outcome;
use crate::{
    failure::Failure,
    output::{Output, row, table},
};
use serde_json::{Value, json};
use tacit_client::{Address, Client, Refusal};
use tacit_consortium::{Business, Proposal, Stage};
use tacit_protocol::*;
use tacit_wallet::{asset_name, format_amount};

/// An unknown call's arguments are shown up to this many bytes.
const SHOWN_BYTES: usize = 256;

fn listing<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    if items.is_empty() {
        "none".into()
    } else {
        Vec::from_iter(items.iter().map(describe)).join(", ")
    }
}

fn amendment(amendment: &Amendment<Address>) -> String {
    let peer = |peer: &Peer| format!("{} at {}", Address::from(peer.key), peer.authority());
    let validator =
        |it: &Validator| format!("{} with {}", Address::from(it.aura), Address::from(it.grandpa));
    match amendment {
        Amendment::Governor(account) => format!("governor {account}"),
        Amendment::Registrar(account) => format!("registrar {account}"),
        Amendment::Validators(all) => format!("validators {}", listing(all, validator)),
        Amendment::Executors(all) => format!("executors {}", listing(all, peer)),
        Amendment::Nodes(all) => format!("nodes {}", listing(all, peer)),
        Amendment::Quota(Quota { accounts, calls }) => {
            format!("{accounts} accounts and {calls} calls a second")
        }
    }
}

fn describe(proposal: Proposal) -> String {
    match proposal {
        Proposal::Admit { member } => {
            let Member { name, governor, registrar, validators, executors, nodes, quota } = member;
            use Amendment::*;
            let parts = [
                Governor(governor),
                Registrar(registrar),
                Validators(validators),
                Executors(executors),
                Nodes(nodes),
                Quota(quota),
            ];
            format!("admit {}: {}", name.escape_ascii(), parts.each_ref().map(amendment).join("; "))
        }
        Proposal::Amend { name, amendment: part } => {
            format!("give {}: {}", name.escape_ascii(), amendment(&part))
        }
        Proposal::Remove { name } => format!("remove {}", name.escape_ascii()),
        Proposal::Pause { on } => format!("{} the network", if on { "pause" } else { "resume" }),
        Proposal::Asset { terms } => format!(
            "create {}: {} decimals; cap {}; issuer {}; auditor {}",
            asset_name(&terms),
            terms.decimals,
            format_amount(terms.cap, terms.decimals.min(MAX_DECIMALS)),
            terms.issuer,
            listing(terms.auditor.as_slice(), Address::to_string)
        ),
        Proposal::Issuer { asset, issuer } => format!("make {issuer} the issuer of asset {asset}"),
        Proposal::Auditor { asset, auditor } => {
            format!("make {auditor} the auditor of asset {asset}")
        }
        Proposal::Recheck { on } => format!("turn the recheck {}", if on { "on" } else { "off" }),
        Proposal::Key { key, overlap } => format!(
            "verify {} with the key {}, after an overlap of {overlap} blocks",
            key.kind.name(),
            hex::encode(key.id())
        ),
        Proposal::Upgrade { code } => format!("authorize the runtime 0x{}", hex::encode(code)),
        other => {
            let call = tacit_client::Call::from(other);
            let (pallet, name, arguments) = call.parts();
            let shown = hex::encode(&arguments[..arguments.len().min(SHOWN_BYTES)]);
            format!("call {pallet}.{name} as root, with {} bytes: 0x{shown}", arguments.len())
        }
    }
}

fn status(stage: &Stage) -> &'static str {
    match stage {
        Stage::Open(_) => "open",
        Stage::Closed(Verdict::Enacted) => "enacted",
        Stage::Closed(Verdict::Failed(_)) => "failed",
        Stage::Closed(Verdict::Rejected) => "rejected",
        Stage::Closed(Verdict::Withdrawn) => "withdrawn",
        Stage::Closed(Verdict::Expired) => "expired",
    }
}

fn votes(stage: &Stage) -> String {
    let Stage::Open(Count { ayes, nays, needed }) = stage else { return String::new() };
    format!("{} of the {needed} needed, and {} against", ayes.len(), nays.len())
}

fn to_json(Business { motion, stage }: &Business) -> Value {
    let mut json =
        json!({ "motion": motion.id, "status": status(stage), "proposer": motion.proposer });
    if let Stage::Open(Count { ayes, nays, needed }) = stage {
        (json["ayes"], json["nays"]) = (json!(ayes[..]), json!(nays[..]));
        (json["needed"], json["last_block"]) = (json!(needed), json!(motion.end));
    }
    json
}

/// What became of a governor's command.
pub async fn report(client: &Client, business: &Business) -> Outcome {
    let id = business.motion.id;
    let text = match &business.stage {
        Stage::Closed(Verdict::Failed(error)) => {
            let why =
                format!("Motion {id} passed, and then failed. {}", client.describe(*error).await?);
            return Err(Failure::from(tacit_wallet::Error::Refused(Refusal::Invalid(why))));
        }
        Stage::Open(_) => format!("Motion {id} is open. Votes: {}.", votes(&business.stage)),
        closed => format!("Motion {id} is {}.", status(closed)),
    };
    Ok(Output::new(text, to_json(business)))
}

pub async fn list(client: &Client) -> Outcome {
    let at = client.finalized().await?;
    let roster = at.roster().await?;
    let (mut rows, mut listed) =
        (vec![row!["MOTION", "STATUS", "PROPOSER", "VOTES", "WOULD"]], Vec::new());
    for business in tacit_consortium::motions(&at).await? {
        let Business { motion, stage } = &business;
        let seat = roster.iter().find(|seat| seat.member.governor == motion.proposer);
        let proposer = seat
            .map_or(motion.proposer.to_string(), |it| it.member.name.escape_ascii().to_string());
        let proposal = business.proposal(client, &at).await?.map(describe);
        rows.push(row![
            motion.id,
            status(stage),
            proposer,
            votes(stage),
            proposal.as_deref().unwrap_or_default()
        ]);
        let mut json = to_json(&business);
        json["proposal"] = proposal.into();
        listed.push(json);
    }
    Ok(Output::new(table(rows), listed.into()))
}
