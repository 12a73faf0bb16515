use super::{ContactOutcome::*, *};

const IBAN: &str = "DE89 3704 0044 0532 0130 00";

fn address(byte: u8) -> Address {
    [byte; 32].into()
}

fn home() -> (Home, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    home.add_contact(&Contact::new("Ann", address(1))).unwrap();
    home.add_contact(&Contact::new("Ben", address(2))).unwrap();
    (home, folder)
}

fn read(home: &Home, text: &str) -> ContactFile {
    ContactFile::read(home, text.as_bytes()).unwrap()
}

fn outcomes(lines: Result<Vec<ContactLine>>) -> Vec<ContactOutcome> {
    lines.unwrap().into_iter().map(|line| line.outcome).collect()
}

#[test]
fn a_preview_changes_nothing_and_tells_what_the_import_does() {
    let ((home, _folder), [a, b, c]) = (home(), [1, 2, 3].map(address));
    let text =
        format!("name,address,iban,town\nann,{a},,\nBen,{b},{IBAN},\nZoë,{c},,Graz\nZOË,{c}\n");
    let (file, expected) = (read(&home, &text), [Unchanged, Updated, New, Unchanged]);
    assert_eq!(file.notes, ["the column \"town\" was left out"]);
    assert_eq!(outcomes(file.preview()), expected);
    assert_eq!(home.contacts().unwrap().len(), 2);
    assert_eq!(outcomes(file.import()), expected);
    assert_eq!([IBAN, "zoë"].map(|payee| home.payee(payee).unwrap()), [b, c]);
    assert_eq!(outcomes(file.import()), vec![Unchanged; 4]);
}

#[test]
fn one_conflict_keeps_the_whole_file_out_and_names_its_line_and_cause() {
    let ((home, _folder), [c, d]) = (home(), [3, 4].map(address));
    let before = home.contacts().unwrap();
    for (line, cause) in [
        (format!("Ann,{d}"), "\"Ann\" stands for"),
        (format!("cy,{d}"), "line 2 has this name too"),
        (format!("Di,{d},{IBAN}"), "is the IBAN of \"Cy\""),
        (format!("Di,{d},DE89370400440532013001"), "check digits"),
        (format!("Di,{d}x"), "mistyped"),
        (format!("Di,{d},,12ab"), "64 hexadecimal digits"),
        (format!("Di,{d},,{}", "ab".repeat(32)), "no key with that hash"),
        (format!(",{d}"), "has no name"),
        ("Di,".into(), "address is missing"),
    ] {
        let file = read(&home, &format!("name,address,iban,key_hash\nCy,{c},{IBAN}\n{line}\n"));
        assert_eq!(file.preview().unwrap()[0].outcome, New);
        let why = file.import().unwrap_err().to_string();
        assert!(why.contains("line 3: ") && why.contains(cause), "{why}");
        assert_eq!(home.contacts().unwrap(), before);
    }
}

#[test]
fn a_key_hash_pins_the_served_key_and_needs_no_node_once_it_is_pinned() {
    let ((home, _folder), pin) = (home(), Pin { epoch: 2, hash: [0xab; 32] });
    let text = format!("name,address,key hash\nAnn,{},0x{}\n", address(1), "AB".repeat(32));
    let mut file = read(&home, &text);
    assert!(file.has_key_hashes().unwrap());
    file.keys.insert(address(1), pin);
    assert_eq!(outcomes(file.import()), [Updated]);
    assert_eq!(home.contacts().unwrap()[0].key, Some(pin));

    let again = read(&home, &text);
    assert!(!again.has_key_hashes().unwrap());
    assert_eq!(outcomes(again.import()), [Unchanged]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_says_why_not() {
    let ((home, _folder), c) = (home(), address(3));
    let preview = |bytes: &[u8]| ContactFile::read(&home, bytes).and_then(|file| file.preview());
    let plain = format!("name,address,iban\nZoë,{c},{IBAN}\n");
    let tabs = format!("\u{feff}{}", plain.replace(',', "\t"));
    for bytes in [
        format!("\u{feff}IBAN;Contact Name;Address\r\n{IBAN}; Zoë ;\"{c}\"\r\n;;\r\n").into_bytes(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(preview(&bytes).unwrap(), preview(plain.as_bytes()).unwrap());
    }
    for (text, cause) in [
        (format!("name,payee,address\nA,B,{c}\n"), "appears twice"),
        (format!("name,address\nSmith, Ann,{c}\n"), "more cells than the header"),
        (format!("name,iban\nAnn,{IBAN}\n"), "no column \"address\""),
        ("name,address\n".into(), "no rows"),
    ] {
        let why = preview(text.as_bytes()).unwrap_err().to_string();
        assert!(why.contains(cause), "{why}");
    }
}
