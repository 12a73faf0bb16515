//! The consortium runtime, in Wasm, where a block's proofs are verified together at its end.

use tacit_sandbox::*;
use tacit_tests::program;

#[test]
fn a_false_proof_is_left_out_by_an_author_and_voids_a_block_that_has_it() {
    let mut chain = Chain::<Consortium>::new(&program("tacit-node")).unwrap();
    let [mut alice, mut bob] = [1, 2].map(Member::new);
    chain
        .include(&[alice.register(&chain), bob.register(&chain), bob.create_asset(&chain)])
        .unwrap();

    let first = alice.pay(&chain, &bob.account(), 0);
    let second = alice.transfer(&chain, &bob.account(), 0);
    let mut forged = second.clone();
    let Call::transfer { proof, .. } = &mut forged else { panic!("it is a transfer") };
    proof.c = proof.a;
    let mut block = chain.author(&[first.clone(), alice.sign(&chain, second.clone())]).unwrap();

    let forged = alice.sign_instead(&chain, forged);
    let refusal = chain.author(&[first, forged.clone()]).err().unwrap();
    assert!(refusal.to_string().contains("bad signature"), "{refusal}");

    // No state depends on a proof's bytes, so nothing else tells these two blocks apart.
    block.replace_last(forged);
    assert!(chain.import(&block).is_err());
    block.replace_last(alice.sign_instead(&chain, second));
    chain.import(&block).unwrap();
}

/// What an empty block may add to an archive's trie, on average.
const MAX_EMPTY_BLOCK_BYTES: usize = 1700;

#[test]
fn an_empty_block_adds_little_to_an_archive() {
    // The trie is at its full size once it holds all the block hashes that the runtime keeps.
    const WARM_UP: usize = 4096;
    const MEASURED: usize = 256;
    let (mut chain, mut bytes) = (Chain::<Consortium>::new(&program("tacit-node")).unwrap(), 0);
    (0..WARM_UP).for_each(|_| chain.include(&[]).unwrap());
    for _ in 0..MEASURED {
        let block = chain.author(&[]).unwrap();
        bytes += chain.new_trie_bytes(&block).unwrap();
        chain.import(&block).unwrap();
    }
    let each = bytes / MEASURED;
    eprintln!("an empty block adds {each} bytes of trie nodes");
    assert!(each <= MAX_EMPTY_BLOCK_BYTES, "{each}");
}
