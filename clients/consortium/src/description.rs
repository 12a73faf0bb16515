//! Proposals in words.

use crate::Proposal;
use tacit_protocol::*;
use tacit_wallet::{Address, asset_name, format_amount};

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

impl Proposal {
    /// All that a voter needs to check, in one line.
    pub fn describe(self) -> String {
        match self {
            Self::Admit { member } => {
                let Member { name, governor, registrar, validators, executors, nodes, quota } =
                    member;
                use Amendment::*;
                let parts = [
                    Governor(governor),
                    Registrar(registrar),
                    Validators(validators),
                    Executors(executors),
                    Nodes(nodes),
                    Quota(quota),
                ];
                format!(
                    "admit {}: {}",
                    name.escape_ascii(),
                    parts.each_ref().map(amendment).join("; ")
                )
            }
            Self::Amend { name, amendment: part } => {
                format!("give {}: {}", name.escape_ascii(), amendment(&part))
            }
            Self::Remove { name } => format!("remove {}", name.escape_ascii()),
            Self::Pause { on } => format!("{} the network", if on { "pause" } else { "resume" }),
            Self::Asset { terms } => format!(
                "create {}: {} decimals; cap {}; issuer {}; auditor {}",
                asset_name(&terms),
                terms.decimals,
                format_amount(terms.cap, terms.decimals.min(MAX_DECIMALS)),
                terms.issuer,
                listing(terms.auditor.as_slice(), Address::to_string)
            ),
            Self::Issuer { asset, issuer } => format!("make {issuer} the issuer of asset {asset}"),
            Self::Auditor { asset, auditor } => {
                format!("make {auditor} the auditor of asset {asset}")
            }
            Self::Recheck { on } => format!("turn the recheck {}", if on { "on" } else { "off" }),
            Self::Key { key, overlap } => format!(
                "verify {} with the key {}, after an overlap of {overlap} blocks",
                key.kind.name(),
                hex::encode(key.id())
            ),
            Self::Upgrade { code } => format!("authorize the runtime 0x{}", hex::encode(code)),
            Self::Reassign { account, name } => {
                format!("make {} the sponsor of {account}", name.escape_ascii())
            }
            Self::Retire { name } => format!("retire the program {}", name.escape_ascii()),
            other => {
                let call = tacit_client::RawCall::from(other);
                let (pallet, name, arguments) = call.parts();
                let shown = hex::encode(&arguments[..arguments.len().min(SHOWN_BYTES)]);
                format!("call {pallet}.{name} as root, with {} bytes: 0x{shown}", arguments.len())
            }
        }
    }
}
