//! Signing, validating and authoring with the consortium runtime, natively.

use codec::{DecodeAll, Encode};
use frame_support::storage::{TransactionOutcome, with_transaction};
use frame_system::{
    CheckGenesis, CheckNonZeroSender, CheckNonce, CheckSpecVersion, CheckTxVersion, CheckWeight,
    Phase, RawOrigin,
};
use pallet_confidential_balances::{Call as LedgerCall, Event};
use scale_info::{MetaType, TypeDef, Variant};
use sp_consensus_aura::{Slot, digests::CompatibleDigestItem, sr25519::AuthoritySignature};
use sp_core::{H256, sr25519};
use sp_keyring::Sr25519Keyring;
use sp_runtime::{
    AccountId32, Digest, DispatchError, MultiAddress,
    generic::{Era, SignedPayload},
    traits::Header as _,
    transaction_validity::{InvalidTransaction, TransactionSource, TransactionValidityError},
};
use std::collections::BTreeSet;
use tacit_ckks::ledger::{CellReader, PaymentReader, SecretKey, window_of};
use tacit_client::{Address, Block, Keypair, LIFETIME, RawCall, Refusal};
use tacit_protocol::*;
use tacit_runtime::{
    Checks, ConfidentialBalances as Ledger, Executive, Extrinsic, Header, RuntimeCall,
    RuntimeEvent, System, VERSION, ZkVerifier, limits::SLOT_MILLIS,
};

pub const EXECUTOR: Sr25519Keyring = Sr25519Keyring::Alice;

fn variant(of: MetaType, name: &str) -> Variant {
    let TypeDef::Variant(variants) = of.type_info().type_def else { panic!("calls are enums") };
    variants.variants.into_iter().find(|variant| variant.name == name).unwrap()
}

pub fn call_data(call: &RawCall) -> Vec<u8> {
    let (pallet, name, arguments) = call.parts();
    let pallet = variant(scale_info::meta_type::<RuntimeCall>(), pallet);
    [&[pallet.index, variant(pallet.fields[0].ty, name).index], arguments].concat()
}

pub fn sign(
    genesis: Hash,
    signer: &Keypair,
    call: &RawCall,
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
    let call = RuntimeCall::decode_all(&mut &call_data(call)[..]).unwrap();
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

/// Reads one account's payments to one payee, by that payee's secret and not by any wallet.
pub struct Observer {
    pub payer: Address,
    pub payee: AccountId32,
    pub payee_secret: SecretKey,
}

impl Observer {
    /// The amounts that `call` pays, if the account makes it.
    pub fn amounts_in(&self, caller: &Address, call: &RuntimeCall) -> Vec<Amount> {
        let decrypt = |part| self.payee_secret.decrypt(part).unwrap();
        match call {
            RuntimeCall::Proxy(pallet_proxy::Call::proxy { call, .. }) => {
                self.amounts_in(&self.payer, call)
            }
            RuntimeCall::ConfidentialBalances(call) if *caller == self.payer => match call {
                LedgerCall::transfer { transfer, .. } if transfer.recipient == self.payee => {
                    vec![decrypt(transfer.ciphertext.part(PaymentReader::Recipient))]
                }
                LedgerCall::transfer_bundle { bundle, .. } => {
                    let read = |(at, slot): (usize, &BundleSlot<_>)| {
                        let term = slot.ciphertext.term(&bundle.total.c1, window_of(at));
                        self.payee_secret.decrypt(term.part(CellReader::Owner)).unwrap()
                    };
                    bundle
                        .slots
                        .iter()
                        .enumerate()
                        .filter(|it| it.1.recipient == self.payee)
                        .map(read)
                        .collect()
                }
                LedgerCall::deposit { amount, .. } => vec![*amount],
                LedgerCall::withdraw { withdrawal, .. } => vec![withdrawal.amount],
                _ => vec![],
            },
            _ => vec![],
        }
    }

    /// The amounts of the account's payments that the current block, which has this `body`, has admitted.
    fn admitted(&self, body: &[Extrinsic]) -> Vec<Amount> {
        let places = System::read_events_no_consensus().filter_map(|record| {
            match (record.phase, record.event) {
                (
                    Phase::ApplyExtrinsic(at),
                    RuntimeEvent::ConfidentialBalances(Event::Admitted { .. }),
                ) => Some(at),
                _ => None,
            }
        });
        let admitting = BTreeSet::from_iter(places).into_iter().map(|at| &body[at as usize]);
        // A bundle's payments are made at once, in no order.
        let rising = |it: &Extrinsic| {
            let mut amounts = self.amounts_in(&slot_of(it).0, &it.function);
            amounts.sort_unstable();
            amounts
        };
        admitting.flat_map(rising).collect()
    }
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
    pub paid: Vec<Amount>,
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
pub fn author(genesis: &Hash, draft: Draft, observer: &Observer) -> Authored {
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
    let paid = observer.admitted(&body);
    Authored { hash: Executive::finalize_block().hash().0, body, waiting, paid }
}
