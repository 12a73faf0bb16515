//! Results against exact arithmetic.

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_programs::{execution::*, *};

/// One exact number, or one for each row.
type Exact = Vec<BigRational>;

fn ratio(numerator: i64, denominator: i64) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

fn column(rng: &mut ChaCha8Rng, rows: usize, least: i64, most: i64, denominator: i64) -> Exact {
    let draw = |_| [least, most, rng.gen_range(least..=most)][rng.gen_range(0..12).min(2)];
    (0..rows).map(draw).map(|units| ratio(units, denominator)).collect()
}

fn zip(left: &Exact, right: &Exact, join: fn(&BigRational, &BigRational) -> BigRational) -> Exact {
    (0..left.len().max(right.len()))
        .map(|at| join(&left[at % left.len()], &right[at % right.len()]))
        .collect()
}

fn sum(column: &Exact) -> Exact {
    vec![column.iter().sum()]
}

fn mean(column: &Exact) -> Exact {
    vec![&sum(column)[0] / ratio(column.len() as i64, 1)]
}

/// Runs `plan` on `columns`, which are encrypted in `parts` of these many rows.
fn run(plan: &Plan, columns: &[&Exact], parts: &[usize]) -> Vec<Column> {
    let (reader, mut start) = (Reader::new(plan, &[1; 32]), 0);
    let part = |&rows: &usize| {
        let doubles = |column: &&Exact| {
            column[start..start + rows].iter().map(|x| x.to_f64().unwrap()).collect()
        };
        let columns = Vec::from_iter(columns.iter().map(doubles));
        start += rows;
        reader.encrypt(&columns)
    };
    let bundle = reader.bundle(parts.iter().map(part).map(Result::unwrap).collect()).unwrap();
    let store = MemoryStore::default();
    let results = Processor::new(Cpu).evaluate(plan, &[store.job(plan, &bundle).unwrap()]).unwrap();
    let results = store.all(&results[0]).unwrap();
    let stranger = Reader::new(plan, &[2; 32]).decrypt(&bundle.parts, &results);
    assert!(matches!(stranger, Err(ReaderError::Impossible(_))));
    reader.decrypt(&bundle.parts, &results).unwrap()
}

#[track_caller]
fn check(found: &Column, exact: &Exact, tolerance: f64) {
    assert!(
        found.error_bound <= tolerance && found.values.len() == exact.len(),
        "{}",
        found.error_bound
    );
    for (&value, exact) in found.values.iter().zip(exact) {
        let error = (BigRational::from_float(value).unwrap() - exact).abs().to_f64().unwrap();
        assert!(error <= found.error_bound, "{} is off by {error}", found.name);
    }
}

fn example(name: &str) -> (Plan, ChaCha8Rng) {
    let (_, text) = EXAMPLES.iter().find(|example| example.0 == name).unwrap();
    (compile(text).unwrap(), ChaCha8Rng::seed_from_u64(1))
}

#[test]
fn sum_and_invoice_are_right_to_the_cent() {
    let (plan, rng) = &mut example("sum");
    for amounts in
        [column(rng, 90_000, -100_000_000, 100_000_000, 100), vec![ratio(99_999_999, 100); 90_000]]
    {
        let total = &run(plan, &[&amounts], &[90_000])[0];
        check(total, &sum(&amounts), 0.001);
        assert_eq!(total.values, [sum(&amounts)[0].to_f64().unwrap()]);
    }

    let (plan, rng) = &mut example("invoice");
    let (prices, quantities) =
        (column(rng, 10_000, 0, 1_000_000, 100), column(rng, 10_000, 0, 1000, 1));
    let (total, exact) = (
        &run(plan, &[&prices, &quantities], &[10_000])[0],
        sum(&zip(&prices, &quantities, |a, b| a * b)),
    );
    check(total, &exact, 0.001);
    assert_eq!(total.values, [exact[0].to_f64().unwrap()]);
}

#[test]
fn interest_is_within_a_cent() {
    let (plan, rng) = &mut example("interest");
    let (balances, rates) =
        (column(rng, 8300, 0, 100_000_000, 100), column(rng, 8300, 0, 50_000, 1_000_000));
    let after = zip(&balances, &rates, |balance, rate| balance * (rate + ratio(1, 1)).pow(12));
    check(&run(plan, &[&balances, &rates], &[8200, 100])[0], &after, 0.01);
}

#[test]
fn statistics_and_receivables_are_within_their_bounds() {
    let (plan, rng) = &mut example("statistics");
    for parts in [&[1][..], &[9000, 1, 40]] {
        let values = column(rng, parts.iter().sum(), -100_000_000, 100_000_000, 100);
        let squares = zip(&values, &mean(&values), |value, mean| (value - mean).pow(2));
        let found = run(plan, &[&values], parts);
        check(&found[0], &mean(&values), 0.0001);
        check(&found[1], &mean(&squares), 0.005);
    }

    let (plan, rng) = &mut example("receivables");
    let [face, risk, discount] = [(100_000_000, 100), (1000, 1000), (1000, 1000)]
        .map(|(most, unit)| column(rng, 3000, 0, most, unit));
    let net = |a: &Exact, b: &Exact| zip(a, b, |a, b| a * (ratio(1, 1) - b));
    check(
        &run(plan, &[&face, &risk, &discount], &[3000])[0],
        &sum(&net(&net(&face, &risk), &discount)),
        0.005,
    );
}

#[test]
fn inputs_that_fold_away_change_no_result() {
    let text = "rows up to 100\nconfidential x from 0 to 10\nconfidential y from 0 to 10\n\
        public unused from 0 to 10\noutput score = 0.4 * x + 0 * unused\n\
        output count = sum(y ^ 0)\noutput total = sum(mean(x) + 0 * y)";
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let [x, y] = [(); 2].map(|()| column(rng, 30, 0, 1000, 100));
    let found = run(&compile(text).unwrap(), &[&x, &y, &y], &[20, 10]);
    check(&found[0], &zip(&x, &vec![ratio(2, 5)], |a, b| a * b), 0.01);
    check(&found[1], &vec![ratio(30, 1)], 0.01);
    check(&found[2], &sum(&x), 0.01);
}

/// A random expression over `inputs`, with its exact value.
fn expression(rng: &mut ChaCha8Rng, inputs: &[(&str, &Exact)], depth: u32) -> (String, Exact) {
    let Some(depth) = depth.checked_sub(1) else {
        let (name, values) = inputs[rng.gen_range(0..inputs.len())];
        return (name.into(), values.clone());
    };
    let ((a, x), tenths) = (expression(rng, inputs, depth), rng.gen_range(-30..30));
    let constant = vec![ratio(tenths, 10)];
    match rng.gen_range(0..9) {
        0 => (format!("({tenths} / 10 - {a})"), zip(&constant, &x, |a, b| a - b)),
        1 => (format!("({a} * {tenths} / 10)"), zip(&x, &constant, |a, b| a * b)),
        2 => (format!("({a} ^ 3)"), x.iter().map(|x| x.pow(3)).collect()),
        3 if x.len() > 1 => (format!("sum({a})"), sum(&x)),
        4 | 5 if x.len() > 1 => (format!("mean({a})"), mean(&x)),
        operation => {
            let (b, y) = expression(rng, inputs, depth);
            match operation % 3 {
                0 => (format!("({a} + {b})"), zip(&x, &y, |a, b| a + b)),
                1 => (format!("({a} - {b})"), zip(&x, &y, |a, b| a - b)),
                _ => (format!("({a} * {b})"), zip(&x, &y, |a, b| a * b)),
            }
        }
    }
}

#[test]
fn random_programs_stay_within_their_bounds() {
    let (rng, mut checked) = (&mut ChaCha8Rng::seed_from_u64(2), 0);
    while checked < 40 {
        let parts = Vec::from_iter((0..rng.gen_range(1..4)).map(|_| rng.gen_range(2..30)));
        let [x, y, p] = [(-200, 200), (0, 1000), (50, 100)]
            .map(|(least, most)| column(rng, parts.iter().sum(), least, most, 100));
        let (text, exact) = expression(rng, &[("x", &x), ("y", &y), ("p", &p)], 4);
        let program = |tolerance: f64| {
            compile(&format!(
                "rows up to 100\nconfidential x from -2 to 2\nconfidential y from 0 to 10\n\
                 public p from 0.5 to 1\noutput out = {text} within {tolerance}\noutput all = x + y * p"
            ))
        };
        // The tightest tolerance that compiles leaves the least room for a wrong bound to hide in.
        let tolerances = (-10..0).map(|exponent| 10f64.powi(exponent));
        let Some((plan, tolerance)) = tolerances.filter_map(|t| Some((program(t).ok()?, t))).next()
        else {
            continue;
        };
        println!("{text} within {tolerance}");
        check(&run(&plan, &[&x, &y, &p], &parts)[0], &exact, 1.1 * tolerance);
        checked += 1;
    }
}

#[test]
fn bad_rows_and_bad_bytes_are_refused() {
    let (plan, _) = example("invoice");
    let reader = Reader::new(&plan, &[1; 32]);
    let refusal = |columns: &[Vec<f64>]| reader.encrypt(columns).err().unwrap();
    for bad in [1000.01, -1.0, f64::NAN] {
        let expected =
            ReaderError::OutOfRange { input: "quantity".into(), row: 1, least: 0.0, most: 1000.0 };
        assert_eq!(refusal(&[vec![1.0; 2], vec![1000.0, bad]]), expected);
    }
    assert_eq!(refusal(&[vec![1.0]]), ReaderError::Columns);
    for rows in [0, 100_001] {
        assert_eq!(refusal(&[vec![1.0; rows], vec![1.0; rows]]), Flaw::Rows(100_000).into());
    }

    let part = reader.encrypt(&[vec![1.0], vec![1.0]]).unwrap();
    assert_eq!(reader.bundle(vec![part.clone(); 17]).err(), Some(ReaderError::TooManyParts));
    let fault = |blobs| {
        MemoryStore::default()
            .job(&plan, &reader.bundle(vec![Part { rows: 1, blobs }]).unwrap())
            .err()
    };
    let first = || part.blobs[0].clone();
    let plain = plan.parameters().context().encode(&[1.0]).unwrap().to_bytes();
    for blobs in [vec![first()], vec![first(), vec![1, 2, 3]], vec![first(), plain]] {
        assert!(matches!(fault(blobs), Some(Fault::Malformed)));
    }
    let mut bundle = reader.bundle(vec![part.clone()]).unwrap();
    bundle.blobs.remove(&blob_hash(&first()));
    assert!(matches!(MemoryStore::default().job(&plan, &bundle), Err(Fault::Missing)));
}

#[test]
fn a_pinned_seed_gives_pinned_keys() {
    let (plan, _) = example("invoice");
    // The keys alone name this manifest.
    let keys = Reader::new(&plan, &[1; 32]).bundle(vec![Part { rows: 1, blobs: Vec::new() }]);
    assert_eq!(
        hex::encode(keys.unwrap().manifest),
        "309811941ef13e156de1716c09450a7385bba277fac7a28c42815c0eb4cbc230"
    );
}

#[test]
fn a_hand_made_program_cannot_show_the_square_of_its_noise() {
    let base = compile("confidential x from 0 to 1\noutput y = x * x").unwrap().program().clone();
    let (tiny, unit) = (Real::from(2f64.powi(-49)), Unit::default());
    let steps = vec![
        Step::Input(0),
        Step::MultiplyReal(0, tiny),
        Step::MultiplyReal(1, tiny),
        Step::MultiplyInteger(
            2,
            Constant { value: 2f64.powi(35).into(), unit, is_per_padding: false },
        ),
        Step::Multiply(3, 3),
    ];
    let output = Output { step: 4, unit, decimals: 9, ..base.outputs[0].clone() };
    let program = Program {
        parameters: Parameters { degree: 16384, chain: 5, boost: 0 },
        steps: steps.try_into().unwrap(),
        outputs: vec![output].try_into().unwrap(),
        ..base
    };
    let plan = Plan::new(program).unwrap();
    let (reader, store) = (Reader::new(&plan, &[1; 32]), MemoryStore::default());
    let bundle = reader.bundle(vec![reader.encrypt(&[vec![1.0; 100]]).unwrap()]).unwrap();
    let results =
        Processor::new(Cpu).evaluate(&plan, &[store.job(&plan, &bundle).unwrap()]).unwrap();
    let outputs = reader.decrypt(&bundle.parts, &store.all(&results[0]).unwrap()).unwrap();
    assert_eq!(outputs[0].values, [0.0; 100]);
}

#[test]
fn work_and_memory_are_priced_by_what_steps_cost() {
    let base = example("interest").0.program().clone();
    let chained = |count: u8, max_rows, step: fn(u8) -> Step| {
        let steps = Vec::from_iter([Step::Input(1)].into_iter().chain((0..count).map(step)));
        let outputs = vec![Output { step: 0, ..base.outputs[0].clone() }].try_into().unwrap();
        let parameters = Parameters { degree: 16384, chain: 11, boost: 0 };
        Plan::new(Program {
            parameters,
            max_rows,
            steps: steps.try_into().unwrap(),
            outputs,
            ..base.clone()
        })
        .err()
    };
    assert_eq!(chained(50, 500_000, |_| Step::Add(0, 0)), None);
    assert_eq!(chained(50, 500_000, |_| Step::Multiply(0, 0)), Some(Flaw::TooMuchWork));
    assert_eq!(chained(200, 1, |_| Step::Add(0, 0)), Some(Flaw::TooMuchWork));
}
