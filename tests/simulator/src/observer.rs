//! Reading one account's payments to one payee, by that payee's secret and not by any wallet.

use crate::blocks::slot_of;
use frame_system::Phase;
use pallet_confidential_balances::{Call as LedgerCall, Cycles, Event};
use sp_runtime::AccountId32;
use std::collections::{BTreeMap, BTreeSet};
use tacit_ckks::ledger::{CellReader, PaymentReader, SecretKey, window_of};
use tacit_client::Address;
use tacit_protocol::*;
use tacit_runtime::{Extrinsic, Runtime, RuntimeCall, RuntimeEvent, System};

#[derive(Clone)]
pub struct Observer {
    pub payer: Address,
    pub payee: AccountId32,
    pub payee_secret: SecretKey,
    /// The lines of each row that the account has submitted, by the row's digest.
    pub rows: BTreeMap<Hash, Vec<Amount>>,
}

/// Each choice among `lines`, by its sum, if no two have the same. A row shows the observer only a sum.
pub fn choices(lines: &[Amount]) -> Option<BTreeMap<Amount, Vec<Amount>>> {
    lines.iter().try_fold(BTreeMap::from([(0, Vec::new())]), |mut all, &line| {
        let with = |(sum, chosen): (_, Vec<_>)| (sum + line, [chosen, vec![line]].concat());
        let mut more = all.clone().into_iter().map(with);
        more.all(|(sum, chosen)| all.insert(sum, chosen).is_none()).then_some(all)
    })
}

impl Observer {
    /// The ledger's call within `call`, if the account makes it.
    fn own<'a>(&self, caller: &Address, call: &'a RuntimeCall) -> Option<&'a LedgerCall<Runtime>> {
        match call {
            RuntimeCall::Proxy(pallet_proxy::Call::proxy { call, .. }) => {
                self.own(&self.payer, call)
            }
            RuntimeCall::ConfidentialBalances(call @ LedgerCall::send_listed { account, .. }) => {
                Some(call).filter(|_| *account == self.payer.0.into())
            }
            RuntimeCall::ConfidentialBalances(call) if *caller == self.payer => Some(call),
            _ => None,
        }
    }

    fn slots(&self, bundle: &Bundle<AccountId32>) -> Vec<Amount> {
        let read = |(at, slot): (usize, &BundleSlot<_>)| {
            let term = slot.ciphertext.term(&bundle.total.c1, window_of(at));
            self.payee_secret.decrypt(term.part(CellReader::Owner)).unwrap()
        };
        let slots = bundle.slots.iter().enumerate().filter(|it| it.1.recipient == self.payee);
        slots.map(read).filter(|amount| *amount > 0).collect()
    }

    /// The amounts that `call` pays, if the account makes it.
    pub fn amounts_in(&self, caller: &Address, call: &RuntimeCall) -> Vec<Amount> {
        let call = self.own(caller, call).cloned().map(|call| match call {
            LedgerCall::send_listed { call, .. } => (*call).into(),
            call => call,
        });
        match &call {
            Some(LedgerCall::transfer { transfer, .. }) if transfer.recipient == self.payee => {
                let part = transfer.ciphertext.part(PaymentReader::Recipient);
                vec![self.payee_secret.decrypt(part).unwrap()]
            }
            Some(LedgerCall::transfer_bundle { bundle, .. }) => self.slots(bundle),
            Some(LedgerCall::deposit { amount, .. }) => vec![*amount],
            Some(LedgerCall::withdraw { withdrawal, .. }) => vec![withdrawal.amount],
            _ => vec![],
        }
    }

    /// Notes which of `lines` are in the row that `extrinsic` posts, unless that row is known.
    pub fn note_row(&mut self, extrinsic: &Extrinsic, lines: &[Amount]) {
        if let Some(LedgerCall::post_row { row, .. }) =
            self.own(&slot_of(extrinsic).0, &extrinsic.function)
        {
            let sum: Amount = self.slots(&row.bundle).iter().sum();
            let chosen = || choices(lines).unwrap().remove(&sum).expect("a row of other lines");
            self.rows.entry(row.digest()).or_insert_with(chosen);
        }
    }

    /// The account's lines in the cycle that `extrinsic` has settled, if it has settled one.
    fn cleared(&self, extrinsic: &Extrinsic) -> Option<Vec<Amount>> {
        let mut call = &extrinsic.function;
        if let RuntimeCall::Proxy(pallet_proxy::Call::proxy { call: inner, .. }) = call {
            call = inner;
        }
        let RuntimeCall::ConfidentialBalances(LedgerCall::confirm_position {
            confirmation, ..
        }) = call
        else {
            return None;
        };
        let cycle = Cycles::<Runtime>::get(confirmation.cycle)?;
        let own = cycle.participants.iter().find(|it| it.account == self.payer.0.into())?;
        Some(self.rows[&own.row?.digest].clone())
    }

    /// The amounts of the account's payments that the current block, which has this `body`, has admitted.
    pub fn admitted(&self, body: &[Extrinsic]) -> Vec<Amount> {
        let places = System::read_events_no_consensus().filter_map(|record| {
            match (record.phase, record.event) {
                (
                    Phase::ApplyExtrinsic(at),
                    RuntimeEvent::ConfidentialBalances(Event::Admitted { .. }),
                ) => Some(at),
                _ => None,
            }
        });
        let admitting = BTreeSet::from_iter(places).into_iter().map(|at| &body[at as usize]);
        // A bundle's payments are made at once, in no order.
        let rising = |it: &Extrinsic| {
            let mut amounts =
                self.cleared(it).unwrap_or_else(|| self.amounts_in(&slot_of(it).0, &it.function));
            amounts.sort_unstable();
            amounts
        };
        admitting.flat_map(rising).collect()
    }
}
