//! Reading one holding's cells, as its owner or as its asset's auditor.

use super::View;
use crate::{Error, error::Result, keyring::Keyring, keys::EpochSecrets, note};
use tacit_circuits::Opening;
use tacit_ckks::ledger::{CellCiphertext, CellReader};
use tacit_client::{Address, Final, Snapshot};
use tacit_protocol::*;

/// No honest node can serve this, since an asset's supply fits 64 bits.
pub fn sum(left: Amount, right: Amount) -> Result<Amount> {
    left.checked_add(right).ok_or_else(|| Error::Untrusted("a balance above any supply".into()))
}

/// The value of an inbox, with its pending credits and without.
#[derive(Default)]
pub struct Inbox {
    pub total: Amount,
    pub settled: Amount,
}

/// One holding, as a wallet reads it.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub view: &'a View,
    pub owner: Address,
    pub asset: AssetId,
    /// The wallet's secrets as the auditor, if it reads as that.
    pub keyring: Option<&'a Keyring>,
}

impl View {
    pub fn own_cells(&self, asset: AssetId) -> Cells<'_> {
        Cells { view: self, owner: self.address(), asset, keyring: None }
    }
}

impl Cells<'_> {
    pub fn id(&self, slot: Slot) -> CellId<Address> {
        CellId { owner: self.owner, asset: self.asset, slot }
    }

    pub fn reader(&self) -> CellReader {
        self.keyring.map_or(CellReader::Owner, |_| CellReader::Auditor)
    }

    pub fn secrets(&self, epochs: Epochs) -> Result<EpochSecrets> {
        match self.keyring {
            Some(keyring) => keyring.secrets(epochs.auditor).cloned(),
            None => self.view.keys().epoch(epochs.owner),
        }
    }

    /// The value of a cell, which must be `expected` if that is given.
    pub fn decrypt(
        &self,
        cell: &CellCiphertext,
        epochs: Epochs,
        expected: Option<Amount>,
    ) -> Result<Amount> {
        self.view.decrypt(cell.part(self.reader()), &self.secrets(epochs)?, expected)
    }

    /// The spendable cell, and its value once its pending debits are applied.
    pub async fn spendable(
        &self,
        at: &Final<'_>,
        expected: Option<Amount>,
    ) -> Result<Option<(Cell, Amount)>> {
        let id = self.id(Slot::Spendable);
        let Some((cell, mut ciphertext)) = at.cell(&id).await? else { return Ok(None) };
        ciphertext.merge(&at.pending_sum(&id, &cell).await?);
        let value = self.decrypt(&ciphertext, cell.epochs, expected)?;
        Ok(Some((cell, value)))
    }

    /// The number after that of the inbox's last page.
    pub async fn end_of_inbox(&self, at: &Snapshot<'_>) -> Result<u32> {
        let open = at.holding(&self.owner, self.asset).await?.open_page;
        let has_cell = at.cell_record(&self.id(Slot::Page(open))).await?.is_some();
        Ok(open.saturating_add(has_cell.into()))
    }

    pub async fn inbox(&self, at: &Final<'_>, holding: &Holding) -> Result<Inbox> {
        let mut inbox = Inbox::default();
        for page in holding.oldest_page..=holding.open_page {
            let id = self.id(Slot::Page(page));
            let Some((cell, mut ciphertext)) = at.cell(&id).await? else { break };
            let mut value = self.decrypt(&ciphertext, cell.epochs, None)?;
            inbox.settled = sum(inbox.settled, value)?;
            if cell.pending() > 0 {
                ciphertext.merge(&at.pending_sum(&id, &cell).await?);
                value = self.decrypt(&ciphertext, cell.epochs, None)?;
            }
            inbox.total = sum(inbox.total, value)?;
        }
        Ok(inbox)
    }

    /// The opening of the holding's allowance, if this reader wrote its note. `None` if the other
    /// reader did, or a list's sender spoilt it, and then only a refresh gives one.
    pub async fn allowance(&self, at: &Final<'_>, holding: &Holding) -> Result<Option<Opening>> {
        let open = |secrets: &EpochSecrets| {
            note::open(&secrets.note(), &holding.allowance, holding.note.as_ref())
        };
        if let Some(keyring) = self.keyring {
            return Ok(open(keyring.current()?));
        }
        let opening = self.view.own_epochs(at).await?.iter().rev().find_map(open);
        if opening.is_none()
            && at.controls(&self.owner, self.asset).await?.forced_seq != Some(holding.seq)
            && at.note_author(&self.owner, self.asset, holding.seq).await?.is_none()
        {
            return Err(Error::ForeignNote);
        }
        Ok(opening)
    }
}
