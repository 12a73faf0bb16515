//! Faults of validators and of the network between them, each under load.

use futures::future::{join_all, try_join_all};
use std::{fs, time::Duration};
use sysinfo::Signal;
use tacit_client::Call;
use tacit_protocol::{PaymentId, hash};
use tacit_tests::*;

fn lag(net: &Consortium, site: usize) -> f64 {
    net.sites[site].metric(net.lab, &["tacit_finality_lag_blocks"]).unwrap()
}

fn skew_the_clock(site: &mut Site, lab: &Lab, seconds: &str) {
    let library = lab.shell(None, "ls $TACIT_CACHE/debian/usr/lib/*/faketime/libfaketimeMT.so.1");
    let mut node = site.node_command("");
    node.env("LD_PRELOAD", library.trim()).env("FAKETIME", seconds).env("DONT_FAKE_MONOTONIC", "1");
    site.run_node(node);
}

#[test]
fn finality_outlives_a_validator_that_is_killed_fast_or_cut_off() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 3, "");
        let load = Load::start(&net.desk);

        // The wallets start on north's node, and move to south's.
        net.sites[0].node = None;
        load.goes_on();
        skew_the_clock(&mut net.sites[0], lab, "+0.25");
        net.catches_up(0);
        lab.partition(&["south"]);
        load.goes_on();
        lab.heal();
        net.catches_up(1);
        load.finish(&net.desk, 0);
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn an_even_split_pays_and_admits_nothing_and_heals_unaided() {
    in_lab(|lab| {
        let net = Consortium::found(lab, 3, "");
        let load = Load::start(&net.desk);
        load.goes_on();
        lab.partition(&["north", "south"]);
        eventually("finality lags on both sides", || lag(&net, 0) > 34.0 && lag(&net, 2) > 34.0);
        let (paid, before) = (load.paid(), lag(&net, 0));
        net.desk.run("wallet new dana").ok();
        let sponsor =
            |timeout| format!("account sponsor {} --timeout {timeout}", net.desk.address("dana"));
        net.sites[0].machine.run(&sponsor(10)).fails(4, "timed out");
        let waiting =
            |site: &Site| site.metric(lab, &["substrate_ready_transactions_number"]).unwrap();
        assert!(load.paid() == paid && lag(&net, 0) < before + 10.0);
        assert!(net.sites.iter().map(waiting).sum::<f64>() > 0.0, "a block admitted the call");
        lab.heal();
        load.goes_on();
        (0..4).for_each(|site| net.catches_up(site));
        load.finish(&net.desk, 0);
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn a_fork_that_admitted_and_settled_a_payment_is_dropped() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 1, "");
        let (desk, north) = (&net.desk, Lab::url("north"));
        pass(&net.governors([0, 1, 2]), &format!("asset EUR --issuer {}", desk.address("bob")));
        // The one executor knows only the node that will be cut off.
        let site = &mut net.sites[0];
        let mut executor =
            site.machine.command("executor --backend cpu --node ws://127.0.0.1:9944");
        site.executor = None;
        site.executor =
            Some(Service::start(&mut executor, site.machine.path().join("executor.log")));
        let issue = |wait| {
            desk.run_with(
                &[("TACIT_NODE", &north)],
                &format!("--wallet bob issue carol 5 EUR --id once --wait {wait}"),
            )
        };
        let supply = |host| {
            block_on(async {
                let client = tacit_client::Client::connect(&[Lab::url(host)], None).await.unwrap();
                let best = client.best().await.unwrap();
                (
                    best.assets().await.unwrap()[1].1.supply,
                    best.overview().await.unwrap().pending_terms,
                )
            })
        };

        lab.partition(&["north"]);
        assert_eq!(issue("submitted").ok()["status"], "submitted");
        eventually("north's fork settles it", || supply("north") == (500, 0));
        assert_eq!(
            (supply("south"), &desk.by("bob", "payment once")["status"]),
            ((0, 0), &"submitted".into())
        );
        // Its pool must not do the wallet's work.
        net.sites[0].start_node("");
        lab.heal();
        net.catches_up(0);
        let load = Load::start(desk);
        assert_eq!(issue("settled").ok()["status"], "settled");
        load.goes_on();
        load.finish(desk, 0);
        assert_eq!((supply("south"), desk.total("carol", "EUR")), ((500, 0), "5.00".into()));
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn a_node_stops_before_its_disk_is_full_and_warps_back_after_a_long_outage() {
    in_lab(|lab| {
        let pruning = "--blocks-pruning 64 --state-pruning 256";
        let mut net = Consortium::found(lab, 3, pruning);
        let load = Load::start(&net.desk);

        // West moves to a small disk.
        let data = net.sites[3].machine.path().join("node").display().to_string();
        net.sites[3].node = None;
        lab.shell(None, &format!("mv {data} old; mkdir {data}; mount -t tmpfs -o size=2g disk {data}; cp -a old/. {data}"));
        net.sites[3].start_node(pruning);
        net.catches_up(3);
        lab.shell(None, &format!("fallocate -l 1200m {data}/other"));
        let node = net.sites[3].node.as_mut().unwrap();
        assert!(!node.ends().success() && node.log().contains("dropped below threshold"));
        fs::remove_file(format!("{data}/other")).unwrap();
        net.sites[3].start_node(pruning);
        net.catches_up(3);

        let stopped_at = net.sites[3].finalized(lab);
        net.sites[3].node = None;
        eventually("its peers prune what it lacks", || {
            net.sites[0].finalized(lab) > stopped_at + 96
        });
        lab.shell(None, &format!("rm -r {data}/chains"));
        net.sites[3].start_node(&format!("{pruning} --sync warp"));
        net.catches_up(3);
        // Finality now needs its vote.
        net.sites[2].node = None;
        load.goes_on();
        load.finish(&net.desk, 0);
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn without_executors_the_queue_fills_and_a_new_set_drains_it() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 1, "");
        let flooder = Machine::default();
        flooder.run("wallet new flooder").ok();
        let (governors, keys) = (net.governors([0, 1, 2]), flooder.keys("flooder"));
        governors[1].run(&format!("account sponsor {}", keys.address())).ok();
        pass(&governors, &format!("asset EUR --issuer {}", keys.address()));
        pass(&governors, "quota south --accounts 1 --calls 1000");
        net.sites[0].executor.as_ref().unwrap().signal(Signal::Kill);

        let (payee, status) = (net.desk.address("issuer"), || net.desk.run("status").ok());
        let most = block_on(async {
            let client = net.desk.client().await;
            let most = client.best().await.unwrap().overview().await.unwrap().max_pending_terms;
            // It goes on from what the pool has, since a pool may lose what it has accepted.
            loop {
                let first = client.next_nonce(&keys.address()).await.unwrap();
                if first >= most {
                    break;
                }
                let (best, anchor) =
                    (client.best().await.unwrap(), client.finalized().await.unwrap().block);
                if best.nonce(&keys.address()).await.unwrap() + 200 < first {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
                let sign = |nonce| {
                    let id = PaymentId(hash("test", &nonce));
                    let call = Call::Issue { id, asset: 1, payee, amount: 1 };
                    client.sign(keys.signer().unwrap(), call, nonce, anchor)
                };
                let signed = try_join_all((first..most.min(first + 100)).map(sign)).await.unwrap();
                join_all(signed.iter().map(|it| pool_answer(&client, it))).await;
            }
            most
        });
        eventually("the queue is full", || status()["pending_terms"] == most);
        let issue = "--wallet issuer issue alice 1 JPY --id late";
        net.desk.run(&format!("{issue} --timeout 5")).fails(4, "busy");

        let file = net.file("north.json");
        net.sites[0].machine.run(&format!("member rotate executor --output {file}")).ok();
        net.sites[0].start_executor();
        pass(&net.governors([1, 2, 3]), &format!("executors {file}"));
        net.desk.run(&format!("{issue} --timeout 300 --wait paid")).ok();
        let load = Load::start(&net.desk);
        load.goes_on();
        load.finish(&net.desk, 1);
        assert_eq!(net.desk.total("issuer", "EUR"), tacit_wallet::format_amount(most.into(), 2));
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn a_full_pool_says_busy_and_keeps_the_chain_of_payments_that_it_has() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 3, "");
        let mut follower = Site::new(lab, "centre", "--no-validator --no-executor");
        pass(&net.governors([0, 1, 2]), &format!("asset EUR --issuer {}", net.desk.address("bob")));
        pass(&net.governors([0, 1, 2]), &format!("add-member {}", net.file("centre.json")));
        net.desk.by("bob", "issue issuer 10 EUR");
        net.desk.by("issuer", "pay bob 1 EUR");
        follower.join(lab);
        follower.start_node("--pool-limit 2");
        net.sites.push(follower);
        net.catches_up(4);

        lab.partition(&["centre"]);
        let pay = |id, options| {
            let arguments = format!("--wallet issuer pay bob 2 EUR --id {id} {options}");
            net.desk.run_with(&[("TACIT_NODE", &Lab::url("centre"))], &arguments)
        };
        (0..2).for_each(|id| _ = pay(id, "--wait submitted").ok());
        pay(2, "--wait submitted --timeout 5").fails_last(4, "busy");
        lab.heal();
        let load = Load::start(&net.desk);
        (0..3).for_each(|id| assert_eq!(pay(id, "").ok()["status"], "settled"));
        load.finish(&net.desk, 0);
        assert_eq!(["issuer", "bob"].map(|wallet| net.desk.total(wallet, "EUR")), ["3.00", "7.00"]);
    });
}
