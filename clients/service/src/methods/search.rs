//! Searching payments for whatever a view shows of them.

use crate::views::{Kind, Payment, Status};
use chrono::DateTime;
use tacit_wallet::{Directory, ListLine, searchable};

/// Marks that group digits in some locale, beside the point and the comma.
const GROUP_MARKS: [char; 2] = ['\'', '_'];

/// What a user typed, in each way that it can be split into words.
pub struct Search([Vec<String>; 2]);

/// The words in which the web wallet shows a payment with no text of its own.
fn description(kind: Kind) -> &'static str {
    match kind {
        Kind::Transfer => "transfer",
        Kind::Issue => "new money issued",
        Kind::Deposit => "deposit moved from the public balance",
        Kind::Withdrawal => "withdrawal moved to the public balance",
        Kind::Burn => "burn money destroyed",
    }
}

/// Its words for a status, where they are not the status's own name.
fn badge(status: Status) -> &'static str {
    match status {
        Status::Unsent => "may still be paid",
        Status::Submitted => "sent",
        _ => "",
    }
}

/// Whether `word` starts `amount`, with either decimal mark, any grouping and any sign.
fn starts_amount(word: &str, amount: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-']).replace(GROUP_MARKS, "");
    [(',', "."), ('.', ",")].into_iter().any(|(group, point)| {
        // 12.50 is no way to write 1250.
        let whole = digits.split(point).next().unwrap_or_default();
        let is_grouped = whole.rsplit_once(group).is_none_or(|(_, last)| last.len() == 3);
        let reading = digits.replace(group, "").replace(point, ".");
        is_grouped && !reading.is_empty() && amount.starts_with(&reading)
    })
}

impl Search {
    pub fn new(text: &str) -> Self {
        let apart = Vec::from_iter(searchable(text).split_whitespace().map(String::from));
        // Some locales group digits with spaces.
        let is_one_number = |one: &String, next: &String| {
            one.ends_with(char::is_numeric) && next.starts_with(char::is_numeric)
        };
        let joined = apart.chunk_by(is_one_number).map(<[String]>::concat).collect();
        Self([apart, joined])
    }

    pub fn is_empty(&self) -> bool {
        self.0[0].is_empty()
    }

    /// Whether each word is in the payment's texts, or starts its amount, its IDs or its counterparty's address.
    pub fn finds(&self, payment: &Payment) -> bool {
        let (name, status) =
            (payment.counterparty_name.as_deref().unwrap_or_default(), payment.status.to_string());
        let text = searchable(&[name, &payment.reference, &payment.memo].join("\n"));
        let labels = [
            &payment.asset,
            &status,
            badge(payment.status),
            description(payment.kind),
            payment.mark().unwrap_or_default(),
        ];
        let labels = searchable(&labels.join(" "));
        let codes = [&payment.id, &payment.chain_id, &payment.counterparty.to_string()]
            .map(|it| searchable(it));
        let day = DateTime::parse_from_rfc3339(payment.time.as_str()).unwrap_or_default();
        let (iso_day, long_day) =
            (day.format("%F").to_string(), searchable(&day.format("%B %-d %Y").to_string()));
        self.0.iter().any(|words| {
            // A number alone is an amount, and a day only beside its month.
            let has_month = words.iter().any(|word| long_day.split(' ').next() == Some(word));
            words.iter().all(|word| {
                // An abbreviated address ends in dots, and hex and SS58 hold most short words by chance.
                let start = word.split("...").next().filter(|start| start.len() > 3);
                text.contains(word)
                    || labels
                        .split(' ')
                        .any(|label| label == word || (word.len() > 3 && label.starts_with(word)))
                    || starts_amount(word, payment.amount.as_str())
                    || start.is_some_and(|start| codes.iter().any(|code| code.starts_with(start)))
                    || *word == iso_day
                    || (has_month
                        && long_day.split(' ').any(|part| part == word.trim_end_matches(',')))
            })
        })
    }
}

/// Whether a list's line has `text` in its payee, reference, memo, ID or day.
pub fn line_search(text: Option<&str>, names: &Directory) -> impl Fn(&ListLine) -> bool {
    let wanted = searchable(text.unwrap_or_default().trim());
    move |line| {
        wanted.is_empty() || {
            let (payee, day) =
                (names.name_or_address(&line.payee), line.due.map(|it| it.to_string()));
            let (memo, day) = (&line.memo, day.unwrap_or_default());
            let texts = [&*payee, memo.reference(), memo.text(), line.id.as_str(), &day];
            texts.iter().any(|it| searchable(it).contains(&wanted))
        }
    }
}

#[cfg(test)]
#[test]
fn whatever_the_list_shows_is_found_and_nothing_else() {
    use crate::views::{Amount, Direction, Time};
    let payment = Payment {
        id: "invoice-7".into(),
        chain_id: "0xabcdef".into(),
        kind: Kind::Transfer,
        direction: Direction::Out,
        counterparty: tacit_wallet::Address::from([1; 32]).into(),
        counterparty_name: Some("Müller Büro".into()),
        amount: Amount("1250.50".into()),
        asset: "EUR".into(),
        reference: "RENT-01".into(),
        memo: String::new(),
        circle: None,
        cycle: None,
        flagged: false,
        memo_unreadable: false,
        status: Status::Settled,
        time: Time("2027-01-31T10:00:00Z".into()),
        block: None,
        repeated: false,
        forced: false,
        swap: false,
        matches_run: None,
        return_of: None,
        returned_by: Some("0x01".into()),
    };
    let finds = |text: &str| Search::new(text).finds(&payment);
    let amounts = ["1,250.50", "1.250,50", "1\u{202f}250,50", "1’250.50", "−1250.5 EUR"];
    let others =
        ["muller", "MUELLER büro", "rent", "returned", "31 January", "2027-01-31", "0xabc"];
    amounts.iter().chain(&others).for_each(|text| assert!(finds(text), "{text}"));
    for text in ["12.50", "1250.50 JPY", "miller", "swap", "31", "30 January", "failed"] {
        assert!(!finds(text), "{text}");
    }
    assert!(Search::new("May still be paid").finds(&Payment { status: Status::Unsent, ..payment }));
}
