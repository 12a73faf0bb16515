//! Checking a file of payments as a whole, asking where it may repeat earlier ones, and paying it.

mod answers;
mod approval;
mod checked;
mod decider;
mod doubts;
mod earlier;
#[cfg(test)]
mod fuzz;
mod identity;
mod ledger;
mod listing;
mod lookalikes;
mod paying;
mod reading;
mod run;
mod status_report;

pub use approval::{LineReview, ListReview, Novelty, ReviewCache};
pub use checked::{CheckedFile, FilePayment, FileTotal};
pub use doubts::{Decision, Doubt};
pub use lookalikes::Reason;
pub use paying::ConcurrentPayments;

use crate::{
    AssetInfo, CircleInfo, Directory, ListOptions, Routing,
    error::Result,
    lists::{BookCache, Shelf},
    outbox::Outbox,
    routing::Routes,
    view::View,
};
use answers::Answers;
use reading::Reading;
use tacit_banking::{PaymentFile, Remark, Setting};

/// How to take a payment file, and its payer's answers to what a check of it has asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileOptions<'a> {
    /// The asset of lines that name none.
    pub asset: Option<&'a str>,
    /// A name for this run, such as `2027-01`. It pays lines that repeat or resemble other runs' payments.
    pub again: Option<&'a str>,
    /// Leaves out every other line that repeats or resembles an earlier payment.
    pub rest: bool,
    /// Doubtful lines to pay, by their places.
    pub pay: &'a [String],
    /// Lines to leave out, likewise.
    pub skip: &'a [String],
    /// Pays an IBAN's contact whatever name the file has beside it, unless that is another contact's.
    pub accept_names: bool,
    /// Vouches that no line was paid in any history that the wallet cannot see.
    pub assume_new: bool,
    /// Whether its lines go through circles.
    pub routing: Routing<'a>,
    /// Keeps the lines for later days in a list, which pays each on its day.
    pub schedule: bool,
    /// What any list that it needs is to be like.
    pub list: Option<&'a ListOptions>,
}

fn whole_file(message: impl ToString) -> Remark {
    Remark { line: None, message: message.to_string() }
}

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub book: &'a BookCache,
}

impl Files<'_> {
    fn shelf(&self) -> Shelf<'_> {
        Shelf { view: self.view, outbox: self.outbox, cache: self.book }
    }

    pub async fn check(&self, bytes: &[u8], options: FileOptions<'_>) -> Result<CheckedFile> {
        let cancellations = self.outbox.cancellations()?;
        let at = self.view.chain.finalized().await?;
        let routes = Routes::read(&at, self.view.address(), options.routing).await?;
        let mut file = CheckedFile { cancellations, ..self.read(bytes, options, routes).await? };
        self.check_payees(&mut file).await?;
        self.check_funds(&mut file).await?;
        Ok(file.with_remarks_sorted())
    }

    /// The same, for a cycle of `circle`, in which the lines need no funds of their own.
    pub async fn check_for_cycle(
        &self,
        bytes: &[u8],
        options: FileOptions<'_>,
        circle: &CircleInfo,
    ) -> Result<CheckedFile> {
        let mut file = self.read(bytes, options, Routes::Only(circle.clone())).await?;
        self.check_payees(&mut file).await?;
        Ok(file.with_remarks_sorted())
    }

    async fn read(
        &self,
        bytes: &[u8],
        options: FileOptions<'_>,
        routes: Routes,
    ) -> Result<CheckedFile> {
        let name = options.again.map(identity::run_name).transpose()?;
        let (answers, assets) = (Answers::new(options)?, self.view.assets().await?);
        let decimals =
            |name: &str| AssetInfo::named(&assets, name).map(|asset| asset.terms.decimals);
        let book = self.shelf().book().await?;
        let setting = Setting {
            asset: options.asset,
            today: book.today,
            may_schedule: options.schedule,
            decimals: &decimals,
        };
        let PaymentFile { lines, problems, warnings } =
            tacit_banking::parse_payments(bytes, &setting);

        let (payer, directory) = (self.view.address(), Directory::of(&self.view.home)?);
        let mut reading = Reading {
            payer,
            assets: &assets,
            directory,
            identities: Default::default(),
            problems,
            warnings,
        };
        let payments = Vec::from_iter(lines.into_iter().map(|line| reading.payment(line)));
        let Reading { mut problems, warnings, .. } = reading;
        problems.extend(answers.misplaced(&payments));

        let mut file = self.compare(payments, (name, &answers), routes, &book).await?;
        self.mark_listed(&mut file, &book, &answers)?;
        file.problems.splice(..0, problems);
        file.warnings.splice(..0, warnings);
        file.route_lines();
        file.is_sound = file.problems.is_empty();
        Ok(file)
    }
}
