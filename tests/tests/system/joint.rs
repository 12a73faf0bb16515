//! Joint programs, with a process for each party.

mod executors;
mod exposure;
mod pooling;
mod quote;
mod refusals;
mod stops;

use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    fs,
    ops::{Deref, Range},
    path::PathBuf,
    process::Child,
};
use tacit_client::{Address, Call, Client};
use tacit_programs::{
    RunId,
    joint::{Head, JointRun, Message, Post, Round},
};
use tacit_tests::*;
use tokio::runtime::Runtime;

/// The seller's file and the buyer's, each after its name.
const FILES: [(&str, &str); 2] = [
    ("prices.csv", "item,price\nbolt,0.25\nnut,0.10\nhinge,19.99\n"),
    ("order.csv", "item,quantity\nhinge,3\nbolt,40\n"),
];
const EXECUTORS: Range<usize> = 0..3;

/// What those files come to.
fn small_quote() -> Value {
    json!({ "total": [69.97] })
}

fn write_files(home: &Machine) {
    FILES.iter().for_each(|(name, rows)| home.write(name, rows));
}

/// A run of `quote`, which its seller proposes.
pub fn propose_quote(home: &Machine, [seller, buyer]: [&str; 2]) -> RunId {
    let parties = format!("--party seller={seller} --party buyer={buyer}");
    text(&home.by(seller, &format!("program propose quote {parties}"))["id"]).parse().unwrap()
}

/// The arguments with which `wallet` agrees to a run.
fn join(wallet: &str, id: RunId, file: &str) -> String {
    format!("--wallet {wallet} program join {id} --input {file} --yes")
}

/// Starts the seller and the buyer of a small quote.
fn start_both(home: &Machine, id: RunId, parties: [&str; 2]) -> [Child; 2] {
    [0, 1].map(|at| home.start(&format!("--timeout 180 {}", join(parties[at], id, FILES[at].0))))
}

#[track_caller]
fn both_read_the_quote(parties: [Child; 2]) {
    for party in parties {
        assert_eq!(Ended::of(party).ok()["outputs"], small_quote());
    }
}

/// Takes a seller and a buyer through a whole run.
pub fn run_small_quote(home: &Machine, parties: [&str; 2]) -> RunId {
    write_files(home);
    let id = propose_quote(home, parties);
    both_read_the_quote(start_both(home, id, parties));
    id
}

/// Commits `wallet` to this `body` as its key shares, and uploads nothing.
pub async fn post_keys(home: &Machine, wallet: &str, id: RunId, body: &[u8]) -> (Post, Message) {
    let (client, keys) = (home.client().await, home.keys(wallet));
    let (signer, at) = (keys.signer().unwrap(), client.finalized().await.unwrap());
    let run = at.joint_run(id).await.unwrap().unwrap();
    let (round, party) = (Round::Keys, run.position(&keys.address()).unwrap());
    let message = Message::new(run.hash(), round, party, body);
    let mut post = Post { round, party, hash: message.hash, signature: [0; 64] };
    post.signature = signer.sign(&post.signed(&client.genesis(), &run.hash())).0;

    let nonce = client.next_nonce(&keys.address()).await.unwrap();
    let call = Call::PostMessage { run: id, post: post.clone() };
    let extrinsic = client.sign(signer, call, nonce, at.block).await.unwrap();
    pool_answer(&client, &extrinsic).await.unwrap();
    (post, message)
}

/// A development network, and a view of its chain and its depots' folders.
struct Net {
    client: Client,
    runtime: Runtime,
    network: Value,
    home: Machine,
}

impl Deref for Net {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.home
    }
}

impl Net {
    fn up() -> Self {
        let (home, runtime) = (Machine::default(), Runtime::new().unwrap());
        let network = home.run("devnet up --backend cpu").ok();
        write_files(&home);
        Self { client: runtime.block_on(home.client()), runtime, network, home }
    }

    /// The run `id` at the best block.
    fn joint_run(&self, id: RunId) -> JointRun<Address> {
        let read = self.client.read_best(|best| async move { best.joint_run(id).await });
        self.runtime.block_on(read).unwrap().unwrap()
    }

    /// Another machine, with the phrase of `wallet` and the small quote's files.
    fn restore(&self, wallet: &str) -> Machine {
        let phrase = self.keys(wallet).phrase().unwrap().words();
        let restored = Machine::restored(&self.network, wallet, &phrase);
        write_files(&restored);
        restored
    }

    /// The files that the depots of these `executors` keep for `owner`, by name.
    fn stored(&self, executors: Range<usize>, owner: Address) -> BTreeMap<String, PathBuf> {
        let folder = |at| format!("devnet/executor-{at}/depot/v1/{}", hex::encode(owner.0));
        let folders = executors.filter_map(|at| fs::read_dir(self.path().join(folder(at))).ok());
        let files = folders.flatten().map(Result::unwrap);
        files.map(|file| (file.file_name().into_string().unwrap(), file.path())).collect()
    }

    /// The body of a message, if it is posted and those depots have all of it between them.
    fn body(&self, executors: Range<usize>, id: RunId, round: Round, party: u8) -> Option<Vec<u8>> {
        let run = self.joint_run(id);
        let files = self.stored(executors, run.proposal.parties[usize::from(party)].account);
        let read = |hash: [u8; 32]| Some(fs::read(files.get(&hex::encode(hash))?).unwrap());
        let head = Head::read(&read(run.post(round, party)?.hash)?, &run.hash(), round, party);
        Some(head.unwrap().parts.into_iter().map(read).collect::<Option<Vec<_>>>()?.concat())
    }
}
