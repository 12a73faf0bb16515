use super::{InvoiceStatus::*, *};
use crate::{
    Address, AssetInfo, Document, Entry, Keys, Kind, Links, Memo, Phrase, Status, journal::Journal,
    payment::Origin, sealed::SealingKey,
};
use chrono::NaiveDate;
use std::sync::Arc;
use tacit_protocol::{Amount, AssetId, AssetTerms, PaymentId, PaymentKey};

const PAYER: [u8; 32] = [1; 32];
const PAYEE: [u8; 32] = [2; 32];
const EXPIRES: u64 = 1000;

fn june(day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2030, 6, day).unwrap()
}

fn asset(id: AssetId, name: &str) -> AssetInfo {
    let (name, issuer) = (name.as_bytes().to_vec().try_into().unwrap(), Address::from([9; 32]));
    AssetInfo { id, terms: AssetTerms { name, decimals: 2, issuer, cap: 1, auditor: None } }
}

fn invoice(reference: &str, amount: Amount) -> Invoice {
    let memo = Memo::new(reference, "Chairs").unwrap();
    Invoice {
        asset: asset(0, "EUR"), amount, memo, due: Some(june(15)), customer: "Müller".into()
    }
}

fn payment(block: u8, reference: &str, amount: Amount) -> Entry {
    Entry {
        key: PaymentKey { sender: PAYER.into(), id: PaymentId([block; 32]) },
        idempotency_key: None,
        recipient: PAYEE.into(),
        asset: 0,
        amount,
        kind: Kind::Transfer,
        memo: Some(Memo::new(reference, "Chairs").unwrap()),
        status: Status::Settled,
        time: block.into(),
        place: Some((block.into(), 0)),
        origin: Origin::default(),
        links: Links::default(),
    }
}

fn reversed(entry: Entry) -> Entry {
    let key = PaymentKey { sender: entry.recipient, id: entry.key.id };
    Entry { key, recipient: entry.key.sender, ..entry }
}

fn return_of(original: &Entry, block: u8) -> Entry {
    let (key, memo) = (payment(block, "", 0).key, original.memo_of_return().ok());
    let key = PaymentKey { sender: original.key.sender, ..key };
    reversed(Entry { key, memo, place: Some((block.into(), 0)), ..original.clone() })
}

fn no_receivables() -> Receivables {
    let journal = Arc::new(Journal::open(":memory:".into(), SealingKey([1; 32].into())).unwrap());
    let assets = vec![asset(0, "EUR"), asset(1, "USD")];
    Receivables {
        payee: PAYEE.into(),
        invoices: journal.clone(),
        payments: journal,
        assets,
        today: june(15),
    }
}

/// The request for `invoice` once the payee has received `payments`.
fn request(invoice: Invoice, payments: &[Entry]) -> PaymentRequest {
    let (keys, receivable) =
        (Keys::new(&Phrase::generate()), Receivable::new(invoice, payments.to_vec(), june(1)));
    let terms = Terms::new(&receivable, [7; 32], [PAYEE.into(), keys.address()], EXPIRES);
    PaymentRequest::sign(terms, keys.signer().unwrap())
}

#[test]
fn an_invoice_follows_its_payments_its_returns_and_its_due_day() {
    let mut receivables = no_receivables();
    receivables.save([invoice("INV-007", 100)].iter()).unwrap();
    let after = |receivables: &Receivables, entries: &[Entry]| {
        receivables.payments.save(entries, &[]).unwrap();
        let it = receivables.get("inv7").unwrap();
        (it.status, it.outstanding(), it.overpaid())
    };
    assert_eq!(after(&receivables, &[]), (Open, 100, 0));
    assert_eq!(after(&receivables, &[payment(1, "inv 7", 40)]), (PartPaid, 60, 0));
    receivables.today = june(16);
    assert_eq!(after(&receivables, &[]), (Overdue, 60, 0));
    let rest = payment(2, "INV-007", 70);
    assert_eq!(after(&receivables, std::slice::from_ref(&rest)), (Paid, 0, 10));
    assert_eq!(after(&receivables, &[return_of(&rest, 3)]), (Overdue, 60, 0));
}

#[test]
fn only_money_that_came_in_for_the_invoice_counts() {
    let (receivables, outgoing) = (no_receivables(), reversed(payment(1, "INV-7", 100)));
    let others = [
        return_of(&outgoing, 2),
        outgoing,
        payment(3, "INV-70", 100),
        Entry { asset: 1, ..payment(4, "INV-7", 100) },
        Entry { status: Status::Submitted, place: None, ..payment(5, "INV-7", 100) },
        Entry { memo: None, ..payment(6, "INV-7", 100) },
    ];
    receivables.payments.save(&others, &[]).unwrap();
    assert_eq!(receivables.matched(invoice("INV-7", 100)).unwrap().payments, []);
}

#[test]
fn pages_hold_each_wanted_invoice_once() {
    let receivables = no_receivables();
    let invoices = Vec::from_iter((1..=150).map(|number| invoice(&format!("A-{number}"), 1)));
    receivables.save(invoices.iter()).unwrap();
    receivables.payments.save(&[payment(1, "A-3", 1)], &[]).unwrap();
    let all = InvoiceFilter::default();
    let (first, next) = receivables.page(all, None, 100).unwrap();
    let (second, end) = receivables.page(all, next, 100).unwrap();
    assert!(first.iter().chain(&second).map(|it| &it.invoice).eq(invoices.iter().rev()));
    assert_eq!(end, None);

    let count = |filter: InvoiceFilter<'_>| receivables.page(filter, None, 200).unwrap().0.len();
    assert_eq!(count(InvoiceFilter { status: Some(Paid), ..all }), 1);
    assert_eq!(count(InvoiceFilter { search: "mueller a-15", ..all }), 2);
}

#[test]
fn a_list_is_kept_once_and_whole_or_not_at_all() {
    use InvoiceChange::*;
    let (receivables, plain) =
        (no_receivables(), InvoiceOptions { asset: Some("EUR"), ..<_>::default() });
    let import = |rows: &str, options: InvoiceOptions<'_>| {
        receivables.import(format!("invoice,amount\n{rows}").as_bytes(), options).unwrap()
    };
    let changes = |import: InvoiceImport| Vec::from_iter(import.lines.iter().map(|it| it.1));
    assert!(!import("A-01,5.00", InvoiceOptions { is_preview: true, ..plain }).is_imported);
    assert_eq!(changes(import("A-01,5.00", plain)), [Added]);
    assert_eq!(changes(import("a1,5\nB,6", plain)), [Unchanged, Added]);

    for (rows, cause) in [
        ("C,1\nB,7", "another amount"),
        ("C,1\nc,1", "line 2 has the reference"),
        ("C,1\n,2", "needs a reference"),
    ] {
        let refused = import(rows, plain);
        assert!(!refused.is_imported && refused.problems[0].message.contains(cause), "{refused:?}");
        assert!(receivables.get("C").is_err());
    }
    assert_eq!(changes(import("B,7", InvoiceOptions { may_replace: true, ..plain })), [Replaced]);
    assert_eq!(receivables.get("B").unwrap().invoice.amount, 700);
}

#[test]
fn a_request_survives_mail_and_no_change() {
    let request = request(invoice("INV-7", 100), &[payment(1, "INV-7", 40)]);
    let (link, read) = (request.link(), |text: &str| PaymentRequest::from_bytes(text.as_bytes()));
    let wrapped = format!(" <{}\r\n{}>\n", &link[..70], &link[70..]);
    for text in [&link, &wrapped, &request.to_text()] {
        assert_eq!(read(text).unwrap(), request);
    }
    assert!(request.is_intact());
    for at in "tacit:request/".len()..link.len() {
        let other = if link[at..].starts_with('A') { 'B' } else { 'A' };
        let changed = format!("{}{other}{}", &link[..at], &link[at + 1..]);
        assert!(!read(&changed).is_ok_and(|it| it.is_intact()), "{at}");
        assert!(read(&link[..at]).is_err(), "{at}");
    }
    assert!(!read(&request.to_text().replace("0.60", "6.00")).unwrap().is_intact());
    assert!(read(&request.to_text().replace("\"memo\"", "\"name\": \"Bank\", \"memo\"")).is_err());
}

#[test]
fn only_a_payment_that_the_payee_has_seen_changes_the_id() {
    let first = request(invoice("INV-007", 100), &[]).payment_id();
    assert_eq!(first.as_str(), "request-adc1487a956802558d9426d7");
    let corrected = Invoice { asset: asset(1, "USD"), due: None, ..invoice("inv 7", 120) };
    assert_eq!(request(corrected, &[]).payment_id(), first);
    assert_ne!(request(invoice("INV-8", 100), &[]).payment_id(), first);
    assert_ne!(request(invoice("INV-7", 100), &[payment(1, "INV-7", 40)]).payment_id(), first);
}

#[test]
fn a_request_is_refused_once_it_is_out_of_date() {
    let (part, whole) = ([payment(5, "A", 40)], payment(5, "A", 100));
    let (original, rest) = (request(invoice("A", 100), &[]), request(invoice("A", 100), &part));
    let refusal = |request: &PaymentRequest, own: Option<&Entry>, earlier: &[Entry], now: u64| {
        let mut checked = CheckedRequest::new(request, asset(0, "EUR")).unwrap();
        (checked.payment, checked.earlier) = (own.cloned(), earlier.to_vec());
        checked.find_refusal(now).unwrap_or_default()
    };
    assert_eq!(refusal(&original, None, &[], EXPIRES - 1), "");
    assert!(refusal(&original, None, &[], EXPIRES).contains("expired"));
    assert_eq!(refusal(&original, Some(&whole), &[], EXPIRES), "");

    assert!(refusal(&original, None, &part, 0).contains("does not count"));
    assert_eq!(refusal(&rest, None, &part, 0), "");
    // Someone else paid the first part.
    assert!(refusal(&rest, None, &[payment(6, "A", 30)], 0).contains("does not count"));

    let corrected = request(invoice("A", 120), &[]);
    assert!(refusal(&corrected, Some(&whole), &[], 0).contains("another version"));
    let links = Links { returned_by: Some(PaymentId([6; 32])), ..Links::default() };
    assert!(refusal(&original, Some(&Entry { links, ..whole }), &[], 0).contains("sent that back"));
}
