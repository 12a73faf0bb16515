//! Runs of programs, and their results.

use super::scalars::{Address, Amount, Time};
use schemars::JsonSchema;
use serde::Serialize;
use std::{collections::BTreeMap, fmt};
use tacit_programs::{Column, RunId};
use tacit_wallet::{
    self as wallet, Directory, Error, JointResult, JointRunInfo, OwedStatus, PartyInfo, Wallet,
    asset_name,
};
use ts_rs::TS;

/// A run's outputs, with their error bounds.
#[derive(Serialize, TS, JsonSchema)]
pub struct RunResult {
    pub id: String,
    pub program: String,
    /// For a joint run, the items in its catalogue.
    pub rows: u32,
    pub parts: Vec<u32>,
    /// By name, one number for each row, item or group, or just one. A ratio whose divisor may be zero is null.
    pub outputs: BTreeMap<String, Vec<Option<f64>>>,
    /// By an output's name, the item or group of each of its numbers.
    pub groups: BTreeMap<String, Vec<String>>,
    pub error_bound: f64,
    pub error_bounds: BTreeMap<String, f64>,
    /// Null unless the result says that this account owes or is owed something.
    pub owed: Option<Owed>,
}

/// An output that one party owes another.
#[derive(Serialize, TS, JsonSchema)]
pub struct Owed {
    pub output: String,
    pub payer: Address,
    pub payer_name: Option<String>,
    pub payee: Address,
    pub payee_name: Option<String>,
    /// Whether this account is the payer.
    pub is_payer: bool,
    pub amount: Amount,
    pub asset: String,
    /// The sum of the payer's payments that cite the run.
    pub paid: Amount,
    pub status: DebtStatus,
}

/// With `differs`, something is paid, but not the amount. With `nothing`, the output is not above zero.
#[derive(Clone, Copy, PartialEq, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DebtStatus {
    Nothing,
    Unpaid,
    Paid,
    Differs,
}

/// A run of a joint program.
#[derive(Serialize, TS, JsonSchema)]
pub struct JointRun {
    pub id: String,
    pub program: String,
    pub proposer: Address,
    pub parties: Vec<RunParty>,
    /// This account's, if it is a party.
    pub role: Option<String>,
    pub status: RunStatus,
    /// What it waits for, or why it failed, as the rest of a sentence that starts with "The run".
    pub detail: String,
    pub time: Time,
    pub expires: Time,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct RunParty {
    pub role: String,
    pub address: Address,
    /// A contact's or a local wallet's.
    pub name: Option<String>,
    /// Whether the run cannot go on without it now.
    pub awaited: bool,
}

/// With `invited`, this account is a party and has not joined here.
#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    Invited,
    Running,
    Done,
    Failed,
}

impl fmt::Display for RunStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl RunResult {
    fn new<'a>(
        id: RunId,
        program: &str,
        outputs: impl Iterator<Item = &'a Column> + Clone,
    ) -> Self {
        // Adding zero turns -0 into 0.
        let values = |column: &Column| {
            column.values.iter().map(|it| it.is_finite().then_some(it + 0.0)).collect()
        };
        Self {
            id: id.to_string(),
            program: program.into(),
            rows: 0,
            parts: Vec::new(),
            outputs: outputs.clone().map(|it| (it.name.clone(), values(it))).collect(),
            groups: BTreeMap::new(),
            error_bound: outputs.clone().map(|it| it.error_bound).fold(0.0, f64::max),
            error_bounds: outputs.map(|it| (it.name.clone(), it.error_bound)).collect(),
            owed: None,
        }
    }

    /// A joint run's `result`, with what `wallet` knows to be paid of it.
    pub async fn joint(
        wallet: &Wallet,
        result: &JointResult,
        names: &Directory,
    ) -> Result<Self, Error> {
        let JointResult { id, program, items, outputs } = result;
        Ok(Self {
            rows: *items,
            groups: outputs
                .iter()
                .filter_map(|it| Some((it.column.name.clone(), it.groups.clone()?)))
                .collect(),
            owed: wallet.owed(*id).await?.map(|status| Owed::new(status, wallet.address(), names)),
            ..Self::new(*id, program, outputs.iter().map(|it| &it.column))
        })
    }
}

impl From<&wallet::RunResult> for RunResult {
    fn from(wallet::RunResult { id, program, parts, outputs }: &wallet::RunResult) -> Self {
        Self {
            rows: parts.iter().sum(),
            parts: parts.clone(),
            ..Self::new(*id, program, outputs.iter())
        }
    }
}

impl Owed {
    fn new(
        OwedStatus { owed, asset, paid }: OwedStatus,
        own: wallet::Address,
        names: &Directory,
    ) -> Self {
        let status = match (owed.amount, paid) {
            (0, 0) => DebtStatus::Nothing,
            (_, 0) => DebtStatus::Unpaid,
            _ if paid == owed.amount => DebtStatus::Paid,
            _ => DebtStatus::Differs,
        };
        Self {
            output: owed.output,
            payer: owed.payer.into(),
            payer_name: names.name(&owed.payer).map(Into::into),
            payee: owed.payee.into(),
            payee_name: names.name(&owed.payee).map(Into::into),
            is_payer: owed.payer == own,
            amount: Amount::new(&asset, owed.amount),
            asset: asset_name(&asset.terms),
            paid: Amount::new(&asset, paid),
            status,
        }
    }
}

impl From<&JointRunInfo> for JointRun {
    fn from(info: &JointRunInfo) -> Self {
        let party = |PartyInfo { role, account, name, is_awaited }| RunParty {
            role,
            address: account.into(),
            name,
            awaited: is_awaited,
        };
        Self {
            id: info.id().to_string(),
            program: info.program.name.clone(),
            proposer: info.run.proposer.into(),
            parties: info.parties.iter().cloned().map(party).collect(),
            role: info.role().map(|role| role.name.clone()),
            status: match info.status {
                wallet::RunStatus::Invited => RunStatus::Invited,
                wallet::RunStatus::Running => RunStatus::Running,
                wallet::RunStatus::Done => RunStatus::Done,
                wallet::RunStatus::Failed => RunStatus::Failed,
            },
            detail: info.detail.clone(),
            time: Time::new(info.time),
            expires: Time::new(info.expires),
        }
    }
}
