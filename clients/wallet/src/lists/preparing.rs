//! Putting payments in a list, at most once however often that is asked.

use super::{Book, ListInfo, ListLine, ListStatus, Lists};
use crate::{
    Action, Address, CircleInfo, Error, IdempotencyKey, ListName, Order,
    calendar::{Day, Due},
    error::Result,
    file_run::FileRun,
    list_format::{
        Content, Instruction, Line, ListedCircle, MAX_TITLE, Payable, Standing, text_hash,
    },
    time::DAY_MILLIS,
};
use rand::{Rng, rngs::OsRng};
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// What a list's preparer chooses besides its lines.
#[derive(Clone, Debug, Default)]
pub struct ListOptions {
    /// What its owners see it as, such as the name of its file.
    pub title: String,
    /// Who alone may send its lines. With none, its approvers may.
    pub senders: Vec<Address>,
    /// Leaves it waiting, even where the wallet's own approval is all that it needs.
    pub leaves_approval: bool,
}

pub struct DraftLine {
    pub id: IdempotencyKey,
    pub pays: Instruction,
    pub due: Option<Due>,
    pub circle: Option<ListedCircle>,
}

/// A list that is yet to be prepared.
#[derive(Default)]
pub struct Draft {
    pub options: ListOptions,
    pub run: Option<FileRun>,
    pub standing: Option<Standing>,
    pub through: Option<Day>,
    pub lines: Vec<DraftLine>,
    /// The lines that approving it strikes out, by rising list.
    pub replaces: Vec<(ListId, LineSet)>,
}

impl DraftLine {
    /// The line by which `payer` carries out `order`, which must be a payment.
    pub fn new(
        payer: Address,
        order: &Order,
        due: Option<Due>,
        circle: Option<&CircleInfo>,
    ) -> Result<Self> {
        order.entry(payer, PaymentId([0; 32]), 0)?;
        let Action::Pay { payee, memo } = order.action.clone() else {
            return Err(Error::Invalid("a list holds only ordinary payments".into()));
        };
        let pays = Instruction { payee, asset: order.asset.id, amount: order.amount, memo };
        Ok(Self { id: order.id.clone(), pays, due, circle: circle.map(|it| it.listed_by(payer)) })
    }

    /// Fails unless `listed`, which has its ID, is the same payment on the same day.
    pub fn check_is(&self, listed: &ListLine, now: u64) -> Result<()> {
        let ListLine { payee, amount, memo, asset, .. } = listed.clone();
        let is_same_day = self.due.map(|it| it.day.0) == listed.due
            || self.due.is_none_or(|it| it.start <= now) && listed.start <= now;
        let is_same =
            is_same_day && self.pays.is_like(&Instruction { payee, asset: asset.id, amount, memo });
        is_same
            .then_some(())
            .ok_or_else(|| Error::ListedOtherwise(self.id.as_str().into(), listed.list))
    }
}

impl CircleInfo {
    pub(super) fn listed_by(&self, payer: Address) -> ListedCircle {
        let payees = self.members.iter().copied().filter(|it| *it != payer).collect();
        ListedCircle { id: self.id, name: self.name.clone(), payees }
    }
}

impl Draft {
    /// Whether approving `list` grants nothing that this draft does not ask for.
    fn covers(&self, list: &ListInfo) -> bool {
        let Some(content) = &list.content else { return false };
        let asked =
            HashMap::<_, _>::from_iter(self.lines.iter().map(|it| (it.id.significant(), it)));
        let is_asked_for = |open: &ListLine| {
            let line = &content.lines[open.at as usize];
            asked.get(line.id.significant()).is_some_and(|it| {
                (&it.pays, it.due, it.circle.as_ref())
                    == (&line.pays, line.due, content.circle_of(line))
            })
        };
        let ListTerms { senders, replaces, .. } = &list.stored.terms;
        (&content.standing, content.through) == (&self.standing, self.through)
            && (senders[..] == self.options.senders[..] && replaces[..] == self.replaces[..])
            && list.open_lines().all(is_asked_for)
    }

    fn content(&self, lines: &[&DraftLine], time: u64) -> Content {
        let (seed, mut circles) = (OsRng.r#gen(), Vec::<ListedCircle>::new());
        let mut number = |circle: &ListedCircle| {
            circles.iter().position(|it| it == circle).unwrap_or_else(|| {
                circles.push(circle.clone());
                circles.len() - 1
            }) as u8
        };
        let mut lines = Vec::from_iter(lines.iter().zip(0..).map(|(it, position)| Line {
            id: it.id.clone(),
            pays: it.pays.clone(),
            due: it.due,
            circle: it.circle.as_ref().map(&mut number),
            position,
        }));
        // A file may be sorted by amount. Lines that can share a bundle stay together.
        lines.sort_by_cached_key(|it| {
            (
                it.due.map(|due| due.start),
                it.pays.asset,
                hash("tacit/list-order/v1", &(seed, it.position)),
            )
        });
        let title = self.options.title.trim().chars().take(MAX_TITLE).collect();
        let (run, standing, through) = (self.run.clone(), self.standing.clone(), self.through);
        Content { version: Version::V1, seed, title, time, run, standing, through, circles, lines }
    }
}

impl Lists<'_> {
    /// Sees that each line of `draft` is paid or in an open list, which it approves if the account is not joint.
    /// Returns those lists.
    pub async fn ensure(&self, draft: &Draft) -> Result<BTreeSet<ListName>> {
        let book = self.shelf.book().await?;
        if !book.role.may_prepare() {
            return Err(book.role.signer.map_or(Error::ViewOnly, Error::NoMandate));
        }
        let listed = book.listed(|it| !it.is_among(&draft.replaces));
        let (mut names, mut new) = (BTreeSet::new(), Vec::new());
        for line in &draft.lines {
            match listed.get(line.id.significant()) {
                Some(known) => {
                    line.check_is(known, book.time).map(|()| _ = names.insert(known.list))?
                }
                None if self.is_paid(&book, line)? => {}
                None => new.push(line),
            }
        }
        let prepared = match new.is_empty() {
            true => None,
            false => Some(self.prepare(&book, draft, &new).await?),
        };
        names.extend(prepared);
        if book.role.is_owner && !book.role.is_joint && !draft.options.leaves_approval {
            for &name in &names {
                let (book, list) = self.named(name).await?;
                if list.status == ListStatus::Waiting && draft.covers(&list) {
                    self.approve_own(&book, &list, prepared == Some(name)).await?;
                }
            }
        }
        Ok(names)
    }

    async fn approve_own(&self, book: &Book, list: &ListInfo, is_new: bool) -> Result<()> {
        match self.check_sound(book, list).await {
            Ok(()) => self.add_approval(book, list).await,
            // Another device has come first with the same lines.
            Err(why) if is_new && !why.is_transient() => self.reject(list.name).await.and(Err(why)),
            Err(why) => Err(why),
        }
    }

    fn is_paid(&self, book: &Book, DraftLine { id, pays, .. }: &DraftLine) -> Result<bool> {
        let Some(entry) = self.shelf.outbox.indexer.find_paid(book.epoch, id)? else {
            return Ok(false);
        };
        let memo = entry.memo.unwrap_or_else(|| pays.memo.clone());
        let made =
            Instruction { payee: entry.recipient, asset: entry.asset, amount: entry.amount, memo };
        made.is_like(pays).then_some(true).ok_or_else(|| Error::IdConflict(id.as_str().into()))
    }

    /// Puts `lines` on the chain as a new list, and returns once that is final.
    async fn prepare(&self, book: &Book, draft: &Draft, lines: &[&DraftLine]) -> Result<ListName> {
        let (view, own) = (self.shelf.view, self.shelf.view.address());
        let time = view.chain.finalized().await?.time().await?;
        let content = Arc::new(draft.content(lines, time));
        if let Some(due) = lines
            .iter()
            .filter_map(|it| it.due)
            .find(|it| it.start > time + LIST_MILLIS - LINE_MILLIS)
        {
            return Err(Error::Invalid(format!("{} is more than a year ahead", due.day.0)));
        }
        content.check(&own)?;
        let text = content.seal(&view.keys().epoch(book.epoch)?.note(), &own);
        let payable = Payable::new(content, view.keys(), book.epoch)?;
        let too_many =
            |what, most| Error::Invalid(format!("a list can have at most {most} {what}"));
        let terms = ListTerms {
            root: payable.root(),
            lines: lines.len() as u32,
            content: text_hash(&text),
            bytes: text
                .len()
                .try_into()
                .ok()
                .filter(|it| *it <= MAX_LIST_BYTES)
                .ok_or_else(|| too_many("bytes", MAX_LIST_BYTES))?,
            senders: draft
                .options
                .senders
                .clone()
                .try_into()
                .map_err(|_| too_many("senders", MAX_LIST_SENDERS))?,
            expiry: payable.expiry(),
            replaces: draft
                .replaces
                .clone()
                .try_into()
                .map_err(|_| too_many("predecessors", MAX_REPLACED_LISTS))?,
        };
        if terms.expiry < time + LEAST_LIST_MILLIS + DAY_MILLIS {
            return Err(Error::Invalid("that day is too long past: give a new one".into()));
        }
        self.clear_leftovers(book).await?;

        let find = async |at: &Snapshot<'_>| {
            Ok::<_, Error>(at.lists(&own).await?.into_iter().find(|it| it.1.terms == terms))
        };
        let parts = Vec::from_iter(text.chunks(LIST_PART_BYTES as usize));
        let next = async |at: &Snapshot<'_>| {
            let Some((list, stored)) = find(at).await? else {
                return Ok(Some(Call::PrepareList { account: own, terms: terms.clone() }));
            };
            let number = stored.uploaded / LIST_PART_BYTES;
            let part = parts.get(number as usize).filter(|_| stored.uploaded < terms.bytes);
            let part = part.map(|it| ListPart::truncate_from(it.to_vec()));
            Ok(part.map(|part| Call::AppendToList { account: own, list, number, part }))
        };
        self.shelf.outbox.submit_in_steps(next).await?;
        let found = find(&*view.chain.finalized().await?).await?;
        found.map(|it| ListName(it.0)).ok_or(Error::Unconfirmed)
    }

    /// Withdraws the signer's lists that a command began long ago and never finished, which take up its room.
    async fn clear_leftovers(&self, book: &Book) -> Result<()> {
        let long_ago = book.time.saturating_sub(DAY_MILLIS / 24);
        for ListInfo { name, stored, .. } in
            book.lists.iter().filter(|it| it.is_open()).map(|it| &**it)
        {
            let is_own = Some(stored.preparer) == book.role.signer;
            if is_own && stored.uploaded < stored.terms.bytes && stored.prepared_at < long_ago {
                self.reject(*name).await?;
            }
        }
        Ok(())
    }
}
