//! The parachain runtime, in Wasm, with none of Tacit's host functions.

use crate::joint::run_small_quote;
use codec::Encode;
use tacit_sandbox::*;
use tacit_tests::*;

/// Rococo's limit, which is below Polkadot's.
const MAX_CODE_BYTES: usize = 3 << 20;

pub struct Relayed {
    pub chain: Chain<Parachain>,
    validator: Validator,
}

impl Relayed {
    pub fn start() -> Self {
        let chain = Chain::new(&program("tacit-node")).unwrap();
        Self { validator: Validator::of(&chain).unwrap(), chain }
    }

    fn validate(&self, authored: &Authored) -> Result<Vec<u8>> {
        self.validator.validate(&self.chain.collate(authored)?)
    }

    /// Adds a block that the relay chain accepts, and returns which of `extrinsics` succeeded.
    pub fn add(&mut self, extrinsics: &[Extrinsic]) -> Vec<bool> {
        let authored = self.chain.author(extrinsics).unwrap();
        assert_eq!(self.validate(&authored).unwrap(), authored.block.header.encode());
        self.chain.import(&authored).unwrap();
        authored.outcomes.iter().map(|outcome| outcome.is_ok()).collect()
    }

    fn settle(&mut self) {
        assert_eq!(self.add(&self.chain.settlements().unwrap()), [true]);
    }
}

#[test]
fn a_relay_validator_accepts_real_payments_from_a_listed_collator_only() {
    let mut net = Relayed::start();
    assert!(net.chain.instance.code().len() < MAX_CODE_BYTES);

    let [mut bank, mut alice, mut bob] = [1, 2, 3].map(Member::new);
    let registrations = [&mut bank, &mut alice, &mut bob].map(|it| it.register(&net.chain));
    assert_eq!(net.add(&registrations), [true; 3]);
    let issue = [bank.create_asset(&net.chain), bank.issue(&net.chain, alice.account(), 10_000)];
    assert_eq!(net.add(&issue), [true; 2]);
    net.settle();
    assert_eq!(net.add(&[alice.refresh(&net.chain)]), [true]);

    let mut payments =
        Vec::from([1250, 725].map(|amount| alice.pay(&net.chain, &bob.account(), amount)));
    let mut diverted = alice.transfer(&net.chain, &bob.account(), 1);
    let Call::transfer { transfer, .. } = &mut diverted else { panic!("it is a transfer") };
    transfer.recipient = bank.account();
    payments.push(alice.sign(&net.chain, diverted));

    let honest = net.chain.author(&payments).unwrap();
    let (true_root, false_root) = (honest.block.header.state_root, net.chain.head.state_root);
    let is_accepted = |author, state_root| {
        let mut changed = honest.clone();
        changed.block.header.state_root = state_root;
        changed.seal(author);
        net.validate(&changed).is_ok()
    };
    assert!(is_accepted(Keyring::Alice, true_root));
    assert!(!is_accepted(Keyring::Eve, true_root) && !is_accepted(Keyring::Alice, false_root));

    assert_eq!(net.add(&payments), [true, true, false]);
    net.settle();
    assert_eq!([&alice, &bob, &bank].map(|it| it.settled_balance(&net.chain)), [8025, 1975, 0]);

    assert_eq!(net.add(&[bob.refresh(&net.chain)]), [true]);
    let payees = vec![[alice.account(), bank.account()]; 5].concat();
    assert_eq!(net.add(&[bob.pay_all(&net.chain, &payees, 100)]), [true]);
    net.settle();
    assert_eq!([alice, bob, bank].map(|it| it.settled_balance(&net.chain)), [8525, 975, 500]);
}

#[test]
fn a_parachain_says_which_program_it_lacks() {
    let machine = Machine::default();
    // `make omni-node` leaves one beside the built `tacit`.
    std::fs::copy(program("tacit"), machine.path().join("tacit")).unwrap();
    let mut alone = std::process::Command::new("sh");
    alone.current_dir(machine.path()).args(["-c", "PATH= ./tacit --home . devnet up --parachain"]);
    let output = alone.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("needs polkadot-omni-node"));
}

#[test]
#[ignore = "needs polkadot-omni-node; `make test-omni-node` builds it and runs this"]
fn the_omni_node_pays_runs_programs_and_resumes() {
    let net = Machine::default();
    net.run("devnet up --parachain").ok();
    net.by("issuer", "issue alice 100 EUR");
    assert_eq!(net.by("alice", "pay bob 12.50 EUR")["status"], "settled");
    net.write("lines.csv", "price,quantity\n19.99,3\n");
    assert_eq!(
        net.by("bob", "program run invoice --input lines.csv")["outputs"]["total"][0],
        59.97
    );
    run_small_quote(&net, ["carol", "bob"]);

    net.run("devnet down").ok();
    net.run("devnet up --validators 2").fails(2, "a parachain's collator");
    let network = net.run("devnet up").ok();
    let phrase = net.enrol("dana");
    net.by("issuer", "issue dana 10 EUR");
    let call_data = net.by("dana", "pay bob 7.25 EUR --prepare")["call_data"].take();
    polkadot_js(
        &serde_json::json!({ "url": network["rpc"][0], "phrase": phrase, "call_data": call_data }),
    );
    assert_eq!(["alice", "bob", "dana"].map(|it| net.total(it, "EUR")), ["87.50", "19.75", "2.75"]);
}
