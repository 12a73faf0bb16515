//! Payment files: how a user saves, mends and repeats one, and answers its questions.

use crate::{
    commands::Command,
    model::{Model, VERSIONS},
    setup::CIRCLE,
};
use rand::{Rng, seq::SliceRandom};
use std::time::Duration;
use tacit_protocol::Amount;
use tacit_wallet::{Address, CheckedFile, CycleTerms, Decision, FileOptions, FilePayment, Status};

#[derive(Clone, Debug)]
struct Line {
    amount: Amount,
    has_reference: bool,
    has_id: bool,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    lines: Vec<Line>,
    /// How many times it has been due again. Each such run is named for that number.
    pub month: u32,
}

impl List {
    pub fn amounts(&self) -> Vec<Amount> {
        self.lines.iter().map(|line| line.amount).collect()
    }

    /// The amounts that are due each month. A line with an ID of its own is due once.
    pub fn monthly(&self) -> Vec<Amount> {
        self.lines.iter().filter(|line| !line.has_id).map(|line| line.amount).collect()
    }

    pub fn name(&self) -> Option<String> {
        (self.month > 0).then(|| format!("Month {}", self.month))
    }

    pub fn add_line(&mut self, model: &mut Model, rng: &mut impl Rng) {
        self.lines.push(Line {
            amount: model.intend(),
            has_reference: rng.gen_ratio(2, 3),
            has_id: rng.gen_ratio(1, 4),
        });
    }

    /// Corrects the amount of a line that something else identifies, or else adds a line.
    pub fn mend(&mut self, model: &mut Model, rng: &mut impl Rng) {
        match self.lines.choose_mut(rng).filter(|line| line.has_reference || line.has_id) {
            Some(line) if line.amount % VERSIONS + 1 < VERSIONS => line.amount += 1,
            _ => self.add_line(model, rng),
        }
    }

    /// The list in some order, locale and letter case.
    pub fn save(&self, payee: Address, rng: &mut impl Rng) -> String {
        let (separator, mark, invoice) =
            *[(",", '.', "INV-"), (";", ',', "inv 0")].choose(rng).unwrap();
        let row = |line: &Line| {
            let (number, amount) = (
                line.amount / VERSIONS,
                format!("{}{mark}{:02}", line.amount / 100, line.amount % 100),
            );
            let [reference, id] =
                [(line.has_reference, invoice), (line.has_id, "own-")].map(|(has_it, start)| {
                    if has_it { format!("{start}{number}") } else { String::new() }
                });
            [payee.to_string(), amount, reference, id].join(separator) + "\n"
        };
        let mut rows = Vec::from_iter(self.lines.iter().map(row));
        rows.shuffle(rng);
        ["payee", "amount", "ref", "id\n"].join(separator) + &rows.concat()
    }
}

impl Command {
    /// Whether its user changes the `options` after this check of `list`. It leaves out whatever the wallet doubts.
    fn answers(&self, list: &List, file: &CheckedFile, options: &mut FileOptions<'_>) -> bool {
        if file.asks(|_| true) && !options.rest {
            self.count("list asked about");
            options.rest = true;
        } else if file.unseen.is_some() && list.amounts().into_iter().all(|it| self.is_unpaid(it)) {
            options.assume_new = true;
        } else {
            list.amounts()
                .into_iter()
                .for_each(|it| _ = self.model.borrow_mut().order(self.journal, it));
            return false;
        }
        true
    }

    fn check_lines_paid(&self, file: &CheckedFile) {
        let is_paid = |it: &&FilePayment| it.decision == Decision::Pay && it.status >= Status::Paid;
        for line in file.payments.iter().filter(is_paid) {
            self.check_paid(line.order.as_ref().unwrap().amount);
        }
    }

    /// Takes part in a cycle that leaves out the `absent` member, with a list's text and name if it has one.
    pub async fn clear(
        &self,
        list: Option<(List, String, Option<String>)>,
        absent: Address,
    ) -> String {
        let (bytes, again) = list.as_ref().map(|it| (it.1.as_bytes(), it.2.as_deref())).unzip();
        let mut options = FileOptions { again: again.flatten(), ..FileOptions::default() };
        let terms = CycleTerms { without: vec![absent], lifetime: Some(Duration::from_secs(15)) };
        let work = async {
            let mut clearing = loop {
                let clearing = self.wallet.check_clearing(CIRCLE, bytes, options).await?;
                let mut checked = list.iter().zip(&clearing.file);
                if !checked.any(|((list, ..), file)| self.answers(list, file, &mut options)) {
                    break clearing;
                }
            };
            let mut report = self.wallet.enter_cycle(&mut clearing, &terms, |_| {}).await?;
            if report.outcome.is_none() {
                report = self.wallet.confirm_cycle(&mut clearing, |_| {}).await?;
            }
            if let Some(file) = &clearing.file {
                self.check_lines_paid(file);
                self.count(if report.is_settled() { "cleared" } else { "cycle failed" });
            }
            Ok(format!("cycle {}: {:?}, {:?}", report.cycle, report.outcome, report.position))
        };
        work.await.unwrap_or_else(|error| self.expect(error))
    }

    /// Pays the `text` of `list`.
    pub async fn pay_list(&self, list: List, text: String, name: Option<String>) -> String {
        let mut options =
            FileOptions { asset: Some("EUR"), again: name.as_deref(), ..FileOptions::default() };
        let mut file = loop {
            match self.wallet.check_file(text.as_bytes(), options).await {
                Ok(file) if self.answers(&list, &file, &mut options) => {}
                Ok(file) => break file,
                Err(error) => return self.expect(error),
            }
        };
        let outcome = self.wallet.pay_file(&mut file, Status::Paid, |_, _| {}).await;
        self.check_lines_paid(&file);
        let due = || file.payments.iter().filter(|line| line.decision == Decision::Pay);
        match outcome {
            Ok(()) => {
                assert!(due().all(|line| line.status >= Status::Paid));
                self.count("list paid");
                format!("{} paid, as {:?}", due().count(), file.run_name())
            }
            Err(stop) => self.expect(stop.error),
        }
    }

    /// Checks next month's list with no name. If any line was paid before, the wallet must not take it for a retry.
    pub async fn check_next_month(&self, text: String, was_paid: bool) -> String {
        match self
            .wallet
            .check_file(
                text.as_bytes(),
                FileOptions { asset: Some("EUR"), ..FileOptions::default() },
            )
            .await
        {
            Ok(file) => {
                assert!(
                    !was_paid || file.check_is_payable().is_err(),
                    "next month's list passes for paid"
                );
                format!("{} questions", file.questions().len())
            }
            Err(error) => self.expect(error),
        }
    }
}
