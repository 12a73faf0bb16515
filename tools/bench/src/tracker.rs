//! How far each call of a run has come.

use crate::{Error, books::Built, clients::Clients, follower::ObservedBlock, workload::Order};
use codec::Decode;
use std::{
    collections::{BTreeMap, VecDeque},
    time::Instant,
};
use tacit_client::{Address, Event};
use tacit_protocol::{AssetId, PaymentId};

#[derive(Clone, Copy)]
pub struct Timeline {
    /// When it was sent or, in a paced run, when it should have been.
    pub start: Instant,
    pub accepted: Option<Instant>,
    pub admitted: Option<ObservedBlock>,
    /// The block of its last result. For a call with no terms, the one that admitted it.
    pub applied: Option<ObservedBlock>,
}

pub struct Tracker<'a> {
    calls: &'a [Built],
    clients: &'a Clients,
    /// One for each call that has been sent. They are sent in order.
    pub timelines: Vec<Timeline>,
    /// For each client, its calls that are sent and not yet paid.
    unpaid: Vec<VecDeque<usize>>,
    unsettled: BTreeMap<PaymentId, usize>,
    /// For each client, the calls that touch its cells and are not yet settled.
    open_terms: Vec<u32>,
    is_refreshing: Vec<bool>,
    /// The transfers that the public call at hand has made so far.
    public_lines: usize,
    pub paid: usize,
    pub settled: usize,
}

/// Whether the `fields` of an `ExtrinsicFailed` give the class `Operational`, which no client's call has.
/// A settlement that was signed on a dropped fork fails harmlessly, and the executors sign another.
fn is_of_a_settlement(fields: &[u8]) -> bool {
    const OPERATIONAL: u8 = 1;
    matches!(fields, [.., OPERATIONAL, _pays_fee])
}

impl<'a> Tracker<'a> {
    pub fn new(calls: &'a [Built], clients: &'a Clients) -> Self {
        let count = clients.all.len();
        Self {
            calls,
            clients,
            timelines: Vec::with_capacity(calls.len()),
            unpaid: vec![VecDeque::new(); count],
            unsettled: BTreeMap::new(),
            open_terms: vec![0; count],
            is_refreshing: vec![false; count],
            public_lines: 0,
            paid: 0,
            settled: 0,
        }
    }

    /// Whether there is a next call, and it would meet the cells that it was built for. A refresh
    /// needs them settled, and no later credit may get in before it.
    pub fn is_next_ready(&self) -> bool {
        self.calls.get(self.timelines.len()).is_some_and(|next| match next.order {
            Order::Refresh { owner } => self.open_terms[owner] == 0,
            ref order => order.touches().into_iter().all(|client| !self.is_refreshing[client]),
        })
    }

    /// Notes that the next call is on its way, and returns its position.
    pub fn start_next(&mut self, start: Instant) -> usize {
        let position = self.timelines.len();
        let Built { order, ids, .. } = &self.calls[position];
        self.timelines.push(Timeline { start, accepted: None, admitted: None, applied: None });
        self.unpaid[order.signer()].push_back(position);
        self.unsettled.extend(ids.iter().map(|&id| (id, position)));
        order.touches().into_iter().for_each(|client| self.open_terms[client] += 1);
        self.is_refreshing[order.signer()] |= matches!(order, Order::Refresh { .. });
        position
    }

    pub fn note(&mut self, block: ObservedBlock, events: &[Event]) -> Result<(), Error> {
        for Event { pallet, name, fields } in events {
            let fields = &mut &fields[..];
            let known = match (&**pallet, &**name) {
                ("System", "ExtrinsicFailed") if !is_of_a_settlement(fields) => {
                    return Err(Error::Aborted(block.number));
                }
                ("ConfidentialBalances", "Admitted") => {
                    <(Address, PaymentId)>::decode(fields).ok().and_then(|(signer, id)| {
                        // A bundle is admitted with its first payment.
                        let is_first = self.calls[*self.unsettled.get(&id)?].ids[0] == id;
                        if is_first { self.admit(&signer, block) } else { Some(()) }
                    })
                }
                ("ConfidentialBalances", "Refreshed") => {
                    Address::decode(fields).ok().and_then(|signer| self.admit(&signer, block))
                }
                ("Assets", "Transferred") => <(AssetId, Address)>::decode(fields)
                    .ok()
                    .and_then(|(_, signer)| self.note_public(&signer, block)),
                ("ConfidentialBalances", "Applied") => <(Address, PaymentId)>::decode(fields)
                    .ok()
                    .and_then(|(_, id)| self.unsettled.remove(&id))
                    .map(|position| {
                        if !self.calls[position]
                            .ids
                            .iter()
                            .rev()
                            .any(|id| self.unsettled.contains_key(id))
                        {
                            self.settle(position, block);
                        }
                    }),
                _ => Some(()),
            };
            known.ok_or(Error::StrayEvent(block.number))?;
        }
        Ok(())
    }

    /// A public call is admitted with its last transfer.
    fn note_public(&mut self, signer: &Address, block: ObservedBlock) -> Option<()> {
        let position = *self.unpaid[*self.clients.by_address.get(signer)?].front()?;
        self.public_lines = (self.public_lines + 1) % self.calls[position].order.payments().max(1);
        if self.public_lines == 0 { self.admit(signer, block) } else { Some(()) }
    }

    /// A signer's calls run in the order of their nonces.
    fn admit(&mut self, signer: &Address, block: ObservedBlock) -> Option<()> {
        let signer = *self.clients.by_address.get(signer)?;
        let position = self.unpaid[signer].pop_front()?;
        self.timelines[position].admitted = Some(block);
        self.paid += 1;
        if self.calls[position].ids.is_empty() {
            self.is_refreshing[signer] = false;
            self.settle(position, block);
        }
        Some(())
    }

    fn settle(&mut self, position: usize, block: ObservedBlock) {
        self.timelines[position].applied = Some(block);
        self.settled += 1;
        self.calls[position]
            .order
            .touches()
            .into_iter()
            .for_each(|client| self.open_terms[client] -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failed_settlement_lets_a_run_go_on() {
        // From a chain of four validators: the error `BadVote`, then the call's weight.
        let start = [3, 32, 23, 0, 0, 0, 7, 230, 28, 23, 17, 24, 234, 251, 68, 1];
        for (end, expected) in [([1, 0], true), ([0, 0], false), ([0, 1], false)] {
            assert_eq!(is_of_a_settlement(&[&start[..], &end].concat()), expected);
        }
    }
}
