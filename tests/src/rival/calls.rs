//! One round of each abuse that is made of calls. Each says whether the abuse has taken effect.

use super::{accounts::RivalAccounts, payer::Payer, sender::Sender};
use futures::future::try_join_all;
use tacit_client::{Address, Call, CallData, Error, RawCall, Refusal, Snapshot, storage::key};
use tacit_programs::{KeySalt, Name, Request};
use tacit_protocol::{BlockNumber, Mandate, QUOTA_SECONDS, Quota, Version, hash};

const BLOCKS_PER_SECOND: u32 = 2;
/// A registrar's calls a second.
const REGISTRAR_CALLS: u32 = 5;
/// The runtime's limit on a motion, less room for the calls that wrap it.
const MOTION_BYTES: usize = 599_900;
/// Blocks between false proofs, at a quota of one call a second. A node checks twice a member's quota, and counts
/// each of these as some 16 calls, so more of them would only crowd out west's own transfers.
const FORGERY_BLOCKS: u32 = 80;
const PADDING_BYTES: usize = 1 << 20;
/// Together, the runners then send what two blocks take.
const RUNS_PER_ROUND: u32 = 4;

/// A member's quota, and what it has used in the present period.
struct Usage {
    quota: Quota,
    calls: u32,
    votes: u32,
}

fn period(at: &Snapshot<'_>) -> u32 {
    at.block.number / (QUOTA_SECONDS * BLOCKS_PER_SECOND)
}

/// A fifth more calls than `per_second` gives for the blocks since the `last` round. Counting in blocks keeps
/// the rival at its quota on a slow machine too.
fn due(at: &Snapshot<'_>, last: &mut BlockNumber, per_second: u32) -> u32 {
    let blocks = at.block.number.saturating_sub(std::mem::replace(last, at.block.number)).min(4);
    (blocks * per_second * 6).div_ceil(5 * BLOCKS_PER_SECOND)
}

fn says(refusal: &Option<Refusal>, words: &str) -> bool {
    matches!(refusal, Some(Refusal::Invalid(why)) if why.contains(words))
}

#[derive(Clone, Copy)]
pub struct Calls<'a> {
    pub sender: &'a Sender,
    pub accounts: &'a RivalAccounts,
}

impl Calls<'_> {
    async fn usage(&self, at: &Snapshot<'_>) -> Result<Usage, Error> {
        let standing = key("Members", "Standings").twox(self.accounts.member);
        let (quota, _accounts, counted, calls, votes) =
            at.value::<(Quota, u32, u32, u32, u32)>(standing).await?.unwrap();
        let (calls, votes) = if counted == period(at) { (calls, votes) } else { (0, 0) };
        Ok(Usage { quota, calls, votes })
    }

    /// Sends transfers, unless the quota is used up.
    pub async fn pay(&self, last: &mut BlockNumber) -> Result<bool, Error> {
        let (at, payers) = (self.sender.client.best().await?, &self.accounts.payers);
        let Usage { quota, calls, .. } = self.usage(&at).await?;
        let each = due(&at, last, quota.calls).div_ceil(payers.len() as u32);
        let is_used_up = calls >= quota.calls * QUOTA_SECONDS;
        if !is_used_up && each > 0 {
            try_join_all(payers.iter().map(|payer| self.pay_as(&at, payer, each))).await?;
        }
        Ok(is_used_up)
    }

    async fn pay_as(&self, at: &Snapshot<'_>, payer: &Payer, count: u32) -> Result<(), Error> {
        let RivalAccounts { asset, trapdoor, .. } = self.accounts;
        let nonces = self.sender.nonces(at, &payer.signer, count).await?;
        let (ran, holding) =
            (at.nonce(&payer.address).await?, at.holding(&payer.address, *asset).await?);
        let call = |nonce: u32| payer.transfer(trapdoor, holding.seq + u64::from(nonce - ran));
        self.sender.send(&payer.signer, nonces, call).await.map(drop)
    }

    /// Sponsors accounts that nobody holds, unless the registrar's room is used up.
    pub async fn sponsor(&self, last: &mut BlockNumber) -> Result<bool, Error> {
        let (at, registrar) = (self.sender.client.best().await?, &self.accounts.registrar);
        let usage = key("Members", "RegistrarCalls").twox(self.accounts.member);
        let (counted, calls) = at.value::<(u32, u32)>(usage).await?.unwrap_or_default();
        let count = due(&at, last, REGISTRAR_CALLS);
        let is_used_up = counted == period(&at) && calls >= REGISTRAR_CALLS * QUOTA_SECONDS;
        if !is_used_up {
            let account = |nonce: u32| Address::from(hash("tacit/rival-account/v1", &nonce));
            let call = |nonce: u32| Call::Sponsor { account: account(nonce) };
            let nonces = self.sender.nonces(&at, registrar, count).await?;
            self.sender.send(registrar, nonces, call).await?;
        }
        Ok(is_used_up)
    }

    /// Proposes the longest motion, which takes all of the governor's room for a period. Past the limit on
    /// open motions it fails, but still enters a block. `entered` counts those that have.
    pub async fn propose(&self, entered: &mut u32) -> Result<bool, Error> {
        let (client, governor) = (&self.sender.client, &self.accounts.governor);
        let (at, account) = (client.best().await?, governor.public_key().to_account_id());
        let nonce = at.nonce(&account).await?;
        if self.usage(&at).await?.votes == 0 && client.next_nonce(&account).await? == nonce {
            let remark = Call::Remark { text: vec![nonce as u8; MOTION_BYTES] };
            let call = Call::Propose { call: CallData(client.call_data(remark).await?) };
            self.sender.send(governor, nonce..nonce + 1, |_| call.clone()).await?;
        }
        Ok(nonce > std::mem::replace(entered, nonce))
    }

    /// Sends a call whose delegate is a `MultiAddress::Raw` of padding.
    pub async fn pad(&self) -> Result<bool, Error> {
        let call = |_: u32| {
            let arguments = (2u8, vec![0u8; PADDING_BYTES], Mandate::Pay, 0u32);
            Call::Other(RawCall::named("Proxy", "remove_proxy", arguments))
        };
        let refusal = self.sender.send(&self.accounts.forger, 0..1, call).await?;
        assert!(refusal.is_some(), "a pool took an over-long call");
        Ok(says(&refusal, "longer than any call of its kind"))
    }

    /// Sends `forgery`, if it is due after the `last`. It has taken effect if the node has checked the proof.
    pub async fn forge(&self, forgery: &Call, last: &mut BlockNumber) -> Result<bool, Error> {
        let at = self.sender.client.best().await?;
        if at.block.number < *last + FORGERY_BLOCKS / self.usage(&at).await?.quota.calls {
            return Ok(false);
        }
        *last = at.block.number;
        let refusal = self.sender.send(&self.accounts.forger, 0..1, |_| forgery.clone()).await?;
        assert!(refusal.is_some(), "a pool took a false proof");
        Ok(says(&refusal, "The proof does not prove its statement."))
    }

    /// Queues runs, unless west's share is full. It asks by a dry run, because refusals would bar west.
    pub async fn queue_runs(&self, upload_blocks: BlockNumber) -> Result<bool, Error> {
        let call = |nonce: u32| Call::SubmitRun {
            request: Request {
                version: Version::V1,
                program: Name::truncate_from(b"sum".into()),
                salt: KeySalt::default(),
                parts: vec![1].try_into().unwrap(),
                manifest: [0; 32],
                upload_blocks,
                nonce: nonce.into(),
            },
        };
        let (client, runners) = (&self.sender.client, &self.accounts.runners);
        let (at, owner) = (client.best().await?, runners[0].public_key().to_account_id());
        let trial = client.call_data(call(u32::MAX)).await?;
        if let Err(error) = at.dry_run(Some(owner), &trial).await? {
            let why = client.describe(error).await?;
            assert!(why.contains("this member's share of it, is full"), "{why}");
            return Ok(true);
        }
        for runner in runners {
            let nonces = self.sender.nonces(&at, runner, RUNS_PER_ROUND).await?;
            self.sender.send(runner, nonces, call).await?;
        }
        Ok(false)
    }
}
