//! Paying through a circle and clearing in one, as their users meet them.

use crate::parachain::Relayed;
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use tacit_protocol::{CircleName, CircleTerms, CycleOutcome, MIN_LINE_BYTES, PerMember};
use tacit_sandbox::{Call, Member};
use tacit_tests::*;

const RING: [&str; 3] = ["alice", "bob", "carol"];

fn totals(net: &Machine) -> [Value; 3] {
    RING.map(|member| net.total(member, "EUR"))
}

/// Writes the payment file of `member`, whose `lines` have a payee, an amount and a reference.
fn owes(net: &Machine, member: &str, lines: &[&str]) {
    let lines = String::from_iter(lines.iter().map(|line| format!("{line},EUR\n")));
    net.write(&format!("{member}.csv"), &format!("payee,amount,ref,asset\n{lines}"));
}

/// The reference and the amount of each booking in the statement of `member`, sorted. They must add up to its balance.
#[track_caller]
fn bookings(net: &Machine, member: &str) -> Vec<String> {
    let statement = net.by(member, "statement EUR");
    let cents = |amount: &str| amount.replace('.', "").parse::<i64>().unwrap();
    let (mut bookings, mut sum) = (Vec::new(), cents(text(&statement["opening"])));
    for line in text(&statement["text"]).trim_end().lines().skip(1) {
        let cells = Vec::from_iter(line.split(',').map(|cell| cell.trim_matches('"')));
        let (amount, reference) = (cells[3], cells[9]);
        // The opening and the closing balance have no amount.
        if !amount.is_empty() {
            sum += cents(amount);
            bookings.push(format!("{reference} {amount}").trim().to_owned());
        }
    }
    assert_eq!(sum, cents(text(&statement["closing"])), "{statement}");
    assert_eq!(statement["closing"], net.total(member, "EUR"));
    bookings.sort();
    bookings
}

fn a_circle_is_active_once_all_have_joined(net: &Machine) {
    let created = net.by("alice", "circle create ring EUR bob carol");
    assert_eq!(fields(&created, "name asset active"), json!(["ring", "EUR", false]));
    let members = items(&created["members"]);
    assert!(members.len() == 3 && RING.iter().all(|it| members.contains(&json!(net.address(it)))));
    assert_eq!(rows(&net.by("bob", "circle list"), "name joined"), json!([["ring", false]]));
    assert_eq!(net.by("bob", "circle join ring")["active"], false);
    assert_eq!(net.by("carol", "circle join ring")["active"], true);
    assert_eq!(rows(&net.by("alice", "circle list"), "name active"), json!([["ring", true]]));
}

fn a_payment_hides_its_payee_unless_it_is_direct(net: &Machine) {
    net.by("issuer", "issue alice 10 EUR");
    let hidden = net.run("--wallet alice pay carol 4 EUR --ref hidden");
    assert_eq!(hidden.says("only the payee and the auditor can see").ok()["circle"], "ring");
    let direct = net.run("--wallet alice pay carol 1 EUR --ref direct --direct");
    assert_eq!(fields(&direct.says("every node can see").ok(), "circle"), json!([null]));

    assert_eq!(
        rows(&net.by("carol", "history EUR"), "amount circle"),
        json!([["1.00", null], ["4.00", "ring"]])
    );
    assert_eq!(net.by("bob", "history EUR"), json!([]), "a zero slot shows");
    assert_eq!(totals(net), ["5.00", "0.00", "5.00"]);
}

fn a_ring_settles_with_ten_though_a_member_is_killed(net: &Machine) {
    owes(net, "alice", &["bob,600,A-1", "bob,400,A-2"]);
    owes(net, "bob", &["carol,990,B-1"]);
    owes(net, "carol", &["alice,995,C-1"]);
    let clear = |member: &str| {
        net.start(&format!("--wallet {member} clear ring {member}.csv --yes --within 600"))
    };

    let (mut doomed, runtime) = (clear("alice"), tokio::runtime::Runtime::new().unwrap());
    let client = runtime.block_on(net.client());
    let first_cycle = async || client.finalized().await?.cycle(1).await;
    eventually("Alice's row is in", || {
        let cycle = runtime.block_on(first_cycle()).unwrap();
        cycle.is_some_and(|cycle| cycle.participants.iter().any(|it| it.row.is_some()))
    });
    doomed.kill().unwrap();
    assert_eq!(doomed.wait().unwrap().code(), None, "it ended by itself");

    let reports = json!(RING.map(clear).map(|command| Ended::of(command).ok()));
    assert_eq!(
        rows(&reports, "cycle status paid received net"),
        json!([
            [1, "settled", "1000.00", "995.00", "-5.00"],
            [1, "settled", "990.00", "1000.00", "10.00"],
            [1, "settled", "995.00", "990.00", "-5.00"],
        ])
    );
    assert_eq!(totals(net), ["0.00", "10.00", "0.00"]);
}

fn the_books_stay_gross(net: &Machine) {
    assert_eq!(
        bookings(net, "alice"),
        ["10.00", "A-1 -600.00", "A-2 -400.00", "C-1 995.00", "direct -1.00", "hidden -4.00"]
    );
    assert_eq!(bookings(net, "bob"), ["A-1 600.00", "A-2 400.00", "B-1 -990.00"]);
    assert_eq!(bookings(net, "carol"), ["B-1 990.00", "C-1 -995.00", "direct 1.00", "hidden 4.00"]);

    for member in ["alice", "bob"] {
        let history = net.by(member, "history EUR");
        let id = text(&items(&history).iter().find(|it| it["ref"] == "A-2").unwrap()["id"]);
        net.by(member, &format!("receipt export {id} --output {member}.json"));
        assert_eq!(
            fields(
                &net.run(&format!("receipt check {member}.json")).ok(),
                "sender recipient amount ref"
            ),
            json!([net.address("alice"), net.address("bob"), "400.00", "A-2"])
        );
    }
}

fn a_cleared_file_is_not_paid_again(net: &Machine) {
    let paid = net.by("alice", "pay-file alice.csv --yes");
    assert_eq!(rows(&paid["payments"], "status repeated"), json!(vec![("settled", true); 2]));
    let cleared = net.by("alice", "clear ring alice.csv --yes");
    assert_eq!(fields(&cleared, "cycle repeated"), json!([1, true]));
    assert_eq!(totals(net), ["0.00", "10.00", "0.00"]);
}

fn the_auditor_reads_every_line_and_position(net: &Machine) {
    let balances = net.by("auditor", "audit balances EUR");
    assert_eq!(fields(&balances, "total conserved"), json!(["10.00", true]));
    let mut payments = items(&net.by("auditor", "audit payments EUR")).to_vec();
    payments.sort_by_key(|it| text(&it["ref"]).to_owned());
    assert_eq!(
        rows(&json!(payments), "ref amount circle cycle"),
        json!([
            ["", "10.00", null, null],
            ["A-1", "600.00", "ring", 1],
            ["A-2", "400.00", "ring", 1],
            ["B-1", "990.00", "ring", 1],
            ["C-1", "995.00", "ring", 1],
            ["direct", "1.00", null, null],
            ["hidden", "4.00", "ring", null],
        ])
    );

    let cycles = net.by("auditor", "audit cycles EUR");
    assert_eq!(rows(&cycles, "cycle circle status"), json!([[1, "ring", "settled"]]));
    let position = |member: &str| {
        let address = json!(net.address(member));
        let own = items(&cycles[0]["positions"]).iter().find(|it| it["address"] == address);
        fields(own.unwrap(), "owes owed")
    };
    assert_eq!(
        json!(RING.map(position)),
        json!([["1000.00", "995.00"], ["990.00", "1000.00"], ["995.00", "990.00"]])
    );
    let replay = net.run("audit replay").ok();
    assert_eq!(fields(&replay, "cycles fault"), json!([1, null]));
    // Two payments, three rows and three confirmations, besides registrations and refreshes.
    assert!(replay["proofs"].as_u64() >= Some(8), "{replay}");
}

fn a_cycle_names_who_was_absent_and_leaves_its_lines_free(net: &Machine) {
    owes(net, "bob", &["carol,7,B-2"]);
    let failed = net.run("--wallet bob clear ring bob.csv --yes --without alice --within 8");
    let failed = failed.says("no row came in time from").exits(3);
    assert_eq!(fields(&failed, "status paid unpaid"), json!(["failed", "0.00", 1]));
    // On a busy machine, Bob's own row may be late too.
    assert!(items(&failed["missing"]).contains(&json!(net.address("carol"))), "{failed}");
    assert!(text(&failed["error"]).contains("carol"), "{failed}");

    let paid = net.by("bob", "pay-file bob.csv --yes");
    assert_eq!(rows(&paid["payments"], "status repeated"), json!([["settled", false]]));
    assert_eq!(totals(net), ["0.00", "3.00", "7.00"]);
    let cycles = net.by("auditor", "audit cycles EUR");
    assert_eq!(column(&cycles, "status"), json!(["settled", "failed"]));
}

fn a_service_clears_by_itself_up_to_its_limit_on_the_net(net: &Machine) {
    let pair = ["dana", "erin"];
    for member in pair {
        net.enrol(member);
    }
    net.by("issuer", "issue dana 20 EUR");
    net.by("dana", "circle create pair EUR erin");
    net.by("erin", "circle join pair");
    owes(net, "dana", &["erin,5,D-1"]);
    owes(net, "erin", &["dana,2,E-1"]);

    // However long it takes to start or to clear, its next time is seconds away.
    let times = (1..=150).map(|step| Utc::now() + TimeDelta::seconds(2 * step));
    let times = String::from_iter(times.map(|it| format!(" --clear-at {}", it.format("%T"))));
    let schedule = format!("--clear pair --clear-file dana.csv --clear-limit 3{times}");
    let mut serve = net.command(&format!("--wallet dana serve --listen 127.0.0.1:0 {schedule}"));
    let service = Service::start(&mut serve, net.path().join("serve.log"));

    let refused = net.run("--wallet erin clear pair --yes").says("dana ended it").exits(3);
    assert_eq!(fields(&refused, "status received"), json!(["failed", "0.00"]));
    service.says("its net is above the service's limit");

    let settled = net.by("erin", "clear pair erin.csv --yes");
    assert_eq!(fields(&settled, "status paid received"), json!(["settled", "2.00", "5.00"]));
    service.says("of pair settled");
    assert_eq!(pair.map(|member| net.total(member, "EUR")), ["17.00", "3.00"]);
}

#[test]
fn a_circle_hides_its_payees_and_clears_only_the_net() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    a_circle_is_active_once_all_have_joined(&net);
    a_payment_hides_its_payee_unless_it_is_direct(&net);
    a_ring_settles_with_ten_though_a_member_is_killed(&net);
    the_books_stay_gross(&net);
    a_cleared_file_is_not_paid_again(&net);
    the_auditor_reads_every_line_and_position(&net);
    a_cycle_names_who_was_absent_and_leaves_its_lines_free(&net);
    a_service_clears_by_itself_up_to_its_limit_on_the_net(&net);
    assert_eq!(net.by("auditor", "audit balances EUR")["conserved"], true);
}

#[test]
#[ignore = "needs polkadot-omni-node; `make test-omni-node` builds it and runs this"]
fn the_omni_node_hides_payees_and_clears() {
    let net = Machine::default();
    net.run("devnet up --parachain").ok();
    a_circle_is_active_once_all_have_joined(&net);
    a_payment_hides_its_payee_unless_it_is_direct(&net);
    a_ring_settles_with_ten_though_a_member_is_killed(&net);
    the_books_stay_gross(&net);
    the_auditor_reads_every_line_and_position(&net);
}

#[test]
fn a_relay_validator_accepts_a_circles_payment_and_its_cycle() {
    let mut net = Relayed::start();
    let (mut issuer, mut banks) = (Member::new(1), [2, 3, 4].map(Member::new));
    let accounts = banks.each_ref().map(Member::account);
    let mut setup = Vec::from(banks.each_mut().map(|it| it.register(&net.chain)));
    setup.push(issuer.register(&net.chain));
    setup.push(issuer.create_asset(&net.chain));
    setup.push(issuer.issue(&net.chain, accounts[0].clone(), 10));
    net.chain.include(&setup).unwrap();
    net.chain.drain().unwrap();

    let members = PerMember::truncate_from(accounts.to_vec());
    let terms = CircleTerms {
        name: CircleName::truncate_from(b"ring".into()),
        asset: 0,
        members: members.clone(),
        line_bytes: MIN_LINE_BYTES,
    };
    let forming = [
        banks[0].sign(&net.chain, Call::create_circle { terms }),
        banks[1].sign(&net.chain, Call::join_circle { circle: 0 }),
        banks[2].sign(&net.chain, Call::join_circle { circle: 0 }),
    ];
    assert_eq!(net.add(&forming), [true; 3]);

    assert_eq!(net.add(&[banks[0].refresh(&net.chain)]), [true]);
    let slots = [(accounts[1].clone(), 0), (accounts[2].clone(), 5)];
    assert_eq!(net.add(&[banks[0].pay_each(&net.chain, &slots)]), [true]);
    net.chain.drain().unwrap();
    assert_eq!(net.add(&[banks[2].refresh(&net.chain)]), [true]);

    let open = Call::open_cycle { circle: 0, participants: members, blocks: 100 };
    assert_eq!(net.add(&[banks[0].sign(&net.chain, open)]), [true]);
    for (bank, amounts) in banks.iter_mut().zip([[1000, 0], [0, 990], [995, 0]]) {
        assert_eq!(net.add(&[bank.post_row(&net.chain, 1, &amounts)]), [true]);
    }
    net.chain.drain().unwrap();
    assert_eq!(banks.each_ref().map(|it| it.settled_balance(&net.chain)), [5, 0, 5]);
    for bank in &mut banks {
        assert_eq!(net.add(&[bank.confirm(&net.chain, 1)]), [true]);
    }
    assert!(matches!(net.chain.cycle(1).unwrap().outcome, Some(CycleOutcome::Settled(..))));
    assert_eq!(banks.map(|it| it.settled_balance(&net.chain)), [0, 10, 0]);
}
