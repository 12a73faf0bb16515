//! One true instance of each statement, from fixed seeds: for the setup, benchmarks and tests.

use crate::{Blinder, Opening, bundle, disclose, key_id, refresh, register, transfer, withdraw};
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use tacit_ckks::ledger::{
    BundleCiphertext, BundleKeys, CellCiphertext, Ciphertext, PublicKey, SecretKey,
};
use tacit_protocol::*;

/// The samples' account type.
pub type Account = [u8; 32];

const GENESIS: Hash = [9; 32];
const OWNER: Account = [1; 32];
const ASSET: AssetId = 7;
const HELD: Amount = 0xfedc_ba98_7654_3210;
const PAID: Amount = 0x0123_4567_89ab_cdef;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

/// The secrets of party number `party`.
pub fn secrets(party: u64) -> register::Witness {
    let rng = &mut rng(party);
    register::Witness { secret: SecretKey::generate(rng), key_blinder: Blinder::random(rng) }
}

fn keys<const COUNT: usize>(parties: [u64; COUNT]) -> ([PublicKey; COUNT], [KeyRef; COUNT]) {
    let keys = parties.map(|party| secrets(party).secret.public_key());
    let refs = keys.each_ref().map(|key| KeyRef { epoch: 0, hash: key_hash(key) });
    (keys, refs)
}

/// A step between two allowances, with a blank note.
pub fn step(seq: u64, before: &Opening, after: &Opening) -> Step {
    let note = Note { version: Version::V1, sealed: [0; NOTE_BYTES] };
    Step { seq, before: before.allowance(), after: after.allowance(), note }
}

/// A memo that nobody can open.
pub fn blank_memo() -> SealedMemo {
    let (wrapped_keys, body) = ([[0; WRAPPED_KEY_BYTES]; 3], [0; MEMO_BYTES]);
    SealedMemo { version: Version::V1, key_hash: [0; 32], wrapped_keys, body }
}

/// The public keys of `secrets`, with no memo key or endorsement.
pub fn registration(register::Witness { secret, key_blinder }: &register::Witness) -> Registration {
    let (key, key_id) = (secret.public_key(), key_id(secret, key_blinder));
    Registration { key, key_id, memo_key: [0; 32], endorsement: [0; 64] }
}

/// Party 0 registers.
pub fn register() -> (register::Register<Account>, register::Witness) {
    let witness = secrets(0);
    let registration = registration(&witness);
    (register::Register { genesis: GENESIS, account: OWNER, epoch: 0, registration }, witness)
}

/// Party 0 withdraws.
pub fn withdraw() -> (withdraw::Withdraw<Account>, withdraw::Witness) {
    let rng = &mut rng(10);
    let (before, after) = (Opening::random(HELD, rng), Opening::random(HELD - PAID, rng));
    let (id, step) = (PaymentId([3; 32]), step(5, &before, &after));
    let withdrawal = Withdrawal { id, asset: ASSET, amount: PAID, expiry: 100, step };
    let witness = withdraw::Witness { before, after: after.blinder.clone() };
    (withdraw::Withdraw { genesis: GENESIS, owner: OWNER, withdrawal }, witness)
}

/// Party 0 pays party 1, and party 2 audits.
pub fn transfer() -> (transfer::Transfer<Account>, transfer::Witness) {
    let (rng, (keys, refs), (debit, allowances)) = (&mut rng(11), keys([0, 1, 2]), withdraw());
    let Withdrawal { id, asset, amount, expiry, step } = debit.withdrawal;
    let (ciphertext, randomness) = Ciphertext::encrypt(amount, &keys, rng);
    let amount = Opening::random(amount, rng);
    let transfer = Transfer {
        id,
        asset,
        recipient: [2; 32],
        expiry,
        step,
        ciphertext,
        amount_commitment: amount.amount_commitment(),
        memo: blank_memo(),
    };
    let statement = transfer::Transfer { genesis: GENESIS, sender: OWNER, keys: refs, transfer };
    (statement, transfer::Witness { keys, randomness, amount, allowances })
}

/// Party 0 fills a bundle with payments to party 1 and the parties from 3 on, and party 2 audits.
pub fn bundle<const SLOTS: usize>() -> (bundle::Bundle<Account, SLOTS>, bundle::Witness) {
    bundle_of(SLOTS)
}

/// The same, with this many `payments`.
pub fn bundle_of<const SLOTS: usize>(
    payments: usize,
) -> (bundle::Bundle<Account, SLOTS>, bundle::Witness) {
    let (rng, ([sender, auditor], names)) = (&mut rng(14), keys([0, 2]));
    let parties = [1].into_iter().chain(3..).take(payments);
    let (payees, payee_names): (_, Vec<_>) =
        parties.map(|it| keys([it])).map(|([key], [name])| (key, name)).unzip();
    let keys = BundleKeys { sender, auditor, payees };
    let values = Vec::from_iter((0..payments).map(|at| PAID >> at));
    let (ciphertext, randomness) =
        BundleCiphertext::encrypt(&values, &keys, rng).expect("they fit a bundle");
    let amounts = Vec::from_iter(values.iter().map(|&value| Opening::random(value, rng)));
    let total = values.iter().sum();
    let (before, after) = (Opening::random(HELD, rng), Opening::random(HELD - total, rng));
    let slots = ciphertext.slots.into_iter().zip(&amounts).zip(2..).map(
        |((ciphertext, amount), number)| BundleSlot {
            id: PaymentId([number; 32]),
            recipient: [number; 32],
            ciphertext,
            amount_commitment: amount.amount_commitment(),
            memo: blank_memo(),
        },
    );
    let (slots, step) = (PerSlot::truncate_from(slots.collect()), step(5, &before, &after));
    let bundle = Bundle { slots, asset: ASSET, expiry: 100, step, total: ciphertext.total };
    let names = [&names[..], &payee_names].concat();
    let statement = bundle::Bundle { genesis: GENESIS, sender: OWNER, keys: names, bundle };
    let allowances = withdraw::Witness { before, after: after.blinder.clone() };
    (statement, bundle::Witness { keys, randomness, amounts, total, allowances })
}

/// Party 0 refreshes a spendable cell with a debit, and a page under its older key, party 3's.
pub fn refresh() -> (refresh::Refresh<Account>, refresh::Witness) {
    let (rng, (keys, refs)) = (&mut rng(12), keys([0, 2]));
    let mut spendable = Ciphertext::encrypt(HELD, &keys, rng).0;
    spendable.debit(&transfer().0.transfer.ciphertext);
    let mut page = CellCiphertext::default();
    page.credit(&Ciphertext::encrypt(1250, &self::keys([1, 3, 2]).0, rng).0);

    let secrets = [0, 3].map(secrets);
    let source = |at: usize, ciphertext| refresh::Source {
        key_id: key_id(&secrets[at].secret, &secrets[at].key_blinder),
        ciphertext,
    };
    let sources = [source(0, spendable), source(1, page)];
    let after = Opening::random(HELD - PAID + 1250, rng);
    let (ciphertext, randomness) = Ciphertext::encrypt(after.value, &keys, rng);
    let step = step(6, &Opening::zero(), &after);
    let refresh = Refresh { asset: ASSET, page: Some(0), step, ciphertext };
    let statement =
        refresh::Refresh { genesis: GENESIS, owner: OWNER, keys: refs, sources, refresh };
    (statement, refresh::Witness { keys, secrets, randomness, after })
}

/// Party 0 shows that it can spend at least some amount.
pub fn disclose() -> (disclose::Disclose<Account>, Opening) {
    let opening = Opening::random(HELD, &mut rng(13));
    let statement = disclose::Disclose {
        genesis: GENESIS,
        owner: OWNER,
        asset: ASSET,
        seq: 5,
        allowance: opening.allowance(),
        bound: PAID,
        exact: false,
        challenge: [4; 32],
    };
    (statement, opening)
}

/// Calls a generic function with the sample of a statement.
macro_rules! with_sample {
    ($kind:expr, $function:path $(, $argument:expr)*) => {
        match $kind {
            StatementKind::Register => $function(&samples::register() $(, $argument)*),
            StatementKind::Transfer => $function(&samples::transfer() $(, $argument)*),
            StatementKind::Refresh => $function(&samples::refresh() $(, $argument)*),
            StatementKind::Withdraw => $function(&samples::withdraw() $(, $argument)*),
            StatementKind::Disclose => $function(&samples::disclose() $(, $argument)*),
            StatementKind::SmallBundle => {
                $function(&samples::bundle::<{ tacit_protocol::SMALL_BUNDLE }>() $(, $argument)*)
            }
            StatementKind::LargeBundle => {
                $function(&samples::bundle::<{ tacit_protocol::LARGE_BUNDLE }>() $(, $argument)*)
            }
        }
    };
}
pub(crate) use with_sample;
