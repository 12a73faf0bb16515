//! Approved holders, and audits by day.

use super::{banks::*, *};
use tacit_wallet::{AuditPeriod, BlockSpan, PaymentFilter, Tz};

impl Case {
    fn approve_holders(&self, banks: &[usize], on: bool) {
        let accounts = Vec::from_iter(banks.iter().copied().map(address));
        self.run(self.issuer().set_holders_approved(&BANKS.asset, &accounts, on)).unwrap();
    }

    fn require_approved_holders(&self) {
        self.run(self.issuer().set_approval_required(&BANKS.asset, true)).unwrap();
    }

    /// The amounts that an audit of `span` finds, page by page.
    fn audited_in(&self, mut span: Option<BlockSpan>, filter: &PaymentFilter) -> Vec<Amount> {
        let (auditor, mut amounts) = (self.auditor(), Vec::new());
        while let Some(blocks) = span {
            let page = self.run(auditor.audit_page(&BANKS.asset, blocks, filter)).unwrap();
            amounts.extend(page.payments.iter().map(|it| it.entry.amount));
            span = page.rest;
        }
        amounts
    }
}

#[test]
fn a_circle_leaves_out_a_member_without_approval_who_can_still_pay() {
    let case = Case::of_banks([100, 0, 20]);
    case.approve_holders(&[0, 1], true);
    case.require_approved_holders();
    let refusal = case.run(case.bank(0).send(&to_bank("no", 2, 1), Status::Paid)).unwrap_err();
    assert!(refusal.to_string().contains("has not approved the holder"), "{refusal}");
    case.run(case.bank(0).send(&to_bank("one", 1, 30), Status::Paid)).unwrap();
    case.run(case.bank(2).send(&to_bank("two", 1, 15), Status::Paid)).unwrap();
    assert_eq!(case.bundles(), [vec![1], vec![1, 0]]);

    for (id, action) in [("out", Action::Withdraw), ("in", Action::Deposit)] {
        let order = Order { action, ..to_bank(id, 2, 5) };
        case.run(case.bank(2).send(&order, Status::Settled)).unwrap();
    }
    assert_eq!(case.balances(), [70, 45, 5]);
    let lacking = case.run(case.issuer().holders(&BANKS.asset, false, None)).unwrap();
    assert_eq!((lacking.is_approval_required, lacking.accounts), (true, vec![address(2)]));
}

#[test]
fn a_bundle_that_a_node_has_seen_is_sent_again_whoever_loses_approval() {
    for revoked in [1, 2] {
        let (case, order) = (Case::of_banks([100, 0, 0]), to_bank("one", 1, 30));
        case.approve_holders(&[0, 1, 2], true);
        case.require_approved_holders();
        case.lose_in_circle(&order);
        case.approve_holders(&[revoked], false);
        let wallet = case.bank(0).with_timeout(Duration::from_secs(120));
        let is_paid = case.run(wallet.send(&order, Status::Paid)).is_ok();
        assert_eq!((is_paid, case.bundles()), (revoked == 2, vec![vec![3 - revoked]]));
    }
}

#[test]
fn an_audit_finds_the_payments_and_the_balances_of_each_day() {
    // An audit reads every block, so midnight had better be near.
    let case = Case::of_banks([100, 0, 0]).in_zone(Tz::Atlantic__Cape_Verde);
    let pay = |payee, amount| {
        let order = to_bank(&format!("pay-{amount}"), payee, amount);
        case.run(case.bank(0).send(&order, Status::Settled)).unwrap();
    };
    pay(1, 10);
    case.wait(60 * MINUTE);
    pay(2, 20);
    pay(1, 30);
    let days = ["2026-12-31", "2027-01-01"].map(|day| day.parse().unwrap());
    let auditor = case.auditor();
    let blocks = |since, until| {
        let period = AuditPeriod { since, until, ..AuditPeriod::default() };
        case.run(auditor.audit_blocks(&BANKS.asset, &period)).unwrap()
    };
    let (all, [first, second]) = (PaymentFilter::default(), days.map(Some));
    assert_eq!(case.audited_in(blocks(second, second), &all), [20, 30]);
    assert_eq!(case.audited_in(blocks(None, first), &all), [100, 10]);
    assert_eq!(case.audited_in(blocks(second, None).map(BlockSpan::reversed), &all), [30, 20]);

    for (bank, amounts, kind, expected) in [
        (Some(1), [None, None], None, vec![10, 30]),
        (None, [Some("0.20"), Some("0.30")], None, vec![20, 30]),
        (Some(0), [None, None], Some("issue"), vec![100]),
        (None, [None, None], Some("swap"), vec![]),
    ] {
        let filter = PaymentFilter::parse(&BANKS.asset, bank.map(address), amounts, kind).unwrap();
        assert_eq!(case.audited_in(blocks(None, None), &filter), expected);
    }

    for (day, held) in days.into_iter().zip([90, 40]) {
        let audit = case.run(auditor.audit_balances_on(&BANKS.asset, day)).unwrap();
        let payer = audit.accounts.iter().find(|it| it.address == address(0)).unwrap();
        assert_eq!((payer.total, audit.is_conserved()), (held, true));
    }
    for (day, cause) in [("1960-01-01", "was created after"), ("2999-01-01", "has not begun")] {
        let refusal = case.run(auditor.audit_balances_on(&BANKS.asset, day.parse().unwrap()));
        assert!(refusal.unwrap_err().to_string().contains(cause), "{day}");
    }
}
