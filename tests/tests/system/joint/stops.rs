//! Parties that are killed, restored from their phrases, or never online together.

use super::{EXECUTORS, FILES, Net, both_read_the_quote, join, propose_quote, small_quote};
use codec::Encode;
use serde_json::json;
use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};
use tacit_client::Bytes;
use tacit_programs::{RunId, joint::Round};
use tacit_tests::*;

/// Each round, what a wallet says as it starts on it, and the parties that post in it.
const ROUNDS: [(Round, &str, &[u8]); 4] = [
    (Round::Catalogue, "sending the catalogue", &[0]),
    (Round::Keys, "round 1 of 3", &[0, 1]),
    (Round::Inputs, "round 2 of 3", &[0, 1]),
    (Round::Shares, "round 3 of 3", &[0, 1]),
];

/// A node that drops the posts of one round, so that no party gets further than a test means it to.
struct Barrier {
    node: LyingNode,
    dropped: Arc<Mutex<BTreeSet<u8>>>,
}

impl Barrier {
    fn at(net: &Net, id: RunId, round: Option<Round>) -> Self {
        let dropped = Arc::<Mutex<BTreeSet<u8>>>::default();
        let senders = dropped.clone();
        let lie = Lie::intercept(move |method, params| {
            // In the call, the party's position follows the run and the round.
            let start = (id, round.filter(|_| method == SUBMIT)?).encode();
            let extrinsic: Bytes = serde_json::from_value(params[0].clone()).unwrap();
            let post = extrinsic.windows(start.len() + 1).find(|it| it.starts_with(&start))?;
            senders.lock().unwrap().insert(post[start.len()]);
            Some(Ok(json!(Bytes(vec![0; 32]))))
        });
        Self { node: net.runtime.block_on(LyingNode::telling(net.client.clone(), lie)), dropped }
    }

    fn has_stopped(&self, parties: &[u8]) -> bool {
        self.dropped.lock().unwrap().iter().eq(parties)
    }
}

/// The seller and the buyer of one run.
struct Pair<'a> {
    net: &'a Net,
    id: RunId,
    wallets: [&'a str; 2],
    restored: [Option<Machine>; 2],
}

impl<'a> Pair<'a> {
    fn propose(net: &'a Net, wallets: [&'a str; 2]) -> Self {
        Self { net, id: propose_quote(net, wallets), wallets, restored: [None, None] }
    }

    fn home(&self, party: usize) -> &Machine {
        self.restored[party].as_ref().unwrap_or(&self.net.home)
    }

    fn restore(&mut self, party: usize) {
        self.restored[party] = Some(self.net.restore(self.wallets[party]));
    }

    fn join(&self, party: usize, options: &str) -> String {
        format!("{options} {}", join(self.wallets[party], self.id, FILES[party].0))
    }

    /// Both parties, which are killed when they are dropped.
    fn start(&self, barrier: &Barrier) -> [Service; 2] {
        let options = format!("--timeout 180 --node {}", barrier.node.url);
        [0, 1].map(|party| {
            let log = self.net.path().join(format!("{}.log", self.wallets[party]));
            Service::start(&mut self.home(party).command(&self.join(party, &options)), log)
        })
    }

    /// Runs `party` alone, until all that it lacks is what is `awaited`. So short a timeout may also end a wait for a block.
    #[track_caller]
    fn take_turn(&self, party: usize, awaited: &str) {
        eventually(&format!("the run waits for {awaited}"), || {
            let ended = self.home(party).run(&self.join(party, "--timeout 2"));
            text(&ended.exits(4)["error"]).contains(&format!("still waits for {awaited}"))
        });
    }
}

fn each_party_is_killed_in_each_round(net: &Net) {
    let mut pair = Pair::propose(net, ["alice", "bob"]);
    let id = pair.id;
    for (at, (round, heading, senders)) in ROUNDS.into_iter().enumerate() {
        let barrier = Barrier::at(net, id, Some(round));
        let running = pair.start(&barrier);
        eventually(&format!("each has tried to post in {round:?}"), || {
            barrier.has_stopped(senders)
        });
        assert!(senders.iter().all(|&party| running[usize::from(party)].log().contains(heading)));
        drop(running);
        assert_eq!(net.joint_run(id).lacking(round), [0, 1]);

        let barrier = Barrier::at(net, id, ROUNDS.get(at + 1).map(|next| next.0));
        let running = pair.start(&barrier);
        eventually(&format!("each has posted in {round:?}"), || {
            let run = net.joint_run(id);
            senders.iter().all(|&party| run.post(round, party).is_some())
        });
        drop(running);
        match round {
            Round::Keys => pair.restore(0),
            Round::Inputs => pair.restore(1),
            Round::Catalogue | Round::Shares => {}
        }
    }
    both_read_the_quote([0, 1].map(|at| pair.home(at).start(&pair.join(at, "--timeout 180"))));
}

/// The seller has committed to its inputs, as has the buyer, but has not uploaded them.
fn a_restored_seller_sends_no_second_version(pair: &Pair<'_>) {
    let (net, id, seller, home) = (pair.net, pair.id, pair.wallets[0], pair.home(0));
    let stored = || Vec::from_iter(net.stored(EXECUTORS, net.address(seller)).into_keys());
    let before = (stored(), net.joint_run(id));
    assert!(before.1.lacking(Round::Inputs).is_empty());
    for (old, new) in [("19.99", "19.98"), ("nut", "screw")] {
        home.write("other.csv", &FILES[0].1.replace(old, new));
        home.run(&join(seller, id, "other.csv")).fails_last(2, "has committed to other rows");
    }
    home.run(&format!("program join {id} --yes")).fails_last(2, "give that file");
    assert_eq!((stored(), net.joint_run(id)), before);
    assert!(net.body(EXECUTORS, id, Round::Inputs, 0).is_none());
}

fn the_parties_are_never_online_together(net: &Net) {
    net.enrol("dana");
    let (mut pair, [carol, dana]) =
        (Pair::propose(net, ["carol", "dana"]), ["carol", "dana"].map(|it| net.address(it)));
    pair.take_turn(0, &format!("the buyer dana ({dana}) to join"));
    pair.take_turn(1, &format!("the key shares of the seller carol ({carol})"));
    pair.take_turn(0, &format!("the encrypted inputs of the buyer dana ({dana})"));
    pair.take_turn(1, &format!("the encrypted inputs of the seller carol ({carol})"));
    pair.restore(0);
    a_restored_seller_sends_no_second_version(&pair);
    pair.take_turn(0, &format!("the decryption shares of the buyer {dana}"));
    // Each wallet has kept its file, and its user's word.
    for party in [1, 0] {
        let result = pair.home(party).by(pair.wallets[party], &format!("program join {}", pair.id));
        assert_eq!(result["outputs"], small_quote());
    }
}

#[test]
fn parties_that_are_killed_restored_or_never_online_together_reach_the_same_result() {
    let net = Net::up();
    std::thread::scope(|scope| {
        scope.spawn(|| the_parties_are_never_online_together(&net));
        each_party_is_killed_in_each_round(&net);
    });
}
