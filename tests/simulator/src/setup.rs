//! The network that every history starts from.

use crate::{
    blocks::EXECUTOR,
    link::{Link, Shared},
    network::Network,
    observer::Observer,
    state::States,
};
use codec::Encode;
use futures::{FutureExt, task::noop_waker_ref};
use pallet_zk_verifier::SlotBases;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sp_runtime::BuildStorage;
use std::{
    sync::LazyLock,
    task::{Context, Poll},
};
use tacit_circuits::keys::{KeyCache, Point};
use tacit_protocol::{Amount, AssetName, AssetTerms, Mandate, StatementKind};
use tacit_runtime::{Runtime, RuntimeGenesisConfig};
use tacit_wallet::{Action, AssetInfo, Home, Keys, Memo, Order, Phrase, Status, Wallet};
use tempfile::TempDir;

/// 2027-01-01.
const NOW: u64 = 1_798_761_600_000;
const PHRASES: [&str; 3] = [
    "bottom drive obey lake curtain smoke basket hold race lonely fit walk",
    "legal winner thank year wave sausage worth useful legal winner thank yellow",
    "letter advice cage absurd amount doctor acoustic avoid letter advice cage above",
];
/// What Alice has, half of it public. It covers most histories' payments, and not all.
pub const FUNDS: Amount = 10_000;

pub const CIRCLE: &str = "three";

pub static START: LazyLock<Start> = LazyLock::new(Start::new);

/// Alice pays, Bob issues and is paid, and Carol is Alice's delegate.
pub struct Start {
    pub network: Network,
    /// The same, once the three are in [`CIRCLE`].
    pub with_circle: Network,
    pub alice: Keys,
    /// Her view-only copy, for Carol.
    pub copy: Keys,
    pub bob: Keys,
    pub carol: Keys,
    pub asset: AssetInfo,
}

/// A folder for homes. The journal syncs each commit, which costs nothing in memory.
pub fn scratch() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// Runs `work` to its end, with a block whenever it waits.
pub fn complete<T>(network: &Shared, work: impl Future<Output = T>) -> T {
    let mut work = work.boxed_local();
    loop {
        let requests = network.lock().requests;
        for _ in 0..3 {
            if let Poll::Ready(result) = work.poll_unpin(&mut Context::from_waker(noop_waker_ref()))
            {
                return result;
            }
        }
        let mut network = network.lock();
        if network.requests == requests {
            network.tick();
        }
    }
}

pub async fn form_circle(
    name: &str,
    asset: &AssetInfo,
    members: &[Wallet],
) -> Result<(), tacit_wallet::Error> {
    let others = Vec::from_iter(members[1..].iter().map(Wallet::address));
    let circle = members[0].create_circle(name, asset, &others, None).await?;
    for member in &members[1..] {
        member.join_circle(&circle).await?;
    }
    Ok(())
}

fn genesis() -> (States, sp_core::H256) {
    let mut genesis = RuntimeGenesisConfig::default();
    let key =
        |kind| KeyCache::from_environment().load(kind).unwrap().verifying_key().encode().into();
    (genesis.zk_verifier.development, genesis.zk_verifier.keys) =
        (true, StatementKind::ALL.map(key).into());
    genesis.executors.executors = vec![EXECUTOR.public()];
    genesis.aura.authorities = vec![EXECUTOR.public().into()];
    let (mut states, root) = States::new(genesis.build_storage().unwrap());
    // No claim is verified, and sums of the point at infinity are quick to prepare.
    let infinity = Point(std::array::from_fn(|at| if at == 63 { 0x40 } else { 0 }));
    let ((), root) = states.change(root, || {
        SlotBases::<Runtime>::translate_values(|mut bases: tacit_circuits::keys::Bases| {
            bases.iter_mut().for_each(|base| *base = infinity);
            Some(bases)
        });
    });
    (states, root)
}

impl Start {
    fn new() -> Self {
        let [alice, bob, carol] = PHRASES.map(|phrase| Keys::new(&Phrase::parse(phrase).unwrap()));
        let observer = Observer {
            payer: alice.address(),
            payee: bob.address().0.into(),
            payee_secret: bob.ledger(0).unwrap().secret.clone(),
            rows: Default::default(),
        };
        let (network, folder) = (
            Shared::new(Network::new(ChaCha8Rng::seed_from_u64(0), NOW, genesis(), observer)),
            scratch(),
        );
        network.lock().drain();
        let open = |name, keys: &Keys| {
            Wallet::open_in(
                &Home::at(folder.path()),
                name,
                keys.clone(),
                None,
                Link::to(&network).environment(),
            )
            .unwrap()
        };
        let wallets @ [payer, issuer, _] =
            &[open("alice", &alice), open("bob", &bob), open("carol", &carol)];
        let work = async {
            for wallet in wallets {
                wallet.register().await?;
            }
            let name = AssetName::truncate_from("EUR".into());
            let terms = AssetTerms {
                name,
                decimals: 2,
                issuer: bob.address(),
                cap: Amount::MAX,
                auditor: None,
            };
            let asset = issuer.create_asset(&terms).await?;
            for (wallet, id, amount, action) in [
                (issuer, "to-bob", FUNDS, Action::Issue { payee: bob.address() }),
                (issuer, "to-alice", FUNDS, Action::Issue { payee: alice.address() }),
                (payer, "to-public", FUNDS / 2, Action::Withdraw),
                (
                    issuer,
                    "to-spend",
                    1,
                    Action::Pay { payee: carol.address(), memo: Memo::default() },
                ),
            ] {
                wallet
                    .send(
                        &Order { id: id.parse()?, asset: asset.clone(), amount, action },
                        Status::Settled,
                    )
                    .await?;
            }
            payer.set_delegate(carol.address(), Some(Mandate::Pay)).await?;
            Ok::<_, tacit_wallet::Error>((asset, payer.viewing_keys().await?))
        };
        let (asset, copy) = complete(&network, work).unwrap();
        let as_it_stands = || {
            network.lock().drain();
            network.lock().clone()
        };
        let before = as_it_stands();
        complete(&network, form_circle(CIRCLE, &asset, wallets)).unwrap();
        Self { network: before, with_circle: as_it_stands(), alice, copy, bob, carol, asset }
    }
}
