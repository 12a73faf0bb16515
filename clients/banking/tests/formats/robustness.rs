use crate::{PAIN, assert_remarks, parse};
use tacit_banking::{MAX_BYTES, MAX_PAYMENTS, read};

#[test]
fn files_past_the_limits_are_refused() {
    let file = parse(format!("payee,amount\n{}", "a,\n".repeat(MAX_PAYMENTS + 1)));
    assert_remarks(&file.problems, &[(0, "more than 500000 payments")]);

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_BYTES as u64 + 1).unwrap();
    assert_eq!(read(file.path()).unwrap_err().to_string(), "the file is larger than 256 MiB");
}

#[test]
fn a_damaged_file_gives_sound_lines_and_printable_remarks() {
    let table =
        "Payee;Amount (EUR);Memo;Date\nZoë;1.234,50 €;\"a\nb\";1.6.30\nb;7;;\nTotal;1.241,50";
    let alphabet = "0159.,;-\"\n\r <>/&#€E\u{1b}".as_bytes();
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for valid in [table, PAIN].repeat(1000) {
        let mut bytes = Vec::from(valid);
        for _ in 0..=below(3) {
            let at = below(bytes.len() - 1);
            bytes.splice(at..at + below(2), [alphabet[below(alphabet.len())]]);
        }
        let file = parse(bytes);
        assert!(!file.lines.is_empty() || !file.problems.is_empty());
        for line in &file.lines {
            assert!(line.amount.replacen('.', "", 1).parse::<u128>().is_ok_and(|units| units > 0));
        }
        for remark in file.problems.iter().chain(&file.warnings) {
            assert!(!remark.message.contains(char::is_control), "{remark:?}");
        }
    }
}

#[test]
fn an_overlong_asset_is_refused_once_and_not_for_each_line() {
    let file = crate::parse_in(Some(&"E".repeat(1 << 20)), "payee,amount\nbob,1\ncarol,2\n");
    assert_remarks(&file.problems, &[(0, "there is no asset named")]);
    assert!(file.problems[0].message.len() < 100);
}
