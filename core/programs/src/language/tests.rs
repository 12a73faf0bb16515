use super::*;

const X: &str = "confidential x from 0 to 1\n";

#[test]
fn the_examples_get_small_parameters() {
    let found = EXAMPLES.map(|(_, text)| {
        let plan = compile(text).unwrap();
        (plan.depth(), plan.parameters().degree, plan.parameters().chain, plan.keys().count())
    });
    let expected = [
        (0, 8192, 2, 12),
        (1, 8192, 3, 13),
        (4, 16384, 6, 1),
        (1, 16384, 5, 14),
        (2, 16384, 5, 14),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_examples_compile_as_they_did_in_the_first_release() {
    let digests =
        EXAMPLES.map(|(_, text)| hex::encode(&compile(text).unwrap().program().digest()[..6]));
    assert_eq!(
        digests,
        ["a5ab42339a4d", "5b5f0e6254a3", "ff583af87136", "5e515929b41f", "6406d44e4613"]
    );
}

#[test]
fn a_text_reads_however_it_was_typed() {
    let clean = compile("confidential x from -1 to 1000\noutput y = (x - 0.05) ^ 2 * 3").unwrap();
    for text in [
        "\u{feff}Confidential X FROM −1 to 1_000.00 # größe\r\n\r\n\toutput y=(x–5%)**2×3\r\n",
        "rows up to 10 ^ 5\rconfidential\u{a0}x from -1 to 1000\rlet unused = 4\routput y = 6 * (x + -1/20)^2 / 2 within .01",
    ] {
        assert_eq!(compile(text).unwrap().program(), clean.program());
    }
}

#[test]
fn powers_and_products_take_the_least_depth() {
    for (expression, depth, steps) in
        [("x ^ 16", 4, 5), ("x * x * x * x", 2, 3), ("x ^ 3 * 0.5", 2, 4), ("7 * x - x ^ 0", 0, 3)]
    {
        let plan = compile(&format!("{X}output y = {expression}")).unwrap();
        assert_eq!((plan.depth(), plan.program().steps.len()), (depth, steps), "{expression}");
    }
}

#[test]
fn an_input_that_folds_away_is_still_a_column() {
    for (expression, same) in [
        ("0.4 * x + 0 * y", "0.4 * x"),
        ("x + (1 - 100%) * y ^ 2", "x"),
        ("x * y ^ 0", "x"),
        ("x / (2 + 0 * y)", "x / 2"),
        ("x + nothing", "x"),
        ("sum(x) + sum(nothing) - 0 * mean(y)", "sum(x)"),
        ("x * mean(3 + nothing)", "x * 3"),
        ("mean(mean(x) + nothing)", "mean(x)"),
    ] {
        let program = |expression: &str| {
            let text =
                format!("{X}public y from 0 to 1\nlet nothing = y * 0\noutput z = {expression}");
            compile(&text).unwrap().program().clone()
        };
        let folded = program(expression);
        assert_eq!(folded.inputs.len(), 2);
        assert_eq!(folded, program(&format!("{same} + 0 * y")), "{expression}");
    }
    for expression in ["x + y - y", "x - x + y * (x - x)", "sum(y ^ 0) + sum(0 * y + mean(x))"] {
        compile(&format!("{X}confidential y from 0 to 1\noutput z = {expression}")).unwrap();
    }
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let long = String::from_iter((1..300).map(|n| format!(" + {n}")));
    let nested = "let a = mean(x)\nlet b = mean(x * a)\nlet c = mean(x * b)\noutput y = sum(x * c)";
    for (text, place, cause) in [
        ("output y = x + z", (2, 16), "z is not defined"),
        ("output y = (x + 1", (2, 18), "expected `)`"),
        ("output y = x x", (2, 14), "expected the end of the line"),
        ("output y = 1 / x", (2, 16), "must be a constant"),
        ("output y = x / (2 - 2)", (2, 16), "divides by zero"),
        ("output y = x ^ 0.5", (2, 16), "whole number"),
        ("output y = x * 1,000", (2, 17), "ambiguous"),
        ("output y = x * 1.2.3", (2, 16), "not a number"),
        ("output y = max(x)", (2, 12), "no function max"),
        ("output y = sum(sum(x))", (2, 12), "for each row"),
        ("output y = x * 0", (2, 8), "confidential input"),
        ("output x = x", (2, 8), "defined already"),
        ("output y = x within 0", (2, 8), "above zero"),
        ("output y = x ^ 64 within 0.000_000_000_000_001", (2, 8), "the nearest is within"),
        ("let a = x ^ 1024\noutput y = a * a", (3, 12), "too deep"),
        ("output y = (x * 10 ^ 30) ^ 8", (2, 26), "too large"),
        ("output y = x * (9 ^ 1000) ^ 1000", (2, 27), "too many digits"),
        (nested, (5, 12), "nested"),
        ("public p from 2 to 1", (2, 8), "least value"),
        ("public p from 0 to 1\noutput y = x", (2, 8), "no output uses the input p"),
        ("public p from 0 to 1\nlet a = 0 * p\noutput y = x", (2, 8), "no output uses the input p"),
        ("public p from 0 to 10 ^ 300\noutput y = x + 0 * p", (2, 8), "too large"),
        ("output y = x + sum(0 * sum(x))", (2, 16), "for each row"),
        ("rows up to 1_000_001", (2, 12), "from 1 to 1000000"),
        ("input z", (2, 1), "expected `confidential`"),
        ("", (1, 1), "needs an output"),
        (&format!("output y = x{long}"), (2, 1436), "at most 256 steps"),
        (&format!("output y = {}x", "(".repeat(9000)), (2, 76), "nest at most"),
        (&" ".repeat(MAX_SOURCE_BYTES), (1, 1), "at most 65536 bytes"),
    ] {
        let mistake = compile(&format!("{X}{text}")).unwrap_err();
        assert!(mistake.place == place && mistake.message.contains(cause), "{text:.60}: {mistake}");
    }
}

#[test]
fn no_damage_to_a_program_makes_its_check_panic() {
    use codec::{Decode, Encode};
    use rand::{Rng, SeedableRng};
    let (rng, mut accepted) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), 0);
    for (_, text) in EXAMPLES {
        let bytes = compile(text).unwrap().program().encode();
        for _ in 0..4000 {
            let mut bytes = bytes.clone();
            for _ in 0..rng.gen_range(1..4) {
                let at = rng.gen_range(0..bytes.len());
                bytes[at] = [0, 1, 0x7f, 0xff, rng.r#gen()][rng.gen_range(0..5)];
            }
            let plan = Program::decode(&mut &bytes[..]).ok().and_then(|p| Plan::new(p).ok());
            let Some(plan) = plan else { continue };
            let accuracy = plan.accuracy(plan.most_scattered(plan.program().max_rows)).unwrap();
            assert!(accuracy.iter().all(|output| output.bound.is_finite()));
            assert!(plan.admit(&[u32::MAX; 16]).is_err());
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
