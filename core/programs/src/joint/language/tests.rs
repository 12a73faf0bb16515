use super::*;
use crate::joint::EXAMPLES;

const ROLES: &str = "rows up to 100
role seller
catalogue item
group kind of \"Tools\", \"Parts\"
confidential price from 0 to 100
role buyer
key item
confidential quantity from 0 to 10
role bank with 2 to 4 parties
confidential loan from 1 to 1000
";

fn plan(rest: &str) -> JointPlan {
    compile(&format!("{ROLES}{rest}")).unwrap()
}

/// The chain holds only their texts, so they must always compile to the same.
#[test]
fn the_examples_compile_to_pinned_circuits() {
    let found = EXAMPLES.map(|(_, text)| {
        let JointPlan { circuit, .. } = compile(text).unwrap();
        let Parameters { degree, chain, boost } = circuit.parameters();
        (
            degree,
            chain,
            boost,
            circuit.keys().count(),
            hex::encode(&circuit.program().digest()[..4]),
        )
    });
    let pinned =
        [(16384, 4, 35, 1, "f4aba60e"), (8192, 3, 49, 0, "45757b7a"), (8192, 3, 23, 1, "2077df86")];
    assert_eq!(found.each_ref().map(|it| (it.0, it.1, it.2, it.3, &*it.4)), pinned);
}

#[test]
fn a_text_has_one_digest_however_it_was_saved() {
    let clean = compile(EXAMPLES[0].1).unwrap();
    let saved = compile(&format!("\u{feff}{}", EXAMPLES[0].1.replace('\n', "\r\n"))).unwrap();
    assert_eq!(saved.program(), clean.program());
    assert!(JointPlan::of(&clean.program()).is_some());
    assert!(
        JointPlan::of(&crate::joint::JointProgram { digest: [0; 32], ..clean.program() }).is_none()
    );
}

#[test]
fn own_work_takes_no_depth_and_a_final_sum_no_rotation() {
    for (output, depth, keys, inputs) in [
        ("sum(max(price * 0.81 / 3, 5) ^ 7 / 10 ^ 9 * quantity)", 1, 1, 2),
        ("0.19 * sum(price * quantity) + 5", 1, 1, 3),
        ("sum(if loan > 500 then loan ^ 2 else 0)", 0, 0, 1),
        ("sum(price * quantity by kind)", 1, 1, 2),
        ("sum(price) * sum(quantity) * sum(loan)", 2, 1, 3),
    ] {
        let JointPlan { circuit, .. } = plan(&format!("output y = {output} for all"));
        let found = (circuit.depth(), circuit.keys().count(), circuit.program().inputs.len());
        assert_eq!(found, (depth, keys, inputs), "{output}");
    }
    assert!(
        plan("output y = sum(price * quantity) ^ 2 within 1 for all")
            .circuit
            .rotation_level()
            .is_some()
    );
}

#[test]
fn check_says_who_learns_what_and_whether_a_ratio_opens_its_parts() {
    let plan = plan(
        "output open = sum(price * quantity) / sum(quantity) for buyer
         output hidden = sum(quantity) / (1 + sum(price)) for seller, bank
         output average = mean(loan) for bank",
    );
    let [seller, buyer, bank] = [0, 1, 2].map(|role| plan.disclosure(role));
    assert_eq!(
        buyer.brings,
        "The buyer brings a table of up to 100 rows, with the columns item and quantity."
    );
    assert_eq!(
        buyer.learns,
        [
            "You learn open, which is sum(price * quantity) / sum(quantity) and comes from the seller's item and \
             price, and the buyer's item and quantity. That ratio opens both of its parts, so \
             sum(price * quantity) and sum(quantity) are learnt too.",
            "You learn the catalogue, which is the column item of the seller."
        ]
    );
    assert!(buyer.others_learn[0].starts_with("The seller and each bank learn hidden, which is"));
    assert!(seller.learns[0].contains("opens neither of its parts, though a reader who knows"));
    assert!(
        seller
            .others_learn
            .iter()
            .any(|it| it.starts_with("Your column item is the public catalogue"))
    );
    assert!(bank.learns[1].ends_with("so sum(loan) and the number of rows are learnt too."));
    assert_eq!(bank.others_learn[1], "The seller and each other bank learn the same of hidden.");
}

#[test]
fn a_name_cannot_hide_whose_column_an_output_is() {
    let plan = plan("let stock = quantity\noutput y = stock for seller");
    assert!(
        plan.disclosure(1).others_learn[0]
            .ends_with("is stock and comes from the buyer's item and quantity alone.")
    );
}

#[test]
fn what_is_quoted_from_a_program_is_printable() {
    for space in ['\t', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{feff}'] {
        let mistake = compile(&format!("{ROLES}output y = 0 *{space}sum(loan) for all"));
        assert_eq!(
            mistake.map(drop).unwrap_err().message,
            "0 * sum(loan) does not depend on any party's columns"
        );
    }
    let label = "\"Zü\u{202e}rich\"";
    let plan = plan(&format!("group town of {label}\noutput y = count(town\t= {label}) for all"));
    let sentence = &plan.disclosure(0).learns[0];
    assert!(sentence.contains(r#"which is count(town = "Zü\u{202e}rich") and"#), "{sentence}");
}

#[test]
fn a_tiny_factor_leaves_a_range_true() {
    let plan = plan("output y = sum(price * 0.1 ^ 200 * 0.1 ^ 200 * 10 ^ 300) for all");
    assert!(plan.circuit.program().inputs[0].most.get() >= 1e-100 / 4096.0);
}

#[test]
fn a_text_that_asks_for_much_work_is_refused() {
    let long = "let p = (1234567 / 7654321) ^ 40 * (1 + sum(loan)) ^ 3 * (1 + sum(loan ^ 2)) ^ 3";
    for text in [
        format!("{long}\nlet q = p{}", "+p*p".repeat(3000)),
        format!("let c = price > 1\nlet d = c{}", " or c".repeat(3000)),
    ] {
        assert!(
            compile(&format!("{ROLES}{text}"))
                .map(drop)
                .unwrap_err()
                .message
                .contains("too many operations")
        );
    }
}

#[test]
fn the_nearest_tolerance_compiles() {
    let text =
        |tolerance: &str| format!("{ROLES}output y = sum(loan) ^ 3 within {tolerance} for all");
    let message = compile(&text("0.000_000_000_1")).map(drop).unwrap_err().message;
    compile(&text(message.split_once("is within ").unwrap().1.split_once(';').unwrap().0)).unwrap();
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (text, column, cause) in [
        ("output y = sum(price)", 22, "expected `for`"),
        ("output y = sum(price) for price", 27, "not a role"),
        ("output y = sum(price > quantity) for all", 22, "one party's own columns"),
        ("output y = max(sum(loan), 1) for all", 27, "one party's own columns"),
        ("output y = sum(price * loan) for all", 22, "bank have no `key`"),
        ("output y = sum(price / quantity) for all", 22, "leaves out zero"),
        ("output y = sum(1 / quantity) for all", 8, "no bound"),
        ("output y = sum(loan - mean(loan)) for all", 21, "known only to its readers"),
        (
            "output y = if sum(price) > 1 then mean(loan) else 0 for all",
            12,
            "cannot choose a ratio",
        ),
        ("output y = loan for all", 8, "add them up"),
        ("output y = 5 for all", 8, "must depend"),
        ("output y = sum(sum(price)) for all", 12, "for each row"),
        ("output y = sum(price by price) for all", 25, "neither a group nor a key"),
        ("output y = sum(price by kind) + sum(price by item) for all", 31, "different groups"),
        ("output y = count(price) for all", 18, "must be a condition"),
        ("output y = count(kind = \"Toys\") for all", 25, "no group of kind"),
        ("output y = sum(price * quantity by kind) ^ 2 for all", 8, "cannot be multiplied"),
        ("output y = sum(loan) ^ 8 within 0.000_001 for all", 8, "too large"),
        ("output y = sum(loan) ^ 3 within 0.000_000_000_1 for all", 8, "the nearest is within"),
        ("output y = (sum(price) + sum(quantity) + sum(loan) + 1) ^ 9 for all", 57, "terms"),
        ("public p from 0 to 1", 1, "no public column"),
        ("confidential price from 0 to 1", 14, "defined already"),
        ("confidential by from 0 to 1", 14, "word of the language"),
        ("catalogue item", 1, "one catalogue"),
        ("group g of \"a\", \"A\"", 7, "all different"),
        ("group g of \"Z\" to \"A\"", 12, "goes up"),
        ("group g of \"a", 12, "not closed"),
        ("rows up to 5", 1, "before the first role"),
        ("role r with 17 parties", 13, "from 1 to 16"),
        ("buyer owes y to seller in EUR", 12, "no output"),
        (&format!("output y = {}1", "if 1 > 0 then ".repeat(900)), 911, "nest at most"),
    ] {
        let mistake = compile(&format!("{ROLES}{text}")).map(drop).unwrap_err();
        assert!(
            mistake.place == (11, column) && mistake.message.contains(cause),
            "{text:.70}: {mistake}"
        );
    }
    for (debt, cause) in [
        ("for all\nrole late", "before the first output"),
        ("for buyer\nbuyer owes y to seller in EUR", "must read"),
        ("for all\nbank owes y to seller in EUR", "one party each"),
        ("/ sum(loan) for all\nbuyer owes y to seller in EUR", "one number"),
    ] {
        let mistake = compile(&format!("{ROLES}output y = sum(price * quantity) {debt}"))
            .map(drop)
            .unwrap_err();
        assert!(mistake.message.contains(cause), "{mistake}");
    }
    let alone = compile("role a\nconfidential x from 0 to 1\noutput y = sum(x) for all");
    assert!(alone.map(drop).unwrap_err().message.contains("2 to 16 parties"));
}

#[test]
fn no_damage_to_a_text_makes_the_compiler_panic() {
    use rand::{Rng, SeedableRng, seq::SliceRandom};
    let (rng, mut accepted) = (&mut rand_chacha::ChaCha8Rng::seed_from_u64(1), 0);
    let all = EXAMPLES.map(|(_, text)| text).concat().replace('(', " ( ").replace(')', " ) ");
    let words = Vec::from_iter(all.split_whitespace());
    for (_, text) in EXAMPLES.repeat(300) {
        let text = text.replace('(', " ( ").replace(')', " ) ");
        let mut damaged = Vec::from_iter(text.split(' '));
        for _ in 0..rng.gen_range(1..3) {
            *damaged.choose_mut(rng).unwrap() = words.choose(rng).unwrap();
        }
        if let Ok(plan) = compile(&damaged.join(" ")) {
            assert!(
                (0..plan.roles.len() as u8).all(|role| !plan.disclosure(role).learns.is_empty())
            );
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
