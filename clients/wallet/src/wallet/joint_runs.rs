//! The wallet's methods for joint programs.

use super::Wallet;
use crate::{
    Address, IdempotencyKey, JoinOptions, JointProgramInfo, JointResult, JointRunInfo, Order,
    OwedStatus, error::Result,
};
use tacit_programs::{
    RunId,
    joint::{JointPlan, Rows},
};

impl Wallet {
    /// Registers a joint program, unless the same one has this name already, and returns once that is final.
    pub async fn register_joint_program(
        &self,
        name: &str,
        plan: &JointPlan,
    ) -> Result<JointProgramInfo> {
        self.programs().register_joint_program(name, plan).await
    }

    /// Retires a joint program that this wallet registered, and returns once that is final.
    pub async fn retire_joint_program(&self, name: &str) -> Result<JointProgramInfo> {
        self.programs().retire_joint_program(name).await
    }

    /// Proposes that `parties`, each after its role, run the joint program `name`. It binds none of them.
    pub async fn propose_run(
        &self,
        name: &str,
        parties: &[(String, Address)],
    ) -> Result<JointRunInfo> {
        self.programs().propose_run(name, parties).await
    }

    /// The joint run `id`, anyone's, if the chain has it.
    pub async fn joint_run(&self, id: RunId) -> Result<Option<JointRunInfo>> {
        self.programs().joint_run(id).await
    }

    /// The last week's joint runs that name this account, and the latest that were proposed or joined here, newest first.
    pub async fn joint_runs(&self) -> Result<Vec<JointRunInfo>> {
        self.programs().joint_runs().await
    }

    /// Fails as [`Self::join_run`] would for these `rows`, as far as can be told yet. It agrees to nothing.
    pub async fn check_join(&self, run: &JointRunInfo, rows: Option<Rows>) -> Result<()> {
        self.programs().check_join(run, rows).await
    }

    /// Agrees to a joint run, and carries this party through it from wherever it stands. Call it only once the user has
    /// seen [what it reveals](JointPlan::disclosure) and who takes part.
    ///
    /// The journal keeps `rows` until the run ends, so a later call needs none.
    pub async fn join_run(
        &self,
        id: RunId,
        rows: Option<Rows>,
        options: JoinOptions<'_>,
    ) -> Result<JointResult> {
        self.programs().join_run(id, rows, options).await
    }

    /// Ends a joint run for all its parties, and returns once that is final.
    pub async fn decline_run(&self, id: RunId) -> Result<JointRunInfo> {
        self.programs().decline_run(id).await
    }

    /// The result of a joint run, if this journal has it.
    pub fn joint_result(&self, id: RunId) -> Result<Option<JointResult>> {
        self.programs().joint_result(id)
    }

    /// Notes that the user has been shown `result`, with what it says is owed. Only then can that be paid.
    pub fn note_shown(&self, result: &JointResult) -> Result<()> {
        self.programs().note_shown(result)
    }

    /// What the result of the run `id` says that this account owes or is owed, and how much of that is paid.
    pub async fn owed(&self, id: RunId) -> Result<Option<OwedStatus>> {
        self.programs().owed(id).await
    }

    /// The order that pays what this account owes for the run `id`, with the memo `text`. Its ID is the run's, so it is
    /// paid at most once.
    ///
    /// It fails if another payment cites the run, or if one could that the wallet cannot see and `is_assumed_new` is not set.
    pub async fn run_order(&self, id: RunId, text: &str, is_assumed_new: bool) -> Result<Order> {
        self.programs().run_order(id, text, is_assumed_new).await
    }

    /// That ID, if `order` pays the one whom this account owes for the run. A payment by hand that takes it is not made
    /// a second time. It fails if a payment with that ID had another amount, or was sent back.
    pub async fn run_payment_id(&self, id: RunId, order: &Order) -> Result<Option<IdempotencyKey>> {
        self.programs().run_payment_id(id, order).await
    }
}
