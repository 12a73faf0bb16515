//! A client reads storage, which can be proven, and so must know its layout. Each such read gives what the runtime's
//! API answers.

use crate::{
    link::{Link, Shared},
    setup::{START, complete, scratch},
};
use codec::{Decode, Encode};
use pallet_confidential_balances::Holdings;
use sp_runtime::AccountId32;
use tacit_client::{Address, Chain, Error, Final, Snapshot};
use tacit_programs::{Listing, Name, compile};
use tacit_protocol::{AssetId, AssetName, AssetTerms, CellId, HOLDERS_PER_QUERY, Holding, Slot};
use tacit_runtime::Runtime;
use tacit_wallet::{Action, Home, IdempotencyKey, Keys, Memo, Order, Seizure, Status, Wallet};

const PROGRAM: &str = "rows up to 5
confidential net from 0 to 1000
output total = sum(net) within 0.001";

/// Checks that `read` is the answer of the API's `method`, and returns it.
async fn same<T: Encode + Decode>(
    at: &Snapshot<'_>,
    method: &str,
    arguments: impl Encode,
    read: impl Future<Output = Result<T, Error>>,
) -> T {
    let (read, answer) = (read.await.unwrap(), at.call::<T>(method, arguments).await.unwrap());
    assert!(read.encode() == answer.encode(), "storage differs from {method}");
    read
}

/// Adds to the start an audited asset, new keys, controls, programs, and pending terms of every kind.
async fn history(network: &Shared, home: &Home) -> Result<(), tacit_wallet::Error> {
    let open = |name: &str, keys: &Keys| {
        Wallet::open_in(home, name, keys.clone(), None, Link::to(network).environment())
    };
    let (alice, bob) = (open("alice", &START.alice)?, open("bob", &START.bob)?);
    let carol = open("carol", &START.carol)?;
    let name = AssetName::truncate_from("USD".into());
    let terms = AssetTerms { name, auditor: Some(carol.address()), ..START.asset.terms.clone() };
    let dollar = bob.create_asset(&terms).await?;
    carol.rekey().await?;
    bob.set_auditor(&dollar, carol.address()).await?;
    bob.set_freeze(&START.asset, carol.address(), Some(true), None).await?;
    let seizure = Seizure { owner: alice.address(), payee: bob.address(), amount: 1 };
    let id: IdempotencyKey = "seized".parse()?;
    bob.order_transfer(&dollar, seizure, &id, "a court's order").await?;
    for name in ["first", "second", "retired"] {
        alice.register_program(name, &compile(PROGRAM).unwrap()).await?;
    }
    alice.retire_program("retired").await?;

    network.lock().has_executor = false;
    for (wallet, id, action) in [
        (&alice, "transfer", Action::Pay { payee: bob.address(), memo: Memo::default() }),
        (&alice, "withdrawal", Action::Withdraw),
        (&alice, "deposit", Action::Deposit),
        (&bob, "issue", Action::Issue { payee: alice.address() }),
    ] {
        let order = Order { id: id.parse()?, asset: START.asset.clone(), amount: 7, action };
        wallet.send(&order, Status::Paid).await?;
    }
    Ok(())
}

/// Gives the first asset more than a page of holders.
fn add_holders(network: &Shared) {
    let mut network = network.lock();
    let best = network.best().root;
    let ((), root) = network.states.change(best, || {
        for byte in 0..=u8::MAX {
            let account = AccountId32::new([byte; 32]);
            Holdings::<Runtime>::insert(START.asset.id, account, Holding::default());
        }
    });
    network.chain.last_mut().unwrap().root = root;
    network.drain();
}

/// Returns how many of the holding's terms are pending.
async fn compare_holding(at: &Final<'_>, owner: Address, asset: AssetId) -> u32 {
    let both = (owner, asset);
    let holding = same(at, "LedgerApi_holding", both, at.holding(&owner, asset)).await;
    same(at, "LedgerApi_public_balance", both, at.public_balance(&owner, asset)).await;
    same(at, "ControlsApi_controls", both, at.controls(&owner, asset)).await;
    same(at, "ControlsApi_order", both, at.order(&owner, asset)).await;
    for from in 0..=holding.activity {
        let activity = at.activity(&owner, asset, from);
        for (_, key, _) in same(at, "LedgerApi_activity", (owner, asset, from), activity).await {
            same(at, "LedgerApi_payment", &key, at.payment(&key)).await;
        }
    }
    let mut pending = 0;
    for slot in (0..=holding.open_page).map(Slot::Page).chain([Slot::Spendable]) {
        let id = CellId { owner, asset, slot };
        let Some((cell, _)) = same(at, "LedgerApi_cell", &id, at.cell(&id)).await else { continue };
        let sum = async { at.pending_sum(&id, &cell).await.map(Some) };
        same(at, "LedgerApi_pending_sum", (&id, cell.applied), sum).await;
        pending += cell.pending();
    }
    pending
}

async fn compare_ledger(at: &Final<'_>) {
    let overview = same(at, "LedgerApi_overview", (), at.overview()).await;
    let assets = same(at, "LedgerApi_assets", (), at.assets()).await;
    let (_, batches) = same(at, "LedgerApi_batches", (), at.batches()).await;
    same(at, "LedgerApi_dissents", (), at.dissents()).await;
    assert!(assets.len() == 2 && !batches.is_empty());

    let (mut pending, stranger) = (0, Address::from([7; 32]));
    for account in [START.alice.address(), START.bob.address(), START.carol.address(), stranger] {
        same(at, "LedgerApi_account_keys", account, at.account_keys(&account)).await;
        same(at, "ControlsApi_rekeys", account, at.rekeys(&account)).await;
        same(at, "ControlsApi_signers", account, at.signers(&account)).await;
        same(at, "CustodyApi_delegates", account, at.delegates(&account)).await;
        same(at, "MembersApi_sponsorship", account, at.sponsorship(&account)).await;
        same(at, "AccountNonceApi_account_nonce", account, at.nonce(&account)).await;
        for epoch in 0..3 {
            same(at, "ControlsApi_key_set", (account, epoch), at.key_set(&account, epoch)).await;
        }
        for (asset, _) in &assets {
            pending += compare_holding(at, account, *asset).await;
        }
    }
    assert_eq!([pending, overview.pending_terms], [5, 5]);

    for (asset, _) in assets {
        let tenures = same(at, "ControlsApi_tenures", asset, at.tenures(asset)).await;
        same(at, "ControlsApi_public_supply", asset, at.public_supply(asset)).await;
        let first =
            same(at, "ControlsApi_holders", (asset, None::<Address>), at.holders(asset, None));
        let after = first.await.get(HOLDERS_PER_QUERY - 1).map(|(last, _)| *last);
        let rest = same(at, "ControlsApi_holders", (asset, after), at.holders(asset, after)).await;
        if asset == START.asset.id {
            assert!(after.is_some() && !rest.is_empty());
        } else {
            assert_eq!(tenures.len(), 2);
        }
    }
}

async fn compare_the_rest(at: &Snapshot<'_>) {
    same(at, "MembersApi_roster", (), at.roster()).await;
    same(at, "MembersApi_is_paused", (), at.is_paused()).await;
    same(at, "GovernanceApi_open", (), at.open_motions()).await;
    same(at, "GovernanceApi_closed", (), at.closed_motions()).await;
    same(at, "ProgramsApi_endpoints", (), at.endpoints()).await;

    let mut listed: Vec<(Name, Listing<Address>)> =
        at.call("ProgramsApi_programs", None::<Name>).await.unwrap();
    listed.sort_by_key(|(name, _)| name.clone());
    assert_eq!(listed.len(), 2);
    assert_eq!(at.programs().await.unwrap(), listed);
    for name in ["first", "retired", "unknown"].map(|it| Name::truncate_from(it.into())) {
        same(at, "ProgramsApi_program", &name, at.program(&name)).await;
    }
}

#[test]
fn each_read_of_storage_gives_what_the_runtime_answers() {
    let (network, folder) = (Shared::new(START.network.clone()), scratch());
    complete(&network, history(&network, &Home::at(folder.path()))).unwrap();
    add_holders(&network);
    let chain: Box<dyn Chain> = Box::new(Link::to(&network));
    complete(&network, async {
        let at = chain.finalized().await.unwrap();
        compare_ledger(&at).await;
        compare_the_rest(&at).await;
    });
}
