//! Building the calls that carry a proof. All their randomness comes from the operating system.

use crate::{
    Entry, Progress, Wallet, balance::sum, error::Result, memo, note, outbox::Attempt,
    trust::Reader,
};
use rand::{SeedableRng, rngs::OsRng};
use rand_chacha::ChaCha20Rng;
use tacit_circuits::{Opening, Provable, key_id, refresh, register, transfer, withdraw};
use tacit_ckks::ledger::{CellCiphertext, Ciphertext};
use tacit_client::{Block, Call, LIFETIME};
use tacit_protocol::*;

/// Where a holding stands, for the next call to build on.
pub struct Position<'a> {
    pub overview: &'a Overview,
    pub anchor: Block,
    pub asset: AssetId,
    pub seq: u64,
    pub allowance: Opening,
    pub own: Reader,
    pub auditor: Reader,
}

impl Position<'_> {
    fn expiry(&self) -> BlockNumber {
        self.anchor.number.saturating_add(LIFETIME)
    }

    fn attempt(&self, call: Call, step: Step) -> Attempt {
        Attempt { step: Some((self.asset, step)), ..Attempt::new(call, self.anchor) }
    }
}

/// A ciphertext takes thousands of random words, so one system call seeds them all.
fn fresh_rng() -> ChaCha20Rng {
    ChaCha20Rng::from_rng(OsRng).expect("the operating system has randomness")
}

type StoredCell = (Cell, CellCiphertext);

impl Wallet {
    async fn prove<S>(
        &self,
        overview: &Overview,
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
            let proof = tacit_circuits::prove(&key, &statement, &witness, &mut OsRng)?;
            Ok((statement, proof))
        });
        proving.await.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
    }

    fn step(&self, from: &Position<'_>, after: &Opening) -> Step {
        note::step(
            &self.keys.note(from.own.name.epoch),
            from.seq,
            from.allowance.allowance(),
            after,
        )
    }

    /// A step down by `amount`, which the allowance must cover.
    fn debit(&self, from: &Position<'_>, amount: Amount) -> (Step, withdraw::Witness) {
        let after = Opening::random(from.allowance.value.saturating_sub(amount), &mut OsRng);
        let witness =
            withdraw::Witness { before: from.allowance.clone(), after: after.blinder.clone() };
        (self.step(from, &after), witness)
    }

    pub(crate) async fn build_registration(&self, overview: &Overview) -> Result<Call> {
        (self.observer)(Progress::Proving);
        let (genesis, epoch) = (self.client.genesis(), 0);
        let (witness, memo_key) = (self.keys.ledger(epoch), self.keys.memo(epoch).public());
        let key = witness.secret.public_key();
        let message =
            endorsement_message(&genesis, &KeyRef { epoch, hash: key_hash(&key) }, &memo_key);
        let registration = Registration {
            key,
            key_id: key_id(&witness.secret, &witness.key_blinder),
            memo_key,
            endorsement: self.keys.signer.sign(&message).0,
        };
        let statement =
            register::Register { genesis, account: self.address(), epoch, registration };
        let (statement, proof) = self.prove(overview, statement, witness).await?;
        Ok(Call::register(&statement.registration, &proof))
    }

    pub(crate) async fn build_transfer(
        &self,
        from: Position<'_>,
        &Entry { key: ref payment, recipient, amount, ref memo, .. }: &Entry,
        payee: Reader,
    ) -> Result<Attempt> {
        let memo = &memo.clone().unwrap_or_default();
        (self.observer)(Progress::Proving);
        let readers = [&from.own, &payee, &from.auditor];
        let keys = readers.map(|reader| reader.key.clone());
        let (ciphertext, randomness) = Ciphertext::encrypt(amount, &keys, &mut fresh_rng());
        let (step, allowances) = self.debit(&from, amount);
        let amount = Opening::random(amount, &mut OsRng);
        let statement = transfer::Transfer {
            genesis: self.client.genesis(),
            sender: payment.sender,
            keys: readers.map(|reader| reader.name),
            transfer: Transfer {
                id: payment.id,
                asset: from.asset,
                recipient,
                expiry: from.expiry(),
                step,
                ciphertext,
                amount_commitment: amount.amount_commitment(),
                memo: memo::seal(memo, &amount, payment, readers.map(|reader| reader.memo_key)),
            },
        };
        let witness = transfer::Witness { keys, randomness, amount, allowances };
        let (transfer::Transfer { transfer, .. }, proof) =
            self.prove(from.overview, statement, witness).await?;
        let attempt = from.attempt(Call::transfer(&transfer, &proof), transfer.step.clone());
        Ok(Attempt { payment: Some(payment.id), transfer: Some(transfer.digest()), ..attempt })
    }

    pub(crate) async fn build_withdrawal(
        &self,
        from: Position<'_>,
        id: PaymentId,
        amount: Amount,
    ) -> Result<Attempt> {
        (self.observer)(Progress::Proving);
        let (step, witness) = self.debit(&from, amount);
        let withdrawal = Withdrawal { id, asset: from.asset, amount, expiry: from.expiry(), step };
        let statement = withdraw::Withdraw {
            genesis: self.client.genesis(),
            owner: self.address(),
            withdrawal,
        };
        let (withdraw::Withdraw { withdrawal, .. }, proof) =
            self.prove(from.overview, statement, witness).await?;
        Ok(Attempt {
            payment: Some(id),
            ..from.attempt(Call::withdraw(&withdrawal, &proof), withdrawal.step)
        })
    }

    /// A refresh of `spendable` and `page`, neither of which has pending terms.
    pub(crate) async fn build_refresh(
        &self,
        from: Position<'_>,
        spendable: Option<StoredCell>,
        page: Option<(u32, StoredCell)>,
    ) -> Result<Attempt> {
        (self.observer)(Progress::Refreshing);
        let open = |cell: Option<StoredCell>, expected| -> Result<_> {
            let (epoch, ciphertext) = cell
                .map_or((from.own.name.epoch, Ciphertext::default()), |(cell, c)| {
                    (cell.epochs.owner, c)
                });
            let (value, secrets) =
                (self.decrypt_cell(&ciphertext, epoch, expected)?, self.keys.ledger(epoch));
            let source = refresh::Source {
                key_id: key_id(&secrets.secret, &secrets.key_blinder),
                ciphertext,
            };
            Ok((value, source, secrets))
        };
        let (page, page_cell) = page.unzip();
        let (held, first, first_secrets) = open(spendable, Some(from.allowance.value))?;
        let (received, second, second_secrets) = open(page_cell, None)?;

        let after = Opening::random(sum(held, received)?, &mut OsRng);
        let keys = [from.own.key.clone(), from.auditor.key.clone()];
        let (ciphertext, randomness) = Ciphertext::encrypt(after.value, &keys, &mut fresh_rng());
        let statement = refresh::Refresh {
            genesis: self.client.genesis(),
            owner: self.address(),
            keys: [from.own.name, from.auditor.name],
            sources: [first, second],
            refresh: Refresh {
                asset: from.asset,
                page,
                step: self.step(&from, &after),
                ciphertext,
            },
        };
        let witness =
            refresh::Witness { keys, secrets: [first_secrets, second_secrets], randomness, after };
        let (refresh::Refresh { refresh, .. }, proof) =
            self.prove(from.overview, statement, witness).await?;
        Ok(from.attempt(Call::refresh(&refresh, &proof), refresh.step))
    }
}
