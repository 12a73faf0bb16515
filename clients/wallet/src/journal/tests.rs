use super::*;
use crate::{Entry, Kind, Links, Memo, Status, payment::Origin};
use std::path::Path;
use tacit_protocol::{PaymentId, PaymentKey};

pub(super) fn entry(number: u8, status: Status) -> Entry {
    Entry {
        key: PaymentKey { sender: [1; 32].into(), id: PaymentId([number; 32]) },
        idempotency_key: Some("invoice-77".parse().unwrap()),
        recipient: [2; 32].into(),
        asset: 0,
        amount: 0x1122_3344_5566_7788,
        kind: Kind::Transfer,
        memo: Some(Memo::new("reference", "a private remark").unwrap()),
        status,
        time: u64::from(number / 2),
        place: Some((1, number.into())),
        origin: Origin::default(),
        links: Links::default(),
    }
}

fn open_with(path: &Path, key: u8) -> Result<Journal> {
    Journal::open(path.into(), SealingKey([key; 32].into()))
}

fn fresh() -> (Journal, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (open_with(&folder.path().join("journal"), 1).unwrap(), folder)
}

fn events(journal: &Journal, after: Cursor) -> Vec<Entry> {
    Vec::from_iter(journal.events(after, 100).unwrap().into_iter().map(|event| event.entry))
}

#[test]
fn entries_come_back_newest_first_and_only_under_their_key() {
    let (journal, _folder) = fresh();
    let entries = [entry(3, Status::Paid), entry(2, Status::Failed), entry(1, Status::Settled)];
    journal.save(&[entry(1, Status::Unsent), entries[0].clone()], &[]).unwrap();
    journal.save(&entries[1..], &[]).unwrap();

    assert_eq!(open_with(&journal.path, 1).unwrap().entries(0).unwrap(), entries);
    assert_eq!(journal.open_entries().unwrap(), entries[..1]);
    assert_eq!(journal.entries_with(&PaymentId([2; 32])).unwrap(), entries[1..2]);
    assert!(matches!(
        open_with(&journal.path, 2).unwrap().entries(0),
        Err(Error::DamagedJournal(_))
    ));
    let file = std::fs::read(&journal.path).unwrap();
    for secret in [&b"invoice-77"[..], b"a private remark", &entries[0].amount.to_le_bytes()] {
        assert!(!file.windows(secret.len()).any(|window| window == secret));
    }
}

#[test]
fn an_id_that_is_used_twice_keeps_both_payments_in_either_order() {
    let first = entry(1, Status::Settled);
    let second = Entry { place: Some((9, 0)), time: 9, ..first.clone() };
    let ((forward, _one), (backward, _two)) = (fresh(), fresh());
    forward.save(std::slice::from_ref(&first), &[]).unwrap();
    forward.set_aside(&first).unwrap();
    for journal in [&forward, &backward] {
        journal.save(std::slice::from_ref(&second), &[]).unwrap();
        journal.set_aside(&first).unwrap();
        assert_eq!(journal.entries(0).unwrap(), [second.clone(), first.clone()]);
        assert_eq!(events(journal, Cursor::default()).len(), 2);
    }
}

#[test]
fn each_status_is_one_event_and_a_cursor_fits_only_its_journal() {
    let ((journal, _one), (other, _two)) = (fresh(), fresh());
    let [submitted, paid, settled] =
        [Status::Submitted, Status::Paid, Status::Settled].map(|it| entry(1, it));
    for journal in [&journal, &other] {
        journal.save(&[submitted.clone(), submitted.clone()], &[]).unwrap();
    }
    let cursor: Cursor = journal.last_cursor().unwrap().to_string().parse().unwrap();
    journal
        .save(
            &[paid.clone(), Entry { idempotency_key: None, ..paid.clone() }, settled.clone()],
            &[],
        )
        .unwrap();

    assert_eq!(events(&journal, cursor), [paid.clone(), settled.clone()]);
    assert_eq!(events(&journal, Cursor::default()), [submitted, paid, settled]);
    assert_eq!(events(&journal, journal.last_cursor().unwrap()), []);
    for foreign in [cursor, journal.last_cursor().unwrap()] {
        assert!(other.events(foreign, 1).unwrap_err().to_string().contains("another journal's"));
    }
}

#[test]
fn pages_of_any_size_hold_each_entry_once_even_where_times_are_equal() {
    let (journal, _folder) = fresh();
    let entries = (0..20).map(|number| Entry { place: None, ..entry(number, Status::Failed) });
    let entries = Vec::from_iter(entries.rev());
    journal.save(&entries, &[]).unwrap();
    for size in [1, 3, 20] {
        let (mut read, mut next) = journal.page(0, None, size, |_| true).unwrap();
        while let Some(bookmark) = next {
            let before = Some(bookmark.to_string().parse().unwrap());
            let page = journal.page(0, before, size, |_| true).unwrap();
            read.extend(page.0);
            next = page.1;
        }
        assert_eq!(read, entries);
    }
    assert_eq!(journal.page(0, None, 5, |it| it.time == 9).unwrap(), (entries[..2].into(), None));
}

/// Writes `entry` as version 2 did.
fn write_released(path: &Path, entry: &Entry) {
    let (connection, key) = (Connection::open(path).unwrap(), SealingKey([1; 32].into()));
    connection.execute_batch(&format!("{} PRAGMA user_version = 2", file::CREATE)).unwrap();
    let (name, plain) = (entry.key.encode(), entry.encode());
    let sealed = key.seal(&plain[..plain.len() - Origin::default().encoded_size()], &name);
    connection.execute("INSERT INTO payments VALUES (?, 0, 0, 0, 0, ?)", (name, sealed)).unwrap();
}

#[test]
fn released_journals_are_indexed_and_share_their_ids_and_a_newer_one_is_refused() {
    let (folder, known) = (tempfile::tempdir().unwrap(), entry(1, Status::Settled));
    let [owners, delegates] =
        [None, Some([9; 32].into())].map(|agent| folder.path().join(file_name(&[7; 32], agent)));
    write_released(&owners, &known);
    write_released(&delegates, &Entry { idempotency_key: None, ..known.clone() });
    let journal = open_with(&delegates, 1).unwrap();
    assert_eq!(
        journal.entries_by_idempotency_key(known.idempotency_key.as_ref().unwrap()).unwrap(),
        std::slice::from_ref(&known)
    );
    assert!(!journal.has_unnamed(&known.key.sender).unwrap());
    assert_eq!(journal.entries_between(&known.key.sender, &known.recipient).unwrap(), [known]);

    let newer = file::VERSION + 1;
    journal.with(|it| it.pragma_update(None, "user_version", newer)).unwrap();
    assert!(matches!(open_with(&delegates, 1), Err(Error::NewerFormat(_, it)) if it == newer));
}

#[test]
fn a_commit_is_synced_with_the_deletion_of_its_rollback_journal() {
    const EXTRA: u32 = 3;
    let mode =
        fresh().0.with(|it| it.pragma_query_value(None, "synchronous", |row| row.get::<_, u32>(0)));
    assert_eq!(mode.unwrap(), EXTRA);
}

#[test]
fn a_truncated_journal_is_named_with_its_remedy() {
    let (journal, _folder) = fresh();
    journal.save(&[entry(1, Status::Settled)], &[]).and(journal.check()).unwrap();
    let bytes = std::fs::read(&journal.path).unwrap();
    for length in [50, 5000, bytes.len() / 2] {
        std::fs::write(&journal.path, &bytes[..length]).unwrap();
        let why = open_with(&journal.path, 1).and_then(|it| it.entries(0)).unwrap_err().to_string();
        assert!(
            why.contains(&*journal.path.to_string_lossy()) && why.contains("wallet rebuild"),
            "{why}"
        );
    }
}

#[test]
fn only_the_whole_amount_sent_back_once_is_a_return_and_only_two_legs_a_swap() {
    let ((journal, _folder), original) = (fresh(), entry(1, Status::Settled));
    let back = |number, amount| Entry {
        key: PaymentKey { sender: original.recipient, id: PaymentId([number; 32]) },
        recipient: original.key.sender,
        amount,
        memo: original.memo_of_return().ok(),
        ..entry(number, Status::Settled)
    };
    let leg = Entry { asset: 1, memo: None, place: Some((1, 8)), time: 4, ..back(9, 1) };
    let entries = [
        original.clone(),
        back(2, 1),
        back(4, original.amount),
        back(6, original.amount),
        entry(8, Status::Paid),
        leg,
    ];
    journal.save(&entries, &[]).unwrap();
    let linked = entries.map(|entry| journal.linked(entry).unwrap());
    assert_eq!(
        linked.each_ref().map(Entry::nature),
        ["transfer", "transfer", "return", "transfer", "swap", "swap"]
    );
    assert_eq!(
        (linked[0].links.returned_by, linked[2].links.return_of),
        (Some(linked[2].key.id), Some(original.key.id))
    );
}

#[test]
fn a_copy_for_viewing_holds_nothing_of_an_open_payment() {
    let (journal, folder) = fresh();
    journal.save(&[entry(1, Status::Settled), entry(2, Status::Submitted)], &[]).unwrap();
    let path = folder.path().join("view");
    std::fs::write(&path, copy(&journal.path, true).unwrap()).unwrap();
    let view = open_with(&path, 1).unwrap();
    assert_eq!(view.entries(0).unwrap(), [entry(1, Status::Settled)]);
    assert_eq!(events(&view, Cursor::default()), [entry(1, Status::Settled)]);
}

#[test]
fn only_the_digest_of_an_attempt_counts_as_attempted_in_any_order_of_asking() {
    let (journal, _folder) = fresh();
    let attempt = |number: u8| {
        let anchor = tacit_client::Block { number: 1, hash: [0; 32] };
        let call = tacit_client::Call::Remark { text: Vec::new() };
        Attempt { transfer: Some([number; 32]), ..Attempt::new(call, number.into(), anchor) }
    };
    assert!(!journal.has_attempted(&[1; 32]).unwrap());
    journal.save(&[], &[attempt(1), attempt(2)]).unwrap();
    let answers = [1, 1, 3, 2, 3, 1].map(|number| journal.has_attempted(&[number; 32]).unwrap());
    assert_eq!(answers, [true, true, false, true, false, true]);
}

#[test]
fn a_released_journal_can_be_copied_for_viewing_before_it_is_opened() {
    let (folder, known) = (tempfile::tempdir().unwrap(), entry(1, Status::Settled));
    let [released, copied] = ["released", "copied"].map(|name| folder.path().join(name));
    write_released(&released, &known);
    std::fs::write(&copied, file::copy(&released, true).unwrap()).unwrap();
    assert_eq!(open_with(&copied, 1).unwrap().entry(&known.key).unwrap(), Some(known));
}
