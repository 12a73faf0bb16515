//! Reading members and motions at one block.

use crate::{
    Address, Error, Refusal, Snapshot,
    storage::{key, required},
};
use codec::Decode;
use tacit_protocol::*;

/// The first fields of `pallet-collective`'s record of a motion.
#[derive(Decode)]
struct Ballots {
    _motion: MotionId,
    threshold: u32,
    ayes: Voters<Address>,
    nays: Voters<Address>,
}

impl Snapshot<'_> {
    /// The members, oldest first. There are none on an open chain.
    pub async fn roster(&self) -> Result<Vec<Seat<Address>>, Error> {
        Ok(self.value(key("Members", "Roster")).await?.unwrap_or_default())
    }

    /// Whether clients' calls are stopped.
    pub async fn is_paused(&self) -> Result<bool, Error> {
        Ok(self.value(key("Members", "Paused")).await?.unwrap_or(false))
    }

    /// For each executor, how many dissents are on record.
    pub async fn dissents(&self) -> Result<Vec<u32>, Error> {
        let executors = self.executors().await?.members.into_iter();
        let counts =
            self.values(executors.map(|it| key("Executors", "Evidence").blake2(it)).collect());
        Ok(counts.await?.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The validators' keys that have signed conflicting messages, the latest last.
    pub async fn equivocators(&self) -> Result<Vec<Equivocator>, Error> {
        Ok(self.value(key("Validators", "Equivocators")).await?.unwrap_or_default())
    }

    /// How many accounts a member sponsors.
    pub async fn accounts(&self, member: MemberId) -> Result<u32, Error> {
        let standing = self.value(key("Members", "Standings").twox(member)).await?;
        Ok(standing.map_or(0, |(_, accounts): (Quota, u32)| accounts))
    }

    /// Who sponsors an account.
    pub async fn sponsorship(&self, account: &Address) -> Result<Option<Sponsorship>, Error> {
        self.value(key("Members", "Sponsorships").blake2(account)).await
    }

    /// Whether several members have offered to sponsor an account, and its owner has yet to choose.
    pub async fn is_contested(&self, account: &Address) -> Result<bool, Error> {
        Ok(self.value::<()>(key("Members", "Contested").blake2(account)).await?.is_some())
    }

    /// Why the network takes no call from `signer` at all. An open chain lets a newcomer register.
    pub async fn bar(&self, signer: &Address, is_newcomer: bool) -> Result<Option<Refusal>, Error> {
        let because = |why: &str| Ok(Some(Refusal::Invalid(why.into())));
        if self.is_paused().await? {
            return because("The network is paused.");
        } else if self.value::<MemberId>(key("Members", "NextMember")).await?.unwrap_or(0) == 0 {
            let exists = self.value::<()>(key("System", "Account").blake2(signer)).await?.is_some();
            return Ok((!exists && !is_newcomer).then_some(Refusal::NotAllowed));
        }
        let Some(Sponsorship { member, is_suspended, .. }) = self.sponsorship(signer).await? else {
            return because("No member sponsors this account.");
        };
        if self.is_contested(signer).await? {
            because(
                "Two members offered to sponsor this account; its owner must give one of them a consent to adopt it.",
            )
        } else if self.value::<()>(key("Members", "Standings").twox(member)).await?.is_none() {
            because("This account's sponsor has left; another member must adopt it.")
        } else if is_suspended {
            because("This account's sponsor has suspended it.")
        } else {
            Ok(None)
        }
    }

    /// The open motions, oldest first.
    pub async fn open_motions(&self) -> Result<Vec<(Motion<Address>, Count<Address>)>, Error> {
        let open: Vec<(Motion<Address>, Hash)> =
            self.value(key("Governance", "Open")).await?.unwrap_or_default();
        let seats = self.value::<Vec<Address>>(key("Council", "Members")).await?;
        let least = supermajority(seats.map_or(0, |all| all.len() as u32));
        let keys = open.iter().map(|(_, hash)| key("Council", "Voting").identity(hash)).collect();
        let counted = |((motion, _), ballots)| {
            let Ballots { threshold, ayes, nays, .. } = required(ballots)?;
            Ok((motion, Count { ayes, nays, needed: threshold.max(least) }))
        };
        open.into_iter().zip(self.values(keys).await?).map(counted).collect()
    }

    /// The motions that closed last, oldest first.
    pub async fn closed_motions(&self) -> Result<Vec<(Motion<Address>, Verdict)>, Error> {
        Ok(self.value(key("Governance", "Closed")).await?.unwrap_or_default())
    }

    /// The call data of an open motion.
    pub async fn motion_call(&self, motion: MotionId) -> Result<Option<Vec<u8>>, Error> {
        let open = self.open_motions().await?.into_iter().find(|(open, _)| open.id == motion);
        let Some((Motion { digest, .. }, _)) = open else { return Ok(None) };
        let call: Option<Vec<u8>> = self.call("GovernanceApi_call", motion).await?;
        let call = call.filter(|call| motion_digest(call) == digest);
        call.map(Some).ok_or_else(|| Error::Unreachable("the node misstates a motion".into()))
    }

    /// The hash of the runtime.
    pub async fn code_hash(&self) -> Result<Hash, Error> {
        let mut code = self.chain.storage(self.block.hash, &[b":code".into()]).await?;
        Ok(code_hash(&required(code.pop().flatten())?))
    }

    /// The hash of the runtime that a motion has authorized, until it is installed.
    pub async fn authorized_upgrade(&self) -> Result<Option<Hash>, Error> {
        self.value(key("System", "AuthorizedUpgrade")).await
    }

    /// What the node says that a call would come to, from `signer` or else as a motion's. It changes nothing.
    pub async fn dry_run(
        &self,
        signer: Option<Address>,
        call_data: &[u8],
    ) -> Result<Result<(), CallError>, Error> {
        self.call("GovernanceApi_rehearse", (signer, call_data)).await
    }
}
