use sysinfo::Signal;
use tacit_client::Call;
use tacit_protocol::{MAX_BATCH_CELLS, MAX_BATCH_TERMS, PaymentId};
use tacit_tests::*;

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn full_batches_settle_and_a_stream_of_credits_starves_no_refresh() {
    const PAYEES: u32 = MAX_BATCH_CELLS + 6;
    const FLOOD: u32 = 8 * MAX_BATCH_TERMS;
    let net = Machine::default();
    let network = net.run("devnet up --backend gpu").ok();
    let executors = network["executors"].as_array().unwrap();
    let names = Vec::from_iter((0..PAYEES).map(|number| format!("payee-{number}")));
    for some in names.chunks(7) {
        some.iter().for_each(|name| _ = net.run(&format!("wallet new {name}")).ok());
        let registering =
            Vec::from_iter(some.iter().map(|name| net.start(&format!("--wallet {name} register"))));
        registering.into_iter().for_each(|child| _ = Ended::of(child).ok());
    }
    net.by("issuer", "issue alice 5 JPY");

    // One unit to every payee, and then a flood to Alice, who pays in the middle of it.
    let (issuer, alice) = (net.keys("issuer"), net.address("alice"));
    let payees = names.iter().map(|name| net.address(name)).chain((0..FLOOD).map(|_| alice));
    let payment = block_on(async {
        let (client, mut payment) = (net.client().await, None);
        let anchor = client.finalized().await.unwrap().block;
        let first = client.next_nonce(&issuer.address()).await.unwrap();
        let mut extrinsics = Vec::new();
        for (payee, nonce) in payees.zip(first..) {
            let id = PaymentId(tacit_protocol::hash("test", &nonce));
            let call = Call::Issue { id, asset: 1, payee, amount: 1 };
            extrinsics
                .push(client.sign(issuer.signer().unwrap(), call, nonce, anchor).await.unwrap());
        }
        // The first goes late, so that all the payees' credits become ready for one block.
        extrinsics[..=PAYEES as usize].rotate_left(1);
        // A block holds less than a full batch of terms, so they must pile up first.
        executors.iter().for_each(|executor| signal(executor, Signal::Stop));
        for (position, extrinsic) in (1..).zip(extrinsics) {
            client.submit(&extrinsic).await.unwrap().unwrap();
            if position == PAYEES + 3 * MAX_BATCH_TERMS {
                eventually("the terms are pending", || {
                    net.run("status").ok()["pending_terms"] == position
                });
                executors.iter().for_each(|executor| signal(executor, Signal::Continue));
                payment = Some(net.start("--wallet alice pay bob 5 JPY"));
            }
        }
        payment.unwrap()
    });
    assert_eq!(Ended::of(payment).ok()["status"], "settled");

    eventually("all is settled", || {
        net.by("alice", "balance JPY")["total"] == FLOOD.to_string().as_str()
            && net.run("status").ok()["pending_terms"] == 0
    });
    assert!(names.iter().all(|name| net.total(name, "JPY") == "1"));
    assert_eq!(net.by("alice", "history JPY").as_array().unwrap().len() as u32, FLOOD + 2);
    let logs: String = net.logs().into_iter().map(|(_, log)| log).collect();
    assert!(
        logs.contains(&format!("cells={MAX_BATCH_CELLS} "))
            && logs.contains(&format!("terms={MAX_BATCH_TERMS} "))
    );
}
