//! Reading members and motions at one block.

use crate::{Address, Error, Snapshot};
use tacit_protocol::*;

impl Snapshot<'_> {
    /// The members, oldest first. There are none on an open chain.
    pub async fn roster(&self) -> Result<Vec<Seat<Address>>, Error> {
        self.call("MembersApi_roster", ()).await
    }

    /// Whether clients' calls are stopped.
    pub async fn is_paused(&self) -> Result<bool, Error> {
        self.call("MembersApi_is_paused", ()).await
    }

    /// For each executor, how many dissents are on record.
    pub async fn dissents(&self) -> Result<Vec<u32>, Error> {
        self.call("LedgerApi_dissents", ()).await
    }

    /// How many accounts a member sponsors.
    pub async fn accounts(&self, member: MemberId) -> Result<u32, Error> {
        self.call("MembersApi_accounts", member).await
    }

    /// Who sponsors an account.
    pub async fn sponsorship(&self, account: &Address) -> Result<Option<Sponsorship>, Error> {
        self.call("MembersApi_sponsorship", account).await
    }

    /// The open motions, oldest first.
    pub async fn open_motions(&self) -> Result<Vec<(Motion<Address>, Count<Address>)>, Error> {
        self.call("GovernanceApi_open", ()).await
    }

    /// The motions that closed last, oldest first.
    pub async fn closed_motions(&self) -> Result<Vec<(Motion<Address>, Verdict)>, Error> {
        self.call("GovernanceApi_closed", ()).await
    }

    /// The call data of an open motion.
    pub async fn motion_call(&self, motion: MotionId) -> Result<Option<Vec<u8>>, Error> {
        self.call("GovernanceApi_call", motion).await
    }

    /// The hash of the runtime.
    pub async fn code_hash(&self) -> Result<Hash, Error> {
        let hash = self.chain.storage_hash(self.block.hash, b":code").await?;
        hash.ok_or_else(|| Error::Incompatible("runtime".into()))
    }

    /// What a call would come to, from `signer` or else as a motion's. It changes nothing.
    pub async fn dry_run(
        &self,
        signer: Option<Address>,
        call_data: &[u8],
    ) -> Result<Result<(), CallError>, Error> {
        self.call("GovernanceApi_rehearse", (signer, call_data)).await
    }
}
