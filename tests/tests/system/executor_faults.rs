//! Executors that die, lie or fall behind the runtime, each under load.

use codec::Encode;
use serde_json::Value;
use sysinfo::Signal;
use tacit_client::storage::key;
use tacit_protocol::*;
use tacit_tests::*;
use tokio::runtime::Runtime;

struct Executors {
    running: [Option<Service>; 3],
    net: Machine,
    urls: Vec<String>,
    node: String,
}

impl Executors {
    /// A development network whose executors are the test's own.
    fn take_over() -> Self {
        let net = Machine::default();
        let network = net.run("devnet up --backend cpu").ok();
        let (text, old) = (
            |it: &Value| it.as_str().unwrap().to_owned(),
            network["executors"].as_array().unwrap(),
        );
        old.iter().for_each(kill);
        let (urls, node) =
            (old.iter().map(|it| text(&it["url"])).collect(), text(&network["rpc"][0]));
        let mut executors = Self { running: Default::default(), net, urls, node };
        (0..3).for_each(|at| _ = executors.start(at, None));
        executors
    }

    fn start(&mut self, at: usize, node: Option<&LyingNode>) -> &Service {
        self.running[at] = None;
        let others = self.urls.iter().filter(|url| **url != self.urls[at]);
        let peers: String = others.map(|url| format!(" --peer {url}")).collect();
        let (listen, node) =
            (self.urls[at].trim_start_matches("http://"), node.map_or(&self.node, |it| &it.url));
        let mut command = self.net.command(&format!(
            "--home devnet/executor-{at} --node {node} executor --backend cpu --listen {listen} --monitor 127.0.0.1:961{at} {peers}"
        ));
        let log = self.net.path().join(format!("executor-{at}.log"));
        self.running[at].insert(Service::start(command.env("RUST_LOG", "tacit=debug"), log))
    }

    fn kill_all(&mut self) {
        self.running = Default::default();
        let best = || self.net.run("status").ok()["best_block"].as_u64().unwrap();
        let killed_at = best();
        eventually("what they had submitted is in a block", || best() > killed_at + 4);
    }

    fn address(&self, at: usize) -> String {
        let home = tacit_wallet::Home::at(self.net.path().join(format!("devnet/executor-{at}")));
        home.keystore("executor").unwrap().address().to_string()
    }

    fn pending_terms(&self) -> u64 {
        self.net.run("status").ok()["pending_terms"].as_u64().unwrap()
    }
}

fn the_digest_survives_a_kill_at_each_step(set: &mut Executors) {
    set.kill_all();
    let digest = |line: String| line.split_once("results=").unwrap().1.to_owned();
    set.start(0, None).says("fetched");
    let first = digest(set.start(0, None).says("computed"));
    assert_eq!(digest(set.start(0, None).says("computed")), first);
    assert_eq!(digest(set.start(1, None).says("computed")), first);
    set.running[0].as_ref().unwrap().says("submitted batch");
    set.start(0, None);
}

#[test]
fn settlement_is_right_whatever_executors_do() {
    in_lab(|lab| {
        let (mut set, runtime) = (Executors::take_over(), Runtime::new().unwrap());
        let load = Load::start(&set.net);
        let counted = |name: &str, executor: &str| {
            ["9610", "9611"].iter().any(|port| {
                metric(&lab.get(None, &format!("{port}/metrics")).1, &[name, executor]) > Some(0.0)
            })
        };
        let third = set.address(2);

        set.running[2].as_ref().unwrap().signal(Signal::Stop);
        eventually("a metric names the slow one", || counted("missed_votes_total", &third));
        the_digest_survives_a_kill_at_each_step(&mut set);

        let client = runtime.block_on(set.net.client());
        let minting = runtime.block_on(LyingNode::start(
            client.clone(),
            "LedgerApi_work",
            |work: &mut Option<Work>| {
                work.iter_mut()
                    .for_each(|work| work.jobs[0].operations.push(Operation::CreditPublic(1)));
            },
        ));
        // With the second one down, batches wait until the liar has voted.
        set.kill_all();
        set.start(0, None);
        set.start(2, Some(&minting)).says("computed");
        set.start(1, None);
        eventually("a metric and evidence name the liar", || {
            counted("disagreements_total", &third)
                && set.net.run("status").ok()["dissents"][&third].is_u64()
        });

        set.kill_all();
        (0..3).for_each(|at| _ = set.start(at, Some(&minting)));
        let logs =
            |set: &Executors| set.running.iter().flatten().map(Service::log).collect::<String>();
        eventually("the recheck refuses them all", || {
            logs(&set).contains("The results are not those of the batch")
        });
        assert!(!logs(&set).contains("submitted batch") && set.pending_terms() > 0);

        let newer = runtime.block_on(async {
            let (best, open) = (client.best().await.unwrap(), key("Executors", "OpenBatches"));
            let mut batches: Vec<(u8, BatchId, Hash, BlockNumber)> =
                best.value(open.clone()).await.unwrap().unwrap();
            batches.iter_mut().for_each(|(version, ..)| *version += 1);
            let forgery = Forgery::new(&client, best.block.hash, 1, vec![(open, batches.encode())]);
            let lie = forgery.await.as_best();
            LyingNode::telling(client.clone(), lie).await
        });
        set.start(2, Some(&newer)).says("abstaining from payments: cannot read");
        let (status, why) = lab.get(None, "9612/health");
        assert!(status == 503 && why.contains("older than the chain"), "{why}");

        (0..2).for_each(|at| _ = set.start(at, None));
        load.goes_on();
        load.finish(&set.net, 0);
    });
}
