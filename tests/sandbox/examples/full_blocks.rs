//! Fills a block of each runtime with each costly call, and times it with no proof cached.
//! `make bench-blocks` runs it.

use codec::Encode;
use frame_support::weights::constants::WEIGHT_REF_TIME_PER_MILLIS;
use std::time::Instant;
use tacit_sandbox::*;

/// Enough that a batch has the most cells.
const MEMBERS: usize = 64;
/// Calls that are proved between two attempts to overflow a block.
const STEP: usize = 8;

/// What a relay chain allows one block.
const VALIDATION_MILLIS: f64 = 2000.0;

fn millis<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e3)
}

/// Checks a block, and returns the time that took, the time allowed and the bytes that travelled.
type Check<'a, R> = &'a dyn Fn(&mut Chain<R>, &Authored) -> Result<(f64, f64, usize)>;

/// Adds to `calls` until they overflow a block, reports on that block, and returns the rest.
fn fill<R: Runtime>(
    chain: &mut Chain<R>,
    check: Check<R>,
    name: &str,
    mut calls: Vec<Extrinsic>,
    mut next: impl FnMut(&Chain<R>) -> Extrinsic,
) -> Result<Vec<Extrinsic>> {
    let authored = loop {
        let authored = chain.author(&calls)?;
        if authored.outcomes.len() < calls.len() {
            break authored;
        }
        calls.extend((0..STEP).map(|_| next(chain)));
    };
    authored.outcomes.iter().try_for_each(|&done| done.map_err(|why| format!("{why:?}")))?;
    let (taken, allowed, bytes) = check(chain, &authored)?;
    let (count, weight) =
        (authored.outcomes.len(), chain.weight()?.ref_time() / WEIGHT_REF_TIME_PER_MILLIS);
    let (runtime, share, megabytes) = (R::NAME, taken / allowed, bytes as f64 / 1e6);
    println!(
        "| {runtime} | {name} | {count} | {weight} | {taken:.0} | {share:.2} | {megabytes:.2} |"
    );
    Ok(calls.split_off(count))
}

fn measure<R: Runtime>(chain: &mut Chain<R>, check: Check<R>) -> Result {
    let mut members = Vec::from_iter((0..).take(MEMBERS).map(Member::new));
    let accounts = Vec::from_iter(members.iter().map(Member::account));
    let mut newcomers = members.iter_mut();
    let mut register =
        |chain: &Chain<R>| newcomers.next().expect("not all fit a block").register(chain);
    let mut rest = fill(chain, check, "registrations", Vec::new(), &mut register)?;
    rest.extend(newcomers.map(|member| member.register(chain)));
    chain.include(&rest)?;
    chain.include(&[members[0].create_asset(chain)])?;

    // Paying nothing needs no funds, and costs the chain the same.
    let mut turn = 0;
    let mut pay = |chain: &Chain<R>| {
        turn += 1;
        members[(turn - 1) % MEMBERS].pay(chain, &accounts[turn % MEMBERS], 0)
    };
    let rest = fill(chain, check, "transfers", Vec::new(), &mut pay)?;
    let settlements = chain.settlements()?;
    let name = format!("settlements ({}), then transfers", settlements.len());
    let rest = fill(chain, check, &name, [settlements, rest].concat(), &mut pay)?;
    chain.include(&rest)?;
    chain.drain()?;

    let (payer, payees) = (&mut members[0], &accounts[1..=tacit_protocol::LARGE_BUNDLE]);
    let rest =
        fill(chain, check, "full bundles", Vec::new(), |chain| payer.pay_all(chain, payees, 0))?;
    chain.include(&rest)?;
    chain.drain()?;

    // Each has paid and been paid, so both cells that it reads are dense.
    let mut owners = members.iter_mut().skip(1);
    let refresh = |chain: &Chain<R>| owners.next().expect("not all fit a block").refresh(chain);
    fill(chain, check, "refreshes", Vec::new(), refresh).map(drop)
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
