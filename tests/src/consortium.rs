//! A network that four members have founded in a lab. It takes development keys, and is otherwise as
//! in production.

use crate::{Ended, Lab, Machine, Service, eventually, metric};
use serde_json::Value;
use std::{fs, process::Command};

pub const FOUNDERS: [&str; 4] = ["north", "south", "east", "west"];

/// One member's machine.
pub struct Site {
    pub node: Option<Service>,
    pub executor: Option<Service>,
    pub machine: Machine,
    pub name: &'static str,
}

impl Site {
    /// Makes its keys, and leaves its public file in the lab's folder.
    pub fn new(lab: &Lab, name: &'static str, options: &str) -> Self {
        let (machine, file) =
            (Machine::default().on(name), lab.folder.join(format!("{name}.json")));
        machine
            .run(&format!(
                "member init {name} --host {name}.example --output {} {options}",
                file.display()
            ))
            .ok();
        Self { node: None, executor: None, machine, name }
    }

    /// Points it at its own node, and after that at the founders'.
    pub fn join(&self, lab: &Lab) {
        let others = FOUNDERS.into_iter().filter(|other| *other != self.name).map(Lab::url);
        join(lab, &self.machine, ["ws://127.0.0.1:9944".into()].into_iter().chain(others));
    }

    pub fn node_command(&self, options: &str) -> Command {
        self.machine.command(&format!("node -- {options}"))
    }

    pub fn start_node(&mut self, options: &str) {
        self.run_node(self.node_command(options));
    }

    /// Kills its node, if that runs, and starts `command` as the node.
    pub fn run_node(&mut self, mut command: Command) {
        self.node = None;
        self.node = Some(Service::start(&mut command, self.machine.path().join("node.log")));
    }

    pub fn start_executor(&mut self) {
        self.executor = None;
        let mut command = self
            .machine
            .command("executor --backend cpu --listen 0.0.0.0:9955 --monitor 127.0.0.1:9616");
        self.executor =
            Some(Service::start(&mut command, self.machine.path().join("executor.log")));
    }

    /// One of its node's metrics, if the node answers.
    pub fn metric(&self, lab: &Lab, parts: &[&str]) -> Option<f64> {
        metric(&lab.get(Some(self.name), "9615/metrics").1, parts)
    }

    /// Its node's last final block, or zero.
    pub fn finalized(&self, lab: &Lab) -> u32 {
        self.metric(lab, &["substrate_block_height", "finalized"]).unwrap_or_default() as u32
    }
}

fn join(lab: &Lab, machine: &Machine, urls: impl Iterator<Item = String>) {
    machine.write("nodes.txt", &Vec::from_iter(urls).join("\n"));
    machine
        .run(&format!("network join {} --nodes nodes.txt", lab.folder.join("spec.json").display()))
        .ok();
}

/// Has each of `governors` run `tacit govern` with `arguments`, all at once, and checks that the motion
/// is enacted.
#[track_caller]
pub fn pass(governors: &[&Machine], arguments: &str) {
    let voting =
        Vec::from_iter(governors.iter().map(|it| it.start(&format!("govern {arguments}"))));
    let reports = Vec::from_iter(voting.into_iter().map(|child| Ended::of(child).ok()));
    assert!(reports.iter().any(|report| report["status"] == "enacted"), "{reports:?}");
}

/// Gives `desk` what a [`crate::Load`] needs. The first of `governors` is also the sponsor.
pub fn furnish(desk: &Machine, governors: &[&Machine]) {
    let registering = ["issuer", "alice", "bob", "carol"].map(|wallet| {
        desk.run(&format!("wallet new {wallet}")).ok();
        governors[0].run(&format!("account sponsor {}", desk.address(wallet))).ok();
        desk.start(&format!("--wallet {wallet} register"))
    });
    pass(governors, &format!("asset JPY --decimals 0 --issuer {}", desk.address("issuer")));
    registering.into_iter().for_each(|child| _ = Ended::of(child).ok());
}

pub struct Consortium<'a> {
    pub lab: &'a Lab,
    pub sites: Vec<Site>,
    /// A client of the first member's, beside the test. It knows the nodes in the founders' order.
    pub desk: Machine,
}

impl<'a> Consortium<'a> {
    /// The first `executors` members run one. Every node gets `node_options`.
    pub fn found(lab: &'a Lab, executors: usize, node_options: &str) -> Self {
        let site =
            |(at, name)| Site::new(lab, name, if at < executors { "" } else { "--no-executor" });
        let mut sites = Vec::from_iter(FOUNDERS.into_iter().enumerate().map(site));
        let files = FOUNDERS.map(|name| format!("{name}.json")).join(" ");
        Machine::at(lab.folder.clone())
            .run(&format!("network found lab {files} --development --output spec.json"))
            .ok();

        for (at, site) in sites.iter_mut().enumerate() {
            site.join(lab);
            site.start_node(node_options);
            (at < executors).then(|| site.start_executor());
        }
        let net = Self { lab, sites, desk: Machine::default() };
        join(lab, &net.desk, FOUNDERS.into_iter().map(Lab::url));
        (0..FOUNDERS.len()).for_each(|at| net.catches_up(at));
        furnish(&net.desk, &net.governors([0, 1, 2]));
        net
    }

    pub fn governors<const COUNT: usize>(&self, sites: [usize; COUNT]) -> [&Machine; COUNT] {
        sites.map(|at| &self.sites[at].machine)
    }

    /// A public file in the lab's folder, as an argument.
    pub fn file(&self, name: &str) -> String {
        self.lab.folder.join(name).display().to_string()
    }

    /// Waits until a site finalizes a block later than any that is final now.
    #[track_caller]
    pub fn catches_up(&self, site: usize) {
        let now = self.sites.iter().map(|site| site.finalized(self.lab)).max().unwrap();
        let site = &self.sites[site];
        eventually(&format!("{} catches up", site.name), || site.finalized(self.lab) > now);
    }

    /// What a site's node says, through its proxy.
    pub fn status(&self, site: usize) -> Value {
        self.desk.run_with(&[("TACIT_NODE", &Lab::url(self.sites[site].name))], "status").ok()
    }

    /// Bytes in a site's database.
    pub fn disk(&self, site: usize) -> u64 {
        let chains = self.sites[site].machine.path().join("node/chains/lab");
        assert!(fs::exists(&chains).unwrap());
        let du = self.lab.shell(None, &format!("du -sB1 {}/paritydb", chains.display()));
        du.split_whitespace().next().unwrap().parse().unwrap()
    }
}
