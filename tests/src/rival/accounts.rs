//! The keys that the rival acts with.

use super::{
    WEST,
    payer::Payer,
    sender::{CALLER, IDLER, PASSWORD, Sender},
};
use crate::{Consortium, Ended, FOUNDERS, block_on, eventually};
use tacit_bench::Trapdoor;
use tacit_circuits::keys::KeyCache;
use tacit_client::{Address, Call, Keypair};
use tacit_protocol::{AssetId, MemberId, StatementKind};

/// A cell takes 1,000 debits and they never refresh, so they last for 200 seconds of the default quota.
const PAYERS: [&str; 5] = ["walter", "wanda", "wendy", "will", "wren"];

/// West's officers, and the accounts that it has sponsored.
pub struct RivalAccounts {
    pub(super) member: MemberId,
    pub(super) governor: Keypair,
    pub(super) registrar: Keypair,
    pub(super) forger: Keypair,
    pub(super) runners: [Keypair; 4],
    pub(super) payers: Vec<Payer>,
    pub(super) asset: AssetId,
    pub(super) trapdoor: Trapdoor,
}

impl RivalAccounts {
    /// Sponsors them, registers those that pay, and gives the rival its users at every proxy.
    pub fn enrol(net: &Consortium) -> Self {
        for user in [CALLER, IDLER] {
            let line = format!("{user}:$(openssl passwd -apr1 {PASSWORD})");
            net.lab.shell(None, &format!("echo \"{line}\" >> rpc-users"));
        }
        let (desk, west) = (&net.desk, net.sites.iter().find(|it| it.name == WEST).unwrap());
        let [governor, registrar] =
            ["governor", "registrar"].map(|name| west.machine.keys(name).signer().unwrap().clone());
        let [forger, runners @ ..] =
            [1, 2, 3, 4, 5].map(|seed| Keypair::from_secret_key([seed; 32]).unwrap());
        let signers = PAYERS.map(|name| {
            desk.run(&format!("wallet new {name}")).ok();
            desk.keys(name).signer().unwrap().clone()
        });
        sponsor(&registrar, [&forger].into_iter().chain(&runners).chain(&signers));
        for registering in PAYERS.map(|name| desk.start(&format!("--wallet {name} register"))) {
            Ended::of(registering).ok();
        }

        let key = KeyCache::from_environment().load(StatementKind::Transfer).unwrap();
        let trapdoor = Trapdoor::of(key.verifying_key()).unwrap();
        block_on(async move {
            let client = desk.client().await;
            let at = client.best().await.unwrap();
            let (asset, roster) = (at.assets().await.unwrap()[0].0, at.roster().await.unwrap());
            let own = registrar.public_key().to_account_id();
            let member = roster.iter().find(|seat| seat.member.registrar == own).unwrap().id;
            let mut payers = Vec::new();
            for (signer, payee) in signers.into_iter().zip(PAYERS.into_iter().cycle().skip(1)) {
                let (chain, payee) = ((client.genesis(), &trapdoor), desk.address(payee));
                payers.push(Payer::new(&at, chain, signer, payee, asset).await);
            }
            Self { member, governor, registrar, forger, runners, payers, asset, trapdoor }
        })
    }

    /// One of the clients that use up west's quota.
    pub fn payer(&self) -> Address {
        self.payers[0].address
    }
}

/// All at once, since a command for each would wait for its own final block.
fn sponsor<'a>(registrar: &Keypair, clients: impl Iterator<Item = &'a Keypair>) {
    let accounts = Vec::from_iter(clients.map(|it| it.public_key().to_account_id()));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    // The node that the desk asks, once its wallets register.
    let sender = runtime.block_on(Sender::connect(FOUNDERS[0]));
    let (client, own) = (&sender.client, registrar.public_key().to_account_id());
    let first = runtime.block_on(client.next_nonce(&own)).unwrap();
    let end = first + accounts.len() as u32;
    let call = |nonce: u32| Call::Sponsor { account: accounts[(nonce - first) as usize] };
    eventually("west sponsors its accounts", || {
        runtime.block_on(async {
            // A pool may lose some, so the rest are sent again.
            let next = client.next_nonce(&own).await.unwrap().max(first);
            sender.send(registrar, next..end, call).await.unwrap();
            client.finalized().await.unwrap().nonce(&own).await.unwrap() >= end
        })
    });
}
