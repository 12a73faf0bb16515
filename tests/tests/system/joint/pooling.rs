//! Pooling the chain's record of a run, every depot's folder and some parties' phrases, to decrypt an input.
//!
//! No wallet gives out its share of a joint key, so this derives it again from the phrase.

use super::{EXECUTORS, Net};
use codec::DecodeAll;
use hkdf::Hkdf;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use sha2::Sha512;
use subxt_signer::bip39::Mnemonic;
use tacit_ckks::compute::{
    Ciphertext, Context, Packed,
    multiparty::{CommonSeed, DecryptionShare, Opening, Party},
};
use tacit_programs::{
    RunId,
    joint::{JointPlan, Round},
};
use tacit_protocol::{Hash, hash};

fn secret(net: &Net, wallet: &str, run: &Hash, context: &Context) -> Party {
    let phrase = net.keys(wallet).phrase().unwrap().words();
    let entropy = Mnemonic::parse_normalized(&phrase).unwrap().to_entropy();
    let (purpose, mut seed) =
        ([&b"joint-run/"[..], &net.client.genesis(), run].concat(), [0u8; 32]);
    Hkdf::<Sha512>::new(Some(b"tacit/keys/v1"), &entropy).expand(&purpose, &mut seed).unwrap();
    let rng = &mut ChaCha20Rng::from_seed(hash("tacit/joint-stream/v1", &(seed, "secrets")));
    // Only shares of keys depend on the common seed.
    Party::generate(context, CommonSeed([0; 32]), rng)
}

/// The slots of `ciphertext`, as far as these `parties` can open it. They add the least noise.
fn decrypt(ciphertext: &Ciphertext, parties: &[Party], scale: f64) -> Vec<f64> {
    let (mut sum, rng) = (
        DecryptionShare::of_nobody(ciphertext, Opening::Slots),
        &mut ChaCha20Rng::seed_from_u64(1),
    );
    for party in parties {
        sum.add(&party.decryption_share(ciphertext, Opening::Slots, 0, rng).unwrap()).unwrap();
    }
    sum.decode().into_iter().map(|[high, _]| high / scale).collect()
}

/// One ciphertext of the last of the `wallets` starts with the values of `input`. The program must need no other key
/// than the public one.
pub fn only_every_party_together_decrypts(net: &Net, id: RunId, wallets: &[String], input: &[f64]) {
    let (run, last) = (net.joint_run(id), wallets.len() - 1);
    let listing = net.runtime.block_on(async {
        net.client.finalized().await.unwrap().joint_program(&run.proposal.program).await
    });
    let parameters =
        JointPlan::of(&listing.unwrap().unwrap().program).unwrap().circuit.parameters();
    let context = parameters.context();
    let parties = Vec::from_iter(wallets.iter().map(|it| secret(net, it, &run.hash(), &context)));

    let body = net.body(EXECUTORS, id, Round::Inputs, last as u8).unwrap();
    let blobs = Vec::<Vec<u8>>::decode_all(&mut &body[..]).unwrap();
    let most_values_found = |parties: &[Party]| {
        let found = |blob: &Vec<u8>| {
            let ciphertext = Ciphertext::try_from(&Packed::from_bytes(&context, blob).unwrap());
            let ciphertext = ciphertext.unwrap();
            let scale = context.scale(ciphertext.level()) * 2f64.powi(parameters.boost.into());
            let slots = decrypt(&ciphertext, parties, scale);
            slots.iter().zip(input).filter(|&(slot, value)| (slot - value).abs() < 1.0).count()
        };
        blobs.iter().map(found).max().unwrap()
    };
    assert_eq!(most_values_found(&parties), input.len());
    assert_eq!([&parties[..0], &parties[..last]].map(most_values_found), [0, 0]);
}
