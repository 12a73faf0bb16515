//! Building the calls that carry a proof. Their randomness comes from the operating system, or from a list's seed.

mod bundle;
mod groth16;

pub use groth16::Groth16;

use crate::{
    Address, Error, Memo, Progress,
    account::Account,
    error::Result,
    memo::{Annotation, Randomness},
    progress::Observer,
    sealed::SealingKey,
    view::{Position, Reader, Sources, sum},
};
use async_trait::async_trait;
use rand::{SeedableRng, rngs::OsRng};
use rand_chacha::ChaCha20Rng;
use tacit_circuits::{
    Bound, Opening, Provable, ProveError, key_id, keys::ProvingKey, refresh, register, transfer,
    withdraw,
};
use tacit_ckks::ledger::{CellCiphertext, Ciphertext};
use tacit_protocol::*;

/// A statement with its witness.
pub trait ProofTask: Send {
    /// Its proof under `key`.
    fn prove(&self, key: &ProvingKey) -> std::result::Result<Proof, ProveError>;

    /// The inputs that a verifier checks `proof` against.
    fn public_scalars(&self, proof: &Proof) -> Vec<Scalar>;
}

impl<S: Provable<Witness: Send> + Send> ProofTask for (S, S::Witness) {
    fn prove(&self, key: &ProvingKey) -> std::result::Result<Proof, ProveError> {
        tacit_circuits::prove(key, &self.0, &self.1, &mut OsRng)
    }

    fn public_scalars(&self, proof: &Proof) -> Vec<Scalar> {
        self.0.public_scalars(proof)
    }
}

/// Where a wallet's proofs come from.
#[async_trait]
pub trait ProofSystem: Send + Sync {
    /// Whether it has what a proof of this `kind` needs. A network can do without the keys for bundles.
    fn can_prove(&self, kind: StatementKind, chain: &Overview) -> bool {
        chain.verifying_keys.iter().any(|key| key.0 == kind)
    }

    /// Whether the next proof of this `kind` may first take seconds to make its key.
    fn may_generate_key(&self, kind: StatementKind, chain: &Overview) -> bool;

    /// The proof of `task`, for the `chain`'s verifying key of this `kind`.
    async fn prove(
        &self,
        kind: StatementKind,
        chain: &Overview,
        task: Box<dyn ProofTask>,
    ) -> Result<Proof>;
}

/// What a transfer pays, and to whom.
pub struct Leg {
    pub id: PaymentId,
    pub recipient: Address,
    pub payee: Reader,
    pub amount: Opening,
    pub memo: Memo,
    pub annotation: Option<Annotation>,
    pub randomness: Randomness,
}

impl Leg {
    fn sealed_memo(&self, from: &Position<'_>, note_key: &SealingKey) -> SealedMemo {
        let readers = [&from.owner, &self.payee, &from.auditor].map(|reader| reader.memo_key);
        let payment = PaymentKey { sender: from.cells.owner, id: self.id };
        self.randomness.seal(
            &self.memo,
            &self.amount,
            &payment,
            readers,
            self.annotation.as_ref().zip(Some(note_key)),
        )
    }
}

/// A ciphertext takes thousands of random words, so one system call seeds them all.
fn fresh_rng() -> ChaCha20Rng {
    ChaCha20Rng::from_rng(OsRng).expect("the operating system has randomness")
}

/// A step down by `amount`, which the planner has found the allowance to cover.
fn debit(from: &Position<'_>, amount: Amount) -> Result<(Step, withdraw::Witness)> {
    let before = from.allowance.clone().ok_or(Error::ForeignNote)?;
    let left = before.value.checked_sub(amount);
    let left = left.ok_or_else(|| Error::Untrusted("an inbox without its first page".into()))?;
    let after = Opening::random(left, &mut OsRng);
    Ok((from.step(&after)?, withdraw::Witness { before, after: after.blinder.clone() }))
}

pub struct Prover {
    pub system: Box<dyn ProofSystem>,
    pub genesis: Hash,
    pub observer: Observer,
}

impl Prover {
    /// Proves `statement`, bound to `purpose` if there is one.
    pub async fn prove<S>(
        &self,
        overview: &Overview,
        purpose: Option<Purpose<Address>>,
        statement: S,
        witness: S::Witness,
    ) -> Result<Proof>
    where
        S: Provable<Witness: Send> + Send + 'static,
    {
        if self.system.may_generate_key(S::KIND, overview) {
            (self.observer)(Progress::GeneratingKeys);
        }
        let task: Box<dyn ProofTask> = match purpose {
            None => Box::new((statement, witness)),
            Some(purpose) => Box::new((Bound { purpose, statement }, witness)),
        };
        self.system.prove(S::KIND, overview, task).await
    }

    pub async fn registration(
        &self,
        account: &Account,
        overview: &Overview,
        epoch: Epoch,
    ) -> Result<(Registration, Proof)> {
        let (genesis, secrets) = (self.genesis, account.keys.epoch(epoch)?);
        let (witness, memo_key) = (secrets.ledger(), secrets.memo().public());
        let key = witness.secret.public_key();
        let message =
            endorsement_message(&genesis, &KeyRef { epoch, hash: key_hash(&key) }, &memo_key);
        let keys = Registration {
            key,
            key_id: key_id(&witness.secret, &witness.key_blinder),
            memo_key,
            endorsement: account.endorse(&message)?,
        };
        (self.observer)(Progress::Proving);
        let statement = register::Register {
            genesis,
            account: account.address(),
            epoch,
            registration: keys.clone(),
        };
        Ok((keys, self.prove(overview, None, statement, witness).await?))
    }

    pub async fn transfer(
        &self,
        from: &Position<'_>,
        leg: Leg,
        purpose: Option<Purpose<Address>>,
    ) -> Result<(Transfer<Address>, Proof)> {
        (self.observer)(Progress::Proving);
        let memo = leg.sealed_memo(from, &from.cells.secrets(from.state.epochs)?.note());
        let Leg { id, recipient, payee, amount, .. } = leg;
        let (sender, readers) = (from.cells.owner, [&from.owner, &payee, &from.auditor]);
        let keys = readers.map(|reader| reader.key.clone());
        let (ciphertext, randomness) = Ciphertext::encrypt(amount.value, &keys, &mut fresh_rng());
        let (step, allowances) = debit(from, amount.value)?;
        let transfer = Transfer {
            id,
            asset: from.cells.asset,
            recipient,
            expiry: from.expiry,
            step,
            ciphertext,
            amount_commitment: amount.amount_commitment(),
            memo,
        };
        let statement = transfer::Transfer {
            genesis: self.genesis,
            sender,
            keys: readers.map(|reader| reader.name),
            transfer: transfer.clone(),
        };
        let witness = transfer::Witness { keys, randomness, amount, allowances };
        Ok((transfer, self.prove(&from.overview, purpose, statement, witness).await?))
    }

    pub async fn withdrawal(
        &self,
        from: &Position<'_>,
        id: PaymentId,
        amount: Amount,
        purpose: Option<Purpose<Address>>,
    ) -> Result<(Withdrawal, Proof)> {
        (self.observer)(Progress::Proving);
        let (step, witness) = debit(from, amount)?;
        let withdrawal =
            Withdrawal { id, asset: from.cells.asset, amount, expiry: from.expiry, step };
        let statement = withdraw::Withdraw {
            genesis: self.genesis,
            owner: from.cells.owner,
            withdrawal: withdrawal.clone(),
        };
        Ok((withdrawal, self.prove(&from.overview, purpose, statement, witness).await?))
    }

    /// A refresh of `sources`, neither of which has pending terms.
    pub async fn refresh(
        &self,
        from: &Position<'_>,
        sources: &Sources,
    ) -> Result<(Refresh, Proof)> {
        (self.observer)(Progress::Refreshing);
        self.refresh_for(None, from, sources, from.allowance.as_ref().map(|it| it.value)).await
    }

    /// The same, bound to `purpose` if there is one. The first source must hold the `expected` value, if that is known.
    pub async fn refresh_for(
        &self,
        purpose: Option<Purpose<Address>>,
        from: &Position<'_>,
        sources: &Sources,
        expected: Option<Amount>,
    ) -> Result<(Refresh, Proof)> {
        let open = |cell: &Option<(Cell, CellCiphertext)>, expected| -> Result<_> {
            let (epochs, ciphertext) = match cell {
                Some((cell, ciphertext)) => (cell.epochs, ciphertext.clone()),
                None => (from.state.epochs, Ciphertext::default()),
            };
            let value = from.cells.decrypt(&ciphertext, epochs, expected)?;
            let secrets = from.cells.secrets(epochs)?.ledger();
            let key_id = key_id(&secrets.secret, &secrets.key_blinder);
            Ok((value, refresh::Source::new(key_id, ciphertext, from.cells.reader()), secrets))
        };
        let (held, first, first_secrets) = open(&sources.spendable, expected)?;
        let (received, second, second_secrets) = open(&sources.page, None)?;

        let after = Opening::random(sum(held, received)?, &mut OsRng);
        let keys = [from.owner.key.clone(), from.auditor.key.clone()];
        let (ciphertext, randomness) = Ciphertext::encrypt(after.value, &keys, &mut fresh_rng());
        let page = sources.page.as_ref().map(|_| from.holding.oldest_page);
        let refresh =
            Refresh { asset: from.cells.asset, page, step: from.step(&after)?, ciphertext };
        let statement = refresh::Refresh {
            genesis: self.genesis,
            owner: from.cells.owner,
            keys: [from.owner.name, from.auditor.name],
            sources: [first, second],
            refresh: refresh.clone(),
        };
        let witness =
            refresh::Witness { keys, secrets: [first_secrets, second_secrets], randomness, after };
        Ok((refresh, self.prove(&from.overview, purpose, statement, witness).await?))
    }
}
