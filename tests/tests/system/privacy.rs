use codec::{Compact, Encode};
use serde_json::json;
use tacit_client::{Bytes, Client};
use tacit_tests::*;

const ISSUED: u64 = 0x7a31_c4d9_e5f2_0b68;
const PAID: u64 = 0x19b7_5e03_ad6c_48f1;
const MEMO: &str = "severance-for-the-director";
const REFERENCE: &str = "CASE-778-QX";
const ID: &str = "payroll-line-4471";

fn spellings(amount: u64) -> [Vec<u8>; 5] {
    let (decimal, units) = (amount.to_string(), tacit_wallet::format_amount(amount, 2));
    [
        amount.to_le_bytes().into(),
        amount.to_be_bytes().into(),
        Compact(amount).encode(),
        decimal.into(),
        units.into(),
    ]
}

fn holds(haystack: &[u8], needle: &[u8]) -> bool {
    [needle, hex::encode(needle).as_bytes()]
        .iter()
        .any(|needle| haystack.windows(needle.len()).any(|w| w == *needle))
}

async fn whole_state(client: &Client) -> Vec<u8> {
    let pairs: Vec<(Bytes, Bytes)> =
        client.request("state_getPairs", &[json!("0x")]).await.unwrap();
    pairs.into_iter().flat_map(|(key, value)| [key.0, value.0]).flatten().collect()
}

async fn all_blocks(client: &Client) -> Vec<u8> {
    let mut bytes = Vec::new();
    for number in 0..=client.best().await.unwrap().block.number {
        bytes.extend(
            client
                .extrinsics(number)
                .await
                .unwrap()
                .unwrap()
                .iter()
                .flat_map(|extrinsic| extrinsic.0.clone()),
        );
    }
    bytes
}

#[test]
fn no_amount_balance_memo_or_secret_is_in_a_block_in_state_or_in_a_log() {
    let net = Machine::default();
    let verbose = [("RUST_LOG", "info,txpool=debug,runtime=debug,tacit=trace")];
    net.run_with(&verbose, "devnet up --executors 1").ok();
    let phrase = net.enrol("dana");
    let euros = |amount| tacit_wallet::format_amount(amount, 2);
    net.by("issuer", &format!("issue dana {} EUR", euros(ISSUED)));

    // State is read while the payment is pending, and again after Bob has refreshed and spent.
    let pay = format!("pay bob {} EUR --id {ID} --ref {REFERENCE} --memo {MEMO}", euros(PAID));
    net.by("dana", &format!("{pay} --wait paid"));
    let mut seen = block_on(async { whole_state(&net.client().await).await });
    net.by("bob", "pay carol 0.01 EUR");
    block_on(async {
        let client = net.client().await;
        seen.extend(whole_state(&client).await);
        seen.extend(all_blocks(&client).await);
    });
    net.logs().into_iter().for_each(|(_, log)| seen.extend(log.bytes()));

    assert!(
        holds(&seen, &ISSUED.to_le_bytes()),
        "an issue's amount is public, so the search must find it"
    );
    let secret = net.keys("dana").ledger(0).unwrap().secret;
    let mut secrets: Vec<Vec<u8>> =
        [PAID, ISSUED - PAID, PAID - 1].into_iter().flat_map(spellings).collect();
    secrets.extend([MEMO, REFERENCE, ID, &phrase[..30]].map(Vec::from));
    secrets.push(secret.s[..64].iter().map(|&coefficient| coefficient as u8).collect());
    secrets.push(secret.s[..64].iter().flat_map(|coefficient| coefficient.to_le_bytes()).collect());
    for (at, secret) in secrets.iter().enumerate() {
        assert!(!holds(&seen, secret), "secret {at} is in the clear");
    }
}
