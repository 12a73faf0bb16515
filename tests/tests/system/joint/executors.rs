//! Executors that sign a party's input as the result, or were down during the uploads.

use super::{EXECUTORS, Net, both_read_the_quote, propose_quote, start_both};
use crate::consortium::submit;
use codec::{DecodeAll, Encode};
use std::process::Child;
use tacit_client::Call;
use tacit_programs::{
    Outcome, ResultList, RunId, RunSettlement, blob_hash,
    joint::{Objection, Round},
};
use tacit_protocol::{Version, Vote, Votes};
use tacit_tests::*;
use tacit_wallet::{Home, Keys};

fn start_executor(net: &Net, at: usize, peers: &[usize]) -> Service {
    let url = |at: usize| text(&net.network["executors"][at]["url"]);
    let peers = String::from_iter(peers.iter().map(|&peer| format!(" --peer {}", url(peer))));
    let listen = url(at).trim_start_matches("http://");
    let arguments = format!("--home devnet/executor-{at} executor --backend cpu --listen {listen}");
    let log = net.path().join(format!("executor-{at}.log"));
    Service::start(&mut net.command(&(arguments + &peers)), log)
}

fn executor_keys(net: &Net, at: usize) -> Keys {
    let home = Home::at(net.path().join(format!("devnet/executor-{at}")));
    home.keystore("executor").unwrap().unlock("").unwrap()
}

/// Waits until the first two depots each have both parties' inputs.
fn await_uploads(net: &Net, id: RunId) {
    let has_both =
        |at: usize| (0..2).all(|party| net.body(at..at + 1, id, Round::Inputs, party).is_some());
    eventually("the inputs are uploaded", || (0..2).all(has_both));
    assert_eq!(net.joint_run(id).results, None);
}

/// Has the first two executors sign that the buyer's ciphertext is the result.
fn pass_off_an_input(net: &Net, id: RunId) {
    let body = net.body(EXECUTORS, id, Round::Inputs, 1).unwrap();
    let input = Vec::<Vec<u8>>::decode_all(&mut &body[..]).unwrap().pop().unwrap();
    let list = ResultList { version: Version::V1, blobs: vec![blob_hash(&input)] };
    let forged = blob_hash(&list.encode());
    let (outcome, batch) = (Outcome::Done(forged), net.joint_run(id).batch().unwrap());

    let (client, liars) = (&net.client, [0, 1].map(|at| executor_keys(net, at)));
    let set =
        net.runtime.block_on(async { client.best().await.unwrap().executors().await.unwrap() });
    let digest = batch.digest(&client.genesis(), set.id, &outcome.digest());
    let vote = |(member, executor): (&[u8; 32], u32)| {
        let liar = liars.iter().find(|liar| liar.address().0 == *member)?;
        let signature = liar.signer().unwrap().sign(&digest).0;
        Some(Vote { executor, results: outcome.digest(), signature })
    };
    let votes = Votes::truncate_from(set.members.iter().zip(0..).filter_map(vote).collect());
    let call = Call::SettleRun { settlement: RunSettlement { run: id, outcome, votes } };
    net.runtime.block_on(submit(client, liars[0].signer().unwrap(), call)).unwrap();
    eventually("the chain takes the forgery", || net.joint_run(id).results == Some(forged));
}

fn neither_gives_a_share(net: &Net, id: RunId, parties: [Child; 2]) {
    for party in parties {
        Ended::of(party).fails_last(3, "the executors signed other results");
    }
    let run = net.joint_run(id);
    assert_eq!(run.lacking(Round::Shares), [0, 1]);
    assert_eq!(run.ending.unwrap().1, Objection::WrongResults);
}

#[test]
fn an_input_passed_off_as_the_result_gets_no_share_and_an_absent_executor_catches_up() {
    let net = Net::up();
    items(&net.network["executors"]).iter().for_each(kill);
    // Without peers they take uploads, but gather no majority.
    let _apart = [0, 1].map(|at| start_executor(&net, at, &[]));
    let [(forged, deceived), (honest, waiting)] =
        [["alice", "bob"], ["carol", "issuer"]].map(|pair| {
            let id = propose_quote(&net, pair);
            (id, start_both(&net, id, pair))
        });

    await_uploads(&net, forged);
    pass_off_an_input(&net, forged);

    // Only this one can settle, and it needs its own results for that.
    await_uploads(&net, honest);
    let _late = start_executor(&net, 2, &[0, 1]);
    both_read_the_quote(waiting);
    for round in [Round::Keys, Round::Inputs] {
        assert!((0..2).all(|party| net.body(2..3, honest, round, party).is_none()));
    }
    neither_gives_a_share(&net, forged, deceived);
}
