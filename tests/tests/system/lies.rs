//! A proxy that alters each kind of reply in turn.

use codec::Encode;
use serde_json::{Value, json};
use sp_keyring::Ed25519Keyring::{Alice, Bob, Charlie, Dave};
use std::{sync::Mutex, thread, time::Instant};
use tacit_ckks::ledger::CellCiphertext;
use tacit_client::{Client, LEDGER, storage::key};
use tacit_protocol::{
    Amount, AssetId, BlockNumber, Cell, Epochs, Movement, Payment, PaymentKey, Slot,
};
use tacit_tests::*;
use tacit_wallet::{Cause, Error, Home, IdempotencyKey, Keys, ProgramInfo, Wallet};
use tokio::runtime::Runtime;

const EUR: AssetId = 0;
/// What a forgery adds to an account, in cents.
const WINDFALL: Amount = 1_000_000;
/// A forgery stays the best block for this many real ones.
const AHEAD: BlockNumber = 400;
/// The exit statuses of a failure that claims nothing, and of the same or success.
const UNKNOWN: &[i32] = &[1, 4];
const PAID_OR_UNKNOWN: &[i32] = &[0, 1, 4];

/// Changes every flag, number and hexadecimal string, and keeps the shape.
fn garble(value: &mut Value) {
    match value {
        Value::Null => {}
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => *number = (number.as_u64().unwrap() + 1).into(),
        Value::String(text) => {
            if text.starts_with("0x") && text.len() > 2 {
                let middle = text.len() / 2 + 1;
                let other = if text.as_bytes()[middle] == b'0' { "1" } else { "0" };
                text.replace_range(middle..=middle, other);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(garble),
        Value::Object(fields) => fields.values_mut().for_each(garble),
    }
}

/// It leaves the genesis hash alone: a node of another network is refused as bad input.
fn garbling(method: &'static str) -> Lie {
    Lie::rewrite(move |asked, params, mut answer| {
        if asked == method && (asked != "chain_getBlockHash" || params != [json!(0)]) {
            garble(&mut answer);
        }
        Ok(answer)
    })
}

/// Leaves one node out of each storage proof: the one at the position that `pick` gives, of so many by length.
fn leaving_out_a_node(pick: fn(usize) -> usize) -> Lie {
    Lie::alter("state_getReadProof", move |answer| {
        let nodes = answer["proof"].as_array_mut().unwrap();
        nodes.sort_by_key(|node| text(node).len());
        nodes.remove(pick(nodes.len()));
    })
}

struct Trial {
    net: Machine,
    runtime: Runtime,
    honest: Client,
    readers: [Keys; 2],
    /// The first and the last block of the payments that are audited.
    span: (BlockNumber, BlockNumber),
    /// By all the proxies so far.
    asked: Mutex<Asked>,
}

impl Trial {
    fn through<T>(&self, lie: Lie, work: impl FnOnce(&str) -> T) -> T {
        let node = self.runtime.block_on(LyingNode::announcing(self.honest.clone(), lie));
        let result = work(&node.url);
        let mut asked = self.asked.lock().unwrap();
        for (method, is_altered) in node.asked() {
            *asked.entry(method).or_default() |= is_altered;
        }
        result
    }

    /// A parachain's state, in which `wallet` is richer and its next call has withdrawn one euro under `id`.
    fn forgery(&self, wallet: &str, id: &str) -> Forgery {
        let keys = self.net.keys(wallet);
        let id: IdempotencyKey = id.parse().unwrap();
        let (owner, id) = (keys.address(), keys.payment_id(0, &id).unwrap());
        self.runtime.block_on(async {
            let at = self.honest.finalized().await.unwrap();
            let page = (owner, EUR, Slot::Page(at.holding(&owner, EUR).await.unwrap().open_page));
            let epochs = Epochs { owner: 0, auditor: 0 };
            let cell = Cell { epochs, terms: 1, applied: 1, digest: [0; 32] };
            let mut windfall = CellCiphertext::default();
            windfall.credit_public(WINDFALL);
            let payment = Payment {
                asset: EUR,
                recipient: owner,
                movement: Movement::Withdrawal(100),
                block: at.block.number,
                extrinsic: 1,
                time: at.time().await.unwrap(),
                pending: 0,
            };
            let nonce = at.nonce(&owner).await.unwrap() + 1;
            let changes = vec![
                (key(LEDGER, "Cells").blake2(page), cell.encode()),
                (key(LEDGER, "CellCiphertexts").blake2(page), windfall.encode()),
                (
                    key(LEDGER, "Payments").blake2(PaymentKey { sender: owner, id }),
                    payment.encode(),
                ),
                (key("System", "Account").blake2(owner), nonce.encode()),
                (key("ParachainInfo", "ParachainId"), 1000u32.encode()),
            ];
            Forgery::new(&self.honest, at.block.hash, AHEAD, changes).await
        })
    }

    /// Runs `work` in a new home, which knows only the network's genesis hash.
    fn in_new_home<T>(&self, work: impl FnOnce(&Home) -> T) -> T {
        let folder = tempfile::tempdir().unwrap();
        let (home, genesis) = (Home::at(folder.path()), self.honest.genesis());
        home.set_network(&self.net.home().nodes().unwrap(), genesis).unwrap();
        work(&home)
    }

    /// What Alice and the auditor are told through `nodes`. A report is `None` if it claims nothing.
    async fn read(&self, home: &Home, nodes: &[String]) -> [Option<String>; 5] {
        let unknown = |error: Error| {
            assert!(matches!(error.cause(), Cause::Unknown | Cause::Fault), "{error}");
            None::<String>
        };
        let client = match home.connect(nodes).await {
            Ok(client) => client,
            Err(error) => {
                unknown(error);
                return Default::default();
            }
        };
        let [alice, auditor] = [("alice", &self.readers[0]), ("auditor", &self.readers[1])]
            .map(|(name, keys)| Wallet::open(home, name, keys.clone(), client.clone()).unwrap());
        let balance = async {
            let it = alice.balance(&alice.asset("EUR").await?).await?;
            Ok::<_, Error>(format!("{:?}", [it.total, it.spendable, it.pending, it.public]))
        };
        let history = async {
            let history = alice.history(&alice.asset("EUR").await?).await?;
            // It warns that it is not whole.
            if history.missing.is_some() {
                return Err(Error::Pruned(0));
            }
            let entries = history.entries.iter();
            let mut rows = Vec::from_iter(entries.map(|it| (it.place, it.amount, it.status)));
            rows.sort();
            Ok(format!("{rows:?}"))
        };
        let holders = async {
            let audit = auditor.audit_balances(&auditor.asset("EUR").await?).await?;
            Ok::<_, Error>(format!("{:?}", (audit.accounts, audit.supply, audit.public)))
        };
        let payments = async {
            let (asset, (first, last)) = (auditor.asset("EUR").await?, self.span);
            let all = auditor.audit_payments(&asset, Some(first), Some(last)).await?;
            Ok::<_, Error>(format!("{:?}", Vec::from_iter(all.iter().map(|it| &it.entry))))
        };
        let programs = async {
            let mut all = ProgramInfo::all(&client).await?;
            all.push(alice.program("sum").await?);
            let named = all.iter().map(|it| (&it.name, it.plan.program().digest()));
            Ok::<_, Error>(format!("{:?}", Vec::from_iter(named)))
        };
        [balance.await, history.await, holders.await, payments.await, programs.await]
            .map(|report| report.map_or_else(unknown, Some))
    }

    fn read_through(&self, home: &Home, lie: Lie) -> [Option<String>; 5] {
        self.through(lie, |url| self.runtime.block_on(self.read(home, &[url.to_owned()])))
    }

    /// Has each block hold the body of Alice's second transfer, under the ID of her first.
    fn swapping_transfers(&self) -> Lie {
        self.runtime.block_on(async {
            let at = self.honest.finalized().await.unwrap();
            let activity = at.activity(&self.readers[0].address(), EUR, 0).await.unwrap();
            let [.., (_, first, _), (_, second, payment)] = &activity[..] else { panic!() };
            let body = self.honest.extrinsics(payment.block).await.unwrap().unwrap();
            let body = json!(body.to_vec()).to_string();
            let body = body.replace(&hex::encode(second.id.0), &hex::encode(first.id.0));
            let body: Value = serde_json::from_str(&body).unwrap();
            Lie::alter("chain_getBlock", move |it| it["block"]["extrinsics"] = body.clone())
        })
    }

    /// Has `payer` run `command` for one euro through a node that tells `lie`, and then through an honest one.
    fn pay(&self, payer: &str, command: &str, id: &str, lie: Lie, statuses: &[i32]) {
        let euros = || text(&self.net.total(payer, "EUR")).replace(".00", "").parse::<u32>();
        let (before, order) = (euros().unwrap(), format!("{command} 1 EUR --id {id} --wait paid"));
        let timeout = if statuses == [0] { 60 } else { 3 };
        let ended = self.through(lie, |url| {
            self.net.run(&format!("--wallet {payer} --node {url} --timeout {timeout} {order}"))
        });
        assert!(ended.status.is_some_and(|it| statuses.contains(&it)), "{id}: {ended:?}");
        if ended.status == Some(0) {
            assert_eq!(euros(), Ok(before - 1), "{id}");
        }
        let outcome = self.net.by(payer, &order);
        assert!(["paid", "settled"].contains(&text(&outcome["status"])), "{id}: {outcome}");
        assert_eq!(euros(), Ok(before - 1), "{id}");
    }
}

fn nothing_false_is_read(trial: &Trial) {
    let truth = trial.in_new_home(|home| trial.read_through(home, Lie::default()));
    assert!(truth.iter().all(Option::is_some), "{truth:?}");
    assert_eq!(truth[0].as_deref(), Some("[9700, 9700, 0, 0]"));
    let methods = Vec::from_iter(trial.asked.lock().unwrap().keys().copied());

    // The forgery lacks nothing but the validators' votes.
    let forgery = trial.forgery("alice", "unpaid");
    let believed = trial.in_new_home(|it| trial.read_through(it, forgery.as_final(&[Alice, Bob])));
    assert_eq!(believed[0], Some(format!("[{}, 9700, 0, 0]", 9700 + WINDFALL)));

    let renaming = Lie::alter("state_getMetadata", |it| {
        *it = json!(text(it).replace(&hex::encode("Admitted"), &hex::encode("Admitter")));
    });
    let shortening = Lie::alter("state_getKeysPaged", |it| drop(it.as_array_mut().unwrap().pop()));
    let mut lies = vec![
        ("no votes", forgery.as_final(&[])),
        ("too few votes", forgery.as_final(&[Alice])),
        ("one vote twice", forgery.as_final(&[Alice, Alice])),
        ("strangers' votes", forgery.as_final(&[Charlie, Dave])),
        ("a forged best block", forgery.as_best()),
        ("a forged parachain", forgery.as_parachain()),
        ("proofs without their shortest node", leaving_out_a_node(|_| 0)),
        ("proofs without their longest node", leaving_out_a_node(|count| count - 1)),
        ("metadata that hides payments", renaming),
        ("lists without their last key", shortening),
        ("another transfer", trial.swapping_transfers()),
        ("no bodies", Lie::alter("chain_getBlock", |it| *it = Value::Null)),
    ];
    lies.extend(methods.into_iter().map(|method| (method, garbling(method))));
    for (name, lie) in lies {
        trial.in_new_home(|home| {
            for (told, truth) in trial.read_through(home, lie).iter().zip(&truth) {
                assert!(told.is_none() || told == truth, "{name}: {told:?}, and not {truth:?}");
            }
            assert_eq!(trial.runtime.block_on(trial.read(home, &[])), truth, "after {name}");
        });
    }
}

fn no_outcome_is_false(trial: &Trial, stuck: Lie) {
    let pay = |payer, id, lie, statuses| trial.pay(payer, "pay issuer", id, lie, statuses);
    let refusing = Lie::rewrite(|method, _, answer| match method {
        SUBMIT => rpc_error(1010, "Transaction has a bad signature"),
        _ => Ok(answer),
    });
    thread::scope(|scope| {
        scope.spawn(|| {
            pay("alice", "relayed", Lie::default(), &[0]);
            pay("alice", "passed-on", refusing, PAID_OR_UNKNOWN);
            pay("alice", "stuck", stuck, UNKNOWN);
        });
        scope.spawn(|| {
            let withdraw = |id: &str, show: fn(&Forgery) -> Lie| {
                let lie = Lie::dropping_calls(show(&trial.forgery("bob", id)));
                trial.pay("bob", "withdraw", id, lie, UNKNOWN);
            };
            withdraw("forged-best", Forgery::as_best);
            withdraw("forged-final", |forgery| forgery.as_final(&[Alice]));
            withdraw("forged-parachain", Forgery::as_parachain);
        });
        pay("carol", "dropped", Lie::dropping_calls(Lie::default()), UNKNOWN);
        pay("carol", "version", garbling("state_getRuntimeVersion"), UNKNOWN);
        pay("carol", "nonce", garbling("system_accountNextIndex"), PAID_OR_UNKNOWN);
    });
}

#[test]
fn no_altered_reply_makes_a_wallet_report_a_wrong_balance_or_outcome() {
    let (net, runtime) = (Machine::default(), Runtime::new().unwrap());
    net.run("devnet up --validators 2 --executors 1 --backend cpu").ok();
    thread::scope(|scope| {
        for payer in ["alice", "bob", "carol"] {
            let net = &net;
            scope.spawn(move || {
                net.by("issuer", &format!("issue {payer} 100 EUR"));
                net.by(payer, "refresh EUR");
            });
        }
    });
    let honest = runtime.block_on(net.client());
    let [stuck, stuck_too] = [(); 2].map(|()| runtime.block_on(Lie::stuck(&honest)));
    let since = Instant::now();
    let [first, last] = [1, 2].map(|euros| {
        let payment = net.by("alice", &format!("pay issuer {euros} EUR"));
        payment["block"].as_u64().unwrap() as BlockNumber
    });
    let readers = ["alice", "auditor"].map(|name| net.keys(name));
    let trial =
        Trial { net, runtime, honest, readers, span: (first, last), asked: Mutex::default() };

    nothing_false_is_read(&trial);
    no_outcome_is_false(&trial, stuck);

    // An old final block is true of its own time, which the wallet names.
    let least = since.elapsed().as_secs();
    let old = trial.through(stuck_too, |url| {
        trial.net.run(&format!("--wallet alice --node {url} balance EUR"))
    });
    assert!(least <= 60 || old.stderr.contains("the last final block is"), "{old:?}");
    let old = old.ok();
    assert!(old["total"] == "100.00" && old["block_age_seconds"].as_u64() >= Some(least), "{old}");
    assert_eq!(trial.net.total("alice", "EUR"), "94.00");

    let asked = trial.asked.lock().unwrap();
    assert!(asked.values().all(|is_altered| *is_altered), "a reply was never altered: {asked:?}");
}
