//! Proposing, voting and upgrading.

use crate::{Error, Officer, Proposal, Result, check_upgrade};
use tacit_client::{Call, CallData, Client, RawCall, Refusal, Snapshot};
use tacit_protocol::*;
use tacit_wallet::Address;

/// How far a motion has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It takes votes.
    Open(Count<Address>),
    /// It has ended.
    Closed(Verdict),
}

impl Stage {
    /// The word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Open(_) => "open",
            Self::Closed(Verdict::Enacted) => "enacted",
            Self::Closed(Verdict::Failed(_)) => "failed",
            Self::Closed(Verdict::Rejected) => "rejected",
            Self::Closed(Verdict::Withdrawn) => "withdrawn",
            Self::Closed(Verdict::Expired) => "expired",
        }
    }

    /// An open motion's count, in words. A closed one has none.
    pub fn votes(&self) -> String {
        let Self::Open(Count { ayes, nays, needed }) = self else { return String::new() };
        format!("{} of the {needed} needed, and {} against", ayes.len(), nays.len())
    }
}

/// A motion, as one block shows it.
#[derive(Clone, Debug)]
pub struct MotionInfo {
    /// The motion.
    pub motion: Motion<Address>,
    /// How far it has got.
    pub stage: Stage,
}

/// The open motions and those that closed last, by number.
pub async fn motions(at: &Snapshot<'_>) -> Result<Vec<MotionInfo>> {
    let open = at.open_motions().await?.into_iter().map(|(it, count)| (it, Stage::Open(count)));
    let closed = at.closed_motions().await?.into_iter().map(|(it, end)| (it, Stage::Closed(end)));
    let mut all =
        Vec::from_iter(open.chain(closed).map(|(motion, stage)| MotionInfo { motion, stage }));
    all.sort_by_key(|info| info.motion.id);
    Ok(all)
}

impl MotionInfo {
    /// What it would do, if it is open `at` a block.
    pub async fn proposal(&self, client: &Client, at: &Snapshot<'_>) -> Result<Option<Proposal>> {
        let Some(call_data) = at.motion_call(self.motion.id).await? else { return Ok(None) };
        Ok(client.read_call(&call_data).await?.map(Proposal::from))
    }

    /// Tells a governor how it stands. One that passed and then failed is an error.
    pub async fn report(&self, client: &Client) -> Result<String> {
        let id = self.motion.id;
        match &self.stage {
            Stage::Closed(Verdict::Failed(error)) => {
                let why = client.describe(*error).await?;
                let why = format!("Motion {id} passed, and then failed. {why}");
                Err(Error::Refused(Refusal::Invalid(why)))
            }
            Stage::Open(_) => Ok(format!("Motion {id} is open. Votes: {}.", self.stage.votes())),
            closed => Ok(format!("Motion {id} is {}.", closed.name())),
        }
    }

    /// Whether it needs nothing more from `governor`, who is on the side `approve`.
    fn has_vote_of(&self, governor: &Address, approve: bool) -> bool {
        match &self.stage {
            Stage::Open(count) => {
                (if approve { &count.ayes } else { &count.nays }).contains(governor)
            }
            Stage::Closed(_) => true,
        }
    }
}

impl Officer {
    /// Votes for `proposal`, and first opens a motion for it unless one is open.
    pub async fn propose(&self, proposal: Proposal) -> Result<MotionInfo> {
        let call = &RawCall::from(proposal);
        let earlier = self.client.read_best(|at| async move {
            self.dry_run(&at, None, call.clone()).await?;
            motions(&at).await
        });
        let (earlier, call_data) = (earlier.await?, self.client.call_data(call.clone()).await?);
        let digest = motion_digest(&call_data);
        let is_over = |it: &MotionInfo| matches!(it.stage, Stage::Closed(_));
        let is_news = |it: &MotionInfo| {
            !earlier.iter().any(|old| old.motion.id == it.motion.id && is_over(old))
        };
        let first = earlier.first().map_or(0, |oldest| oldest.motion.id);
        let is_ours = |it: &MotionInfo| {
            it.motion.digest == digest
                && it.motion.id >= first
                && is_news(it)
                && it.has_vote_of(&self.address(), true)
        };
        let call = Call::Propose { call: CallData(call_data) };
        self.submit_until_final(call, async |at: &Snapshot<'_>| {
            Ok(motions(at).await?.into_iter().find(is_ours))
        })
        .await
    }

    async fn act_on(
        &self,
        motion: MotionId,
        call: Call,
        is_done: impl Fn(&MotionInfo) -> bool,
    ) -> Result<MotionInfo> {
        self.submit_until_final(call, async |at: &Snapshot<'_>| {
            Ok(motions(at).await?.into_iter().find(|it| it.motion.id == motion && is_done(it)))
        })
        .await
    }

    /// Votes on a motion, unless it has ended.
    pub async fn vote(&self, motion: MotionId, approve: bool) -> Result<MotionInfo> {
        let call = Call::Vote { motion, approve };
        self.act_on(motion, call, |it| it.has_vote_of(&self.address(), approve)).await
    }

    /// Takes back one of this governor's motions, unless it has ended.
    pub async fn withdraw(&self, motion: MotionId) -> Result<MotionInfo> {
        let call = Call::WithdrawMotion { motion };
        self.act_on(motion, call, |it| matches!(it.stage, Stage::Closed(_))).await
    }

    /// Votes for the runtime `code`, and installs it once a motion has authorized it. `None` if one
    /// had already.
    pub async fn upgrade(&self, code: &[u8]) -> Result<Option<MotionInfo>> {
        let authorized = self.client.read_best(|at| async move {
            check_upgrade(&at, code).await?;
            Ok::<_, Error>(at.authorized_upgrade().await?)
        });
        let (wanted, mut info) = (code_hash(code), None);
        if authorized.await? != Some(wanted) {
            let voted = info.insert(self.propose(Proposal::Upgrade { code: wanted }).await?);
            if voted.stage != Stage::Closed(Verdict::Enacted) {
                return Ok(info);
            }
        }
        let is_installed =
            async |at: &Snapshot<'_>| Ok((at.code_hash().await? == wanted).then_some(()));
        let apply = Call::ApplyUpgrade { code: code.into() };
        self.submit_until_final(apply, is_installed).await.map(|()| info)
    }
}
