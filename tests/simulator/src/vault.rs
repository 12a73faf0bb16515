//! A joint account that any two of Alice, Bob and Carol control. It has money, and has never refreshed.

use crate::{
    link::{Link, Shared},
    network::Network,
    setup::{FUNDS, START, complete, scratch},
};
use std::sync::LazyLock;
use tacit_wallet::{Action, Document, Error, Home, Keys, Order, Phrase, Proposal, Status, Wallet};

pub struct Vault {
    /// Its observer reads what the vault pays Bob.
    pub network: Network,
    pub keys: Keys,
}

pub fn owners() -> [&'static Keys; 3] {
    [&START.alice, &START.bob, &START.carol]
}

/// Has the first two of the owners' `wallets` approve the proposal that `outcome` names.
pub async fn approve_proposal<T>(outcome: Result<T, Error>, wallets: &[Wallet]) {
    let Err(Error::NeedsApproval(file)) = outcome else { panic!("it is no proposal") };
    for wallet in &wallets[..2] {
        wallet.approve(&Proposal::read(&file).unwrap()).await.unwrap();
    }
}

pub static VAULT: LazyLock<Vault> = LazyLock::new(|| {
    let phrase = "void come effort suffer camp survey warrior heavy shoot primary clutch crush open amazing screen patrol group space point ten exist slush involve unfold";
    let keys =
        Keys::joint(&Phrase::parse(phrase).unwrap(), 2, &owners().map(Keys::address)).unwrap();
    let (network, folder) = (Shared::new(START.network.clone()), scratch());
    let open = |name: &str, keys: &Keys, agent: Option<&Keys>| {
        let (home, environment) = (Home::at(folder.path()), Link::to(&network).environment());
        Wallet::open_in(&home, name, keys.clone(), agent.cloned(), environment).unwrap()
    };
    complete(&network, async {
        let wallets = owners().map(|owner| open("vault", &keys, Some(owner)));
        approve_proposal(wallets[0].register().await, &wallets).await;
        let (id, action) = ("to-vault".parse().unwrap(), Action::Issue { payee: keys.address() });
        let order = Order { id, asset: START.asset.clone(), amount: FUNDS, action };
        open("bob", &START.bob, None).send(&order, Status::Settled).await.unwrap();
    });
    network.lock().drain();
    let mut network = network.lock().clone();
    network.observer.payer = keys.address();
    Vault { network, keys }
});
