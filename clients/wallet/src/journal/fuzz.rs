//! A journal may come from a backup or a failing disk, so its file is mutated, and so is each row's plaintext.

use super::{tests::entry, *};
use crate::{Entry, Status, timestamp};
use tacit_client::{Block, Call, RawCall};
use tacit_fuzzer::{fuzz, fuzz_file, fuzz_text};
use tacit_protocol::PaymentId;

fn open(path: impl Into<PathBuf>) -> Result<Journal> {
    Journal::open(path.into(), SealingKey([1; 32].into()))
}

fn in_memory(entries: &[Entry], attempts: &[Attempt]) -> Journal {
    let journal = open(":memory:").unwrap();
    journal.save(entries, attempts).unwrap();
    journal
}

/// Seals `plain` into the one row of `table`.
fn overwrite(journal: &Journal, table: &str, plain: &[u8]) {
    let written = journal.with(|connection| {
        let query = format!("SELECT key FROM {table}");
        let key: Vec<u8> = connection.query_row(&query, [], |row| row.get(0))?;
        let update = format!("UPDATE {table} SET sealed = ?");
        connection.execute(&update, [journal.key.seal(plain, &key)])
    });
    assert_eq!(written.unwrap(), 1);
}

/// The one row that was `read`, unless the journal has called itself damaged.
fn sound<T>(read: Result<Vec<T>>) -> Option<T> {
    match read {
        Err(Error::DamagedJournal(_)) => None,
        read => Some(read.unwrap().remove(0)),
    }
}

#[test]
fn a_payment_row_is_refused_or_can_be_shown_and_saved() {
    let original = entry(1, Status::Settled);
    let valid = Entry { memo: original.memo_of_return().ok(), ..entry(2, Status::Paid) };
    let journal = in_memory(std::slice::from_ref(&valid), &[]);
    let copy = in_memory(std::slice::from_ref(&original), &[]);
    fuzz("a payment's row", 2000, &valid.encode(), |plain| {
        overwrite(&journal, "payments", plain);
        overwrite(&journal, "events", plain);
        let read = sound(journal.page(0, None, 10, |_| true).map(|page| page.0));
        let event = sound(journal.events(Cursor::default(), 10));
        assert_eq!(read.is_some(), event.is_some());
        let Some(Event { entry, .. }) = event else { return false };
        let _ = (entry.id(), entry.nature(), timestamp(entry.time), entry.memo_of_return());
        assert!(entry.has_content_of(&entry));
        copy.save(std::slice::from_ref(&entry), &[]).unwrap();
        assert_eq!(copy.entry(&entry.key).unwrap(), Some(entry));
        true
    });
}

#[test]
fn an_attempt_row_is_refused_or_holds_the_call_that_it_shows() {
    let anchor = Block { number: 7, hash: [3; 32] };
    let call = Call::Deposit { id: PaymentId([1; 32]), asset: 0, amount: 5 };
    let valid = Attempt::new(call, 2, anchor);
    let journal = in_memory(&[], std::slice::from_ref(&valid));
    fuzz("an attempt's row", 2000, &valid.encode(), |plain| {
        overwrite(&journal, "attempts", plain);
        let Some(attempt) = sound(journal.attempts()) else { return false };
        let _ = attempt.has_lapsed(&anchor);
        assert_eq!(RawCall::from(Call::from(attempt.call.clone())), attempt.call);
        true
    });
}

#[test]
fn a_damaged_file_gives_no_payment_that_was_not_saved() {
    let (folder, saved) =
        (tempfile::tempdir().unwrap(), [1, 2, 3].map(|it| entry(it, Status::Paid)));
    let path = folder.path().join("journal");
    open(&path).unwrap().save(&saved, &[]).unwrap();
    fuzz_file("journal", 500, &std::fs::read(&path).unwrap(), |path| {
        let Ok(journal) = open(path) else { return false };
        let events = journal.events(Cursor::default(), 10).unwrap_or_default();
        let read = [journal.entries(0), journal.open_entries()].into_iter().flatten().flatten();
        assert!(read.chain(events.into_iter().map(|it| it.entry)).all(|it| saved.contains(&it)));
        journal.check().is_ok()
    });
}

#[test]
fn any_cursor_or_bookmark_is_refused_or_followed() {
    let journal = in_memory(&[1, 2, 3].map(|it| entry(it, Status::Paid)), &[]);
    fuzz_text("Cursor", 2000, &journal.last_cursor().unwrap().to_string(), |text| {
        text.parse().and_then(|cursor| journal.events(cursor, 10)).is_ok()
    });
    let bookmark = journal.page(0, None, 1, |_| true).unwrap().1.unwrap();
    fuzz("Bookmark", 2000, &bookmark.encode(), |bytes| {
        let Ok(before) = hex::encode(bytes).parse::<Bookmark>() else { return false };
        assert!(journal.page(0, Some(before), 10, |_| true).unwrap().0.len() <= 3);
        true
    });
}
