//! Reading an account's lists.

use crate::{
    Address, Error, LEDGER, Snapshot,
    storage::{key, required},
};
use tacit_protocol::*;

/// How many lists one request reads.
const LISTS_PER_QUERY: usize = 128;
/// How many parts of a text one request reads.
const PARTS_PER_QUERY: usize = 16;

impl Snapshot<'_> {
    /// A list of `account`, unless the chain has forgotten it.
    pub async fn list(
        &self,
        account: &Address,
        id: ListId,
    ) -> Result<Option<List<Address>>, Error> {
        self.value(key(LEDGER, "Lists").blake2(account).blake2(id)).await
    }

    /// All that the chain has of the lists of `account`, oldest first.
    pub async fn lists(&self, account: &Address) -> Result<Vec<(ListId, List<Address>)>, Error> {
        let (map, mut all) = (key(LEDGER, "Lists").blake2(account), Vec::<(ListId, _)>::new());
        loop {
            let page =
                self.entries(map.clone(), all.last().map(|it| it.0), LISTS_PER_QUERY).await?;
            let is_last = page.len() < LISTS_PER_QUERY;
            all.extend(page);
            if is_last {
                all.sort_by_key(|it| it.0);
                return Ok(all);
            }
        }
    }

    /// The sealed text of the list `id`, which must be whole and must not have ended.
    pub async fn list_text(
        &self,
        id: ListId,
        terms: &ListTerms<Address>,
    ) -> Result<Vec<u8>, Error> {
        let keys =
            Vec::from_iter((0..terms.parts()).map(|it| key(LEDGER, "ListParts").twox((id, it))));
        let mut text = Vec::new();
        for keys in keys.chunks(PARTS_PER_QUERY) {
            for part in self.values::<ListPart>(keys.into()).await? {
                text.extend(required(part)?);
            }
        }
        Ok(text)
    }

    /// For each of `lists`, the lines that each owner wants struck out.
    pub async fn strike_votes(
        &self,
        lists: &[ListId],
    ) -> Result<Vec<Vec<(Address, LineSet)>>, Error> {
        let keys = lists.iter().map(|id| key(LEDGER, "StrikeVotes").twox(id)).collect();
        Ok(self.values(keys).await?.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The sender of a list who wrote the note of a holding that has this `seq`, if one did.
    pub async fn note_author(
        &self,
        owner: &Address,
        asset: AssetId,
        seq: u64,
    ) -> Result<Option<Address>, Error> {
        let last = self.value(key(LEDGER, "NoteAuthors").blake2(owner).twox(asset)).await?;
        Ok(last.filter(|it: &(u64, Address)| it.0 == seq).map(|it| it.1))
    }
}
