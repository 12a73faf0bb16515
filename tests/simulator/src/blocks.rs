//! Signing, validating and authoring with the consortium runtime, natively.

use codec::Encode;
use frame_support::storage::{TransactionOutcome, with_transaction};
use frame_system::{
    CheckGenesis, CheckNonZeroSender, CheckNonce, CheckSpecVersion, CheckTxVersion, CheckWeight,
    RawOrigin,
};
use scale_info::{MetaType, TypeDef, Variant};
use sp_consensus_aura::{Slot, digests::CompatibleDigestItem, sr25519::AuthoritySignature};
use sp_core::{H256, sr25519};
use sp_keyring::Sr25519Keyring;
use sp_runtime::{
    Digest, DispatchError, MultiAddress,
    generic::{Era, SignedPayload},
    traits::Header as _,
    transaction_validity::{InvalidTransaction, TransactionSource, TransactionValidityError},
};
use tacit_client::{Address, Block, Event, Keypair, LIFETIME, RawCall, Refusal};
use tacit_protocol::*;
use tacit_runtime::{
    Checks, ConfidentialBalances as Ledger, Executive, Extrinsic, Header, RuntimeCall,
    RuntimeEvent, System, VERSION, ZkVerifier, limits::SLOT_MILLIS,
};

pub const EXECUTOR: Sr25519Keyring = Sr25519Keyring::Alice;

fn variant(of: MetaType, is_it: impl Fn(&Variant) -> bool) -> Variant {
    let TypeDef::Variant(variants) = of.type_info().type_def else { panic!("it is an enum") };
    variants.variants.into_iter().find(is_it).unwrap()
}

/// The events of the current block.
pub fn events() -> Vec<Event> {
    let named = |bytes: Vec<u8>| {
        let pallet = variant(scale_info::meta_type::<RuntimeEvent>(), |it| it.index == bytes[0]);
        let name = variant(pallet.fields[0].ty, |it| it.index == bytes[1]).name.into();
        Event { pallet: pallet.name.into(), name, fields: bytes[2..].into() }
    };
    System::read_events_no_consensus().map(|record| named(record.event.encode())).collect()
}

pub fn call_data(call: &RawCall) -> Vec<u8> {
    let (pallet, name, arguments) = call.parts();
    let pallet = variant(scale_info::meta_type::<RuntimeCall>(), |it| it.name == pallet);
    [&[pallet.index, variant(pallet.fields[0].ty, |it| it.name == name).index], arguments].concat()
}

pub fn read_call(data: &[u8]) -> Option<RawCall> {
    <RuntimeCall as codec::DecodeAll>::decode_all(&mut &*data).ok()?;
    let pallet = variant(scale_info::meta_type::<RuntimeCall>(), |it| it.index == data[0]);
    let call = variant(pallet.fields[0].ty, |it| it.index == data[1]);
    Some(RawCall::wrapping(pallet.name, call.name, data[2..].into()))
}

pub fn sign(
    genesis: Hash,
    signer: &Keypair,
    call: RuntimeCall,
    nonce: u32,
    anchor: Block,
) -> Extrinsic {
    let checks: Checks = (
        CheckNonZeroSender::new(),
        CheckSpecVersion::new(),
        CheckTxVersion::new(),
        CheckGenesis::new(),
        tacit_runtime::CheckMortality(Era::mortal(LIFETIME.into(), anchor.number.into())),
        Default::default(),
        Default::default(),
        Default::default(),
        CheckNonce::from(nonce),
        CheckWeight::new(),
        Default::default(),
    );
    let (spec, version) = (VERSION.spec_version, VERSION.transaction_version);
    let implied = ((), spec, version, H256(genesis), H256(anchor.hash), (), (), (), (), (), ());
    let payload = SignedPayload::from_raw(call, checks, implied);
    let signature =
        sr25519::Signature::from_raw(payload.using_encoded(|bytes| signer.sign(bytes).0));
    let (call, checks, _) = payload.deconstruct();
    Extrinsic::new_signed(
        call,
        MultiAddress::Id(signer.public_key().0.into()),
        signature.into(),
        checks,
    )
}

/// The signer and the nonce of `extrinsic`, of which a pool holds one at a time.
pub fn slot_of(extrinsic: &Extrinsic) -> (Address, u32) {
    let Some((MultiAddress::Id(signer), _, checks)) = extrinsic.preamble.clone().to_signed() else {
        panic!("it is signed")
    };
    (<[u8; 32]>::from(signer).into(), checks.8.0)
}

/// What stands in for a proof. It shows nothing of a witness, but like a real one it fits a single statement.
pub fn simulated_proof(public_scalars: &[Scalar]) -> Hash {
    hash("tacit/simulated-proof", &public_scalars)
}

fn with_simulated_proofs<T>(
    work: impl FnOnce() -> Result<T, TransactionValidityError>,
) -> Result<T, TransactionValidityError> {
    let (outcome, claims) = ZkVerifier::deferring(work);
    let all_hold = claims.iter().all(|it| it.proof.a == simulated_proof(&it.scalars));
    if all_hold { outcome } else { Err(InvalidTransaction::BadProof.into()) }
}

/// What a pool says to `extrinsic`, on the state of the block `at`.
pub fn validate(extrinsic: Extrinsic, at: Hash) -> Result<(), Refusal> {
    let validate =
        || Executive::validate_transaction(TransactionSource::External, extrinsic, H256(at));
    with_simulated_proofs(validate).map(drop).map_err(|error| match error {
        TransactionValidityError::Invalid(InvalidTransaction::Stale) => Refusal::Taken,
        TransactionValidityError::Invalid(InvalidTransaction::AncientBirthBlock) => Refusal::Busy,
        error => Refusal::Invalid(format!("{error:?}")),
    })
}

/// What a new block is to be.
pub struct Draft {
    pub parent: Hash,
    /// It may leave out numbers, as though those blocks had been empty.
    pub number: BlockNumber,
    pub time: u64,
    pub candidates: Vec<Extrinsic>,
    /// Whether it settles the open batches.
    pub settles: bool,
}

pub struct Authored {
    pub hash: Hash,
    pub body: Vec<Extrinsic>,
    /// The candidates that wait for an earlier nonce.
    pub waiting: Vec<Extrinsic>,
}

/// Whether `extrinsic` entered the block. If not, it leaves nothing behind.
fn apply(extrinsic: &Extrinsic) -> Result<(), TransactionValidityError> {
    let outcome = with_transaction(|| {
        match with_simulated_proofs(|| Executive::apply_extrinsic(extrinsic.clone())) {
            Ok(_) => TransactionOutcome::Commit(Ok::<_, DispatchError>(Ok(()))),
            Err(error) => TransactionOutcome::Rollback(Ok(Err(error))),
        }
    });
    outcome.unwrap()
}

fn settle(genesis: &Hash) {
    let (set, batches) = Ledger::batches();
    for batch in batches {
        let hash = results_hash(&Ledger::work(batch.id).and_then(Work::evaluate).unwrap());
        let vote = Vote {
            executor: 0,
            results: hash,
            signature: EXECUTOR.sign(&batch.digest(genesis, set.id, &hash)).0,
        };
        Ledger::settle_by_digest(
            RawOrigin::Authorized.into(),
            batch.id,
            Votes::truncate_from(vec![vote]),
        )
        .unwrap();
    }
}

/// Runs on the parent's state.
pub fn author(genesis: &Hash, draft: Draft) -> Authored {
    let slot = Slot::from(draft.time / SLOT_MILLIS);
    let logs = vec![CompatibleDigestItem::<AuthoritySignature>::aura_pre_digest(slot)];
    System::set_block_number(draft.number - 1);
    Executive::initialize_block(&Header::new(
        draft.number,
        H256::zero(),
        H256::zero(),
        H256(draft.parent),
        Digest { logs },
    ));
    let time = Extrinsic::new_bare(pallet_timestamp::Call::set { now: draft.time }.into());
    apply(&time).unwrap();
    if draft.settles {
        settle(genesis);
    }
    let (mut body, mut waiting) = (vec![time], Vec::new());
    for extrinsic in draft.candidates {
        match apply(&extrinsic) {
            Ok(()) => body.push(extrinsic),
            Err(TransactionValidityError::Invalid(InvalidTransaction::Future)) => {
                waiting.push(extrinsic)
            }
            Err(_) => {}
        }
    }
    Authored { hash: Executive::finalize_block().hash().0, body, waiting }
}
