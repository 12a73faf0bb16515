//! The names of contacts and local wallets, to show in place of their addresses.

use std::collections::BTreeMap;
use tacit_wallet::{Address, Home};

pub struct Names(BTreeMap<Address, String>);

impl Names {
    pub fn in_home(home: &Home) -> Self {
        let contacts =
            home.contacts().unwrap_or_default().into_iter().map(|it| (it.address, it.name));
        // A view-only copy goes by the name of the wallet that it views.
        let mut wallets = Vec::from_iter(
            home.wallets()
                .unwrap_or_default()
                .into_iter()
                .filter_map(|name| Some((home.keystore(&name).ok()?, name))),
        );
        wallets.sort_by_key(|(keystore, _)| !keystore.is_view_only());
        Self(
            contacts
                .chain(wallets.into_iter().map(|(keystore, name)| (keystore.address(), name)))
                .collect(),
        )
    }

    pub fn of(&self, address: &Address) -> String {
        self.0.get(address).cloned().unwrap_or_else(|| address.to_string())
    }
}
