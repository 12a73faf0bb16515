use serde_json::json;
use tacit_tests::*;

#[test]
fn bad_input_gets_one_line_and_moves_nothing() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.run("wallet new stranger").ok();
    let mut mistyped = net.address("bob").to_string();
    let last = mistyped.pop();
    mistyped.push(if last == Some('x') { 'y' } else { 'x' });
    let nonce =
        || block_on(async { net.client().await.next_nonce(&net.address("alice")).await.unwrap() });
    let before = nonce();

    for (arguments, status, cause) in [
        (
            "pay bob 100.01 EUR",
            3,
            "insufficient funds: 100.01 EUR is needed, and the balance holds 100.00 EUR",
        ),
        ("withdraw 100.01 EUR", 3, "insufficient funds"),
        ("pay bob 1 JPY", 3, "insufficient funds"),
        ("pay stranger 1 EUR", 3, "is not registered"),
        ("issue bob 1 EUR", 3, "may issue EUR"),
        ("pay mallory 1 EUR", 2, "unknown payee"),
        (&format!("pay {mistyped} 1 EUR"), 2, "mistyped"),
        ("pay alice 1 EUR", 2, "this wallet itself"),
        ("pay bob -5 EUR", 2, "negative"),
        ("pay bob 0 EUR", 2, "zero"),
        ("pay bob 1.005 EUR", 2, "EUR has 2 decimals"),
        ("pay bob 0.5 JPY", 2, "JPY has 0 decimals"),
        ("pay bob 1,000 EUR", 2, "ambiguous"),
        ("pay bob ten EUR", 2, "not a number"),
        ("pay bob 184467440737095516.16 EUR", 2, "too large"),
        ("pay bob 1 USD", 2, "no asset named"),
        ("pay bob 1", 2, "<ASSET>"),
        (&format!("pay bob 1 EUR --ref {}", "r".repeat(36)), 2, "the most is 35"),
        ("payment nothing", 2, "no payment"),
        ("cancel nothing", 2, "no payment"),
        ("pay bob 1 EUR --node ws://127.0.0.1:1", 4, "cannot reach the network"),
        ("pay bob 1 EUR --node 9944", 2, "URL"),
    ] {
        net.run(&format!("--wallet alice {arguments}")).fails(status, cause);
    }
    net.run("--wallet stranger pay bob 1 EUR").fails(3, "run `tacit register`");
    net.run("--wallet nobody pay bob 1 EUR").fails(2, "no wallet named");
    net.run("pay bob 1 EUR").fails(2, "choose a wallet");

    net.run_with(&[("TACIT_NEW_PASSPHRASE", "right")], "--wallet alice wallet passphrase").ok();
    net.run("--wallet alice pay bob 1 EUR").fails(2, "needs its passphrase");
    net.run_with(&[("TACIT_PASSPHRASE", "wrong")], "--wallet alice pay bob 1 EUR")
        .fails(2, "wrong passphrase");
    let history = net.run_with(&[("TACIT_PASSPHRASE", "right")], "--wallet alice history EUR").ok();
    assert_eq!((history.as_array().unwrap().len(), nonce()), (1, before));
    assert_eq!(net.total("bob", "EUR"), "0.00");
}

#[test]
fn wallets_are_made_and_refused_without_a_network() {
    let machine = Machine::default();
    machine.run("balance EUR").fails(2, "no wallet yet");
    let made = machine.run("wallet new first").ok();
    let phrase = made["phrase"].as_str().unwrap();
    assert_eq!(phrase.split(' ').count(), 24);
    machine.run("balance EUR").fails(4, "no network is set");
    machine.run("wallet new first").fails(2, "exists already");
    machine.run("wallet new ../outside").fails(2, "a wallet's name");
    machine.run_with_input("not a phrase", "wallet restore second").fails(2, "3 words");
    assert_eq!(
        machine.run_with_input(phrase, "wallet restore second").ok()["address"],
        made["address"]
    );
    assert_eq!(machine.run("wallet list").ok().as_array().unwrap().len(), 2);
    assert_eq!(machine.run("devnet down").ok()["stopped"], 0);
}

#[test]
fn a_contact_cannot_take_a_wallets_name_in_any_letter_case() {
    let machine = Machine::default();
    for name in ["dana", "erin"] {
        machine.run(&format!("wallet new {name}")).ok();
    }
    for name in ["dana", "Dana"] {
        machine.run(&format!("contact add {name} erin")).fails_last(2, "stands for");
    }
    assert_eq!(machine.run("contact list").ok(), json!([]));
}

#[test]
fn a_damaged_keystore_is_named_and_hides_no_other_wallet() {
    let machine = Machine::default();
    for name in ["first", "second", "third"] {
        machine.run(&format!("wallet new {name}")).ok();
    }
    let keystore = "wallets/second/keystore.json";
    machine.write(keystore, &machine.read(keystore)[..100]);
    let listed = machine.run("wallet list").says(keystore).ok();
    assert_eq!(column(&listed, "name"), json!(["first", "third"]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_gpu_backend_fails_clearly_without_an_adapter() {
    let machine = Machine::default();
    machine.run("wallet new executor").ok();
    let no_drivers =
        [("VK_DRIVER_FILES", "/dev/null"), ("VK_ICD_FILENAMES", "/dev/null"), ("RUST_LOG", "off")];
    machine.run_with(&no_drivers, "executor --backend gpu").fails(1, "no GPU adapter");
}
