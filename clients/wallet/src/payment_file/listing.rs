//! The lines of a file that go in a list: those for later days and, where owners must approve, all.

use super::{CheckedFile, Decision, Doubt, FilePayment, Files, Reason, answers::Answers};
use crate::{
    Address, Entry, Error, LineStatus, Links, ListInfo, ListStatus, Pace, Status,
    error::Result,
    lists::{Book, Draft, DraftLine, ListLine, Lists},
    payment::Origin,
};
use std::collections::{BTreeSet, HashMap};
use tacit_protocol::{LINE_MILLIS, LIST_MILLIS, MAX_LIST_LINES};

impl FilePayment {
    fn draft_line(&self, payer: Address, file: &CheckedFile) -> Result<Option<DraftLine>> {
        let Some((payee, order)) = self.payee.zip(self.order.as_ref()) else { return Ok(None) };
        let due = self.due.map(|day| file.zone.due(day)).transpose()?;
        let circle = file.routes.circle_for(&order.asset, payee).ok().flatten();
        DraftLine::new(payer, order, due, circle).map(Some)
    }

    /// Running a file again, to finish it, must not undo a cancellation.
    fn ask_if_cancelled(
        &mut self,
        cancelled: &HashMap<&str, &ListInfo>,
        run: Option<&str>,
        answers: &Answers<'_>,
    ) {
        let list = self.order.as_ref().and_then(|it| cancelled.get(it.id.significant()));
        let Some(list) = list.filter(|_| self.status == Status::Unsent) else { return };
        let message = format!("the same payment was cancelled in {}", list.name);
        self.doubts.push(Doubt { reason: Reason::Cancelled, message, earlier: None });
        let its_run = list.content.as_ref().and_then(|it| it.run.as_ref()?.name.as_deref());
        let is_wanted = answers.pays(&self.line) || run.is_some() && run != its_run;
        if self.decision == Decision::Pay && !is_wanted {
            self.decision =
                if answers.options.rest { Decision::LeaveOut } else { Decision::Undecided };
        }
    }

    fn is_to_be_listed(&self) -> bool {
        self.is_for_list && self.decision == Decision::Pay && self.status < Status::Paid
    }
}

/// The IDs that were approved and then cancelled, each with its last such list.
fn cancelled(book: &Book) -> HashMap<&str, &ListInfo> {
    let mut found = HashMap::new();
    for list in book.lists.iter().filter(|it| it.was_approved()) {
        for line in &list.lines {
            match line.status {
                LineStatus::Cancelled => found.insert(line.id.significant(), &**list),
                _ => found.remove(line.id.significant()),
            };
        }
    }
    found
}

impl Files<'_> {
    /// What open lists may yet pay to `payees`, as entries that a line can be compared with.
    pub(super) fn listed_entries(
        &self,
        book: &Book,
        payees: &BTreeSet<Address>,
    ) -> Result<Vec<Entry>> {
        let entry = |line: &ListLine| {
            let (list, id) =
                (book.list(line.list)?, self.view.keys().payment_id(book.epoch, &line.id)?);
            let run = list.content.as_ref().and_then(|it| it.run.clone());
            Ok(Entry {
                origin: Origin { run, ..Origin::default() },
                links: Links { listed_in: Some(line.list), ..Links::default() },
                ..line.order().entry(self.view.address(), id, list.stored.prepared_at)?
            })
        };
        book.open_lines().filter(|it| payees.contains(&it.payee)).map(entry).collect()
    }

    /// Marks the lines that go in a list, and those that are in one already.
    pub(super) fn mark_listed(
        &self,
        file: &mut CheckedFile,
        book: &Book,
        answers: &Answers<'_>,
    ) -> Result<()> {
        let (listed, cancelled) = (book.listed(|_| true), cancelled(book));
        let (mut payments, horizon) =
            (std::mem::take(&mut file.payments), book.time + LIST_MILLIS - LINE_MILLIS);
        for payment in payments.iter_mut().filter(|it| it.status < Status::Paid) {
            payment.due = payment.line.due.filter(|day| *day > book.today);
            payment.is_for_list = payment.due.is_some() || book.role.needs_approvals();
            let known = payment.order.as_ref().and_then(|it| listed.get(it.id.significant()));
            match known {
                // Its day has begun on this machine, but not yet where it was listed.
                Some(it) if it.due == payment.line.due && it.start > book.time => {
                    payment.due = it.due
                }
                Some(_) => {}
                None => payment.ask_if_cancelled(&cancelled, file.run.id.name.as_deref(), answers),
            }
            if !payment.is_for_list && known.is_none() {
                continue;
            }
            let Some(line) = payment.draft_line(self.view.address(), file)? else { continue };
            let problem = match known {
                Some(known) if answers.skips(&payment.line) => {
                    payment.list = Some(known.list);
                    Some(format!("it is in {} already, so it must be cancelled there", known.list))
                }
                Some(known) => {
                    (payment.list, payment.is_for_list, payment.decision) =
                        (Some(known.list), true, Decision::Pay);
                    payment.circle.clone_from(&known.circle);
                    payment.doubts.clear();
                    payment.due = payment.due.and(known.due);
                    line.check_is(known, book.time).err().map(|why| why.to_string())
                }
                None => line
                    .due
                    .filter(|it| it.start > horizon)
                    .map(|it| format!("{} is more than a year ahead", it.day.0)),
            };
            file.problems.extend(problem.map(|it| payment.line.remark(it)));
        }
        file.payments = payments;
        if file.payments.iter().filter(|it| it.is_to_be_listed() && it.list.is_none()).count()
            > MAX_LIST_LINES as usize
        {
            let message = format!(
                "at most {MAX_LIST_LINES} payments can be approved or scheduled together: split the file"
            );
            file.problems.push(super::whole_file(message));
        }
        Ok(())
    }

    /// Puts the lines of `file` that go in a list in one, unless they are.
    pub(super) async fn list(&self, lists: Lists<'_>, file: &mut CheckedFile) -> Result<()> {
        let wanted = file.payments.iter().filter(|it| it.is_to_be_listed());
        let lines = wanted.filter_map(|it| it.draft_line(self.view.address(), file).transpose());
        let lines: Vec<_> = lines.collect::<Result<_>>()?;
        if !lines.is_empty() {
            let (options, run) = (file.list_options.clone(), Some(file.run.id.clone()));
            lists.ensure(&Draft { options, run, lines, ..Draft::default() }).await?;
            show(file, &*self.shelf().book().await?);
        }
        Ok(())
    }

    /// Pays those of them that are due. Fails if any is left unpaid that is not approved for a later day.
    pub(super) async fn pay_listed(
        &self,
        lists: Lists<'_>,
        file: &mut CheckedFile,
        until: Status,
    ) -> Result<()> {
        let names = BTreeSet::from_iter(file.payments.iter().filter_map(|it| it.list));
        if names.is_empty() {
            return Ok(());
        }
        let is_meant = |name| names.contains(&name);
        lists.pay_due(Pace::Now, until.max(Status::Paid), is_meant).await?;
        let book = self.shelf().book().await?;
        let unpaid = show(file, &book);
        if let Some(list) =
            book.lists.iter().find(|it| is_meant(it.name) && it.status == ListStatus::Waiting)
        {
            return Err(lists.awaits_approval(list).await);
        }
        match unpaid {
            None => Ok(()),
            Some(line)
                if line.status.is_payable() && !book.role.may_send(book.list(line.list)?) =>
            {
                Err(Error::LeftToSenders(line.list))
            }
            Some(line) => Err(line.unpaid()),
        }
    }
}

/// Gives each listed line of `file` its list and its status. Returns one that is due and unpaid.
fn show(file: &mut CheckedFile, book: &Book) -> Option<ListLine> {
    let all = || book.lists.iter().flat_map(|it| &it.lines);
    // Of several with one ID, the last counts.
    let missed = all().filter(|it| it.status == LineStatus::Missed);
    let lines = missed.chain(all().filter(|it| it.status.is_open() || it.payment.is_some()));
    let (lines, mut unpaid) =
        (HashMap::<&str, &ListLine>::from_iter(lines.map(|it| (it.id.significant(), it))), None);
    for payment in file.payments.iter_mut().filter(|it| it.is_to_be_listed()) {
        let Some(&line) = payment.order.as_ref().and_then(|it| lines.get(it.id.significant()))
        else {
            continue;
        };
        payment.list = Some(line.list);
        payment.status = line.payment.map_or(payment.status, |it| it.0);
        unpaid = unpaid.or(line.is_owed().then(|| line.clone()));
    }
    unpaid
}
