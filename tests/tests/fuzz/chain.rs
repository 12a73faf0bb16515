//! What the chain takes and serves: extrinsics, calls, state, batches and motions.

use codec::{Decode, DecodeAll, Encode};
use tacit_circuits::samples;
use tacit_ckks::ledger::{CellReader, PaymentReader};
use tacit_client::{Address, RawCall};
use tacit_consortium::{Profile, Proposal, risks};
use tacit_fuzzer::{fuzz, fuzz_encoding, ones};
use tacit_protocol::*;
use tacit_sandbox::{Call as LedgerCall, Extrinsic, Keyring, Signing};

pub fn list<T, const MOST: u32>(items: impl Into<Vec<T>>) -> BoundedVec<T, ConstU32<MOST>> {
    BoundedVec::truncate_from(items.into())
}

pub fn terms() -> AssetTerms<Address> {
    AssetTerms { name: list(*b"EUR"), decimals: 2, issuer: ones(), cap: 1000, auditor: ones() }
}

pub fn member() -> Member<Address> {
    let peer =
        |key: u8, host: &str| Peer { key: [key; 32], host: list(host.as_bytes()), port: 30333 };
    Member {
        name: list(*b"north"),
        governor: [1; 32].into(),
        registrar: [2; 32].into(),
        validators: list([Validator { aura: [3; 32], grandpa: [4; 32] }]),
        executors: list([peer(5, "fd00::1")]),
        nodes: list([peer(6, "north.example"), peer(7, "10.0.0.1")]),
        quota: ones(),
    }
}

#[test]
fn extrinsics() {
    let signing = Signing { genesis: [9; 32], version: Default::default() };
    let withdrawal = Box::new(samples::withdraw().0.withdrawal);
    let withdraw = LedgerCall::withdraw { withdrawal, proof: ones() };
    for call in [withdraw, LedgerCall::set_recheck { on: true }] {
        let signed = signing.sign(&Keyring::Alice.pair(), 7, call).encode();
        // A node frames it first. The SDK would reserve as much memory as a false length claims.
        let body = Vec::<u8>::decode(&mut &signed[..]).unwrap();
        fuzz("Extrinsic", 20_000, &body, |body| {
            let bytes = body.encode();
            Extrinsic::decode_all(&mut &bytes[..]).is_ok_and(|extrinsic| {
                // It keeps its call's bytes, so only the call itself shows a second encoding.
                assert!(
                    extrinsic.encode() == bytes && bytes.ends_with(&extrinsic.function.encode())
                );
                true
            })
        });
    }
}

#[test]
fn ledger_calls() {
    let [owner, recipient] = [0, 1].map(samples::secrets);
    fuzz_encoding(1000, samples::registration(&owner), drop);
    fuzz_encoding(1000, samples::transfer().0.transfer, |transfer| {
        let _ = recipient.secret.decrypt(transfer.ciphertext.part(PaymentReader::Recipient));
    });
    fuzz_encoding(1000, samples::refresh().0.refresh, |refresh| {
        let _ = owner.secret.decrypt(refresh.ciphertext.part(CellReader::Owner));
    });
    fuzz_encoding(10_000, (ones::<Withdrawal>(), ones::<Proof>()), drop);
}

#[test]
fn state() {
    fuzz_encoding(10_000, ones::<(AccountKeys, Holding, CellId<Address>, Cell)>(), drop);
    fuzz_encoding(10_000, ones::<(PaymentKey<Address>, Payment<Address>, Batch)>(), drop);
    fuzz_encoding(10_000, Asset { terms: terms(), supply: 10 }, drop);
    let overview = Overview {
        development: false,
        recheck: true,
        verifying_keys: vec![ones(); 5],
        id_window: 1,
        max_spendable_terms: 2,
        max_pending_terms: 3,
        pending_terms: 4,
    };
    fuzz_encoding(10_000, (overview, ExecutorSet { id: 1, members: list([[1u8; 32]; 3]) }), drop);
}

#[test]
fn bundles() {
    let (statement, _) = samples::bundle_of::<SMALL_BUNDLE>(2);
    fuzz_encoding(1000, statement.bundle, drop);
}

#[test]
fn batches() {
    use Operation::*;
    let slot = CreditSlot(0, 55, Default::default());
    let operations = vec![Credit(0), Debit(0), slot, CreditPublic(7), DebitPublic(u64::MAX)];
    let jobs = vec![Job { start: Default::default(), operations }];
    let payments = vec![samples::transfer().0.transfer.ciphertext];
    let work = Work { version: Version::V1, payments, jobs };
    let results = list(work.clone().evaluate().unwrap());
    fuzz_encoding(1000, Settlement { batch: 1, results, votes: list(ones::<[Vote; 2]>()) }, drop);
    fuzz_encoding(2000, work, |work| {
        let is_well_formed = work.is_well_formed();
        assert!(work.evaluate().is_some() || !is_well_formed);
    });
}

#[test]
fn members() {
    let (name, members, keys) = ("network".into(), vec![member()], vec![vec![1; 8]]);
    assert_eq!(check_roster(&members), Ok(()));
    let charter =
        Charter { version: Version::V1, name, members, keys, development: false, code: None };
    fuzz_encoding(10_000, charter, |Charter { members, .. }| {
        if check_roster(&members).is_ok() {
            assert!(members.len() > 1 || !risks(&members).is_empty());
            for member in &members {
                assert_eq!(&Profile::of(member).to_member(member.quota).unwrap(), member);
            }
        }
    });
    fuzz_encoding(10_000, (Seat { id: 1, member: member() }, ones::<Sponsorship>()), drop);
}

#[test]
fn motions() {
    let count =
        Count { ayes: list([member().governor]), nays: list(ones::<[Address; 2]>()), needed: 3 };
    fuzz_encoding(10_000, (ones::<(Verdict, Motion<Address>)>(), count), drop);
    for proposal in [
        Proposal::Admit { member: member() },
        Proposal::Amend { name: member().name, amendment: Amendment::Nodes(member().nodes) },
        Proposal::Remove { name: member().name },
        Proposal::Pause { on: true },
        Proposal::Asset { terms: terms() },
        Proposal::Issuer { asset: 1, issuer: ones() },
        Proposal::Upgrade { code: ones() },
    ] {
        let valid = RawCall::from(proposal);
        let (pallet, name, arguments) = valid.parts();
        fuzz(&format!("Proposal {name}"), 3000, arguments, |arguments| {
            let call = RawCall::wrapping(pallet, name, arguments.to_vec());
            let shown = Proposal::from(call.clone());
            assert_eq!(RawCall::from(shown.clone()), call, "voters would see another call");
            !matches!(shown, Proposal::Other(_))
        });
    }
}
