//! What a wallet checks before it believes its node.
//!
//! A node that could swap in a key would read the amount, and one that could have ciphertexts of
//! its choice decrypted would learn the secret from the wallet's reactions.

use crate::{Address, AssetInfo, Error, Wallet, asset_name, error::Result, journal::Fact};
use subxt_signer::sr25519;
use tacit_ckks::ledger::{CellCiphertext, CellReader, PublicKey};
use tacit_client::Snapshot;
use tacit_protocol::*;

/// One reader of a ciphertext.
#[derive(Clone)]
pub struct Reader {
    pub name: KeyRef,
    pub key: PublicKey,
    pub memo_key: Option<[u8; 32]>,
}

/// Whether `account` signed these keys for the chain `genesis`.
fn is_endorsed(genesis: &Hash, account: &Address, keys: &AccountKeys, key: &PublicKey) -> bool {
    let message = endorsement_message(genesis, &keys.key, &keys.memo_key);
    keys.key.hash == key_hash(key)
        && sr25519::verify(
            &sr25519::Signature(keys.endorsement),
            message,
            &sr25519::PublicKey(account.0),
        )
}

impl Wallet {
    /// The asset `name`, in any letter case. Its terms, but for its issuer, are pinned at first use.
    pub async fn asset(&self, name: &str) -> Result<AssetInfo> {
        let assets = self.client.finalized().await?.assets().await?;
        let found = assets
            .into_iter()
            .find(|(_, a)| a.terms.name.eq_ignore_ascii_case(name.trim().as_bytes()));
        let (id, Asset { terms, .. }) = found.ok_or_else(|| Error::UnknownAsset(name.into()))?;
        let fact = Fact::Asset(asset_name(&terms));
        match self.journal.fact::<(AssetId, AssetTerms<Address>)>(&fact)? {
            None => self.journal.set_fact(&fact, &(id, &terms))?,
            Some(pinned)
                if pinned == (id, AssetTerms { issuer: pinned.1.issuer, ..terms.clone() }) => {}
            Some(_) => {
                return Err(Error::Untrusted(format!(
                    "other terms for {} than before",
                    asset_name(&terms)
                )));
            }
        }
        Ok(AssetInfo { id, terms })
    }

    /// The keys of `account`, if it has registered. They must bear its signature, and must not be
    /// older than those seen before.
    pub(crate) async fn reader(
        &self,
        at: &Snapshot<'_>,
        account: &Address,
    ) -> Result<Option<Reader>> {
        let Some((keys, key)) = at.account_keys(account).await? else { return Ok(None) };
        if !is_endorsed(&self.client.genesis(), account, &keys, &key) {
            return Err(Error::Untrusted(format!("a key that {account} did not sign")));
        }
        let fact = Fact::Key(*account);
        match self.journal.fact::<KeyRef>(&fact)? {
            Some(pinned) if pinned == keys.key => {}
            Some(pinned) if pinned.epoch >= keys.key.epoch => {
                return Err(Error::Untrusted(format!("another key for {account} than before")));
            }
            _ => self.journal.set_fact(&fact, &keys.key)?,
        }
        Ok(Some(Reader { name: keys.key, key, memo_key: Some(keys.memo_key) }))
    }

    pub(crate) async fn own_reader(&self, at: &Snapshot<'_>) -> Result<Reader> {
        self.reader(at, &self.address()).await?.ok_or(Error::NotRegistered)
    }

    pub(crate) async fn counterparty(
        &self,
        at: &Snapshot<'_>,
        role: &'static str,
        address: Address,
    ) -> Result<Reader> {
        self.reader(at, &address).await?.ok_or(Error::CounterpartyNotRegistered { role, address })
    }

    pub(crate) async fn auditor(&self, at: &Snapshot<'_>, asset: &AssetInfo) -> Result<Reader> {
        if let Some(auditor) = asset.terms.auditor {
            return self.counterparty(at, "auditor", auditor).await;
        }
        let key = PublicKey::nobody();
        Ok(Reader { name: KeyRef { epoch: 0, hash: key_hash(&key) }, key, memo_key: None })
    }

    /// The value of one of the wallet's cells, which must be `expected` if that is given.
    pub(crate) fn decrypt_cell(
        &self,
        cell: &CellCiphertext,
        epoch: Epoch,
        expected: Option<Amount>,
    ) -> Result<Amount> {
        self.decrypt(cell.part(CellReader::Owner), epoch, expected)
    }

    /// Decrypts, unless the wallet has halted. A failure halts it, and bars that check for good.
    pub(crate) fn decrypt(
        &self,
        part: Part<'_>,
        epoch: Epoch,
        expected: Option<Amount>,
    ) -> Result<Amount> {
        let suspect = Fact::Suspect(hash("tacit/suspect/v1", &(part, expected)));
        if self.journal.fact(&Fact::Halted)? == Some(true)
            || self.journal.fact::<()>(&suspect)?.is_some()
        {
            return Err(Error::Halted);
        }
        match self.keys.ledger(epoch).secret.decrypt(part) {
            Ok(value) if expected.is_none_or(|expected| expected == value) => Ok(value),
            _ => {
                self.journal.set_fact(&Fact::Halted, &true)?;
                self.journal.set_fact(&suspect, &())?;
                Err(Error::Halted)
            }
        }
    }

    /// Lets a halted wallet decrypt again, though never what halted it.
    pub fn resume(&self) -> Result<()> {
        self.journal.set_fact(&Fact::Halted, &false)
    }
}

type Part<'a> = (&'a tacit_ckks::ledger::Head, &'a tacit_ckks::ledger::Full);
