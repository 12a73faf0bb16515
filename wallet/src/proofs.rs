//! Building the calls that carry a proof. All their randomness comes from the operating system.

use crate::{
    Address, Memo, Progress, Wallet, cells::sum, error::Result, memo, outbox::Attempt,
    position::Position, trust::Reader,
};
use rand::{SeedableRng, rngs::OsRng};
use rand_chacha::ChaCha20Rng;
use tacit_circuits::{Bound, Opening, Provable, key_id, refresh, register, transfer, withdraw};
use tacit_ckks::ledger::{CellCiphertext, Ciphertext};
use tacit_protocol::*;

/// What a transfer pays, and to whom.
pub struct Leg {
    pub id: PaymentId,
    pub recipient: Address,
    pub payee: Reader,
    pub amount: Opening,
    pub memo: Memo,
}

/// A ciphertext takes thousands of random words, so one system call seeds them all.
fn fresh_rng() -> ChaCha20Rng {
    ChaCha20Rng::from_rng(OsRng).expect("the operating system has randomness")
}

/// A step down by `amount`, which the allowance `before` must cover.
fn debit(
    from: &Position<'_>,
    before: Opening,
    amount: Amount,
) -> Result<(Step, withdraw::Witness)> {
    let after = Opening::random(before.value.saturating_sub(amount), &mut OsRng);
    Ok((from.step(&after)?, withdraw::Witness { before, after: after.blinder.clone() }))
}

type StoredCell = (Cell, CellCiphertext);

impl Wallet {
    /// Proves `statement`, bound to `purpose` if there is one, and gives it back.
    pub(crate) async fn prove<S>(
        &self,
        overview: &Overview,
        purpose: Option<Purpose<Address>>,
        statement: S,
        witness: S::Witness,
    ) -> Result<(S, Proof)>
    where
        S: Provable<Witness: Send> + Send + 'static,
    {
        if self.proving_keys.may_generate(S::KIND, overview) {
            (self.observer)(Progress::GeneratingKeys);
        }
        let (keys, chain) = (self.proving_keys.clone(), overview.clone());
        let proving = tokio::task::spawn_blocking(move || {
            let key = keys.get(S::KIND, &chain)?;
            let Some(purpose) = purpose else {
                let proof = tacit_circuits::prove(&key, &statement, &witness, &mut OsRng)?;
                return Ok((statement, proof));
            };
            let bound = Bound { purpose, statement };
            let proof = tacit_circuits::prove(&key, &bound, &witness, &mut OsRng)?;
            Ok((bound.statement, proof))
        });
        proving.await.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
    }

    pub(crate) async fn build_registration(
        &self,
        overview: &Overview,
        epoch: Epoch,
    ) -> Result<(Registration, Proof)> {
        let (genesis, secrets) = (self.client.genesis(), self.keys.epoch(epoch)?);
        let (witness, memo_key) = (secrets.ledger(), secrets.memo().public());
        let key = witness.secret.public_key();
        let message =
            endorsement_message(&genesis, &KeyRef { epoch, hash: key_hash(&key) }, &memo_key);
        let registration = Registration {
            key,
            key_id: key_id(&witness.secret, &witness.key_blinder),
            memo_key,
            endorsement: self.vouch(&message)?,
        };
        (self.observer)(Progress::Proving);
        let statement =
            register::Register { genesis, account: self.address(), epoch, registration };
        let (statement, proof) = self.prove(overview, None, statement, witness).await?;
        Ok((statement.registration, proof))
    }

    pub(crate) async fn build_transfer(
        &self,
        from: &Position<'_>,
        allowance: Opening,
        Leg { id, recipient, payee, amount, memo }: Leg,
        purpose: Option<Purpose<Address>>,
    ) -> Result<(Transfer<Address>, Proof)> {
        (self.observer)(Progress::Proving);
        let (sender, readers) = (from.cells.owner, [&from.owner, &payee, &from.auditor]);
        let keys = readers.map(|reader| reader.key.clone());
        let (ciphertext, randomness) = Ciphertext::encrypt(amount.value, &keys, &mut fresh_rng());
        let (step, allowances) = debit(from, allowance, amount.value)?;
        let memo_keys = readers.map(|reader| reader.memo_key);
        let statement = transfer::Transfer {
            genesis: self.client.genesis(),
            sender,
            keys: readers.map(|reader| reader.name),
            transfer: Transfer {
                id,
                asset: from.cells.asset,
                recipient,
                expiry: from.expiry,
                step,
                ciphertext,
                amount_commitment: amount.amount_commitment(),
                memo: memo::seal(&memo, &amount, &PaymentKey { sender, id }, memo_keys),
            },
        };
        let witness = transfer::Witness { keys, randomness, amount, allowances };
        let (statement, proof) = self.prove(&from.overview, purpose, statement, witness).await?;
        Ok((statement.transfer, proof))
    }

    pub(crate) async fn build_withdrawal(
        &self,
        from: &Position<'_>,
        allowance: Opening,
        id: PaymentId,
        amount: Amount,
        is_burn: bool,
    ) -> Result<Attempt> {
        (self.observer)(Progress::Proving);
        let (step, witness) = debit(from, allowance, amount)?;
        let withdrawal =
            Withdrawal { id, asset: from.cells.asset, amount, expiry: from.expiry, step };
        let statement = withdraw::Withdraw {
            genesis: self.client.genesis(),
            owner: self.address(),
            withdrawal,
        };
        let (name, purpose) =
            if is_burn { ("burn", Some(Purpose::Burn)) } else { ("withdraw", None) };
        let (withdraw::Withdraw { withdrawal, .. }, proof) =
            self.prove(&from.overview, purpose, statement, witness).await?;
        Ok(from.attempt(name, (&withdrawal, proof), Some(withdrawal.step.clone())))
    }

    /// A refresh of `spendable` and `page`, neither of which has pending terms.
    pub(crate) async fn build_refresh(
        &self,
        from: &Position<'_>,
        spendable: Option<StoredCell>,
        page: Option<(u32, StoredCell)>,
    ) -> Result<Attempt> {
        (self.observer)(Progress::Refreshing);
        let open = |cell: Option<StoredCell>, expected| -> Result<_> {
            let (epochs, ciphertext) =
                cell.map_or((from.epochs(), Ciphertext::default()), |(cell, c)| (cell.epochs, c));
            let value = from.cells.decrypt(&ciphertext, epochs, expected)?;
            let secrets = from.cells.secrets(epochs)?.ledger();
            let key_id = key_id(&secrets.secret, &secrets.key_blinder);
            Ok((value, refresh::Source::new(key_id, ciphertext, from.cells.reader()), secrets))
        };
        let (page, page_cell) = page.unzip();
        let (held, first, first_secrets) =
            open(spendable, from.allowance.as_ref().map(|it| it.value))?;
        let (received, second, second_secrets) = open(page_cell, None)?;

        let after = Opening::random(sum(held, received)?, &mut OsRng);
        let keys = [from.owner.key.clone(), from.auditor.key.clone()];
        let (ciphertext, randomness) = Ciphertext::encrypt(after.value, &keys, &mut fresh_rng());
        let statement = refresh::Refresh {
            genesis: self.client.genesis(),
            owner: from.cells.owner,
            keys: [from.owner.name, from.auditor.name],
            sources: [first, second],
            refresh: Refresh {
                asset: from.cells.asset,
                page,
                step: from.step(&after)?,
                ciphertext,
            },
        };
        let witness =
            refresh::Witness { keys, secrets: [first_secrets, second_secrets], randomness, after };
        let (refresh::Refresh { refresh, .. }, proof) =
            self.prove(&from.overview, None, statement, witness).await?;
        Ok(from.attempt("refresh", (&refresh, proof), Some(refresh.step.clone())))
    }
}
