//! Assets, and their amounts as text.

use crate::{Address, Error, error::Result, format_amount};
use tacit_client::Snapshot;
use tacit_protocol::{Amount, Asset, AssetId, AssetTerms};

/// An asset on the wallet's chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetInfo {
    /// Its number.
    pub id: AssetId,
    /// Its terms.
    pub terms: AssetTerms<Address>,
}

/// An asset's name, as text.
pub fn asset_name<A>(terms: &AssetTerms<A>) -> String {
    terms.name.escape_ascii().to_string()
}

impl AssetInfo {
    /// The one of `assets` that has this `name`, in any letter case.
    pub(crate) fn named<'a>(assets: &'a [Self], name: &str) -> Option<&'a Self> {
        assets.iter().find(|asset| asset.terms.name.eq_ignore_ascii_case(name.trim().as_bytes()))
    }

    /// `amount` minor units as a decimal, such as `12.50`.
    pub fn format(&self, amount: Amount) -> String {
        format_amount(amount, self.terms.decimals)
    }

    /// The same, with the asset's name.
    pub fn describe(&self, amount: Amount) -> String {
        format!("{} {}", self.format(amount), asset_name(&self.terms))
    }
}

/// The asset `id`, with its supply.
pub(crate) async fn asset_at(at: &Snapshot<'_>, id: AssetId) -> Result<(AssetInfo, Amount)> {
    let found = at.assets().await?.into_iter().find(|asset| asset.0 == id);
    let (_, Asset { terms, supply }) =
        found.ok_or_else(|| Error::UnknownAsset(format!("#{id}")))?;
    Ok((AssetInfo { id, terms }, supply))
}
