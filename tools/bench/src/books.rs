//! What one asset's ledger should hold, and the calls that take it there.

use crate::{Error, clients::Clients, workload::Order};
use codec::Compact;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::BTreeSet;
use tacit_circuits::{Provable, party::Ledger};
use tacit_ckks::ledger::{
    BundleKeys, CellCiphertext, CellReader, PaymentCiphertext, PublicKey, window_of,
};
use tacit_client::{Address, Call, CallData, Final, RawCall};
use tacit_protocol::*;

/// What each client starts with. One client can make every payment of any run.
pub const OPENING_BALANCE: Amount = 1 << 44;
/// Calls that are built side by side.
const WAVE: usize = 256;

pub struct Account {
    pub holding: Holding,
    pub spendable: CellCiphertext,
    /// Every credit since its last refresh.
    inbox: Option<CellCiphertext>,
    confidential: Amount,
    public: Amount,
}

pub struct Books<'a> {
    pub clients: &'a Clients,
    pub asset: AssetId,
    pub accounts: Vec<Account>,
    genesis: Hash,
    /// The indices of `Assets.transfer`, which a batch gives before each one's arguments.
    public_transfer: CallData,
}

/// An order as a call, ready to be signed.
pub struct Built {
    pub order: Order,
    pub call: Call,
    /// What the chain names its payments by, if it has terms to settle.
    pub ids: Vec<PaymentId>,
}

/// What a call does to its signer's cells.
enum Effect {
    Transfer(Box<Transfer<Address>>),
    Bundle(Box<Bundle<Address>>),
    Refresh(Refresh),
    Withdrawal(Withdrawal),
    Public,
}

impl<'a> Books<'a> {
    pub fn open(
        clients: &'a Clients,
        genesis: Hash,
        asset: AssetId,
        public_transfer: CallData,
    ) -> Self {
        let accounts = clients.all.par_iter().map(|client| {
            let rng =
                &mut ChaCha8Rng::from_seed(hash("tacit/bench-cell/v1", &(client.address, asset)));
            let readers = [client.reader.key.clone(), clients.auditor.key.clone()];
            let allowance = client.party().allowance_of(OPENING_BALANCE);
            Account {
                holding: Holding { allowance, ..Holding::default() },
                spendable: CellCiphertext::encrypt(OPENING_BALANCE, &readers, rng).0,
                inbox: None,
                confidential: OPENING_BALANCE,
                public: 0,
            }
        });
        Self { clients, asset, accounts: accounts.collect(), genesis, public_transfer }
    }

    /// Builds the calls of `orders`, and books them.
    pub fn build(&mut self, mut orders: &[Order]) -> Vec<Built> {
        let mut calls = Vec::with_capacity(orders.len());
        while !orders.is_empty() {
            // No call of a wave reads what an earlier one changes.
            let mut touched = BTreeSet::new();
            let is_free = |order: &&Order| {
                let is_free = !touched.contains(&order.signer());
                touched.extend(order.touches());
                is_free
            };
            let wave;
            (wave, orders) = orders.split_at(orders.iter().take(WAVE).take_while(is_free).count());
            let built: Vec<_> = wave.par_iter().map(|order| self.call(order.clone())).collect();
            for (built, effect) in built {
                self.book(&built.order, effect);
                calls.push(built);
            }
        }
        calls
    }

    fn call(&self, order: Order) -> (Built, Effect) {
        let (mut party, asset) = (self.clients.all[order.signer()].party(), self.asset);
        let address = |client: usize| self.clients.all[client].address;
        let (call, ids, effect) = match order {
            Order::Pay { payee, amount, .. } => {
                let (it, proof) = party.transfer(self, asset, &address(payee), amount, None);
                (
                    Call::Transfer { transfer: it.clone(), proof },
                    vec![it.id],
                    Effect::Transfer(it.into()),
                )
            }
            Order::PayBundle { ref lines, .. } => {
                let payments =
                    Vec::from_iter(lines.iter().map(|&(payee, amount)| (address(payee), amount)));
                let (it, proof) = party.bundle(self, asset, &payments, None);
                let ids = it.slots.iter().map(|slot| slot.id).collect();
                (Call::TransferBundle { bundle: it.clone(), proof }, ids, Effect::Bundle(it.into()))
            }
            Order::Refresh { .. } => {
                let (it, proof) = party.refresh(self, asset);
                (Call::Refresh { refresh: it.clone(), proof }, vec![], Effect::Refresh(it))
            }
            Order::Withdraw { amount, .. } => {
                let (it, proof) = party.withdraw(self, asset, amount, None);
                (
                    Call::Withdraw { withdrawal: it.clone(), proof },
                    vec![it.id],
                    Effect::Withdrawal(it),
                )
            }
            Order::PayInPublic { ref lines, .. } => {
                (Call::Other(self.public_call(lines)), vec![], Effect::Public)
            }
        };
        (Built { order, call, ids }, effect)
    }

    fn public_call(&self, lines: &[(usize, Amount)]) -> RawCall {
        // The zero is the variant of `MultiAddress` that holds an account's ID.
        let arguments = |&(payee, amount): &(usize, Amount)| {
            (Compact(self.asset), (0u8, self.clients.all[payee].address), Compact(amount))
        };
        match lines {
            [line] => RawCall::named("Assets", "transfer", arguments(line)),
            _ => {
                let calls = lines.iter().map(|line| (&self.public_transfer, arguments(line)));
                RawCall::named("Utility", "batch_all", Vec::from_iter(calls))
            }
        }
    }

    fn book(&mut self, order: &Order, effect: Effect) {
        let accounts = &mut self.accounts;
        match *order {
            Order::PayBundle { payer, ref lines } => {
                for (at, &(payee, amount)) in lines.iter().enumerate() {
                    accounts[payer].confidential -= amount;
                    accounts[payee].confidential += amount;
                    if let Effect::Bundle(bundle) = &effect {
                        let term =
                            bundle.slots[at].ciphertext.term(&bundle.total.c1, window_of(at));
                        accounts[payee].inbox.get_or_insert_default().merge(&term);
                    }
                }
            }
            Order::Pay { payer, payee, amount } => {
                accounts[payer].confidential -= amount;
                accounts[payee].confidential += amount;
                if let Effect::Transfer(transfer) = &effect {
                    accounts[payee].inbox.get_or_insert_default().credit(&transfer.ciphertext);
                }
            }
            Order::PayInPublic { payer, ref lines } => {
                for &(payee, amount) in lines {
                    accounts[payer].public -= amount;
                    accounts[payee].public += amount;
                }
            }
            Order::Withdraw { owner, amount } => {
                accounts[owner].confidential -= amount;
                accounts[owner].public += amount;
            }
            Order::Refresh { .. } => {}
        }
        let own = &mut accounts[order.signer()];
        let step = match effect {
            Effect::Transfer(transfer) => {
                own.spendable.debit(&transfer.ciphertext);
                transfer.step
            }
            Effect::Bundle(bundle) => {
                own.spendable.debit(&PaymentCiphertext::of_total(bundle.total));
                bundle.step
            }
            Effect::Withdrawal(withdrawal) => {
                own.spendable.debit_public(withdrawal.amount);
                withdrawal.step
            }
            Effect::Refresh(refresh) => {
                own.spendable = refresh.ciphertext;
                own.holding.oldest_page += u32::from(own.inbox.take().is_some());
                refresh.step
            }
            Effect::Public => return,
        };
        (own.holding.seq, own.holding.allowance) = (step.seq + 1, step.after);
    }

    /// Decrypts every cell that the chain has for the client `number`, and compares its balances.
    pub async fn check(&self, at: &Final<'_>, number: usize) -> Result<(), Error> {
        let (client, account) = (&self.clients.all[number], &self.accounts[number]);
        let (owner, asset) = (client.address, self.asset);
        let holding = at.holding(&owner, asset).await?;
        let pages = (holding.oldest_page..=holding.open_page).map(Slot::Page);
        let mut confidential = Some(0u64);
        for slot in pages.chain([Slot::Spendable]) {
            if let Some((cell, ciphertext)) = at.cell(&CellId { owner, asset, slot }).await? {
                let amount = client.party().try_decrypt(&ciphertext, CellReader::Owner);
                let settled = amount.filter(|_| cell.pending() == 0);
                confidential = confidential.and_then(|sum| sum.checked_add(settled?));
            }
        }
        let found = (confidential, at.public_balance(&owner, asset).await?);
        let is_right = found == (Some(account.confidential), account.public);
        is_right.then_some(()).ok_or(Error::WrongBalance(owner))
    }

    fn account(&self, address: &Address) -> &Account {
        &self.accounts[self.clients.by_address[address]]
    }
}

impl Ledger<Address> for Books<'_> {
    fn genesis(&self) -> Hash {
        self.genesis
    }

    /// Far off, so that no call lapses however long before its run it was built.
    fn now(&self) -> BlockNumber {
        BlockNumber::MAX / 2
    }

    fn holding(&self, account: &Address, _: AssetId) -> Holding {
        self.account(account).holding.clone()
    }

    fn keys(&self, account: &Address) -> (KeyRef, PublicKey) {
        let reader = &self.clients.all[self.clients.by_address[account]].reader;
        (reader.name, reader.key.clone())
    }

    fn auditor(&self, _: AssetId) -> (KeyRef, PublicKey) {
        (self.clients.auditor.name, self.clients.auditor.key.clone())
    }

    fn cell(&self, id: &CellId<Address>) -> Option<CellCiphertext> {
        let account = self.account(&id.owner);
        match id.slot {
            Slot::Spendable => Some(account.spendable.clone()),
            Slot::Page(_) => account.inbox.clone(),
            Slot::Position(_) => None,
        }
    }

    fn prove<S: Provable>(&self, statement: &S, _: &S::Witness, rng: &mut ChaCha8Rng) -> Proof {
        if S::KIND.is_bundle() {
            let mut payees = Vec::from_iter(
                statement.keys().iter().map(|it| self.clients.reader(it).key.clone()),
            );
            let keys = BundleKeys { sender: payees.remove(0), auditor: payees.remove(0), payees };
            return self.clients.trapdoors[&S::KIND].simulate_bundle(statement, &keys, rng);
        }
        let fold = |(slot, key)| self.clients.reader(&key).folded[&(S::KIND, slot)];
        let keys = Vec::from_iter(statement.keys().into_iter().enumerate().map(fold));
        self.clients.trapdoors[&S::KIND].simulate(statement, &keys, rng)
    }
}
