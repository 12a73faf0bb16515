//! `tacit asset`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table},
};
use clap::{Args, Subcommand, value_parser};
use serde::Serialize;
use tacit_protocol::{
    Amount, Asset, AssetId, AssetName, AssetTerms, MAX_ASSET_NAME, is_asset_name,
};
use tacit_wallet::{Address, AssetInfo, Client, Decimal, Error, asset_name};

#[derive(Subcommand)]
pub enum AssetCommand {
    /// Create an asset, on a development network
    Create(NewAsset),
    /// List the assets
    List,
    /// Replace an asset's auditor, as its issuer on a development network
    SetAuditor { asset: String, auditor: String },
    /// Trust an asset's new auditor, whom the last one did not name
    AcceptAuditor { asset: String, auditor: String },
}

#[derive(Args)]
pub struct NewAsset {
    /// Up to 12 letters and digits, such as USD
    pub name: String,
    /// Decimal places in one unit
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(..=i64::from(tacit_protocol::MAX_DECIMALS)))]
    pub decimals: u8,
    /// The most that may exist, in the asset's units [default: 2^64 - 1 minor units]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub cap: Option<String>,
    /// Who may issue it [default: this wallet]
    #[arg(long, value_name = "ACCOUNT")]
    pub issuer: Option<String>,
    /// Who can read all its payments and balances [default: nobody]
    #[arg(long, value_name = "ACCOUNT")]
    pub auditor: Option<String>,
}

#[derive(Serialize)]
struct AssetJson {
    id: AssetId,
    name: String,
    decimals: u8,
    cap: String,
    issuer: Address,
    auditor: Option<Address>,
}

#[derive(Serialize)]
struct ListedAsset {
    #[serde(flatten)]
    asset: AssetJson,
    supply: String,
}

#[derive(Serialize)]
struct Auditor {
    asset: String,
    auditor: Address,
}

pub async fn run(context: &Context, command: AssetCommand) -> Outcome {
    match command {
        AssetCommand::Create(asset) => create(context, asset).await,
        AssetCommand::List => list(context).await,
        AssetCommand::SetAuditor { asset, auditor } => set_auditor(context, &asset, &auditor).await,
        AssetCommand::AcceptAuditor { asset, auditor } => {
            accept_auditor(context, &asset, &auditor).await
        }
    }
}

fn describe(asset: &AssetInfo) -> AssetJson {
    let AssetTerms { decimals, issuer, cap, auditor, .. } = asset.terms;
    AssetJson {
        id: asset.id,
        name: asset_name(&asset.terms),
        decimals,
        cap: asset.format(cap),
        issuer,
        auditor,
    }
}

pub fn terms(
    context: &Context,
    NewAsset { name, decimals, cap, issuer, auditor }: NewAsset,
) -> Result<AssetTerms<Address>, Failure> {
    let name = AssetName::try_from(name.to_ascii_uppercase().into_bytes())
        .ok()
        .filter(|name| is_asset_name(name));
    let name = name.ok_or_else(|| {
        Failure::input(format!(
            "an asset's name is up to {MAX_ASSET_NAME} letters and digits, and starts with a letter"
        ))
    })?;
    let home = context.home();
    let issuer = home.payee(&issuer.map_or_else(|| context.wallet_name(), Ok)?)?;
    let auditor = auditor.map(|auditor| home.payee(&auditor)).transpose()?;
    let mut terms = AssetTerms { name, decimals, issuer, cap: Amount::MAX, auditor };
    if let Some(cap) = cap {
        terms.cap = cap.parse::<Decimal>()?.in_minor_units(&terms)?;
    }
    Ok(terms)
}

async fn create(context: &Context, asset: NewAsset) -> Outcome {
    let terms = terms(context, asset)?;
    let asset = context.wallet().await?.create_asset(&terms).await?;
    Ok(Output::new(format!("{} is asset {}.", asset_name(&terms), asset.id), describe(&asset)))
}

async fn list(context: &Context) -> Outcome {
    let client = context.connect().await?;
    let (mut rows, mut assets) =
        (vec![row!["NAME", "DECIMALS", "SUPPLY", "CAP", "ISSUER", "AUDITOR"]], Vec::new());
    for (id, Asset { terms, supply }) in client.finalized().await?.assets().await? {
        let AssetTerms { decimals, issuer, cap, auditor, .. } = terms;
        let (asset, auditor) =
            (AssetInfo { id, terms }, auditor.map_or("nobody".into(), |a| a.to_string()));
        rows.push(row![
            asset_name(&asset.terms),
            decimals,
            asset.format(supply),
            asset.format(cap),
            issuer,
            auditor
        ]);
        assets.push(ListedAsset { asset: describe(&asset), supply: asset.format(supply) });
    }
    Ok(Output::new(table(rows), assets))
}

pub async fn number(client: &Client, name: &str) -> Result<AssetId, Failure> {
    let assets = client.finalized().await?.assets().await?;
    let found = assets.iter().find(|(_, it)| it.terms.name.eq_ignore_ascii_case(name.as_bytes()));
    Ok(found.ok_or_else(|| Error::UnknownAsset(name.into()))?.0)
}

async fn set_auditor(context: &Context, asset: &str, auditor: &str) -> Outcome {
    let (auditor, (wallet, asset)) =
        (context.home().payee(auditor)?, context.wallet_in(asset).await?);
    wallet.set_auditor(&asset, auditor).await?;
    Ok(audited_by(&asset, auditor))
}

async fn accept_auditor(context: &Context, asset: &str, auditor: &str) -> Outcome {
    let (auditor, (wallet, asset)) =
        (context.home().payee(auditor)?, context.wallet_in(asset).await?);
    wallet.accept_auditor(&asset, auditor)?;
    Ok(audited_by(&asset, auditor))
}

fn audited_by(asset: &AssetInfo, auditor: Address) -> Output {
    let asset = asset_name(&asset.terms);
    Output::new(format!("{auditor} audits {asset}."), Auditor { asset, auditor })
}
