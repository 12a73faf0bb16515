//! What a wallet checks before it believes its node. A node that could swap in a key would read the amount.

use super::View;
use crate::{
    Address, AssetInfo, Client, Error, Pin, account::joint_word, asset::asset_at, asset_name,
    error::Result, journal::Fact, keys::EpochSecrets, planner,
};
use std::{collections::BTreeSet, sync::PoisonError};
use subxt_signer::sr25519;
use tacit_ckks::ledger::PublicKey;
use tacit_client::{Final, Snapshot};
use tacit_protocol::*;

/// One reader of a ciphertext.
#[derive(Clone)]
pub struct Reader {
    pub name: KeyRef,
    pub key: PublicKey,
    pub memo_key: Option<[u8; 32]>,
}

/// Whether `signer` made this sr25519 `signature`.
pub fn is_signed(signer: &Address, message: &Hash, signature: &Signature) -> bool {
    sr25519::verify(&sr25519::Signature(*signature), message, &sr25519::PublicKey(signer.0))
}

/// Whether `account` signed `message` or, if it is joint, one of its owners did.
async fn is_endorsed(
    at: &Snapshot<'_>,
    account: &Address,
    message: &Hash,
    signature: &Signature,
) -> Result<bool> {
    if is_signed(account, message, signature) {
        return Ok(true);
    }
    let message = &joint_word(account, message);
    let signers = at.signers(account).await?.filter(|signers| signers.account() == account.0);
    Ok(signers
        .is_some_and(|it| it.accounts.iter().any(|owner| is_signed(owner, message, signature))))
}

/// An account's keys, if they bear its signature.
async fn endorsed(
    genesis: Hash,
    at: &Snapshot<'_>,
    account: &Address,
    (keys, key): (AccountKeys, PublicKey),
) -> Result<Reader> {
    let message = endorsement_message(&genesis, &keys.key, &keys.memo_key);
    if keys.key.hash != key_hash(&key)
        || !is_endorsed(at, account, &message, &keys.endorsement).await?
    {
        return Err(Error::Untrusted(format!("a key that {account} did not sign")));
    }
    Ok(Reader { name: keys.key, key, memo_key: Some(keys.memo_key) })
}

impl Pin {
    /// The key that `account` has signed and uses now, if it has registered.
    pub async fn of(client: &Client, account: &Address) -> Result<Option<Self>> {
        let at = client.finalized().await?;
        let Some(keys) = at.account_keys(account).await? else { return Ok(None) };
        Ok(Some(endorsed(client.genesis(), &at, account, keys).await?.name.into()))
    }
}

impl View {
    /// The asset `name`, in any letter case. Its terms, but for its officers, are pinned at first use.
    pub async fn asset(&self, name: &str) -> Result<AssetInfo> {
        let assets = self.chain.finalized().await?.assets().await?;
        let found = assets
            .into_iter()
            .find(|(_, a)| a.terms.name.eq_ignore_ascii_case(name.trim().as_bytes()));
        let (id, Asset { terms, .. }) = found.ok_or_else(|| Error::UnknownAsset(name.into()))?;
        let asset = AssetInfo { id, terms };
        self.pinned(&asset).map(|_| asset)
    }

    /// Every asset, each pinned likewise.
    pub async fn assets(&self) -> Result<Vec<AssetInfo>> {
        let assets = self.chain.finalized().await?.assets().await?.into_iter();
        let assets = assets.map(|(id, Asset { terms, .. })| AssetInfo { id, terms });
        assets.map(|asset| self.pinned(&asset).map(|_| asset)).collect()
    }

    /// One asset, by its number.
    pub async fn pinned_at(&self, at: &Snapshot<'_>, id: AssetId) -> Result<AssetInfo> {
        let (asset, _) = asset_at(at, id).await?;
        self.pinned(&asset).map(|_| asset)
    }

    /// The terms that `asset` was first seen with, which it must still have.
    pub fn pinned(&self, asset: &AssetInfo) -> Result<AssetTerms<Address>> {
        let (name, fixed) = (asset_name(&asset.terms), |id: AssetId, it: &AssetTerms<Address>| {
            (id, it.decimals, it.cap, it.auditor.is_some())
        });
        // Otherwise a node could give a known asset a name that has no pin.
        match self.pins.fact::<String>(&Fact::AssetName(asset.id))? {
            None => self.pins.set_fact(&Fact::AssetName(asset.id), &name)?,
            Some(known) if known == name => {}
            Some(known) => {
                return Err(Error::Untrusted(format!("another name for {known} than before")));
            }
        }
        let fact = Fact::Asset(name.clone());
        match self.pins.fact(&fact)? {
            None => {
                self.pins.set_fact(&fact, &(asset.id, &asset.terms)).map(|()| asset.terms.clone())
            }
            Some((id, terms)) if fixed(id, &terms) == fixed(asset.id, &asset.terms) => Ok(terms),
            Some(_) => Err(Error::Untrusted(format!("other terms for {name} than before"))),
        }
    }

    /// The keys of `account`, if it has registered. They must bear its signature, and must not be
    /// older than those seen before.
    pub async fn reader(&self, at: &Snapshot<'_>, account: &Address) -> Result<Option<Reader>> {
        let Some(keys) = at.account_keys(account).await? else { return Ok(None) };
        let (reader, fact) =
            (endorsed(self.chain.genesis(), at, account, keys).await?, Fact::Key(*account));
        let (pinned, served) = (self.pins.fact::<KeyRef>(&fact)?, reader.name.into());
        let is_new =
            pinned.map_or(Ok(true), |pinned| Pin::from(pinned).gives_way_to(served, account))?;
        self.home.pin_contacts(account, served)?;
        if is_new {
            self.pins.set_fact(&fact, &reader.name)?;
        }
        Ok(Some(reader))
    }

    pub async fn own_reader(&self, at: &Snapshot<'_>) -> Result<Reader> {
        let own = self.reader(at, &self.address()).await?.ok_or(Error::NotRegistered)?;
        self.keys().epoch(own.name.epoch)?.open(&own.name).then_some(own).ok_or(Error::OtherPhrase)
    }

    /// The wallet's secrets for each of its epochs so far, oldest first. None before it registers.
    pub async fn own_epochs(&self, at: &Snapshot<'_>) -> Result<Vec<EpochSecrets>> {
        let Some(keys) = at.account_keys(&self.address()).await? else { return Ok(Vec::new()) };
        let (name, digest) = (keys.0.key, Some(hash("tacit/checked-keys/v1", &keys.0)));
        let checked = || self.checked_keys.lock().unwrap_or_else(PoisonError::into_inner);
        if *checked() != digest {
            endorsed(self.chain.genesis(), at, &self.address(), keys).await?;
            self.keys().epoch(name.epoch)?.open(&name).then_some(()).ok_or(Error::OtherPhrase)?;
            *checked() = digest;
        }
        (0..=name.epoch).map(|epoch| self.keys().epoch(epoch)).collect()
    }

    pub async fn counterparty(
        &self,
        at: &Snapshot<'_>,
        role: &'static str,
        address: Address,
    ) -> Result<Reader> {
        self.reader(at, &address).await?.ok_or(Error::CounterpartyNotRegistered { role, address })
    }

    /// The keys to encrypt a call for. Only final keys are pinned, so a rekey that the `best` block shows is
    /// waited for.
    pub async fn current_counterparty(
        &self,
        best: &Snapshot<'_>,
        finalized: &Final<'_>,
        role: &'static str,
        address: Address,
    ) -> Result<Reader> {
        let reader = self.counterparty(finalized, role, address).await?;
        let is_current = best.rekeys(&address).await?.len() == reader.name.epoch as usize;
        is_current.then_some(reader).ok_or(Error::Unconfirmed)
    }

    /// The same, for the auditor of `asset`.
    pub async fn current_auditor(
        &self,
        best: &Snapshot<'_>,
        finalized: &Final<'_>,
        asset: &AssetInfo,
    ) -> Result<Reader> {
        let reader = self.auditor(finalized, asset).await?;
        let is_current = asset.terms.auditor.is_none()
            || best.tenures(asset.id).await?.len() == reader.name.epoch as usize + 1;
        is_current.then_some(reader).ok_or(Error::Unconfirmed)
    }

    /// The asset's auditor, under its tenure's number. It must be the one seen before, or one whom
    /// that one named.
    pub async fn auditor(&self, at: &Snapshot<'_>, asset: &AssetInfo) -> Result<Reader> {
        let Some(first_seen) = self.pinned(asset)?.auditor else {
            let key = PublicKey::nobody();
            return Ok(Reader {
                name: KeyRef { epoch: 0, hash: key_hash(&key) },
                key,
                memo_key: None,
            });
        };
        let (tenures, fact) = (at.tenures(asset.id).await?, Fact::Auditor(asset.id));
        let pinned = self.pins.fact::<(Address, Epoch)>(&fact)?;
        let (known, known_epoch) = pinned.unwrap_or((first_seen, 0));
        let no_auditor =
            || Error::Untrusted(format!("no auditor for {}", asset_name(&asset.terms)));
        let &Tenure { auditor, key, .. } = tenures.last().ok_or_else(no_auditor)?;
        if auditor != known
            && !self.successors(at, asset.id, &tenures, known).await?.contains(&auditor)
        {
            return Err(Error::AuditorChanged { asset: asset_name(&asset.terms), auditor });
        }
        let keys = at.key_set(&auditor, key.epoch).await?;
        let keys =
            keys.ok_or(Error::CounterpartyNotRegistered { role: "auditor", address: auditor })?;
        let reader = endorsed(self.chain.genesis(), at, &auditor, keys).await?;
        if auditor == known && reader.name.epoch < known_epoch {
            return Err(Error::OldKey(auditor));
        }
        if pinned != Some((auditor, reader.name.epoch)) {
            self.pins.set_fact(&fact, &(auditor, reader.name.epoch))?;
        }
        Ok(Reader { name: KeyRef { epoch: tenures.len() as Epoch - 1, ..reader.name }, ..reader })
    }

    /// Fails unless this wallet is the issuer of `asset` now.
    pub async fn check_issuer(&self, at: &Snapshot<'_>, asset: &AssetInfo) -> Result<()> {
        planner::check_issuer(self.address(), &asset_at(at, asset.id).await?.0)
    }

    /// Those whom `known` named to follow it, and those whom they named.
    async fn successors(
        &self,
        at: &Snapshot<'_>,
        asset: AssetId,
        tenures: &[Tenure<Address>],
        known: Address,
    ) -> Result<BTreeSet<Address>> {
        let mut trusted = BTreeSet::from([known]);
        for (Tenure { auditor, handover, .. }, number) in tenures.iter().zip(0..) {
            let Some(Handover { successor, signature, .. }) = handover else { continue };
            let message = succession_message(&self.chain.genesis(), asset, number, successor);
            if trusted.contains(auditor) && is_endorsed(at, auditor, &message, signature).await? {
                trusted.insert(*successor);
            }
        }
        Ok(trusted)
    }

    /// Trusts `auditor`, whom the asset's last auditor did not name. Learn its address from the
    /// consortium, not from a node.
    pub fn accept_auditor(&self, asset: &AssetInfo, auditor: Address) -> Result<()> {
        if asset.terms.auditor != Some(auditor) {
            return Err(Error::Invalid(format!(
                "{auditor} is not the auditor of {}",
                asset_name(&asset.terms)
            )));
        }
        self.pins.set_fact(&Fact::Auditor(asset.id), &(auditor, 0 as Epoch))
    }
}
