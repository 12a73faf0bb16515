use super::*;
use crate::{Keys, Phrase};

fn keys() -> Keys {
    let phrase = "bottom drive obey lake curtain smoke basket hold race lonely fit walk";
    Keys::new(&Phrase::parse(phrase).unwrap())
}

fn content() -> Content {
    let line = |id: &str, payee: u8, due, circle| Line {
        id: id.parse().unwrap(),
        pays: Instruction {
            payee: [payee; 32].into(),
            asset: 0,
            amount: 1250,
            memo: Memo::new("R-1", "Rent").unwrap(),
        },
        due,
        circle,
        position: 0,
    };
    let due = Due { day: Day("2027-02-01".parse().unwrap()), start: 1_801_436_400_000 };
    let payees = vec![[2; 32].into(), [3; 32].into()];
    Content {
        version: Version::V1,
        seed: [7; 32],
        title: "January".into(),
        time: 1_798_761_600_000,
        run: None,
        standing: None,
        through: None,
        circles: vec![ListedCircle { id: 4, name: "banks".into(), payees }],
        lines: vec![line("a", 1, None, None), line("b", 3, Some(due), Some(0))],
    }
}

#[test]
fn a_list_has_a_pinned_encoding_and_a_pinned_root_which_a_view_only_copy_shares() {
    let root = |keys: &Keys| hex::encode(Payable::new(content().into(), keys, 0).unwrap().root());
    assert_eq!(
        hex::encode(text_hash(&content().encode())),
        "a82d7a8de38507654f2a72378f97cab44f559e046db195808e7f49287e366333"
    );
    assert_eq!(root(&keys()), "9319cd8ae8f2a97c3a79d3b6506e703668e6171969bc6edb898c93560412299f");
    assert_eq!(root(&keys().view(0).unwrap()), root(&keys()));
}

#[test]
fn a_text_opens_only_for_its_account_and_only_if_every_line_is_sound() {
    let (account, key) = (keys().address(), SealingKey([1; 32].into()));
    let time = content().time;
    let opens = |change: &dyn Fn(&mut Content)| {
        let mut content = content();
        change(&mut content);
        Content::open(&content.seal(&key, &account), &key, &account, time) == Some(content)
    };
    assert!(opens(&|_| {}));
    assert!(Content::open(&content().seal(&key, &account), &key, &[9; 32].into(), time).is_none());
    let long = Memo::decode(&mut &("", "x".repeat(2000)).encode()[..]).unwrap();
    let order = |content: &Content| Standing {
        id: "a".parse().unwrap(),
        pays: content.lines[0].pays.clone(),
        every: Frequency::Weekly,
        first: content.lines[1].due.unwrap().day,
        until: None,
        zone: Zone::decode(&mut &[0][..]).unwrap(),
    };
    let changes: [&dyn Fn(&mut Content); 11] = [
        &|it| it.time += 1,
        &|it| it.time -= LIST_MILLIS,
        &|it| it.lines[1].id = it.lines[0].id.clone(),
        &|it| it.lines[0].pays.amount = 0,
        &|it| it.lines[0].pays.payee = account,
        &|it| it.lines[0].pays.memo = long.clone(),
        &|it| it.lines[0].circle = Some(0),
        &|it| it.lines[1].circle = Some(1),
        &|it| it.lines[1].due.as_mut().unwrap().start = it.time,
        &|it| it.circles[0].payees.push([3; 32].into()),
        &|it| it.standing = Some(order(it)),
    ];
    for (at, change) in changes.into_iter().enumerate() {
        assert!(!opens(change), "{at}");
    }
}
