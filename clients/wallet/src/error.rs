//! Every way that a wallet can fail. No message holds a secret.

use crate::{Address, ListName, Missing};
use std::{io, path::PathBuf};
use tacit_programs::{ReaderError, RunId};
use tacit_protocol::{BlockNumber, MAX_CIRCLES};

/// What a failure means for the money.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A fault in Tacit or on this machine, or a check that failed.
    Fault,
    /// Bad input. Nothing was sent.
    Input,
    /// The ledger's rules forbid it. Nothing moved.
    Refused,
    /// The network is unreachable, or the outcome is not yet known. Repeating an order is safe.
    Unknown,
}

impl Cause {
    /// The number that the command line and the service give it.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Fault => 1,
            Self::Input => 2,
            Self::Refused => 3,
            Self::Unknown => 4,
        }
    }
}

/// A wallet's failure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("there is no wallet named {0:?}")]
    UnknownWallet(String),
    #[error("a wallet named {0:?} exists already")]
    WalletExists(String),
    #[error("wrong passphrase")]
    WrongPassphrase,
    #[error("there is no asset named {0:?}")]
    UnknownAsset(String),
    #[error(
        "the ID {0:?} was already used for a payment with another payee, amount, asset, reference or memo"
    )]
    IdConflict(String),
    #[error("the ID {0:?} was used, and its amount cannot be checked here; ask an archive node")]
    Unchecked(String),
    #[error(
        "this wallet cannot tell whether that was paid before: {0}; if you are sure that it was not, say so (--assume-new)"
    )]
    CannotTell(String),
    #[error(
        "the same amount to the same payee may still be paid under the ID {0:?}: finish that payment with its ID, or cancel it"
    )]
    Unresolved(String),
    #[error(
        "this wallet has sent no payment with the ID {0:?}; if another device did, cancel it there"
    )]
    NeverSent(String),
    #[error("this wallet has no payment with the ID {0:?}")]
    UnknownPayment(String),
    #[error("this account has no recent list named {0}")]
    UnknownList(ListName),
    #[error("no list of this account has a payment with the ID {0:?}")]
    UnknownLine(String),
    #[error("this account has no standing order with the ID {0:?}")]
    UnknownStandingOrder(String),
    #[error(
        "{1} has the ID {0:?} already, with another payee, amount, text or day; change or cancel it there"
    )]
    ListedOtherwise(String, ListName),
    #[error(
        "{1} would change or renew the standing order {0:?}; approve or reject that list first"
    )]
    OrderUndecided(String, ListName),
    #[error("{1} may still pay {0:?}, so it must be cancelled there (`tacit scheduled cancel`)")]
    StillListed(String, ListName),
    #[error("{0} was not approved: {1}; if that is as it should be, say so (--accept-doubts)")]
    DoubtfulList(ListName, String),
    #[error(
        "only an owner of the account may do that; for a joint account, name that owner's wallet with --as"
    )]
    NotOwner,
    /// A request's signer does not speak for its payee.
    #[error(
        "{signer} cannot sign a request for {payee}: the network shows it as neither an owner of that account nor a delegate that may pay"
    )]
    CannotSignRequest {
        /// That signer.
        signer: Address,
        /// That payee.
        payee: Address,
    },
    #[error("there is no circle named {0:?}")]
    UnknownCircle(String),
    #[error("there is no program named {0:?}")]
    UnknownProgram(String),
    #[error(
        "the program {program:?} sends its public inputs ({}) without encryption, so nothing was sent; if you agree to that, say so (--yes)",
        .inputs.join(", ")
    )]
    PublicInputs { program: String, inputs: Vec<String> },
    #[error("the network does not know {0}, or has forgotten it")]
    UnknownRun(RunId),
    #[error(
        "{0:?} is a joint program, which several parties run: start with `tacit program propose`"
    )]
    JointProgram(String),
    #[error("{0:?} has no roles, so one party runs it alone, with `tacit program run`")]
    NotJoint(String),
    #[error("the text of the program {0:?} does not compile to what its author registered")]
    UnreadableProgram(String),
    #[error("this account is no party of {0}")]
    NotParty(RunId),
    #[error("{0}")]
    Table(String),
    #[error(
        "this account has committed to other rows for {0}, and cannot send a second version; give the file that it joined with, or decline the run"
    )]
    OtherRows(RunId),
    #[error(
        "this wallet has not shown you what {0} comes to, so nothing was sent; see it with `tacit program result {0}`"
    )]
    NotShown(RunId),
    #[error(
        "{0} does not say that this account owes anything; to pay for it anyway, give a payee, an amount and an asset"
    )]
    NothingOwed(RunId),
    #[error("wrong key: {0}")]
    WrongKey(String),
    #[error(transparent)]
    Rows(ReaderError),
    #[error(transparent)]
    Banking(#[from] tacit_banking::Error),
    #[error("this wallet is view-only, and cannot sign")]
    ViewOnly,
    #[error(
        "a joint account has no key of its own; where one owner can sign, name its wallet with --as"
    )]
    Joint,
    #[error(
        "the account has new keys since this view-only wallet was made; ask its owner for a new one"
    )]
    StaleView,
    #[error("this account is registered with the keys of another phrase")]
    OtherPhrase,

    #[error("insufficient funds: {needed} is needed, and the {place} holds {held}")]
    InsufficientFunds { needed: String, held: String, place: &'static str },
    #[error("this wallet is not registered; run `tacit register` first")]
    NotRegistered,
    #[error("the {role} {address} is not registered on this network")]
    CounterpartyNotRegistered { role: &'static str, address: Address },
    #[error("only {issuer} may issue {asset}, or act as its issuer")]
    NotIssuer { asset: String, issuer: Address },
    #[error("that would pass the asset's cap: at most {0} more can be issued")]
    CapExceeded(String),
    #[error("an asset named {0} exists already, with other terms")]
    AssetExists(String),
    #[error("another circle named {0:?} exists already")]
    CircleExists(String),
    #[error("{account} is no member of the circle {circle}")]
    NotInCircle { circle: String, account: Address },
    #[error(
        "the circle {0} is not active: {1} of its members have yet to run `tacit circle join {0}`"
    )]
    CircleInactive(String, usize),
    #[error("an account can be in at most {MAX_CIRCLES} circles; leave one first")]
    TooManyCircles,
    #[error("another program named {0:?} exists already, and a program never changes")]
    ProgramExists(String),
    #[error("the program {0:?} is retired: it takes no new runs, and its name is not used again")]
    ProgramRetired(String),
    #[error("only the author of the program {0:?}, or a motion of the members, can retire it")]
    NotAuthor(String),
    #[error("{0} failed: {1}")]
    RunFailed(RunId, &'static str),
    #[error("{0} failed: {1}")]
    RunEnded(RunId, String),
    #[error("the issuer of {asset} has {what} {account}")]
    Stopped { asset: String, account: Address, what: &'static str },
    #[error("this wallet is not the auditor of {0}")]
    NotAuditor(String),
    #[error(
        "the auditor {0} has not handed this wallet its secrets, and some of the money is under them"
    )]
    NoHandover(Address),
    #[error(
        "no forced transfer from {0} is ordered now; any earlier one was carried out or cancelled"
    )]
    NoOrder(Address),
    #[error("the offer is no longer open: it is {0}")]
    OfferClosed(crate::SwapStatus),
    #[error("{0} is no delegate of this account, or its mandate does not cover that")]
    NoMandate(Address),
    #[error("the wallet can spend exactly {held}, and not {stated}")]
    NotExactly { stated: String, held: String },
    #[error("that would pass the daily limit of {limit}: {left} is left until midnight UTC")]
    OverBudget { limit: String, left: String },
    #[error("{0} cannot be approved, because {1}")]
    Unapprovable(ListName, String),
    #[error("{0} {1}")]
    NotPayable(ListName, &'static str),
    #[error("the payment was cancelled")]
    Cancelled,
    #[error("the network refused: {0}")]
    Refused(tacit_client::Refusal),

    #[error(transparent)]
    Client(#[from] tacit_client::Error),
    #[error("no network is set: pass --node URL, or run `tacit devnet up`")]
    NoNetwork,
    #[error(
        "the network is busy: its pool or its queue is full, or the sponsor's quota is used up"
    )]
    Busy,
    #[error("this needs the owners' approvals: each runs `tacit joint approve` on {0:?}")]
    NeedsApproval(PathBuf),
    #[error(
        "{0} waits for approval: an owner gives it with `tacit approvals approve {0}`, or in the web wallet"
    )]
    AwaitsApproval(ListName, PathBuf),
    #[error("{0} is approved, and its senders have yet to pay it")]
    LeftToSenders(ListName),
    #[error("the payment {0:?} is due and stays in its list, unpaid: {1}")]
    Unpaid(String, String),
    #[error("the payment {0:?} is missed: {1}; `tacit scheduled change` gives it a new day")]
    Missed(String, String),
    #[error("the node has an older key for {0} than this wallet has seen")]
    OldKey(Address),
    #[error("block {0} is not final")]
    NotFinal(BlockNumber),
    #[error("the node has pruned the state of block {0}; ask an archive node")]
    NotArchive(BlockNumber),
    #[error("the network has stopped finalizing blocks")]
    Stalled,
    #[error("the node's latest blocks change the answer, and they are not final yet")]
    Unconfirmed,
    #[error("this wallet is confirming a cycle, and holds its other payments back for a moment")]
    Confirming,
    #[error("timed out waiting for the network")]
    TimedOut,
    #[error("{0}; the payment may have been made all the same")]
    MayBePaid(Box<Error>),
    #[error(
        "this payment was sent before the chain's ID window, so only an archive can tell its outcome"
    )]
    PastWindow,
    #[error(
        "the payment {0:?} was handed to other signers, who can still send it; this wallet cannot take it back"
    )]
    HandedOver(String),
    #[error(
        "the payment {0:?} is no longer sent, but only its own signer can end it: repeat this with the same --as, or without one, as when it was sent"
    )]
    OtherSigner(String),
    #[error("the node has pruned block {0}, which holds this payment; ask an archive node")]
    Pruned(BlockNumber),
    #[error("{missing}; ask one, or start the period on {first_whole} or later")]
    Incomplete { missing: Missing, first_whole: chrono::NaiveDate },
    #[error(
        "only {usable} of {executors} executors have announced a depot that this machine can use"
    )]
    NoDepots { usable: usize, executors: usize },
    #[error("the bytes of {0} did not reach a majority of executors, so run it again: {1}")]
    Undelivered(RunId, String),
    #[error("{0} has not ended yet; ask again with `tacit program result {0}`")]
    StillQueued(RunId),
    #[error("{0} still waits for {1}; go on later with `tacit program join {0}`")]
    RunWaits(RunId, String),
    #[error("no executor serves the results of {0}: they are unreachable, or the results expired")]
    ResultsUnavailable(RunId),

    #[error("the node served {0}; use a node that you trust")]
    Untrusted(String),
    #[error(
        "the node served an allowance that this wallet's note does not open; use a node that you trust, and if that agrees, run `tacit refresh`"
    )]
    ForeignNote,
    #[error(
        "the node says that {auditor} audits {asset}, and the last auditor did not name it; confirm that with the consortium, then run `tacit asset accept-auditor`"
    )]
    AuditorChanged { asset: String, auditor: Address },
    #[error("{0}")]
    Disproved(String),
    #[error(
        "this wallet has halted: a node served a balance that fails the wallet's check; \
         move to a node that you trust, then run `tacit wallet resume`"
    )]
    Halted,
    #[error("the results of {0} are withheld: {1}")]
    Withheld(RunId, String),
    #[error(
        "this account has committed to another message in {0} than this wallet makes, so it sends no more"
    )]
    OtherMessage(RunId),
    #[error("this home lacks the network's {0} proving key; `tacit network install-keys` adds it")]
    NoProvingKey(&'static str),
    #[error(transparent)]
    KeyCache(#[from] tacit_circuits::keys::CacheError),
    #[error(transparent)]
    Prove(#[from] tacit_circuits::ProveError),
    #[error("cannot use {0:?}: {1}")]
    File(PathBuf, #[source] io::Error),
    #[error("{0:?} is damaged: {1}")]
    Damaged(PathBuf, String),
    #[error("{0:?} has format version {1}, which needs a newer Tacit")]
    NewerFormat(PathBuf, u32),
    #[error("cannot use the journal {0:?}: {1}")]
    Journal(PathBuf, #[source] rusqlite::Error),
    #[error(
        "the journal {0:?} is damaged; `tacit wallet rebuild` sets it aside, and reads the history from the chain"
    )]
    DamagedJournal(PathBuf),
}

impl Error {
    /// What this means for the money.
    pub fn cause(&self) -> Cause {
        use Error::*;
        match self {
            Client(error) => client_cause(error),
            Invalid(_)
            | UnknownWallet(_)
            | WalletExists(_)
            | WrongPassphrase
            | UnknownAsset(_)
            | IdConflict(_)
            | Unchecked(_)
            | CannotTell(_)
            | Unresolved(_)
            | NeverSent(_)
            | UnknownPayment(_)
            | UnknownList(_)
            | UnknownLine(_)
            | UnknownStandingOrder(_)
            | ListedOtherwise(..)
            | OrderUndecided(..)
            | StillListed(..)
            | DoubtfulList(..)
            | NotOwner
            | CannotSignRequest { .. }
            | UnknownCircle(_)
            | UnknownProgram(_)
            | PublicInputs { .. }
            | UnknownRun(_)
            | JointProgram(_)
            | NotJoint(_)
            | UnreadableProgram(_)
            | NotParty(_)
            | Table(_)
            | OtherRows(_)
            | NotShown(_)
            | NothingOwed(_)
            | WrongKey(_)
            | Rows(_)
            | Banking(_)
            | ViewOnly
            | Joint
            | StaleView
            | OtherPhrase => Cause::Input,
            InsufficientFunds { .. }
            | NotRegistered
            | CounterpartyNotRegistered { .. }
            | NotIssuer { .. }
            | CapExceeded(_)
            | AssetExists(_)
            | CircleExists(_)
            | NotInCircle { .. }
            | CircleInactive(..)
            | TooManyCircles
            | ProgramExists(_)
            | ProgramRetired(_)
            | NotAuthor(_)
            | RunFailed(..)
            | RunEnded(..)
            | Stopped { .. }
            | NotAuditor(_)
            | NoHandover(_)
            | NoOrder(_)
            | OfferClosed(_)
            | NoMandate(_)
            | NotExactly { .. }
            | OverBudget { .. }
            | Unapprovable(..)
            | NotPayable(..)
            | Cancelled
            | Refused(_) => Cause::Refused,
            NoNetwork
            | NeedsApproval(_)
            | AwaitsApproval(..)
            | LeftToSenders(_)
            | Unpaid(..)
            | Missed(..)
            | OldKey(_)
            | NotFinal(_)
            | NotArchive(_)
            | Busy
            | Stalled
            | Unconfirmed
            | Confirming
            | TimedOut
            | MayBePaid(_)
            | PastWindow
            | HandedOver(_)
            | OtherSigner(_)
            | Pruned(_)
            | Incomplete { .. }
            | NoDepots { .. }
            | Undelivered(..)
            | StillQueued(_)
            | RunWaits(..)
            | ResultsUnavailable(_) => Cause::Unknown,
            Untrusted(_)
            | ForeignNote
            | AuditorChanged { .. }
            | Disproved(_)
            | Halted
            | Withheld(..)
            | OtherMessage(_)
            | NoProvingKey(_)
            | KeyCache(_)
            | Prove(_)
            | File(..)
            | Damaged(..)
            | NewerFormat(..)
            | Journal(..)
            | DamagedJournal(_) => Cause::Fault,
        }
    }

    /// This error, after a payment may have left. Any other cause would promise that nothing moved.
    pub(crate) fn after_sending(self) -> Self {
        if self.cause() == Cause::Unknown { self } else { Self::MayBePaid(self.into()) }
    }

    /// What to report when a check fails at the best block, which a node can forge. The same check must fail
    /// `at_final` too.
    pub(crate) fn confirmed_by<T>(at_final: Result<T>) -> Self {
        at_final.err().unwrap_or(Self::Unconfirmed)
    }

    /// Whether waiting may mend it.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Busy | Self::Stalled | Self::Unconfirmed | Self::Confirming | Self::OldKey(_)
        ) || matches!(self, Self::Client(error) if error.is_transient())
    }
}

fn client_cause(error: &tacit_client::Error) -> Cause {
    use tacit_client::Error::*;
    match error {
        BadUrl(_) | WrongChain { .. } => Cause::Input,
        Unreachable(_) | Rpc { .. } => Cause::Unknown,
        Incompatible(_) => Cause::Fault,
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
