use std::{
    io::{BufRead, BufReader},
    time::Duration,
};
use tacit_tests::*;

#[test]
fn killing_a_validator_and_an_executor_stops_nothing() {
    let net = Machine::default();
    let network = net.run("devnet up --validators 4 --executors 3").ok();
    net.by("issuer", "issue alice 100 EUR");

    // The wallets talk to the first validator, and this one is in the middle of a payment.
    let mut payment = net.start("--wallet alice pay bob 10 EUR");
    let mut progress = BufReader::new(payment.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap() == "submitted"));
    kill(&network["validators"][0]);
    kill(&network["executors"][1]);
    assert_eq!(Ended::of(payment).ok()["status"], "settled");

    // Three batches, so that one of them is the dead executor's turn.
    for (sender, payee) in [("alice", "bob"), ("bob", "carol"), ("carol", "alice")] {
        assert_eq!(net.by(sender, &format!("pay {payee} 5 EUR"))["status"], "settled");
    }
    assert_eq!(
        ["alice", "bob", "carol"].map(|wallet| net.total(wallet, "EUR")),
        ["90.00", "10.00", "0.00"]
    );
}

#[test]
fn without_a_quorum_payments_are_paid_and_settle_once_it_returns() {
    let net = Machine::default();
    let network = net.run("devnet up").ok();
    net.by("issuer", "issue alice 100 EUR");
    kill(&network["executors"][0]);
    kill(&network["executors"][2]);

    assert_eq!(net.by("alice", "pay bob 30 EUR --id one --wait paid")["status"], "paid");
    let waited = net.run("--wallet alice pay bob 30 EUR --id one --timeout 3");
    assert!(waited.status == Some(4) && waited.stderr.contains("--id \"one\""), "{waited:?}");
    let balance = net.by("bob", "balance EUR");
    assert_eq!(
        [&balance["total"], &balance["pending"], &net.total("alice", "EUR")],
        ["30.00", "30.00", "70.00"]
    );

    net.run("devnet up").ok();
    assert_eq!(net.by("alice", "pay bob 30 EUR --id one")["status"], "settled");
    assert_eq!(net.by("bob", "balance EUR")["pending"], "0.00");
}

#[test]
fn a_killed_wallet_a_lost_reply_and_a_second_device_pay_each_id_once() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1").ok();
    let laptop = Machine::restored(&network, "dana", &net.enrol("dana"));
    let bob = net.address("bob");
    net.by("issuer", "issue dana 101 EUR");
    let load = Load::start(&net);

    for stage in ["refreshing", "proving", "submitted", "paid"] {
        let pay = format!("pay bob 1 EUR --id {stage}");
        let mut doomed = net.start(&format!("--wallet dana {pay}"));
        assert!(
            BufReader::new(doomed.stderr.take().unwrap())
                .lines()
                .any(|line| line.unwrap() == stage)
        );
        doomed.kill().unwrap();
        doomed.wait().unwrap();
        assert_eq!(net.by("dana", &pay)["status"], "settled");
    }

    let runtime = tokio::runtime::Runtime::new().unwrap();
    let forgetful = runtime.block_on(async { LyingNode::losing_replies(net.client().await).await });
    let pay = "pay bob 1 EUR --id unanswered";
    net.run(&format!("--wallet dana --node {} --timeout 1 {pay}", forgetful.url))
        .fails_last(4, "the reply was lost");
    eventually("it is paid all the same", || net.total("bob", "EUR") == "5.00");
    assert_eq!(net.by("dana", pay)["status"], "settled");

    // Both devices at once: with one ID, with their own IDs, and then for more than is left.
    let race = |amount, ids: [&str; 2]| {
        let pay = |(machine, id): (&Machine, &str)| {
            machine.start(&format!("--wallet dana pay {bob} {amount} EUR --id {id}"))
        };
        let mut statuses =
            [(&net, ids[0]), (&laptop, ids[1])].map(pay).map(|child| Ended::of(child).status);
        statuses.sort();
        statuses
    };
    assert_eq!(race(10, ["shared", "shared"]), [Some(0), Some(0)]);
    assert_eq!(race(10, ["desk", "laptop"]), [Some(0), Some(0)]);
    assert_eq!(race(50, ["first", "second"]), [Some(0), Some(3)]);
    assert_eq!([laptop.total("dana", "EUR"), net.total("bob", "EUR")], ["16.00", "85.00"]);
    load.finish(&net, 0);
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn payments_in_a_ring_survive_wallets_killed_at_any_moment() {
    const RING: [&str; 3] = ["alice", "bob", "carol"];
    const ROUNDS: u64 = 25;
    let net = Machine::default();
    net.run("devnet up --validators 4 --backend gpu").ok();
    // So little that each must keep refreshing while credits arrive.
    RING.iter().for_each(|wallet| _ = net.by("issuer", &format!("issue {wallet} 3 JPY")));

    for round in 0..ROUNDS {
        let pay = |at: usize| {
            net.start(&format!(
                "--wallet {} pay {} 2 JPY --id {round} --wait paid",
                RING[at],
                RING[(at + 1) % 3]
            ))
        };
        let doomed = [0, 1, 2].map(pay);
        std::thread::sleep(Duration::from_millis(round * 7919 % 6000));
        for mut child in doomed {
            child.kill().unwrap();
            child.wait().unwrap();
        }
        [0, 1, 2].map(pay).into_iter().for_each(|child| _ = Ended::of(child).ok());
    }
    eventually("the queue drains", || net.run("status").ok()["pending_terms"] == 0);
    for wallet in RING {
        assert_eq!(net.total(wallet, "JPY"), "3");
        assert_eq!(net.by(wallet, "history JPY").as_array().unwrap().len() as u64, 1 + 2 * ROUNDS);
    }
}
