//! The journal's copy of the account's lists. It outlasts the chain's, as the record of who approved what.

use super::Shelf;
use crate::{
    Address, ListName,
    error::Result,
    journal::{Fact, Journal},
    list_format::{Content, text_hash},
};
use codec::{Decode, Encode};
use std::{collections::BTreeMap, sync::Arc};
use tacit_client::Final;
use tacit_protocol::{LineSet, List, ListId};

/// For each list that was ever read, a time by which it ended or else will.
pub type Index = BTreeMap<ListId, u64>;

/// What this device has noted of some lines.
#[derive(Clone, PartialEq, Encode, Decode)]
pub struct Note {
    pub list: ListName,
    pub lines: LineSet,
    /// When they last could not be paid, and why. `None` if the user has seen that they were missed.
    pub failure: Option<(u64, String)>,
}

impl Journal {
    pub(super) fn list_index(&self) -> Result<Index> {
        Ok(self.fact(&Fact::Lists)?.unwrap_or_default())
    }

    pub(super) fn list_notes(&self) -> Result<Vec<Note>> {
        Ok(self.fact(&Fact::ListNotes)?.unwrap_or_default())
    }

    pub(super) fn list(&self, id: ListId) -> Result<Option<List<Address>>> {
        self.fact(&Fact::List(id))
    }

    /// `None` unless the list was read, and is sound.
    pub(super) fn list_content(&self, id: ListId) -> Result<Option<Content>> {
        Ok(self.fact(&Fact::ListContent(id))?.flatten())
    }
}

impl Shelf<'_> {
    /// Copies `lists` into the journal. The caller holds the wallet's lock.
    pub(super) async fn store(
        &self,
        at: &Final<'_>,
        lists: &[(ListId, List<Address>)],
    ) -> Result<Index> {
        let (journal, own) = (&self.outbox.journal, self.view.address());
        let (known, time) = (journal.list_index()?, at.time().await?);
        let mut index = known.clone();
        for (id, list) in lists {
            let is_readable = list.end.is_none() && list.uploaded == list.terms.bytes;
            if is_readable && !journal.has_fact(&Fact::ListContent(*id))? {
                let (text, key) = (
                    at.list_text(*id, &list.terms).await?,
                    self.view.keys().epoch(list.epoch)?.note(),
                );
                let content = Content::open(&text, &key, &own, list.prepared_at).filter(|it| {
                    text_hash(&text) == list.terms.content
                        && it.lines.len() == list.terms.lines as usize
                });
                journal.set_fact(&Fact::ListContent(*id), &content)?;
            }
            if journal.list(*id)?.as_ref() != Some(list) {
                // The chain drops the text of a list that has ended, but another signer may have read it.
                if list.end.is_some() && !journal.has_fact(&Fact::ListContent(*id))? {
                    let read = |other: Arc<Journal>| {
                        other.list(*id).ok()?.filter(|it| it.terms == list.terms)?;
                        other.list_content(*id).ok()?
                    };
                    let content = journal.siblings().into_iter().find_map(read);
                    journal.set_fact(&Fact::ListContent(*id), &content)?;
                }
                journal.set_fact(&Fact::List(*id), list)?;
            }
            index.insert(*id, list.end.map_or(list.deadline(), |end| end.1));
        }
        // The chain forgets a list this soon only if its preparer withdrew it before any other owner had answered.
        let window = at.overview().await?.id_window;
        let mut withdrawn = Vec::new();
        for (&id, _) in known.iter().filter(|(_, end)| time < end.saturating_add(window)) {
            let is_gone = lists.binary_search_by_key(&id, |it| it.0).is_err();
            let is_recent = |it: List<Address>| time < it.prepared_at.saturating_add(window);
            if is_gone && journal.list(id)?.is_none_or(is_recent) {
                index.remove(&id);
                withdrawn.extend([Fact::List(id), Fact::ListContent(id)]);
            } else if is_gone {
                // It ended early, while this wallet was away.
                index.insert(id, time.saturating_sub(window));
            }
        }
        if index != known {
            journal.set_fact(&Fact::Lists, &index)?;
        }
        journal.remove_facts(&withdrawn).map(|()| index)
    }

    /// Replaces what is noted of the lines of `note`.
    pub(super) async fn note(&self, note: Note, shown: &[ListName]) -> Result<()> {
        let outbox = self.outbox;
        let _lock = outbox.locks.wallet(&*outbox.clock, outbox.timeout).await?;
        let mut notes = outbox.journal.list_notes()?;
        for old in notes.iter_mut().filter(|old| old.list == note.list) {
            old.lines = old.lines.iter().filter(|&line| !note.lines.contains(line)).collect();
        }
        notes.retain(|it| it.lines.count() > 0 && shown.contains(&it.list));
        notes.push(note);
        outbox.journal.set_fact(&Fact::ListNotes, &notes)
    }
}
