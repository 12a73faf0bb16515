//! An account that signs calls with real proofs.

use crate::{Call, Chain, Extrinsic, Runtime};
use rand_chacha::ChaCha8Rng;
use sp_core::{Pair as _, sr25519::Pair};
use std::sync::OnceLock;
use tacit_circuits::{
    Provable,
    keys::{KeyCache, ProvingKey},
    party::{Ledger, Party},
};
use tacit_ckks::ledger::{CellCiphertext, CellReader, PublicKey};
use tacit_protocol::*;
use tacit_runtime::{AccountId, Nonce};

/// The one asset that members use.
const ASSET: AssetId = 0;
const ANSWERS: &str = "the runtime answers";

impl<R: Runtime> Ledger<AccountId> for Chain<R> {
    fn genesis(&self) -> Hash {
        self.signing.genesis
    }

    fn now(&self) -> BlockNumber {
        self.head.number
    }

    fn holding(&self, account: &AccountId, asset: AssetId) -> Holding {
        self.ledger("holding", (account, asset)).expect(ANSWERS)
    }

    fn keys(&self, account: &AccountId) -> (KeyRef, PublicKey) {
        let keys: Option<(AccountKeys, _)> = self.ledger("account_keys", account).expect(ANSWERS);
        keys.map(|(keys, key)| (keys.key, key)).expect("the account has registered")
    }

    fn auditor(&self, asset: AssetId) -> (KeyRef, PublicKey) {
        let assets: Vec<(AssetId, Asset<AccountId>)> = self.ledger("assets", ()).expect(ANSWERS);
        self.keys(assets[asset as usize].1.terms.auditor.as_ref().expect("it has an auditor"))
    }

    fn cell(&self, id: &CellId<AccountId>) -> Option<CellCiphertext> {
        let cell: Option<(Cell, _)> = self.ledger("cell", id).expect(ANSWERS);
        cell.map(|(_, ciphertext)| ciphertext)
    }

    fn prove<S: Provable>(
        &self,
        statement: &S,
        witness: &S::Witness,
        rng: &mut ChaCha8Rng,
    ) -> Proof {
        static KEYS: [OnceLock<ProvingKey>; StatementKind::ALL.len()] =
            [const { OnceLock::new() }; _];
        let load = || KeyCache::from_environment().load(S::KIND).expect("the key can be made");
        let key = KEYS[S::KIND as usize].get_or_init(load);
        tacit_circuits::prove(key, statement, witness, rng).expect("the statement is true")
    }
}

pub struct Member {
    signer: Pair,
    nonce: Nonce,
    party: Party<AccountId>,
    /// Its next transfer follows this one, in a block or not.
    last_transfer: Option<Step>,
}

impl Member {
    pub fn new(number: u8) -> Self {
        let signer = Pair::from_seed(&[number; 32]);
        let party = Party::new(signer.public().into(), number.into());
        Self { signer, nonce: 0, party, last_transfer: None }
    }

    pub fn account(&self) -> AccountId {
        self.party.account.clone()
    }

    pub fn sign(&mut self, chain: &Chain<impl Runtime>, call: Call) -> Extrinsic {
        self.nonce += 1;
        chain.signing.sign(&self.signer, self.nonce - 1, call)
    }

    /// Signs `call` with the nonce of its last extrinsic.
    pub fn sign_instead(&mut self, chain: &Chain<impl Runtime>, call: Call) -> Extrinsic {
        self.nonce -= 1;
        self.sign(chain, call)
    }

    pub fn register(&mut self, chain: &Chain<impl Runtime>) -> Extrinsic {
        let (registration, proof) = self.party.register(chain);
        self.sign(chain, Call::register { registration: registration.into(), proof })
    }

    /// Creates the asset, with this member as its issuer and auditor.
    pub fn create_asset(&mut self, chain: &Chain<impl Runtime>) -> Extrinsic {
        let (name, issuer) = (AssetName::truncate_from(b"EUR".into()), self.account());
        let terms = AssetTerms {
            name,
            decimals: 2,
            auditor: Some(self.account()),
            issuer,
            cap: Amount::MAX,
        };
        self.sign(chain, Call::create_asset { terms })
    }

    pub fn issue(
        &mut self,
        chain: &Chain<impl Runtime>,
        recipient: AccountId,
        amount: Amount,
    ) -> Extrinsic {
        let id = self.party.new_id();
        self.sign(chain, Call::issue { id, asset: ASSET, recipient, amount })
    }

    pub fn refresh(&mut self, chain: &Chain<impl Runtime>) -> Extrinsic {
        let (refresh, proof) = self.party.refresh(chain, ASSET);
        self.last_transfer = None;
        self.sign(chain, Call::refresh { refresh: refresh.into(), proof })
    }

    /// Unsigned, so that a test can tamper with it.
    pub fn transfer(
        &mut self,
        chain: &Chain<impl Runtime>,
        payee: &AccountId,
        amount: Amount,
    ) -> Call {
        let (transfer, proof) =
            self.party.transfer(chain, ASSET, payee, amount, self.last_transfer.as_ref());
        self.last_transfer = Some(transfer.step.clone());
        Call::transfer { transfer: transfer.into(), proof }
    }

    pub fn pay(
        &mut self,
        chain: &Chain<impl Runtime>,
        payee: &AccountId,
        amount: Amount,
    ) -> Extrinsic {
        let call = self.transfer(chain, payee, amount);
        self.sign(chain, call)
    }

    /// Pays each of `payees` this `amount`, in one bundle.
    pub fn pay_all(
        &mut self,
        chain: &Chain<impl Runtime>,
        payees: &[AccountId],
        amount: Amount,
    ) -> Extrinsic {
        let payments = Vec::from_iter(payees.iter().map(|payee| (payee.clone(), amount)));
        self.pay_each(chain, &payments)
    }

    /// Makes these `payments`, each a payee and an amount, in one bundle.
    pub fn pay_each(
        &mut self,
        chain: &Chain<impl Runtime>,
        payments: &[(AccountId, Amount)],
    ) -> Extrinsic {
        let (bundle, proof) =
            self.party.bundle(chain, ASSET, payments, self.last_transfer.as_ref());
        self.last_transfer = Some(bundle.step.clone());
        self.sign(chain, Call::transfer_bundle { bundle: bundle.into(), proof })
    }

    /// Its row in the cycle `id`, with these `amounts` for the other participants, in their order.
    pub fn post_row(
        &mut self,
        chain: &Chain<impl Runtime>,
        id: CycleId,
        amounts: &[Amount],
    ) -> Extrinsic {
        let cycle = chain.cycle(id).expect("the cycle is open");
        let others = cycle.accounts().filter(|it| **it != self.party.account).cloned();
        let payments = Vec::from_iter(others.zip(amounts.iter().copied()));
        let (row, proof) = self.party.row(chain, (id, &cycle), &payments);
        self.sign(chain, Call::post_row { row: row.into(), proof })
    }

    /// Confirms its position in the cycle `id`.
    pub fn confirm(&mut self, chain: &Chain<impl Runtime>, id: CycleId) -> Extrinsic {
        let cycle = chain.cycle(id).expect("the cycle is open");
        let (confirmation, proof) =
            self.party.confirmation(chain, (id, &cycle)).expect("it is not short");
        self.last_transfer = None;
        self.sign(chain, Call::confirm_position { confirmation: confirmation.into(), proof })
    }

    /// What its cells decrypt to, without their pending terms.
    pub fn settled_balance(&self, chain: &Chain<impl Runtime>) -> Amount {
        let Holding { oldest_page, open_page, .. } = chain.holding(&self.party.account, ASSET);
        let slots = (oldest_page..=open_page).map(Slot::Page).chain([Slot::Spendable]);
        let cells = slots.filter_map(|slot| chain.cell(&self.party.cell_id(ASSET, slot)));
        cells.map(|cell| self.party.decrypt(&cell, CellReader::Owner)).sum()
    }
}
