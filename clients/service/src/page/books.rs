//! Importing contacts, naming accounts, and setting the time zone. No token may do the first or the last: one would
//! redirect payments, and the other would move their days.

use crate::{
    failure::Result,
    registry::Call,
    upload::Base64,
    views::{ContactImport, TimeZone},
};
use serde::Deserialize;
use std::collections::BTreeMap;
use tacit_client::address;
use tacit_wallet::{ContactFile, parse_time_zone};
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct ContactTable {
    content: Base64,
}

#[derive(Deserialize, TS)]
pub struct Addresses {
    addresses: Vec<String>,
}

async fn read(call: &Call, ContactTable { content }: ContactTable) -> Result<ContactFile> {
    let mut file = ContactFile::read(&call.session.home, content.bytes())?;
    if file.has_key_hashes()? {
        file.check_key_hashes(&call.session.client().await?).await?;
    }
    Ok(file)
}

pub async fn preview_contacts(call: &Call, table: ContactTable) -> Result<ContactImport> {
    let file = read(call, table).await?;
    Ok(ContactImport::new(&file.preview()?, &file.notes, false))
}

pub async fn import_contacts(call: &Call, table: ContactTable) -> Result<ContactImport> {
    let mut file = read(call, table).await?;
    file.fetch_new_keys(&call.session.client().await?).await?;
    Ok(ContactImport::new(&file.import()?, &file.notes, true))
}

/// The one name of each of these accounts that has any, by its address.
pub async fn names(
    call: &Call,
    Addresses { addresses }: Addresses,
) -> Result<BTreeMap<String, String>> {
    let directory = call.session.directory()?;
    let named = addresses.into_iter().filter_map(|text| {
        let name = directory.name(&address::parse(&text)?)?.to_owned();
        Some((text, name))
    });
    Ok(named.collect())
}

pub async fn set_time_zone(call: &Call, TimeZone { time_zone }: TimeZone) -> Result<TimeZone> {
    let zone = parse_time_zone(&time_zone)?;
    call.session.home.set_time_zone(zone)?;
    Ok(zone.into())
}
