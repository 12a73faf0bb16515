//! Transfers that cost the network what real ones do, and their sender next to nothing.
//!
//! Only calls with a true proof are both long and let into a pool. Of those, a transfer brings the most bytes
//! for its part of a quota.

use rand::rngs::OsRng;
use tacit_bench::{Folded, Trapdoor};
use tacit_circuits::{samples, transfer};
use tacit_ckks::ledger::{Ciphertext, PublicKey};
use tacit_client::{Address, Call, Keypair, Snapshot};
use tacit_protocol::{
    AssetId, BlockNumber, Hash, Holding, KeyRef, PaymentId, Step, Transfer, hash, key_hash,
};

/// A registered account that pays nothing, again and again. It therefore needs no funds.
pub struct Payer {
    pub signer: Keypair,
    pub address: Address,
    genesis: Hash,
    keys: [KeyRef; 3],
    folded: Vec<Folded>,
    model: Transfer<Address>,
}

impl Payer {
    /// The `asset` must have no auditor.
    pub async fn new(
        at: &Snapshot<'_>,
        (genesis, trapdoor): (Hash, &Trapdoor),
        signer: Keypair,
        recipient: Address,
        asset: AssetId,
    ) -> Self {
        let address = signer.public_key().to_account_id();
        let (own, own_key) = at.account_keys(&address).await.unwrap().unwrap();
        let (payee, payee_key) = at.account_keys(&recipient).await.unwrap().unwrap();
        let readers = [own_key, payee_key, PublicKey::nobody()];
        let keys = [own.key, payee.key, KeyRef { epoch: 0, hash: key_hash(&readers[2]) }];
        let folded = readers.iter().enumerate().map(|(slot, key)| trapdoor.fold(slot, &key.0));

        let (sample, allowance) = (samples::transfer().0.transfer, Holding::default().allowance);
        let model = Transfer {
            id: sample.id,
            asset,
            recipient,
            expiry: BlockNumber::MAX,
            step: Step { before: allowance, after: allowance, ..sample.step },
            ciphertext: Ciphertext::encrypt(0, &readers, &mut OsRng).0,
            amount_commitment: sample.amount_commitment,
            memo: sample.memo,
        };
        Self { signer, address, genesis, keys, folded: folded.collect(), model }
    }

    /// Its transfer number `seq`.
    pub fn transfer(&self, trapdoor: &Trapdoor, seq: u64) -> Call {
        let mut transfer = self.model.clone();
        transfer.id = PaymentId(hash("tacit/rival-payment/v1", &seq));
        transfer.step.seq = seq;
        let (genesis, sender, keys) = (self.genesis, self.address, self.keys);
        let statement = transfer::Transfer { genesis, sender, keys, transfer };
        let proof = trapdoor.simulate(&statement, &self.folded, &mut OsRng);
        Call::Transfer { transfer: statement.transfer, proof }
    }
}
