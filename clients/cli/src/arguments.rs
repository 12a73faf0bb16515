//! The command line. Scripts rely on these names.

use crate::{
    commands::{
        accounts::AccountCommand,
        audit::AuditCommand,
        ceremony::CeremonyCommand,
        contacts::ContactCommand,
        controls::{ForceCommand, Frozen},
        custody::{DelegateCommand, JointCommand},
        evidence::{FundsCommand, ReceiptCommand},
        govern::GovernCommand,
        members::MemberCommand,
        network::NetworkCommand,
        pay_file::PayFile,
        serve::{Serve, TokenCommand, Ui},
        statement::Statement,
        swaps::SwapCommand,
        wallets::WalletCommand,
    },
    context::Context,
};
use clap::{Args, Parser, Subcommand, ValueEnum, builder::RangedI64ValueParser, value_parser};
use std::{ffi::OsString, net::SocketAddr, ops::RangeInclusive, path::PathBuf};
use tacit_devnet::{MAX_EXECUTORS, MAX_VALIDATORS};
use tacit_executor::backend::Choice;
use tacit_programs::RunId;
use tacit_wallet::{IdOrigin, Status};

const EXIT_STATUS: &str = "\
Exit status:
  0  done
  1  a fault in Tacit, or a check that failed
  2  bad input; nothing was sent
  3  refused by the ledger's rules; nothing moved
  4  the network is unreachable or the outcome is not yet known; repeat with the same --id";

/// Confidential payments: no node can read an amount or a balance.
#[derive(Parser)]
#[command(name = "tacit", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(flatten)]
    pub context: Context,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make, restore and manage wallets
    #[command(subcommand)]
    Wallet(WalletCommand),
    /// Publish this wallet's keys, so that it can pay and be paid
    Register,
    /// Replace this wallet's keys, which shuts out its view-only copies
    Rekey,
    /// Name other people's accounts
    #[command(subcommand)]
    Contact(ContactCommand),
    /// Pay confidentially
    Pay(Pay),
    /// Check a file of payments, and pay what is unpaid of it
    PayFile(PayFile),
    /// Send a received payment back, with its reference, at most once
    Return {
        /// The ID that history shows
        id: String,
        /// The status to wait for
        #[arg(long, value_enum, default_value_t = Wait::Settled)]
        wait: Wait,
        #[command(flatten)]
        history: UnseenHistory,
    },
    /// Give up on a payment that may still be paid, and wait until it has failed or turns out to be paid
    Cancel {
        /// The --id that it was sent with, or the ID that history shows; for a return, also the ID that it was given
        id: String,
    },
    /// Create money, as its issuer; the amount is public
    Issue {
        /// An SS58 address, or the name of a contact or a local wallet
        payee: String,
        #[command(flatten)]
        money: Money,
    },
    /// Move money from the public balance to the confidential one; the amount is public
    Deposit(Money),
    /// Move money from the confidential balance to the public one; the amount is public
    Withdraw(Money),
    /// Pay money back to its issuer, confidentially
    Redeem(Money),
    /// Destroy money from this wallet's balance, as its issuer; the amount is public
    Burn(Money),
    /// Make all received money spendable now; a payment does so when it must
    Refresh {
        /// The asset's name, such as EUR
        asset: String,
    },
    /// Exchange two assets with another account, both or neither
    #[command(subcommand)]
    Swap(SwapCommand),
    /// Show this wallet's balance
    Balance {
        /// The asset's name, such as EUR
        asset: String,
    },
    /// List this wallet's payments, newest first
    History {
        /// The asset's name, such as EUR
        asset: String,
    },
    /// Print a period's bookings, between its opening and closing balances
    Statement(Statement),
    /// Look up one payment
    Payment {
        /// The --id that it was sent with, or the ID that history shows
        id: String,
    },
    /// Show one payment to a third party
    #[command(subcommand)]
    Receipt(ReceiptCommand),
    /// Prove what this wallet can spend, and nothing else
    #[command(subcommand)]
    Funds(FundsCommand),
    /// Read an asset as its auditor, or check the chain as anyone
    #[command(subcommand)]
    Audit(AuditCommand),
    /// Stop an account from sending or receiving, as the issuer
    Freeze(Frozen),
    /// Lift a freeze
    Unfreeze(Frozen),
    /// Move an account's money, as issuer and auditor together
    #[command(subcommand)]
    Force(ForceCommand),
    /// Approve the calls of an account that has several owners
    #[command(subcommand)]
    Joint(JointCommand),
    /// Let other accounts act for this one
    #[command(subcommand)]
    Delegate(DelegateCommand),
    /// Create and list assets
    #[command(subcommand)]
    Asset(AssetCommand),
    /// Write, register and run programs on encrypted values
    #[command(subcommand)]
    Program(ProgramCommand),
    /// Open the web wallet
    Ui(Ui),
    /// Serve this wallet to other programs, over JSON-RPC
    Serve(Serve),
    /// Make and revoke the tokens that `serve` asks for
    #[command(subcommand)]
    Token(TokenCommand),
    /// Show the network's state
    Status,
    /// Sponsor, suspend and adopt accounts
    #[command(subcommand)]
    Account(AccountCommand),
    /// Make an organisation's keys, and list the members
    #[command(subcommand)]
    Member(MemberCommand),
    /// Found a network, or join one
    #[command(subcommand)]
    Network(NetworkCommand),
    /// Propose and vote; a proposal that is open already gets this member's vote
    #[command(subcommand)]
    Govern(GovernCommand),
    /// Run this member's node
    Node {
        /// Options for tacit-node, after --
        #[arg(last = true)]
        options: Vec<OsString>,
    },
    /// Export circuits to a snarkjs ceremony, and import its keys
    #[command(subcommand)]
    Ceremony(CeremonyCommand),
    /// Run a development network on this machine
    #[command(subcommand)]
    Devnet(DevnetCommand),
    /// Run an executor, with this member's key for it or else this wallet's
    Executor(Executor),
    /// Start a network, make confidential payments, and show who sees what
    Demo,
    /// Measure Tacit on this machine
    #[command(subcommand)]
    Bench(BenchCommand),
    /// Print a shell's completions for this command
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Pay {
    /// An SS58 address, or the name of a contact or a local wallet
    pub payee: String,
    #[command(flatten)]
    pub money: Money,
    /// A reference of up to 35 characters, for the payee and the auditor
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true)]
    pub reference: Option<String>,
    /// Cite this run of a program as the reference
    #[arg(long, value_name = "ID", conflicts_with = "reference")]
    pub run: Option<RunId>,
    /// A text of up to 140 characters, for the payee and the auditor
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub memo: Option<String>,
    /// Do not send it: print its call data, for another tool to sign within eight minutes
    #[arg(long, conflicts_with = "wait")]
    pub prepare: bool,
}

#[derive(Args)]
pub struct Money {
    /// In the asset's units, such as 12.50
    #[arg(allow_negative_numbers = true)]
    pub amount: String,
    /// The asset's name, such as EUR
    pub asset: String,
    /// Your name for this payment; an ID is paid at most once [default: a random one]
    #[arg(long)]
    pub id: Option<String>,
    /// The status to wait for
    #[arg(long, value_enum, default_value_t = Wait::Settled)]
    pub wait: Wait,
    #[command(flatten)]
    pub history: UnseenHistory,
}

#[derive(Args, Clone, Copy)]
pub struct UnseenHistory {
    /// If this wallet cannot see far enough back to know: this was not paid in that time
    #[arg(long)]
    pub assume_new: bool,
}

impl UnseenHistory {
    /// The origin of the ID for a command that was given `id`, or else makes one up.
    pub fn origin(self, id: Option<&str>) -> IdOrigin {
        IdOrigin::new(self.assume_new && id.is_some(), id.is_none())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Wait {
    /// A node has it
    Submitted,
    /// It is irrevocable
    Paid,
    /// Both balances are updated
    Settled,
}

impl From<Wait> for Status {
    fn from(wait: Wait) -> Self {
        match wait {
            Wait::Submitted => Self::Submitted,
            Wait::Paid => Self::Paid,
            Wait::Settled => Self::Settled,
        }
    }
}

#[derive(Subcommand)]
pub enum AssetCommand {
    /// Create an asset, on a development network
    Create(NewAsset),
    /// List the assets
    List,
    /// Replace an asset's auditor, as its issuer on a development network
    SetAuditor { asset: String, auditor: String },
    /// Trust an asset's new auditor, whom the last one did not name
    AcceptAuditor { asset: String, auditor: String },
}

#[derive(Args)]
pub struct NewAsset {
    /// Up to 12 letters and digits, such as USD
    pub name: String,
    /// Decimal places in one unit
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(..=i64::from(tacit_protocol::MAX_DECIMALS)))]
    pub decimals: u8,
    /// The most that may exist, in the asset's units [default: 2^64 - 1 minor units]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub cap: Option<String>,
    /// Who may issue it [default: this wallet]
    #[arg(long, value_name = "ACCOUNT")]
    pub issuer: Option<String>,
    /// Who can read all its payments and balances [default: nobody]
    #[arg(long, value_name = "ACCOUNT")]
    pub auditor: Option<String>,
}

#[derive(Subcommand)]
pub enum ProgramCommand {
    /// Check a program's text, and show its depth, parameters, keys and error bounds
    Check { file: PathBuf },
    /// Register a program; its name then means that program for good
    Register { name: String, file: PathBuf },
    /// List the registered programs
    List,
    /// Encrypt rows, have the executors run a program on them, and decrypt its outputs
    Run(Run),
    /// Show the outputs of one of this wallet's runs
    Result {
        /// The run's ID
        id: RunId,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// List the runs that were submitted from here, newest first
    Runs,
    /// Make a key under which others can contribute rows to this wallet's run
    Invite {
        /// The program's name
        name: String,
        /// The new file, to send to each contributor
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Encrypt rows for another's run; that reader can read all of them
    Contribute(Contribute),
}

#[derive(Args)]
pub struct Run {
    /// The program's name
    pub name: String,
    /// A CSV file with a column for each input
    #[arg(long, value_name = "FILE", required_unless_present = "contributions")]
    pub input: Option<PathBuf>,
    /// Another party's rows, which follow the input's; may repeat
    #[arg(long = "contribution", value_name = "FILE")]
    pub contributions: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct Contribute {
    /// The reader's invitation
    pub invitation: PathBuf,
    /// Who must have signed it: an SS58 address, or a local wallet's name
    #[arg(long, value_name = "ACCOUNT")]
    pub reader: String,
    /// A CSV file with a column for each input
    #[arg(long, value_name = "FILE")]
    pub input: PathBuf,
    /// The new file, to send to the reader
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
}

/// How to print rows
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

#[derive(Subcommand)]
pub enum DevnetCommand {
    /// Start or resume it in the background, and point this home at it
    Up {
        /// How many validators [default: 1]
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_VALIDATORS)))]
        validators: Option<u8>,
        /// How many executors [default: 3]
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_EXECUTORS)))]
        executors: Option<u8>,
        /// Where executors compute: auto, cpu or gpu [default: auto]
        #[arg(long)]
        backend: Option<Choice>,
        /// Run the parachain runtime under polkadot-omni-node, which stands in for the relay chain
        #[arg(long, conflicts_with = "validators")]
        parachain: bool,
    },
    /// Stop it, and keep its data
    Down,
}

#[derive(Args)]
pub struct Executor {
    /// Where to answer the other executors
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9955")]
    pub listen: SocketAddr,
    /// Where to serve /metrics and /health
    #[arg(long, value_name = "IP:PORT")]
    pub monitor: Option<SocketAddr>,
    /// Another executor's URL, on a network without members; may repeat
    #[arg(long = "peer", value_name = "URL")]
    pub peers: Vec<String>,
    /// auto: a hardware GPU, else the CPU; cpu; gpu: a hardware GPU, else software Vulkan
    #[arg(long, default_value = "auto")]
    pub backend: Choice,
    /// Where to take runs' bytes from wallets; port 0 is any free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
    pub depot_listen: SocketAddr,
    /// The URL of that depot, to announce on the chain [default: its address]
    #[arg(long, value_name = "URL")]
    pub depot_url: Option<String>,
    /// The most GiB of runs' bytes to keep, under the home
    #[arg(long, value_name = "GIB", default_value_t = 32, value_parser = value_parser!(u32).range(16..))]
    pub depot_quota: u32,
}

#[derive(Subcommand)]
pub enum BenchCommand {
    /// Measure throughput and latency on a network of its own, with simulated proofs
    Payments(PaymentsBench),
    /// Time an audit of 1,000 accounts and of 10,000, on a network of its own
    Audit {
        /// Take 100 and 1,000
        #[arg(long)]
        quick: bool,
    },
    /// Time a payroll, dry runs and opening a long history, on a network of its own
    Treasury {
        /// Take a tenth of each size
        #[arg(long)]
        quick: bool,
    },
    /// Time proving and verifying a payment, beside ark-groth16
    Prover {
        /// Take 3 rounds, not 11
        #[arg(long)]
        quick: bool,
    },
    /// Time a multiplication of ciphertexts, with its relinearisation and rescaling
    Ckks {
        /// Take 5 rounds, not 21; and with --gpu, 4 runs, not 64
        #[arg(long)]
        quick: bool,
        /// Also time a batch of `interest` runs on the GPUs, beside one CPU core
        #[arg(long)]
        gpu: bool,
    },
}

fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

#[derive(Args)]
pub struct PaymentsBench {
    /// Take one or two minutes: 100 clients and 600 payments
    #[arg(long)]
    pub quick: bool,
    /// How many clients [default: 1000]
    #[arg(long, value_parser = within(tacit_bench::CLIENTS))]
    pub clients: Option<u32>,
    /// How many payments in the main run [default: 100000]
    #[arg(long, value_parser = within(tacit_bench::PAYMENTS))]
    pub payments: Option<u32>,
    /// How many validators
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(MAX_VALIDATORS)))]
    pub validators: u8,
    /// How many executors
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(MAX_EXECUTORS)))]
    pub executors: u8,
    /// What executors compute on: auto, cpu or gpu
    #[arg(long, default_value = "auto")]
    pub backend: Choice,
    /// Make only these runs
    #[arg(long, value_name = "RUN", value_delimiter = ',', value_parser = tacit_bench::RUNS)]
    pub only: Vec<String>,
    /// The folder for the JSON and HTML reports
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub out: PathBuf,
}
