//! The command line. Scripts rely on these names.

use crate::{
    commands::{
        accounts::AccountCommand,
        activity::{DailyBalances, Filter},
        approvals::ApprovalsCommand,
        assets::AssetCommand,
        audit::AuditCommand,
        bench::BenchCommand,
        ceremony::CeremonyCommand,
        circles::CircleCommand,
        clear::Clear,
        contacts::ContactCommand,
        controls::{ForceCommand, Frozen},
        custody::{DelegateCommand, JointCommand},
        devnet::DevnetCommand,
        evidence::{FundsCommand, ReceiptCommand},
        executor::Executor,
        govern::GovernCommand,
        holders::HoldersCommand,
        members::MemberCommand,
        network::NetworkCommand,
        pay_file::PayFile,
        payment_options::{Route, UnseenHistory, Wait},
        payments::{Money, Pay},
        programs::ProgramCommand,
        recovery::RecoveryCommand,
        requests::RequestCommand,
        scheduled::ScheduledCommand,
        serve::{Serve, TokenCommand, Ui},
        standing_orders::StandingOrderCommand,
        statement::Statement,
        swaps::SwapCommand,
        wallets::WalletCommand,
        webhooks::WebhookCommand,
    },
    context::Context,
};
use clap::{Parser, Subcommand};
use std::ffi::OsString;

const EXIT_STATUS: &str = "\
Exit status:
  0  done
  1  a fault in Tacit, or a check that failed
  2  bad input, or a question that you must answer; nothing was sent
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
    /// Review and approve the payments that wait for an account's owners
    #[command(subcommand)]
    Approvals(ApprovalsCommand),
    /// List, change and cancel the payments that wait for their days
    #[command(subcommand)]
    Scheduled(ScheduledCommand),
    /// Pay the same amount every week or month
    #[command(subcommand)]
    StandingOrder(StandingOrderCommand),
    /// Send a received payment back, with its reference, at most once
    Return {
        /// The ID that history shows
        id: String,
        /// The status to wait for
        #[arg(long, value_enum, default_value_t = Wait::Settled)]
        wait: Wait,
        #[command(flatten)]
        history: UnseenHistory,
        #[command(flatten)]
        route: Route,
    },
    /// Ask to be paid, and see which requests are paid
    #[command(subcommand)]
    Request(RequestCommand),
    /// Form circles, within which a payment hides its payee
    #[command(subcommand)]
    Circle(CircleCommand),
    /// Settle with a circle's other members, paying only the net
    Clear(Clear),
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
    /// Make all received money spendable now; a payment does so first by itself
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
        #[command(flatten)]
        filter: Filter,
    },
    /// List the balance at the end of each day
    DailyBalances(DailyBalances),
    /// Show or set the company's time zone, in which days start and end
    TimeZone {
        /// UTC, or a zone such as Europe/Berlin
        zone: Option<String>,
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
    /// Approve who may hold an asset, as the issuer
    #[command(subcommand)]
    Holders(HoldersCommand),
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
    /// Set the addresses to which `serve` sends signed news of payments
    #[command(subcommand)]
    Webhook(WebhookCommand),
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
    /// Go on from the last final block, after validators or governors are lost for good
    #[command(subcommand)]
    Recovery(RecoveryCommand),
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
