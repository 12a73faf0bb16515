//! Three banks in a circle, with no money yet, in an asset that Bob issues and Carol audits.

use super::*;
use crate::{network::Network, setup::form_circle};
use futures::future::join_all;
use std::sync::LazyLock;
use tacit_protocol::{AssetName, AssetTerms};
use tacit_wallet::{Address, AssetInfo, Cursor, CycleReport, CycleTerms, Phrase, format_amount};

pub const CIRCLE: &str = "banks";
const PHRASES: [&str; 3] = [
    "zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo zoo wrong",
    "ozone drill grab fiber curtain grace pudding thank cruise elder eight picnic",
    "scheme spot photo card baby mountain device kick cradle pact join borrow",
];

pub struct Banks {
    network: Network,
    pub keys: [Keys; 3],
    pub asset: AssetInfo,
}

pub static BANKS: LazyLock<Banks> = LazyLock::new(|| {
    let (case, keys) = (Case::new(), PHRASES.map(|it| Keys::new(&Phrase::parse(it).unwrap())));
    let wallets = [0, 1, 2].map(|at| case.wallet(&format!("bank-{at}"), &keys[at]));
    let terms = AssetTerms {
        name: AssetName::truncate_from("CHF".into()),
        decimals: 2,
        issuer: START.bob.address(),
        cap: Amount::MAX,
        auditor: Some(START.carol.address()),
    };
    let asset = case.run(async {
        for wallet in &wallets {
            wallet.register().await?;
        }
        let asset = case.issuer().create_asset(&terms).await?;
        form_circle(CIRCLE, &asset, &wallets).await.map(|()| asset)
    });
    case.network.lock().drain();
    let network = case.network.lock().clone();
    Banks { network, keys, asset: asset.unwrap() }
});

pub fn address(bank: usize) -> Address {
    BANKS.keys[bank].address()
}

pub fn to_bank(id: &str, bank: usize, amount: Amount) -> Order {
    Order { asset: BANKS.asset.clone(), ..order(id, &BANKS.keys[bank], amount) }
}

/// A payment file of `lines`, each a bank and an amount, with references that tell the amounts.
pub fn file(lines: &[(usize, Amount)]) -> String {
    let row = |&(bank, amount): &(usize, Amount)| {
        format!("{},{},CHF,INV-{amount}\n", address(bank), format_amount(amount, 2))
    };
    format!("payee,amount,asset,ref\n{}", String::from_iter(lines.iter().map(row)))
}

/// A cycle of half a minute, `without` some banks.
pub fn terms(without: &[usize]) -> CycleTerms {
    let without = without.iter().copied().map(address).collect();
    CycleTerms { without, lifetime: Some(Duration::from_secs(30)) }
}

/// What `tacit clear` does. `meanwhile` happens once every row is in.
pub async fn clear_with(
    wallet: &Wallet,
    lines: &[(usize, Amount)],
    terms: &CycleTerms,
    meanwhile: impl Future<Output = ()>,
) -> Result<CycleReport, Error> {
    let text = Some(file(lines)).filter(|_| !lines.is_empty());
    let bytes = text.as_ref().map(String::as_bytes);
    let mut clearing = wallet.check_clearing(CIRCLE, bytes, FileOptions::default()).await?;
    let report = wallet.enter_cycle(&mut clearing, terms, |_| {}).await?;
    if report.outcome.is_some() {
        return Ok(report);
    }
    meanwhile.await;
    wallet.confirm_cycle(&mut clearing, |_| {}).await
}

pub async fn clear(wallet: &Wallet, lines: &[(usize, Amount)]) -> Result<CycleReport, Error> {
    clear_with(wallet, lines, &terms(&[]), async {}).await
}

impl Case {
    /// The banks' network, once each has its `funds`.
    pub fn of_banks(funds: [Amount; 3]) -> Self {
        let case = Self { network: Shared::new(BANKS.network.clone()), folder: scratch() };
        for (bank, amount) in funds.into_iter().enumerate().filter(|it| it.1 > 0) {
            case.run(case.fund(bank, amount));
        }
        case
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        complete(&self.network, work)
    }

    pub fn wallet(&self, name: &str, keys: &Keys) -> Wallet {
        self.open(name, keys, None, Link::to(&self.network))
    }

    pub fn bank(&self, bank: usize) -> Wallet {
        self.wallet(&format!("bank-{bank}"), &BANKS.keys[bank])
    }

    pub fn issuer(&self) -> Wallet {
        self.wallet("issuer", &START.bob)
    }

    pub fn auditor(&self) -> Wallet {
        self.wallet("auditor", &START.carol)
    }

    pub async fn fund(&self, bank: usize, amount: Amount) {
        let action = Action::Issue { payee: address(bank) };
        let order = Order { action, ..to_bank(&format!("funds-{bank}-{amount}"), bank, amount) };
        self.issuer().send(&order, Status::Settled).await.unwrap();
    }

    /// Every bank takes part in one cycle, with its `lines`.
    pub async fn clear_all(&self, lines: [&[(usize, Amount)]; 3]) -> Vec<CycleReport> {
        let part = async |bank: usize| clear(&self.bank(bank), lines[bank]).await.unwrap();
        join_all((0..3).map(part)).await
    }

    /// What `wallet` has paid, as negative amounts, and has been paid by others than the issuer, in rising order.
    pub fn books(&self, wallet: &Wallet) -> Vec<i64> {
        let history = self.run(wallet.history(&BANKS.asset)).unwrap();
        assert_eq!(history.missing, None);
        let entries = history
            .entries
            .iter()
            .filter(|it| it.status >= Status::Paid && it.key.sender != START.bob.address());
        let sign = |sender| if sender == wallet.address() { -1 } else { 1 };
        let mut amounts = Vec::from_iter(entries.map(|it| sign(it.key.sender) * it.amount as i64));
        amounts.sort();
        amounts
    }

    /// The amounts of the events with this `status` that `bank` has.
    pub fn events(&self, bank: usize, status: Status) -> Vec<Amount> {
        let events = self.bank(bank).events(Cursor::default(), 100).unwrap().into_iter();
        events.filter(|it| it.entry.status == status).map(|it| it.entry.amount).collect()
    }

    /// The banks' balances, on which their wallets, their statements and the audit must agree.
    pub fn balances(&self) -> [Amount; 3] {
        self.network.lock().quiesce();
        let audit = self.run(self.auditor().audit_balances(&BANKS.asset)).unwrap();
        assert!(audit.is_conserved(), "{audit:?}");
        [0, 1, 2].map(|bank| {
            let wallet = self.bank(bank);
            let total = self.run(wallet.balance(&BANKS.asset)).unwrap().total;
            let statement = self.run(wallet.statement(&BANKS.asset, None, None)).unwrap();
            let audited = audit.accounts.iter().find(|it| it.address == address(bank));
            assert_eq!(
                [statement.closing().unwrap(), audited.map_or(0, |it| it.total)],
                [total; 2]
            );
            total
        })
    }

    /// The amounts between banks that the auditor reads, in rising order.
    pub fn audited(&self) -> Vec<Amount> {
        let all = self.run(self.auditor().audit_payments(&BANKS.asset, None, None)).unwrap();
        let between = all.iter().filter(|it| it.entry.key.sender != START.bob.address());
        let mut amounts = Vec::from_iter(between.map(|it| it.entry.amount));
        amounts.sort();
        amounts
    }
}
