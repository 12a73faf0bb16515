//! Whole joint runs in memory, against exact arithmetic.

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;
use tacit_programs::joint::*;

fn example(name: &str) -> Arc<JointPlan> {
    compile(EXAMPLES.iter().find(|example| example.0 == name).unwrap().1).unwrap().into()
}

fn table(texts: &[&[&str]], numbers: &[&[f64]]) -> Rows {
    let count = texts.iter().map(|it| it.len()).chain(numbers.iter().map(|it| it.len())).next();
    Rows {
        lines: (2..).take(count.unwrap_or(0)).collect(),
        texts: texts.iter().map(|column| column.iter().map(|&it| it.into()).collect()).collect(),
        numbers: numbers.iter().map(|column| column.to_vec()).collect(),
    }
}

/// A run, with every message of it.
struct Run {
    parties: Vec<Party>,
    keys: KeySum,
    /// By round, then by party.
    bodies: [Vec<Vec<u8>>; 3],
}

impl Run {
    fn new(plan: &Arc<JointPlan>, tables: &[(u8, Rows)]) -> Self {
        let roles = tables.iter().map(|(role, _)| *role).collect();
        let mut session = Session::new(plan.clone(), [9; 32], roles).unwrap();
        if let Some(party) = session.catalogue_party() {
            let catalogue = tables[usize::from(party)].1.catalogue(session.role(party)).unwrap();
            let message = Party::new(session.clone(), party, &[party; 32]).catalogue(&catalogue);
            session.read_catalogue(party, &message.body()).unwrap();
        }
        let positions = 0..tables.len() as u8;
        let parties =
            Vec::from_iter(positions.map(|at| Party::new(session.clone(), at, &[at; 32])));
        let send = |round, message: &dyn Fn(&Party) -> Message| {
            let body = |party: &Party| {
                let body = message(party).body();
                assert!(body.len() <= session.most_bytes(round, party.position));
                body
            };
            Vec::from_iter(parties.iter().map(body))
        };

        let (first, mut keys) = (send(Round::Keys, &Party::keys), KeySum::default());
        first.iter().zip(0..).for_each(|(body, at)| session.add_keys(&mut keys, at, body).unwrap());
        let values = |at: u8| session.values(at, &tables[usize::from(at)].1).unwrap();
        let second =
            send(Round::Inputs, &|party| party.inputs(&keys, &values(party.position)).unwrap());
        let mut inputs = InputSum::default();
        second
            .iter()
            .zip(0..)
            .for_each(|(body, at)| session.add_inputs(&mut inputs, at, body).unwrap());
        let results = session.evaluate(session.bundle(&keys, inputs).unwrap()).unwrap();
        let third = send(Round::Shares, &|party| party.shares(&keys, &results).unwrap());
        Self { parties, keys, bodies: [first, second, third] }
    }

    fn read_with(&self, reader: usize, senders: usize) -> Result<Results, Impossible> {
        let (party, mut sum) = (&self.parties[reader], ShareSum::default());
        let bodies = self.bodies[2][..senders].iter().zip(0..);
        bodies.for_each(|(body, at)| party.add_shares(&mut sum, at, body).unwrap());
        party.read(sum)
    }

    fn read(&self, reader: usize) -> Results {
        self.read_with(reader, self.parties.len()).unwrap()
    }

    fn values(&self, reader: usize) -> Vec<Vec<f64>> {
        self.read(reader).outputs.into_iter().map(|output| output.column.values).collect()
    }
}

/// A price list and an order for most of it in another order, and their total in cents.
fn quote(items: usize, is_largest: bool) -> ([(u8, Rows); 2], i128) {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut draw =
        |most: i128| if is_largest { most - rng.gen_range(0..2) } else { rng.gen_range(0..=most) };
    let mut all =
        Vec::from_iter((0..items).map(|at| (format!("item {at}"), draw(1_000_000), draw(1000))));
    let rows = |all: &[(String, i128, i128)], number: fn(&(String, i128, i128)) -> f64| {
        table(
            &[&Vec::from_iter(all.iter().map(|it| &*it.0))],
            &[&Vec::from_iter(all.iter().map(number))],
        )
    };
    let seller = rows(&all, |it| it.1 as f64 / 100.0);
    all.shuffle(rng);
    all.truncate(items - items / 100);
    ([(0, seller), (1, rows(&all, |it| it.2 as f64))], all.iter().map(|it| it.1 * it.2).sum())
}

#[test]
fn a_quote_is_right_to_the_cent() {
    for (items, is_largest) in [(1, false), (10_000, false), (100_000, true)] {
        let (tables, cents) = quote(items, is_largest);
        let run = Run::new(&example("quote"), &tables);
        for results in [run.read(0), run.read(1)] {
            let total = &results.outputs[0].column;
            assert_eq!(
                (results.owed(2), &total.values[..]),
                (Some(cents), &[cents as f64 / 100.0][..])
            );
            assert!(total.error_bound < 0.001);
        }
        let sent: usize = run.bodies.iter().map(|round| round[1].len()).sum();
        assert!(items > 10_000 || sent < 8_400_000, "{sent}");
    }
}

#[test]
fn what_is_owed_is_rounded_once_and_a_half_goes_up() {
    for (price, decimals, owed) in
        [(0.125, 2, 13), (0.124_99, 2, 12), (2.5, 0, 3), (0.1246, 6, 125_000)]
    {
        let tables = [(0, table(&[&["a"]], &[&[price]])), (1, table(&[&["a"]], &[&[1.0]]))];
        assert_eq!(Run::new(&example("quote"), &tables).read(1).owed(decimals), Some(owed));
    }
}

#[test]
fn sixteen_banks_all_read_the_same_exposure() {
    let (rng, sectors) =
        (&mut ChaCha8Rng::seed_from_u64(1), Vec::from_iter(('a'..='t').map(String::from)));
    let (mut by_sector, mut large, mut weighted) = ([0i128; 21], 0, 0i128);
    let mut bank = |at| {
        let (mut names, mut amounts, mut rates) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..if at == 0 { 20_000 } else { 300 } {
            let (sector, rate) = (rng.gen_range(0..20), rng.gen_range(0..=10_000));
            let cents = [100_000_000, 100_000_001, rng.gen_range(0..=1_000_000_000)]
                [rng.gen_range(0..9).min(2)];
            by_sector[sector] += cents;
            (large, weighted) = (large + i32::from(cents > 100_000_000), weighted + cents * rate);
            names.push(&*sectors[sector]);
            amounts.push(cents as f64 / 100.0);
            rates.push(rate as f64 / 10_000.0);
        }
        (0, table(&[&names], &[&amounts, &rates]))
    };
    let run = Run::new(&example("exposure"), &Vec::from_iter((0..16).map(&mut bank)));
    let outputs = run.read(0).outputs;
    assert!((1..16).all(|reader| run.read(reader).outputs == outputs));
    assert_eq!(outputs[0].column.values, by_sector.map(|cents| cents as f64 / 100.0));
    assert_eq!(outputs[0].groups.as_ref().unwrap().concat(), "ABCDEFGHIJKLMNOPQRSTU");
    assert_eq!(outputs[1].column.values, [f64::from(large)]);
    let (rate, exact) =
        (&outputs[2].column, weighted as f64 / by_sector.iter().sum::<i128>() as f64 / 1e4);
    assert!((rate.values[0] - exact).abs() <= rate.error_bound && rate.error_bound < 1e-6);
    assert!(outputs[0].column.error_bound <= 0.01);
}

#[test]
fn a_lenders_weights_meet_a_companys_figures() {
    let one_row = |cells: &[f64]| table(&[], &Vec::from_iter(cells.chunks(1)));
    let lender = one_row(&[500.0, 60.0, -30.0, 400.0, -150.0]);
    for (figures, score) in
        [([300.0, 200.0, 500.0, 250.0, 900.0, 45.0, 91.0], 400.0), ([0.0; 7], 130.0)]
    {
        let run =
            Run::new(&example("credit_score"), &[(1, one_row(&figures)), (0, lender.clone())]);
        assert_eq!([run.values(0), run.values(1)], [[[score]], [[score]]]);
    }
}

const MARKET: &str = "rows up to 100
role seller
catalogue item
group kind of \"Tools\", \"Parts\", \"Toys\"
confidential price from 0 to 100
role buyer with 2 parties
key item
confidential quantity from 0 to 10
role regulator
";

fn market(outputs: &str) -> Run {
    let seller = table(
        &[&["d", "b", "a", "c"], &["tools", "Parts", "Tools", "PARTS"]],
        &[&[8.0, 2.5, 1.1, 4.0]],
    );
    let buyers = [table(&[&["b", "a"]], &[&[2.0, 3.0]]), table(&[&["d", "b"]], &[&[0.5, 10.0]])];
    let [first, second] = buyers.map(|rows| (1, rows));
    let plan =
        compile(&format!("{MARKET}{outputs}")).unwrap_or_else(|why| panic!("{outputs}: {why}"));
    Run::new(&plan.into(), &[first, (0, seller), second, (2, Rows::default())])
}

#[test]
fn rows_are_matched_grouped_and_compared() {
    for (expression, expected) in [
        ("sum(price * quantity)", &[37.3][..]),
        ("sum(price + quantity)", &[29.6]),
        ("0.1 * sum(price * quantity + 1) - sum(price) + 7", &[-4.47]),
        ("sum(price * quantity by kind)", &[7.3, 30.0, 0.0]),
        ("sum(price * quantity by kind) - sum(price by kind) + sum(quantity)", &[13.7, 39.0, 15.5]),
        ("sum(quantity by kind)", &[3.5, 12.0, 0.0]),
        ("sum(quantity by item)", &[3.0, 12.0, 0.0, 0.5]),
        ("sum(price * quantity by item) - sum(price * quantity)", &[-34.0, -7.3, -37.3, -33.3]),
        ("sum(price * quantity) ^ 2", &[1391.29]),
        ("sum(price) * sum(quantity) ^ 2 + sum(price * quantity)", &[3785.2]),
        ("sum(if quantity >= 3 then price * 0.9 else price)", &[13.74]),
        ("count(quantity > 2 and kind = \"Parts\" or price <= 1.1)", &[2.0]),
        ("count(not kind != \"tools\") + count(buyer)", &[6.0]),
        ("sum(quantity / max(price, 2))", &[6.36]),
        ("sum(if price > mean(price) then quantity else 0)", &[0.5]),
        ("mean(price by kind)", &[4.55, 3.25, 0.0]),
        ("mean(quantity ^ 2) - mean(quantity) ^ 2", &[13.3]),
        ("100 * sum(price * quantity by kind) / sum(price * quantity)", &[19.57, 80.43, 0.0]),
        ("price * sum(quantity)", &[17.05, 38.75, 62.0, 124.0]),
    ] {
        assert_eq!(
            market(&format!("output y = {expression} for all")).values(3),
            [expected],
            "{expression}"
        );
    }
    let means = &market("output y = mean(quantity by kind) for all").values(0)[0];
    assert!(means[..2] == [1.75, 6.0] && means[2].is_nan());
}

#[test]
fn five_parties_multiply_three_times_in_a_row() {
    let roles = String::from_iter(
        ('a'..='e').map(|it| format!("role of_{it} with one row\nconfidential {it} from 0 to 2\n")),
    );
    let plan =
        Arc::new(compile(&format!("{roles}output y = a * b * c * d * e + a for all")).unwrap());
    let tables =
        [1.5, 2.0, 0.5, 1.1, 0.2].into_iter().zip(0..).map(|(x, role)| (role, table(&[], &[&[x]])));
    assert_eq!(
        (plan.circuit.depth(), Run::new(&plan, &Vec::from_iter(tables)).values(4)),
        (3, vec![vec![1.83]])
    );
}

#[test]
fn only_an_outputs_readers_can_open_it() {
    let run = market(
        "output a = sum(price * quantity) for seller\noutput b = sum(quantity) for regulator, buyer",
    );
    assert_eq!(
        [0, 1, 2, 3].map(|reader| run.values(reader)),
        [[[15.5]], [[37.3]], [[15.5]], [[15.5]]]
    );
    // A party that takes the seller's place among the readers lacks its key.
    let impostor = Party::new(run.parties[1].session.clone(), 1, &[0; 32]);
    assert!(impostor.add_shares(&mut ShareSum::default(), 0, &run.bodies[2][0]).is_err());
}

/// Nodes and executors hold messages only. The others hold their secrets too, so they can share any ciphertext.
#[test]
fn everyone_else_together_cannot_decrypt_one_partys_input() {
    let plan = "role victim\nconfidential x from 0 to 100\nrole other with 3 parties\noutput y = sum(x) for all";
    let others = (0..3).map(|_| (1, Rows::default()));
    let tables = Vec::from_iter(others.chain([(0, table(&[], &[&[42.0]]))]));
    // This program's result is the victim's ciphertext itself, which it would take all four shares to open.
    let run = Run::new(&compile(plan).unwrap().into(), &tables);
    assert_eq!(run.values(0), [[42.0]]);
    assert!((0..3).all(|reader| run.read_with(reader, 3).is_err()));
}

#[test]
fn a_party_sends_the_same_bytes_each_time_and_other_content_shares_no_randomness() {
    let (plan, (mut tables, _)) = (example("quote"), quote(50, false));
    let first = Run::new(&plan, &tables);
    for (_, rows) in &mut tables {
        rows.texts[0].reverse();
        rows.numbers[0].reverse();
    }
    assert!(Run::new(&plan, &tables).bodies == first.bodies);

    tables[1].1.numbers[0][0] = 0.5;
    let (party, old) = (&first.parties[1], &first.bodies[1][1]);
    let new =
        party.inputs(&first.keys, &party.session.values(1, &tables[1].1).unwrap()).unwrap().body();
    // The message ends with the ciphertext's second polynomial, which holds nothing but randomness.
    assert!(old.iter().zip(&new).rev().take(1000).filter(|(old, new)| old == new).count() < 20);
}

#[test]
fn a_malformed_message_names_its_sender() {
    let run = Run::new(&example("quote"), &quote(5, false).0);
    let (reader, session) = (&run.parties[0], &run.parties[0].session);
    let add = |round, body: &[u8]| match round {
        Round::Catalogue => session.clone().read_catalogue(1, body),
        Round::Keys => session.add_keys(&mut KeySum::default(), 1, body),
        Round::Inputs => session.add_inputs(&mut InputSum::default(), 1, body),
        Round::Shares => reader.add_shares(&mut ShareSum::default(), 1, body),
    };
    for (round, bodies) in [Round::Keys, Round::Inputs, Round::Shares].into_iter().zip(&run.bodies)
    {
        let (body, end) = (&bodies[1], bodies[1].len() - 16);
        let others = run.bodies.iter().map(|round| round[1].clone()).filter(|other| other != body);
        let damaged = [
            vec![],
            body[..end].to_vec(),
            [&body[..], &[0]].concat(),
            [&body[..end], &[0xff; 16]].concat(),
        ];
        for bad in damaged.into_iter().chain(others) {
            assert_eq!(add(round, &bad), Err(Malformed { party: 1, round }));
        }
    }
    let no_sealing_key = [&[0; 32], &run.bodies[0][1][32..]].concat();
    assert!(
        add(Round::Keys, &no_sealing_key).is_err()
            && add(Round::Shares, &run.bodies[2][0]).is_err()
    );
    for items in [&[][..], &["b", "a"], &["a", "a"], &["a\u{1b}"]] {
        assert!(add(Round::Catalogue, &codec::Encode::encode(items)).is_err());
    }

    let head = &reader.keys().blobs[0].1;
    assert!(Head::read(head, &session.run, Round::Keys, 0).is_ok());
    for (run, round, party) in
        [([0; 32], Round::Keys, 0), (session.run, Round::Inputs, 0), (session.run, Round::Keys, 1)]
    {
        assert_eq!(Head::read(head, &run, round, party).err(), Some(Malformed { party, round }));
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let run = market("output y = sum(price * min(1 / quantity, 5)) for all");
    let session = &run.parties[0].session;
    let unread = Session::new(session.plan.clone(), session.run, vec![1, 0, 1, 2]).unwrap();
    for (party, rows, refusal) in [
        (0, table(&[&["a", "e"]], &[&[1.0, 1.0]]), "line 3: this item is not in the catalogue"),
        (0, table(&[&["a", "b", "a"]], &[&[1.0; 3]]), "line 4: this item is on line 2 too"),
        (
            0,
            table(&[&["a", "b"]], &[&[1.0, 10.01]]),
            "line 3: quantity is outside its declared range of 0 to 10",
        ),
        (0, table(&[&["a", "b"]], &[&[1.0, 0.0]]), "line 3: the program divides by zero"),
        (0, table(&[&[""]], &[&[1.0]]), "line 2: item must have 1 to 128"),
        (0, Rows::default(), "the role buyer brings a table of up to 100 rows"),
        (
            1,
            table(&[&["a"], &["Food"]], &[&[1.0]]),
            "line 2: kind is none of \"Tools\", \"Parts\" and \"Toys\"",
        ),
    ] {
        let found = session.values(party, &rows).err().unwrap().to_string();
        assert!(found.starts_with(refusal), "{found}");
        assert_eq!(unread.check(party, &rows).is_ok(), refusal.contains("catalogue"));
    }
}
