mod admission;
mod bundles;
mod circles;
mod clearing;
mod controls;
mod holders;
mod lists;
mod model;
mod party;
mod pool;
mod real_proofs;
mod settlement;
mod swaps;
mod weights;

use crate::{mock::*, *};
use frame_support::{assert_noop, assert_ok};
use party::Party;
use sp_runtime::{AccountId32, DispatchError};
use tacit_protocol::*;

const EUR: AssetId = 0;
const JPY: AssetId = 1;

type LedgerError = Error<Test>;

fn terms(name: &str, issuer: &Party, auditor: Option<&Party>) -> AssetTerms<AccountId32> {
    AssetTerms {
        name: name.as_bytes().to_vec().try_into().unwrap(),
        decimals: 2,
        issuer: issuer.account.clone(),
        cap: Amount::MAX,
        auditor: auditor.map(|auditor| auditor.account.clone()),
    }
}

/// Runs `test` with Alice, Bob and a bank that issues EUR, which it audits, and JPY, which nobody
/// audits.
fn with_parties(test: impl FnOnce(&mut Party, &mut Party, &mut Party)) {
    with_chain(|| {
        let [mut alice, mut bob, mut bank] = [1, 2, 3].map(Party::registered);
        assert_ok!(Ledger::create_asset(RuntimeOrigin::root(), terms("EUR", &bank, Some(&bank))));
        assert_ok!(Ledger::create_asset(RuntimeOrigin::root(), terms("JPY", &bank, None)));
        test(&mut alice, &mut bob, &mut bank);
    });
}

/// Gives `owner` spendable EUR.
fn fund(bank: &mut Party, owner: &mut Party, amount: Amount) {
    assert_ok!(bank.issue(EUR, owner, amount));
    drain();
    assert_ok!(owner.refresh(EUR));
}
