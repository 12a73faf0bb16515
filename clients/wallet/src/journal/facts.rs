//! What a wallet remembers beside its payments.

use super::Journal;
use crate::{Address, error::Result};
use codec::{Decode, Encode};
use tacit_programs::{RunId, joint::Round};
use tacit_protocol::{AssetId, CircleId, Hash, ListId, PaymentId};

/// The name of a fact. It is stored in the clear, and its encoding is part of the journal's format.
#[derive(Encode)]
pub enum Fact {
    /// The key that an account was last seen with.
    Key(Address),
    /// The number and terms that an asset's name was first seen with.
    Asset(String),
    /// How much of an asset's activity has been read.
    Synced(AssetId),
    /// Whether the wallet has halted.
    Halted,
    /// A check that failed, by the hash of its ciphertext and expected value.
    Suspect(Hash),
    /// The digest that a program's name was first seen with.
    Program(String),
    /// The latest runs that were submitted from here.
    Runs,
    /// A run's decrypted result.
    Result(RunId),
    /// Why a run's result failed its check.
    Withheld(RunId),
    /// The auditor that an asset was last seen with, and the epoch of its key.
    Auditor(AssetId),
    /// The name that an asset's number was first seen with.
    AssetName(AssetId),
    /// The parts of an asset's activity that were passed over, because the node lacked them.
    Gaps(AssetId),
    /// The last day on which a budget was used for an asset, and how much of it.
    Spent(String, AssetId),
    /// How sure the journal is to hold all the account's own payments in an asset.
    Coverage(AssetId),
    /// The user's ID for a payment that another signer is to send.
    IdempotencyKey(PaymentId),
    /// How many times the user has given up on a payment.
    Cancellations,
    /// That count when the user last gave up on an ID, by its keyed hash.
    Cancelled(Hash),
    /// The runs of a list, by its keyed hash.
    FileRuns(Hash),
    /// The last block that may admit a payment which another signer has, by the keyed hash of its ID.
    HandedOver(Hash),
    /// That the account paid this ID, or this shortened one through a circle, in a block that the node had pruned.
    Unread(PaymentId),
    /// That the journal was migrated from version 2.
    Migrated,
    /// The end of the inbox pages that a joint wallet takes in before a holding's next debit.
    NotedPages(Address, AssetId),
    /// That the user agrees to send the public inputs of the program with this digest.
    PublicInputs(Hash),
    /// The slot that paid this shortened ID through a circle, if its memo does not name the ID.
    Slot(PaymentId),
    /// The cycle of a circle that a command has entered and not reported on, and the digest of that command's list.
    Entered(CircleId),
    /// The cycle for which payments in an asset are held back, and until when.
    Held(AssetId),
    /// That the user agrees to the joint run with this full hash and, until that ends, the table for it.
    Joined(Hash),
    /// The hash of this party's one message in a round of that run.
    Posted(Hash, Round),
    /// What this party has read of a joint run.
    JointResult(RunId),
    /// What that result says is owed.
    Owed(RunId),
    /// That the user has been shown that result.
    Shown(RunId),
    /// The lists that were ever read, each with the time of its end.
    Lists,
    /// What the chain last had of one.
    List(ListId),
    /// Its lines, unless they are unsound.
    ListContent(ListId),
    /// Which lines could not be paid, and which the user knows to be missed.
    ListNotes,
    /// The last sender of a list whose note the wallet had to replace, and when.
    SpoiltNote,
}

impl Journal {
    pub fn fact<T: Decode>(&self, fact: &Fact) -> Result<Option<T>> {
        Ok(self.select("SELECT key, sealed FROM facts WHERE key = ?", [fact.encode()])?.pop())
    }

    pub fn has_fact(&self, fact: &Fact) -> Result<bool> {
        self.with(|it| {
            it.prepare_cached("SELECT 1 FROM facts WHERE key = ?")?.exists([fact.encode()])
        })
    }

    /// Whether version 2 made this journal, or that of another of the wallet's signers.
    pub fn is_from_version_2(&self) -> Result<bool> {
        let siblings = self.siblings();
        let mut all = siblings.iter().map(|it| &**it).chain([self]);
        all.try_fold(false, |is_any, it| Ok(is_any || it.fact::<()>(&Fact::Migrated)?.is_some()))
    }

    pub fn set_fact(&self, fact: &Fact, value: &impl Encode) -> Result<()> {
        self.set_facts(std::slice::from_ref(fact), value)
    }

    pub fn remove_facts(&self, facts: &[Fact]) -> Result<()> {
        facts.iter().try_for_each(|fact| {
            self.with(|it| it.execute("DELETE FROM facts WHERE key = ?", [fact.encode()]).map(drop))
        })
    }

    /// Gives all of `facts` one `value`.
    pub fn set_facts(&self, facts: &[Fact], value: &impl Encode) -> Result<()> {
        if facts.is_empty() {
            return Ok(());
        }
        self.transact(|change| {
            let mut replace = change.prepare_cached("REPLACE INTO facts VALUES (?, ?)")?;
            facts.iter().try_for_each(|fact| replace.execute(self.row(fact, value)).map(drop))
        })
    }
}
