//! The file by which the remaining members agree to go on after a loss that no motion can repair.
//!
//! It proves, from the genesis hash alone, who the members were at the last final block. So anyone can check it
//! while every node is down, and long after that block's state is pruned.

use crate::{Error, Profile, Result, founding::explain, member_name};
use serde::{Deserialize, Serialize};
use tacit_client::{Client, Keypair, Trust, storage::key};
use tacit_finality::{Flaw, Follower, GenesisProof, Justified, ProvenState};
use tacit_protocol::*;
use tacit_wallet::{Address, Document, is_signed, scale};

type Roster = Vec<Seat<Address>>;

fn roster_key() -> Vec<u8> {
    key("Members", "Roster").into()
}

fn refuse<T>(why: impl std::fmt::Display) -> Result<T> {
    Err(Error::Invalid(format!("this checkpoint cannot be used: {why}")))
}

/// A checkpoint, with its proofs and the signatures so far.
#[derive(Serialize, Deserialize)]
pub struct SignedCheckpoint {
    #[serde(with = "scale")]
    checkpoint: Checkpoint<Address>,
    #[serde(with = "scale")]
    proofs: Proofs,
    #[serde(with = "scale")]
    signatures: Vec<Signature>,
}

impl Document for SignedCheckpoint {
    const KIND: &str = "checkpoint";
    const MAX_BYTES: u64 = 64 << 20;
}

#[derive(Clone, codec::Encode, codec::Decode)]
struct Proofs {
    genesis: GenesisProof,
    /// Each change of voters, and then the last final block.
    blocks: Vec<Justified>,
    /// A storage proof of the roster there.
    roster: Vec<Vec<u8>>,
}

impl Proofs {
    /// The checkpoint that takes the proven roster to what `change` makes of it, and that roster.
    fn checkpoint(
        &self,
        trust: &Trust,
        change: impl FnOnce(Roster) -> Result<Roster>,
    ) -> Result<(Checkpoint<Address>, Roster)> {
        let genesis = self.genesis.header.hash().0;
        if trust.genesis != Some(genesis) {
            return refuse("it is not of this home's network");
        }
        let unproven = |flaw| {
            Error::Invalid(match flaw {
                Flaw::Unconfirmed => {
                    "this checkpoint follows an earlier one, which this home must confirm first"
                        .into()
                }
                flaw => format!("the checkpoint's last block is unproven: {flaw}"),
            })
        };
        let first = self.genesis.clone().verify(genesis).map_err(unproven)?;
        let mut follower =
            Follower::new(vec![first], trust.checkpoints.clone()).expect("there is one set");
        if !self.blocks.is_sorted_by(|a, b| a.header.number < b.header.number) {
            return refuse("its blocks are out of order");
        }
        self.blocks.iter().try_for_each(|block| follower.follow(block)).map_err(unproven)?;
        let last = self.blocks.last().map_or(&self.genesis.header, |it| &it.header);
        let stored = ProvenState::new(last.state_root, self.roster.clone()).value(&roster_key());
        let old = stored.map_err(unproven)?.and_then(|it| codec::Decode::decode(&mut &it[..]).ok());
        let Some(old): Option<Roster> = old else { return refuse("the network has no members") };

        let (new, set) = (change(old.clone())?, follower.current());
        let is_seated = |seat: &Seat<Address>| {
            let fixed = |it: &Seat<Address>| (it.id, it.member.name.clone(), it.member.quota);
            old.iter().any(|it| fixed(it) == fixed(seat))
        };
        let members = Vec::from_iter(new.iter().map(|seat| seat.member.clone()));
        if !new.iter().all(is_seated) {
            return refuse("its members are not the network's, with their quotas");
        } else if let Err(flaw) = check_roster(&members) {
            return refuse(explain(flaw, &members));
        }
        let validators = new.iter().flat_map(|seat| &seat.member.validators);
        let voters =
            Vec::from_iter(validators.map(|it| it.grandpa).filter(|it| set.voters.contains(it)));
        if voters.is_empty() {
            return refuse("none of the present validators remains");
        } else if 2 * signers(&old, &new).len() < old.len() {
            return refuse("fewer than half of the members remain with their governors");
        }
        let checkpoint = Checkpoint {
            version: Version::V1,
            genesis,
            block: (last.number, last.hash().0),
            set_id: set.id,
            set_start: set.start,
            voters: BoundedVec::truncate_from(voters),
            roster: BoundedVec::truncate_from(new),
        };
        Ok((checkpoint, old))
    }
}

/// The members that keep their governors. Each must sign.
fn signers<'a>(old: &Roster, new: &'a [Seat<Address>]) -> Vec<&'a Member<Address>> {
    let is_kept = |seat: &&Seat<Address>| {
        old.iter().any(|it| (it.id, it.member.governor) == (seat.id, seat.member.governor))
    };
    new.iter().filter(is_kept).map(|seat| &seat.member).collect()
}

/// What a sound checkpoint says. Each list is of members' names.
#[derive(Serialize)]
pub struct Recovery {
    /// What the members compare it by.
    pub fingerprint: String,
    /// The last final block.
    pub block: BlockNumber,
    /// Those that it removes.
    pub removed: Vec<String>,
    /// Those that it gives other keys, each with the fingerprint of its public file.
    pub replaced: Vec<(String, String)>,
    /// Those that have signed.
    pub signed: Vec<String>,
    /// Those that have yet to.
    pub unsigned: Vec<String>,
}

impl SignedCheckpoint {
    /// A checkpoint at `client`'s last final block, `without` some members, and `with` others' new keys.
    pub async fn propose(
        client: &Client,
        trust: &Trust,
        without: &[String],
        with: &[Profile],
    ) -> Result<Self> {
        let (genesis, blocks, roster) = client.evidence_of(roster_key()).await?;
        let proofs = Proofs { genesis, blocks, roster };
        let (checkpoint, _) = proofs.checkpoint(trust, |mut roster| {
            let position = |roster: &Roster, name: &str| {
                let wanted = member_name(name)?;
                let found = roster.iter().position(|seat| seat.member.name == wanted);
                found.ok_or_else(|| Error::Invalid(format!("there is no member named {name:?}")))
            };
            for name in without {
                roster.remove(position(&roster, name)?);
            }
            for profile in with {
                let at = position(&roster, profile.name())?;
                let member = profile.to_member(roster[at].member.quota)?;
                if std::mem::replace(&mut roster[at].member, member) == roster[at].member {
                    return refuse(format!(
                        "the public file of {} has nothing new",
                        profile.name()
                    ));
                }
            }
            Ok(roster)
        })?;
        Ok(Self { checkpoint, proofs, signatures: Vec::new() })
    }

    /// Checks all that it says, and returns the roster that it replaces.
    fn verify(&self, trust: &Trust) -> Result<Roster> {
        let (due, old) = self.proofs.checkpoint(trust, |_| Ok(self.checkpoint.roster.to_vec()))?;
        if due == self.checkpoint {
            Ok(old)
        } else {
            refuse("it differs from what its proofs show")
        }
    }

    /// What it says, if it is sound.
    pub fn review(&self, trust: &Trust) -> Result<Recovery> {
        let (old, new, digest) =
            (self.verify(trust)?, &self.checkpoint.roster, self.checkpoint.digest());
        let name = |member: &Member<Address>| member.name.escape_ascii().to_string();
        let (signed, unsigned): (Vec<_>, Vec<_>) =
            signers(&old, new).into_iter().partition(|member| {
                self.signatures.iter().any(|it| is_signed(&member.governor, &digest, it))
            });
        let removed = old.iter().filter(|seat| new.iter().all(|it| it.id != seat.id));
        let replaced = new
            .iter()
            .filter(|seat| !old.contains(seat))
            .map(|seat| Ok((name(&seat.member), Profile::of(&seat.member).fingerprint()?)));
        Ok(Recovery {
            fingerprint: hex::encode(&digest[..16]),
            block: self.checkpoint.block.0,
            removed: removed.map(|seat| name(&seat.member)).collect(),
            replaced: replaced.collect::<Result<_>>()?,
            signed: signed.into_iter().map(name).collect(),
            unsigned: unsigned.into_iter().map(name).collect(),
        })
    }

    /// Adds a remaining `governor`'s signature.
    pub fn sign(&mut self, trust: &Trust, governor: &Keypair) -> Result<()> {
        let (old, address) = (self.verify(trust)?, governor.public_key().to_account_id());
        if signers(&old, &self.checkpoint.roster).iter().all(|member| member.governor != address) {
            return Err(Error::Invalid(format!("{address} is no remaining member's governor")));
        }
        let digest = self.checkpoint.digest();
        self.signatures.retain(|signature| !is_signed(&address, &digest, signature));
        self.signatures.push(governor.sign(&digest).0);
        Ok(())
    }

    /// The checkpoint, if it is sound, has every signature, and has the `fingerprint` that the user was told.
    pub fn confirmed(&self, trust: &Trust, fingerprint: &str) -> Result<&Checkpoint<Address>> {
        let recovery = self.review(trust)?;
        if !recovery.fingerprint.eq_ignore_ascii_case(fingerprint.trim()) {
            refuse("it has another fingerprint than the one that you gave")
        } else if !recovery.unsigned.is_empty() {
            refuse(format!("it lacks the signature of {}", recovery.unsigned.join(" and ")))
        } else if trust.voters.last().is_some_and(|it| it.id > self.checkpoint.set_id)
            && trust.checkpoints.iter().all(|it| it.digest() != self.checkpoint.digest())
        {
            refuse("this home has seen the network go on without it")
        } else {
            Ok(&self.checkpoint)
        }
    }
}
