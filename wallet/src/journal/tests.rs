use super::*;
use crate::{Kind, Memo};
use std::path::Path;

fn entry(number: u8, status: Status) -> Entry {
    Entry {
        key: PaymentKey { sender: [1; 32].into(), id: PaymentId([number; 32]) },
        label: Some("invoice-77".parse().unwrap()),
        recipient: [2; 32].into(),
        asset: 0,
        amount: 0x1122_3344_5566_7788,
        kind: Kind::Transfer,
        memo: Some(Memo::new("reference", "a private remark").unwrap()),
        status,
        time: u64::from(number / 2),
        place: Some((1, number.into())),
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
    assert!(matches!(open_with(&journal.path, 2).unwrap().entries(0), Err(Error::Damaged(..))));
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
        .save(&[paid.clone(), Entry { label: None, ..paid.clone() }, settled.clone()], &[])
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

#[test]
fn a_first_version_gains_its_events_and_a_newer_one_is_refused() {
    let (journal, _folder) = fresh();
    let entries = [entry(1, Status::Settled), entry(2, Status::Paid)];
    journal.save(&[entries[1].clone(), entries[0].clone()], &[]).unwrap();
    let back = "DROP TABLE events; DROP INDEX payments_by_id; PRAGMA user_version = 1";
    journal.connection().execute_batch(back).unwrap();
    assert_eq!(events(&open_with(&journal.path, 1).unwrap(), Cursor::default()), entries);

    let newer = file::MIGRATIONS.len() as u32 + 1;
    journal.connection().pragma_update(None, "user_version", newer).unwrap();
    assert!(matches!(open_with(&journal.path, 1), Err(Error::NewerFormat(_, it)) if it == newer));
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
