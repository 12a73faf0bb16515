//! The samples with real proofs, for benchmarks that run where no prover can: inside a runtime.

use codec::{Decode, Encode};
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::*;

/// Where a benchmark's genesis keeps them.
pub const STORAGE_KEY: &[u8] = b":tacit:specimens";

/// The calls of one owner, and the state that they were proved against.
#[derive(Encode, Decode)]
pub struct Specimens<A> {
    pub genesis: Hash,
    /// The owner, its payee and the auditor.
    pub parties: [(A, Registration); 3],
    /// The key's commitment and the ciphertext of each cell that the refresh reads.
    pub sources: [(Scalar, CellCiphertext); 2],
    pub register: Proof,
    pub transfer: (Transfer<A>, Proof),
    pub refresh: (Refresh, Proof),
    pub withdraw: (Withdrawal, Proof),
}

#[cfg(feature = "std")]
impl Specimens<crate::samples::Account> {
    /// Proves the samples under the development keys.
    pub fn prove(cache: &crate::keys::KeyCache) -> Result<Self, Box<dyn std::error::Error>> {
        use crate::{Provable, keys::KeyCache, samples};

        fn proved<S: Provable>(
            cache: &KeyCache,
            (statement, witness): (S, S::Witness),
        ) -> Result<(S, Proof), Box<dyn std::error::Error>> {
            let key = cache.load(S::KIND)?;
            let proof = crate::prove(&key, &statement, &witness, &mut rand::rngs::OsRng)?;
            Ok((statement, proof))
        }
        let transfer = proved(cache, samples::transfer())?;
        let refresh = proved(cache, samples::refresh())?;
        let withdraw = proved(cache, samples::withdraw())?;
        let party = |account, number| (account, samples::registration(&samples::secrets(number)));
        Ok(Self {
            genesis: transfer.0.genesis,
            parties: [
                party(transfer.0.sender, 0),
                party(transfer.0.transfer.recipient, 1),
                party([3; 32], 2),
            ],
            sources: refresh.0.sources.map(|source| (source.key_id, source.ciphertext)),
            register: proved(cache, samples::register())?.1,
            transfer: (transfer.0.transfer, transfer.1),
            refresh: (refresh.0.refresh, refresh.1),
            withdraw: (withdraw.0.withdrawal, withdraw.1),
        })
    }
}
