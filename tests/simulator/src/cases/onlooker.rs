//! What a node sees of a circle's payments does not depend on who is paid.

use super::{banks::*, circles::bundle_of, *};
use crate::{blocks, network::Head};
use codec::{DecodeAll, Encode};
use frame_support::storage::{migration::storage_iter, unhashed::get_raw};
use std::{collections::BTreeMap, iter::successors};
use tacit_protocol::BundleSlot;
use tacit_runtime::Extrinsic;
use tacit_wallet::Routing;

/// The addresses, IDs and digests in one run. Those that are random go by their call and their payee.
struct Names(BTreeMap<[u8; 32], String>);

impl Names {
    /// It reads the state of the last block.
    fn new(calls: &[Extrinsic]) -> Self {
        let mut names = BTreeMap::from_iter((0..3).map(|it| (address(it).0, format!("bank {it}"))));
        for (number, bundle) in calls.iter().filter_map(bundle_of).enumerate() {
            names.insert(bundle.digest(), format!("random digest of {number}"));
            let name = |it: &BundleSlot<_>| {
                (it.id.0, format!("random ID in {number} to {}", it.recipient))
            };
            names.extend(bundle.slots.iter().map(name));
        }
        let batches = storage_iter::<[u8; 32]>(b"Executors", b"ClosedRing");
        names.extend(batches.map(|(place, hash)| (hash, format!("random batch at {place:?}"))));
        Self(names)
    }

    fn found_in(&self, bytes: &[u8]) -> Vec<(usize, &String)> {
        bytes.windows(32).enumerate().filter_map(|(at, it)| Some((at, self.0.get(it)?))).collect()
    }

    /// Of bytes that are partly random: their length, and where they have which name.
    fn outline(&self, bytes: &[u8]) -> String {
        format!("{} bytes with {:?}", bytes.len(), self.found_in(bytes))
    }

    /// The whole `key`, unless it has a random name, and so a hash of that.
    fn key(&self, key: &[u8]) -> String {
        match self.found_in(key).iter().any(|it| it.1.starts_with("random")) {
            true => format!("{:02x?} in {}", &key[..32], self.outline(key)),
            false => format!("{key:02x?}"),
        }
    }

    /// The calls, events and storage of the current block.
    fn block(&self, Head { block, body, .. }: &Head) -> Vec<String> {
        let calls = body.iter().map(|it| {
            format!(
                "{}, {}",
                it.function.get_call_metadata().function_name,
                self.outline(&it.encode())
            )
        });
        let events = blocks::events()
            .into_iter()
            .map(|it| format!("{}, {}", it.name, self.outline(&it.fields)));
        let keys = successors(sp_io::storage::next_key(&[]), |key| sp_io::storage::next_key(key));
        let mut storage = Vec::from_iter(
            keys.map(|it| format!("{}: {}", self.key(&it), get_raw(&it).unwrap().len())),
        );
        storage.sort();
        calls
            .chain(events)
            .chain(storage)
            .map(|it| format!("block {}: {it}", block.number))
            .collect()
    }
}

impl Case {
    /// The calls that nodes were handed since they began their log.
    pub fn submitted(&self) -> Vec<Extrinsic> {
        let network = self.network.lock();
        let calls = network.log.iter().flatten().filter(|it| it.method == "submit");
        calls.map(|it| Extrinsic::decode_all(&mut &it.arguments[0][..]).unwrap()).collect()
    }

    /// All that the nodes have been asked, and have in their blocks from `first` on.
    fn seen(&self, first: usize) -> Vec<String> {
        let (calls, network) = (self.submitted(), self.network.lock());
        let names = network.states.read(network.best().root, || Names::new(&calls));
        let requests = network.log.iter().flatten().map(|request| {
            let argument = |it: &Vec<u8>| match request.method == "submit" {
                true => names.outline(it),
                false => names.key(it),
            };
            format!(
                "{} at {}: {:?}",
                request.method,
                request.time,
                Vec::from_iter(request.arguments.iter().map(argument))
            )
        });
        let blocks = network.chain[first..]
            .iter()
            .flat_map(|it| network.states.read(it.root, || names.block(it)));
        requests.chain(blocks).collect()
    }
}

/// The first bank pays the `payee` once, and then twice at once. Then every bank reads its books and spends, each
/// paying the next or, if the `payee` is the last, the one before.
fn script(payee: usize, routing: Routing<'_>) -> (Vec<String>, [Amount; 3]) {
    let case = Case::of_banks([1000, 100, 100]);
    let first = case.network.lock().chain.len();
    case.network.lock().log = Some(Vec::new());
    let pay = |bank, order| {
        let options = SendOptions { routing, ..SendOptions::default() };
        let wallet = case.bank(bank).with_timeout(Duration::from_secs(60));
        case.run(wallet.send_with(&order, Status::Paid, options)).unwrap();
    };
    pay(0, to_bank("one", payee, 300));
    let orders = [to_bank("two", payee, 20), to_bank("three", payee, 10)];
    case.run(case.bank(0).send_all(&orders, Status::Paid, |_, _| {})).unwrap();
    for (round, has_executor) in [("four", true), ("five", false)] {
        // Without one, credits are pending, so pages are sealed.
        case.network.lock().has_executor = has_executor;
        for bank in 0..3 {
            case.books(&case.bank(bank));
            pay(bank, to_bank(round, (bank + payee) % 3, 40));
        }
    }
    case.network.lock().has_executor = true;
    case.network.lock().drain();
    (case.seen(first), case.balances())
}

#[test]
fn a_node_sees_the_same_whoever_is_paid() {
    let [(one, after_one), (other, after_other)] =
        [1, 2].map(|payee| script(payee, Routing::Private));
    assert_eq!([after_one, after_other], [[670, 430, 100], [670, 100, 430]]);
    for call in ["transfer_bundle,", "seal,", "refresh,"] {
        assert!(one.iter().filter(|it| it.contains(call)).count() >= 2, "too few have {call}");
    }
    one.iter().zip(&other).for_each(|(one, other)| assert_eq!(one, other));
    assert_eq!(one.len(), other.len());
}

#[test]
fn a_node_sees_who_is_paid_directly() {
    assert!(script(1, Routing::Direct).0 != script(2, Routing::Direct).0);
}
