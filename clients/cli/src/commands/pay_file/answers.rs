//! A payer's answers to the questions of a payment file: from flags, and at a prompt.

use crate::{
    commands::payment_options::UnseenHistory,
    output::{printable, tell},
};
use clap::Args;
use std::io::{self, Write};
use tacit_banking::Remark;
use tacit_wallet::{CheckedFile, Decision, FileOptions, FilePayment, Reason};

#[derive(Args)]
pub struct Answers {
    /// Pay the lines that repeat or resemble earlier payments too, as the run of this name, such as 2027-01
    #[arg(long, value_name = "NAME")]
    again: Option<String>,
    /// Leave out the lines that repeat or resemble earlier payments, and pay the others
    #[arg(long)]
    rest: bool,
    /// Pay this line, if it is doubtful or was left out before; may repeat
    #[arg(long, value_name = "LINE", value_delimiter = ',')]
    pay: Vec<String>,
    /// Leave out this line; may repeat
    #[arg(long, value_name = "LINE", value_delimiter = ',')]
    skip: Vec<String>,
    /// Pay each IBAN's contact, though the file has a name beside it that fits no contact
    #[arg(long)]
    accept_names: bool,
    #[command(flatten)]
    history: UnseenHistory,
}

fn tell_remarks(kind: &str, remarks: &[Remark]) {
    for Remark { line, message } in remarks {
        match line {
            Some(line) => tell(format_args!("{kind}: line {line}: {message}")),
            None => tell(format_args!("{kind}: {message}")),
        }
    }
}

/// The line that the user types, which is empty if there is none.
fn prompt(question: &str) -> String {
    let (_, mut answer) = (write!(io::stderr(), "{} ", printable(question)), String::new());
    let _ = io::stdin().read_line(&mut answer);
    answer.trim().to_lowercase()
}

pub fn agrees(question: &str) -> bool {
    matches!(&*prompt(&format!("{question} [y/N]")), "y" | "yes")
}

/// How to answer the `file`'s open questions, if it has any.
pub fn advice(file: &CheckedFile) -> Option<String> {
    let remedies = [
        (
            file.asks(|reason| reason != Reason::Name),
            "some lines repeat or resemble earlier payments: --rest leaves them out, --again NAME pays them as a new \
             run if they are due again, and --pay LINE or --skip LINE decides one",
        ),
        (
            file.asks(|reason| reason == Reason::Name),
            "if the contacts shown are the right payees, pass --accept-names",
        ),
        (
            file.unseen.is_some(),
            "this wallet cannot tell what was paid before: ask an archive node, or pass --assume-new if you are sure",
        ),
    ];
    let remedies = Vec::from_iter(
        remedies.into_iter().filter_map(|(applies, remedy)| applies.then_some(remedy)),
    );
    (!remedies.is_empty()).then(|| remedies.join("; "))
}

impl Answers {
    pub fn options<'a>(&'a self, asset: Option<&'a str>) -> FileOptions<'a> {
        let &Self { ref again, rest, ref pay, ref skip, accept_names, history } = self;
        FileOptions {
            asset,
            again: again.as_deref(),
            rest,
            pay,
            skip,
            accept_names,
            assume_new: history.assume_new,
            ..FileOptions::default()
        }
    }

    /// Shows all that the check of `file` has found and, if it `may_ask`, asks about that. Returns whether it got an
    /// answer, with which the file must be checked again.
    pub fn go_through(&mut self, file: &CheckedFile, may_ask: bool) -> bool {
        tell_remarks("warning", &file.warnings);
        tell_remarks("problem", &file.problems);
        tell_remarks("question", &file.questions());
        // An answer may leave out the very line that the ledger would refuse.
        may_ask && file.is_sound && self.ask(file)
    }

    /// Asks the first of the `file`'s open questions. Returns whether there was one, and it got an answer.
    fn ask(&mut self, file: &CheckedFile) -> bool {
        if file.unseen.is_some() {
            self.history.assume_new =
                agrees("Are you sure that none of these was paid in that time?");
            self.history.assume_new
        } else if file.asks(|reason| reason != Reason::Name) && !self.rest {
            match &*prompt(
                "Leave those lines out and pay the [r]est, pay them [a]gain, decide [e]ach, or [N]othing?",
            ) {
                "r" | "rest" => {
                    self.rest = true;
                    true
                }
                "a" | "again" => self.ask_for_name(),
                "e" | "each" => self.ask_each(file),
                _ => false,
            }
        } else if file.asks(|reason| reason == Reason::Name) {
            self.accept_names = agrees("Are those contacts the right payees?");
            self.accept_names
        } else {
            false
        }
    }

    fn ask_for_name(&mut self) -> bool {
        let name = prompt("A new name for this run, such as 2027-01:");
        !name.is_empty() && self.again.replace(name.clone()) != Some(name)
    }

    fn ask_each(&mut self, file: &CheckedFile) -> bool {
        let mut needs_name = false;
        for FilePayment { line, doubts, .. } in
            file.payments.iter().filter(|it| it.decision == Decision::Undecided)
        {
            doubts
                .iter()
                .for_each(|doubt| tell(format_args!("line {}: {}", line.place(), doubt.message)));
            match &*prompt(&format!("Pay {} {} to {}? [y/n]", line.amount, line.asset, line.payee))
            {
                "y" | "yes" => {
                    needs_name |= line.id.is_none()
                        && doubts.iter().any(|doubt| doubt.reason == Reason::Same);
                    self.pay.push(line.place());
                }
                "n" | "no" => self.skip.push(line.place()),
                _ => return false,
            }
        }
        !needs_name || self.ask_for_name()
    }
}
