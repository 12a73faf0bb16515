//! The wallet's methods for circles, and for clearing within one.

use super::Wallet;
use crate::{
    Address, AssetInfo, CircleInfo, Clearing, CycleReport, CycleTerms, FileOptions,
    circles::Circles, clearing::Clearer, error::Result,
};

impl Wallet {
    fn membership(&self) -> Circles<'_> {
        Circles { view: &self.view, outbox: &self.outbox }
    }

    fn clearer(&self) -> Clearer<'_> {
        Clearer { view: &self.view, outbox: &self.outbox, prover: &self.prover, book: &self.book }
    }

    /// The circles that the account is in or is invited to, by name.
    pub async fn circles(&self) -> Result<Vec<CircleInfo>> {
        self.membership().list().await
    }

    /// The circle `name`, in any letter case, whether or not the account is in it.
    pub async fn circle(&self, name: &str) -> Result<CircleInfo> {
        self.membership().get(name).await
    }

    /// Creates a circle of this account and the `others`, unless the same one exists, and returns once that is final.
    /// A cycle has `line_bytes` for the lines from each member to each other.
    pub async fn create_circle(
        &self,
        name: &str,
        asset: &AssetInfo,
        others: &[Address],
        line_bytes: Option<u32>,
    ) -> Result<CircleInfo> {
        self.membership().create(name, asset, others, line_bytes).await
    }

    /// Agrees to be in `circle`, and returns it once that is final.
    pub async fn join_circle(&self, circle: &CircleInfo) -> Result<CircleInfo> {
        self.membership().join(circle).await
    }

    /// Leaves `circle` for good, or declines to join it, and returns once that is final.
    pub async fn leave_circle(&self, circle: &CircleInfo) -> Result<()> {
        self.membership().leave(circle).await
    }

    /// Prepares to take part in a cycle of `circle`. It checks the `bytes` of a payment file, if there is one, as
    /// [`Self::check_file`] does, though not against the funds. It sends nothing.
    pub async fn check_clearing(
        &self,
        circle: &str,
        bytes: Option<&[u8]>,
        options: FileOptions<'_>,
    ) -> Result<Clearing> {
        self.clearer().check(circle, bytes, options).await
    }

    /// Finds or opens a cycle, and posts the account's row in it, which moves no money. It returns once every row is
    /// in, with the account's position, or once the cycle has ended. Until then it tells `watch` how the cycle stands.
    pub async fn enter_cycle(
        &self,
        clearing: &mut Clearing,
        terms: &CycleTerms,
        mut watch: impl FnMut(&CycleReport) + Send,
    ) -> Result<CycleReport> {
        self.clearer().enter(clearing, terms, &mut watch).await
    }

    /// Confirms that position, and returns once the cycle has settled or failed. An account that is short waits for
    /// money until the deadline.
    pub async fn confirm_cycle(
        &self,
        clearing: &mut Clearing,
        mut watch: impl FnMut(&CycleReport) + Send,
    ) -> Result<CycleReport> {
        self.clearer().confirm(clearing, &mut watch).await
    }

    /// Ends the account's open cycle for all its participants. The report says so, or that it has settled after all.
    pub async fn abandon_cycle(&self, clearing: &mut Clearing) -> Result<CycleReport> {
        self.clearer().abandon(clearing).await
    }
}
