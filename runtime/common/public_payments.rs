//! Which payments of public money may be made.

use crate::*;
use sp_runtime::MultiAddress;
use tacit_protocol::AssetId;

/// The asset of a call that hands public money to a registered account which may receive it. Any other
/// payee could be reaped, lose its nonce and have its old transfers replayed.
pub fn public_payment(call: &RuntimeCall) -> Option<AssetId> {
    use pallet_assets::Call::{transfer, transfer_all, transfer_keep_alive};
    let RuntimeCall::Assets(
        transfer { id, target: MultiAddress::Id(payee), .. }
        | transfer_keep_alive { id, target: MultiAddress::Id(payee), .. }
        | transfer_all { id, dest: MultiAddress::Id(payee), .. },
    ) = call
    else {
        return None;
    };
    let is_registered = pallet_confidential_balances::CurrentEpoch::<Runtime>::contains_key(payee);
    (is_registered && ConfidentialBalances::ensure_may_receive(payee, id.0).is_ok()).then_some(id.0)
}

pub fn is_public_payment_from(payer: &AccountId, call: &RuntimeCall) -> bool {
    public_payment(call)
        .is_some_and(|asset| ConfidentialBalances::ensure_may_send(payer, asset).is_ok())
}
