//! Fills a block of each runtime with each costly call, and times it with no proof cached.
//! `make bench-blocks` runs it.

use codec::Encode;
use frame_support::weights::constants::WEIGHT_REF_TIME_PER_MILLIS;
use std::time::Instant;
use tacit_sandbox::*;

/// Enough that a batch has the most cells, and that every kind of call overflows a block.
const MEMBERS: u8 = 64;
const REFRESHES: usize = 24;
const TRANSFERS: usize = 128;

/// What a relay chain allows one block.
const VALIDATION_MILLIS: f64 = 2000.0;

fn millis<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e3)
}

/// Checks a block, and returns the time that took, the time allowed and the bytes that travelled.
type Check<'a, R> = &'a dyn Fn(&mut Chain<R>, &Authored) -> Result<(f64, f64, usize)>;

/// Reports on the first block that `extrinsics` fill, and returns those that it left out.
fn fill<'a, R: Runtime>(
    chain: &mut Chain<R>,
    check: Check<R>,
    name: &str,
    extrinsics: &'a [Extrinsic],
) -> Result<&'a [Extrinsic]> {
    let authored = chain.author(extrinsics)?;
    let count = authored.outcomes.len();
    if count == extrinsics.len() || authored.outcomes.iter().any(|outcome| outcome.is_err()) {
        return Err(format!("{count} {name} did not fill a block, or not all succeeded").into());
    }
    let (taken, allowed, bytes) = check(chain, &authored)?;
    let weight = chain.weight()?.ref_time() / WEIGHT_REF_TIME_PER_MILLIS;
    let (runtime, share, megabytes) = (R::NAME, taken / allowed, bytes as f64 / 1e6);
    println!(
        "| {runtime} | {name} | {count} | {weight} | {taken:.0} | {share:.2} | {megabytes:.2} |"
    );
    Ok(&extrinsics[count..])
}

fn measure<R: Runtime>(chain: &mut Chain<R>, check: Check<R>) -> Result {
    let mut members = Vec::from_iter((0..MEMBERS).map(Member::new));
    let accounts = Vec::from_iter(members.iter().map(Member::account));
    let calls = Vec::from_iter(members.iter_mut().map(|member| member.register(chain)));
    let rest = fill(chain, check, "registrations", &calls)?;
    chain.include(rest)?;
    chain.include(&[members[0].create_asset(chain)])?;

    let issue = |account: &_| members[0].issue(chain, Clone::clone(account), 100);
    let calls = Vec::from_iter(accounts.iter().take(REFRESHES).map(issue));
    chain.include(&calls)?;
    chain.drain()?;
    let calls = Vec::from_iter(members.iter_mut().take(REFRESHES).map(|it| it.refresh(chain)));
    let rest = fill(chain, check, "refreshes", &calls)?;
    chain.include(rest)?;

    // Paying nothing needs no funds, and costs the chain the same.
    let mut turns = (0..accounts.len()).cycle();
    let mut top_up = |chain: &Chain<R>, waiting: &[Extrinsic]| {
        let pay = |at: usize| members[at].pay(chain, &accounts[(at + 1) % accounts.len()], 0);
        let new = turns.by_ref().take(TRANSFERS - waiting.len()).map(pay);
        Vec::from_iter(waiting.iter().cloned().chain(new))
    };
    let calls = top_up(chain, &[]);
    let rest = fill(chain, check, "transfers", &calls)?;
    let settlements = chain.settlements()?;
    let name = format!("{} settlements, then transfers", settlements.len());
    let calls = [settlements, top_up(chain, rest)].concat();
    fill(chain, check, &name, &calls).map(drop)
}

fn main() -> Result {
    let node = std::env::current_exe()?.with_file_name("../tacit-node");
    println!(
        "| Runtime | Filled with | Calls | Weight, ms | Checked in, ms | Of the time allowed | MB |"
    );
    println!("|---|---|---|---|---|---|---|");
    measure(&mut Chain::<Consortium>::new(&node)?, &|chain, authored| {
        let taken = millis(|| chain.import(authored))?;
        Ok((taken, Consortium::SLOT_MILLIS as f64, authored.block.encoded_size()))
    })?;

    let mut chain = Chain::<Parachain>::new(&node)?;
    let validator = Validator::of(&chain)?;
    measure(&mut chain, &|chain, authored| {
        let collation = chain.collate(authored)?;
        let taken = millis(|| validator.validate(&collation))?;
        chain.import(authored)?;
        Ok((taken, VALIDATION_MILLIS, collation.bytes()))
    })
}
