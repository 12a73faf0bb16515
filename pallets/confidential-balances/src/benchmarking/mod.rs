//! The worst case of each call and hook, with real proofs. Genesis must hold the verifying keys and
//! the [`tacit_circuits::specimens`].

mod clearing;
mod lists;
mod setup;

use self::lists::{half, owner as list_owner};
use crate::*;
use alloc::{boxed::Box, vec::Vec};
use clearing::*;
use codec::{Decode, Encode};
use frame_benchmarking::v2::*;
use frame_support::traits::{
    EnsureOrigin, Get, IsSubType,
    fungibles::{Inspect, Mutate},
};
use frame_system::RawOrigin;
use pallet_executors::benchmarking::{largest_set, most_votes};
use setup::*;
use sp_runtime::{
    traits::{DispatchInfoOf, Dispatchable, TransactionExtension, TxBaseImplication},
    transaction_validity::TransactionSource,
};
use tacit_protocol::*;

const ID: PaymentId = PaymentId([1; 32]);

fn pending_terms<T: Config>() -> u32 {
    Load::<T>::get().pending
}

/// Decoding and admitting a bundle of this many `payments`. Its proof is false, which is found last, and takes as long.
fn bundle_admission<T: Config + pallet_timestamp::Config<Moment = u64>>(
    payments: u32,
) -> Outcome<impl FnOnce() -> sp_runtime::DispatchResult> {
    let fixture = Fixture::<T>::new()?;
    let (bundle, proof) = fixture.bundle(payments)?;
    fixture.set_allowance_for(&bundle.step);
    let (bytes, owner) = (bundle.encode(), fixture.owner);
    Ok(move || {
        let bundle = Decode::decode(&mut &bytes[..]).map_err(|_| "no bundle")?;
        Pallet::<T>::admit_bundle(owner, bundle, &proof)
    })
}

/// Opens a batch of `cells`, which have one term each and `more_terms` besides. Returns its settlement.
fn open_batch<T: Config + pallet_timestamp::Config<Moment = u64>>(
    cells: u32,
    more_terms: u32,
    bundles: Bundles,
) -> Outcome<Settlement> {
    let (fixture, terms) = (Fixture::<T>::new()?, cells + more_terms);
    fixture.queue_terms(cells, 0..terms, bundles)?;
    largest_set::<T>();
    open_other_batches::<T>();
    let batch = Executors::<T>::open(Pallet::<T>::cut).and_then(Executors::<T>::batch);
    let batch = batch.ok_or("no batch was cut")?;
    // So that every cell rejoins the queue.
    fixture.queue_terms(cells, terms..terms + cells, Bundles::OneEach)?;
    let results = Pallet::<T>::work(batch.id).and_then(Work::evaluate).ok_or("no results")?;
    let votes = most_votes::<T>(batch, results_hash(&results))?;
    Ok(Settlement { batch: batch.id, results: Results::truncate_from(results), votes })
}

/// Whether `extension` lets `call` into a block.
fn passes<T: Config>(
    extension: impl TransactionExtension<T::RuntimeCall, Implicit = ()>,
    signer: T::AccountId,
    call: &T::RuntimeCall,
) -> bool
where
    DispatchInfoOf<T::RuntimeCall>: Default,
{
    let (origin, source) = (RawOrigin::Signed(signer).into(), TransactionSource::InBlock);
    extension
        .validate(origin, call, &Default::default(), 0, (), &TxBaseImplication(()), source)
        .is_ok()
}

#[benchmarks(where
    T: pallet_timestamp::Config<Moment = u64> + Send + Sync,
    T::RuntimeCall: From<Call<T>> + IsSubType<Call<T>> + IsSubType<pallet_executors::Call<T>>,
    DispatchInfoOf<T::RuntimeCall>: Default,
)]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn create_asset() -> Result<(), BenchmarkError> {
        let origin = T::AssetOrigin::try_successful_origin().map_err(|()| "nobody may create")?;

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, terms::<T>(0, None));

        assert_eq!(pallet_zk_verifier::LedgerKeys::<T>::iter_keys().count(), 1);
        Ok(())
    }

    #[benchmark]
    fn register() -> Result<(), BenchmarkError> {
        let specimens = specimens::<T>()?;
        let [(owner, registration), ..] = specimens.parties;

        #[extrinsic_call]
        _(RawOrigin::Signed(owner.clone()), Box::new(registration), specimens.register);

        assert!(CurrentEpoch::<T>::contains_key(owner));
        Ok(())
    }

    #[benchmark]
    fn issue() -> Result<(), BenchmarkError> {
        let Fixture { asset, payee, .. } = Fixture::<T>::new()?;
        let issuer = terms::<T>(asset, None).issuer;

        #[extrinsic_call]
        _(RawOrigin::Signed(issuer), ID, asset, payee, 100);

        assert_eq!(pending_terms::<T>(), 1);
        Ok(())
    }

    #[benchmark]
    fn deposit() -> Result<(), BenchmarkError> {
        let Fixture { asset, payee, .. } = Fixture::<T>::new()?;
        T::Public::mint_into(asset, &payee, 100)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(payee), ID, asset, 100);

        assert_eq!((pending_terms::<T>(), T::Public::total_issuance(asset)), (1, 0));
        Ok(())
    }

    #[benchmark]
    fn transfer() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::with_points()?;
        let (payment, proof) = fixture.specimens.transfer.clone();
        fixture.set_allowance_for(&payment.step);

        let call: T::RuntimeCall = Call::transfer { transfer: Box::new(payment), proof }.into();
        let (bytes, origin) = (call.encode(), RawOrigin::Signed(fixture.owner).into());

        #[block]
        {
            let call = T::RuntimeCall::decode(&mut &bytes[..]).map_err(|_| "no call")?;
            Verifier::<T>::deferring(|| call.dispatch(origin)).0.map_err(|_| "it failed")?;
        }

        assert_eq!(pending_terms::<T>(), 2);
        Ok(())
    }

    #[benchmark]
    fn small_bundle(n: Linear<1, { SMALL_BUNDLE as u32 }>) -> Result<(), BenchmarkError> {
        let admit = bundle_admission::<T>(n)?;
        let outcome;

        #[block]
        {
            outcome = admit();
        }

        assert_eq!((outcome, pending_terms::<T>()), (Err(Error::<T>::InvalidProof.into()), n + 1));
        Ok(())
    }

    #[benchmark]
    fn large_bundle(
        n: Linear<{ SMALL_BUNDLE as u32 + 1 }, { LARGE_BUNDLE as u32 }>,
    ) -> Result<(), BenchmarkError> {
        let admit = bundle_admission::<T>(n)?;
        let outcome;

        #[block]
        {
            outcome = admit();
        }

        assert_eq!((outcome, pending_terms::<T>()), (Err(Error::<T>::InvalidProof.into()), n + 1));
        Ok(())
    }

    #[benchmark]
    fn seal() -> Result<(), BenchmarkError> {
        let Fixture { asset, payee, .. } = Fixture::<T>::new()?;

        #[extrinsic_call]
        _(RawOrigin::Signed(payee.clone()), asset, 0);

        assert_eq!(Holdings::<T>::get(asset, payee).open_page, 1);
        Ok(())
    }

    /// The page is under an older key than the spendable cell.
    #[benchmark]
    fn refresh() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::with_points()?;
        let (Fixture { asset, owner, specimens, .. }, slot) = (&fixture, Slot::Page(0));
        let ((renewal, proof), (key_id, page)) = (specimens.refresh.clone(), &specimens.sources[1]);
        fixture.set_allowance_for(&renewal.step);
        fixture.put_cell(owner, slot, 1, page);
        let id = CellId { owner: owner.clone(), asset: *asset, slot };
        Cells::<T>::mutate_extant(&id, |cell| cell.epochs.owner = 1);
        let current = Pallet::<T>::keys(owner).ok_or("the owner has no keys")?;
        KeySets::<T>::insert(owner, 1, AccountKeys { key_id: *key_id, ..current });

        #[extrinsic_call]
        _(RawOrigin::Signed(owner.clone()), Box::new(renewal), proof);

        assert!(!Cells::<T>::contains_key(id));
        Ok(())
    }

    #[benchmark]
    fn withdraw() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let (asset, (withdrawal, proof)) = (fixture.asset, fixture.specimens.withdraw.clone());
        let amount = withdrawal.amount;
        fixture.set_allowance_for(&withdrawal.step);
        Pallet::<T>::raise_supply(&terms::<T>(asset, None).issuer, asset, amount)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(fixture.owner), Box::new(withdrawal), proof);

        assert_eq!(T::Public::total_issuance(asset), amount);
        Ok(())
    }

    #[benchmark]
    fn change_circle() -> Result<(), BenchmarkError> {
        let terms = Fixture::<T>::new()?.circle_terms(MAX_CIRCLE_SIZE)?;
        let (first, second) = (terms.members[0].clone(), terms.members[1].clone());

        #[block]
        {
            Pallet::<T>::add_circle(first.clone(), terms)?;
            Pallet::<T>::add_member(second, 0)?;
            Pallet::<T>::remove_member(first, 0)?;
        }

        assert_eq!((CircleCount::<T>::get(), Circles::<T>::iter_keys().count()), (1, 0));
        Ok(())
    }

    #[benchmark]
    fn change_list() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let (mut terms, signer) = (fixture.list_terms(LIST_PART_BYTES), list_owner::<T>(0));
        let replaced = [fixture.list(1, terms.clone())?, fixture.list(1, terms.clone())?];
        terms.replaces = BoundedVec::truncate_from(replaced.map(|id| (id, half(0))).into());
        let (id, account) = (fixture.list(1, terms.clone())?, fixture.owner);
        let others = (1..MAX_OPEN_LISTS).map(|it| (ListId::MAX - ListId::from(it), 1));
        PreparedLists::<T>::insert(&signer, BoundedVec::truncate_from(others.collect()));

        #[block]
        {
            Pallet::<T>::add_list(signer.clone(), account.clone(), terms.clone())?;
            Pallet::<T>::add_approval(signer.clone(), account.clone(), id, terms.digest())?;
            Pallet::<T>::add_strike_vote(signer.clone(), account.clone(), id, half(1))?;
            Pallet::<T>::add_rejection(signer, account.clone(), id)?;
        }

        assert!(Lists::<T>::get(account, id).is_some_and(|it| it.end.is_some()));
        Ok(())
    }

    #[benchmark]
    fn append_to_list() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let terms = fixture.list_terms(LIST_PART_BYTES);
        Pallet::<T>::add_list(list_owner::<T>(0), fixture.owner.clone(), terms)?;
        let part = ListPart::truncate_from(alloc::vec![1; LIST_PART_BYTES as usize]);

        #[extrinsic_call]
        _(RawOrigin::Signed(list_owner::<T>(0)), fixture.owner, 1, 0, part);

        assert!(ListParts::<T>::contains_key((1, 0)));
        Ok(())
    }

    #[benchmark]
    fn tend_list() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        fixture.list(0, fixture.list_terms(MAX_LIST_BYTES))?;
        pallet_timestamp::Now::<T>::mutate(|now| *now += LIST_MILLIS);

        #[block]
        {
            Pallet::<T>::tend_next_list();
        }

        assert_eq!(ListParts::<T>::iter_keys().count(), 0);
        Ok(())
    }

    #[benchmark]
    fn check_listed(n: Linear<1, { LARGE_BUNDLE as u32 }>) -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let (id, proof, call) = fixture.listed_bundle(n)?;

        #[block]
        {
            Pallet::<T>::check_listed(list_owner::<T>(0), &fixture.owner, id, &proof, &call)?;
        }

        assert!(Lists::<T>::get(fixture.owner, id).is_some_and(|it| it.end.is_some()));
        Ok(())
    }

    #[benchmark]
    fn open_cycle() -> Result<(), BenchmarkError> {
        let members = Fixture::<T>::new()?.circle(MAX_CIRCLE_SIZE)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(members[0].clone()), 0, members.clone(), 1);

        assert_eq!(OpenCycles::<T>::get(0).len(), members.len());
        Ok(())
    }

    /// It counts the row's terms too, as the bundle's weight does.
    #[benchmark]
    fn row_lines() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let members = fixture.cycle(MAX_CIRCLE_SIZE)?;
        let bytes = fixture.row(&members)?.encode();

        #[block]
        {
            let row = Decode::decode(&mut &bytes[..]).map_err(|_| "no row")?;
            Pallet::<T>::queue_row(&members[0], &row)?;
        }

        assert_eq!(pending_terms::<T>(), MAX_CIRCLE_SIZE);
        Ok(())
    }

    #[benchmark]
    fn settle_cycle(n: Linear<2, MAX_CIRCLE_SIZE>) -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        let members = fixture.cycle(n)?;
        let last = fixture.confirm_all_but_the_first(&members)?;

        #[block]
        {
            Pallet::<T>::keep_confirmation(members[0].clone(), last)?;
        }

        assert!(matches!(outcome::<T>(), Some(CycleOutcome::Settled(..))));
        Ok(())
    }

    #[benchmark]
    fn end_cycle() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::new()?;
        fixture.confirm_all_but_the_first(&fixture.cycle(MAX_CIRCLE_SIZE)?)?;
        frame_system::Pallet::<T>::set_block_number(10u32.into());

        #[block]
        {
            Pallet::<T>::check_next_cycle();
            Pallet::<T>::free_next_cycle();
        }

        assert!(outcome::<T>().is_some() && Confirmations::<T>::iter_keys().next().is_none());
        Ok(())
    }

    /// With results and the recheck, which bounds a settlement by digest too.
    #[benchmark]
    fn settle(c: Linear<1, MAX_BATCH_CELLS>) -> Result<(), BenchmarkError> {
        let settlement = open_batch::<T>(c, 0, Bundles::OneEach)?;

        #[extrinsic_call]
        _(RawOrigin::Authorized, settlement);

        assert_eq!(pending_terms::<T>(), c);
        Ok(())
    }

    /// Apart from the cells, since a fit of both never sees a small batch, and charges it for a large one.
    #[benchmark]
    fn settle_more_terms(
        t: Linear<0, { T::MaxBatchTerms::get() - 1 }>,
    ) -> Result<(), BenchmarkError> {
        let settlement = open_batch::<T>(1, t, Bundles::OneEach)?;

        #[extrinsic_call]
        settle(RawOrigin::Authorized, settlement);

        assert_eq!(pending_terms::<T>(), 1);
        Ok(())
    }

    #[benchmark]
    fn settle_shared_terms(
        t: Linear<0, { T::MaxBatchTerms::get() - 1 }>,
    ) -> Result<(), BenchmarkError> {
        let settlement = open_batch::<T>(1, t, Bundles::OneForAll)?;

        #[extrinsic_call]
        settle(RawOrigin::Authorized, settlement);

        assert_eq!((pending_terms::<T>(), BundleTotals::<T>::iter_keys().count()), (1, 1));
        Ok(())
    }

    #[benchmark]
    fn set_issuer() -> Result<(), BenchmarkError> {
        let origin = T::AdminOrigin::try_successful_origin().map_err(|()| "nobody may set it")?;
        Pallet::<T>::add_asset(terms::<T>(0, None))?;
        let issuer: T::AccountId = frame_benchmarking::account("issuer", 0, 0);

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, 0, issuer.clone());

        assert_eq!(Assets::<T>::get(0).map(|asset| asset.terms.issuer), Some(issuer));
        Ok(())
    }

    #[benchmark]
    fn control() -> Result<(), BenchmarkError> {
        let Fixture { asset, owner, payee, specimens } = Fixture::<T>::new()?;
        let (issuer, auditor) = (terms::<T>(asset, None).issuer, specimens.parties[2].0.clone());
        let Transfer { amount_commitment, memo, .. } = specimens.transfer.0;
        let reason = Reason::truncate_from(alloc::vec![b'r'; Reason::bound()]);
        let order = ForcedOrder {
            id: ID.for_order(asset),
            payee: payee.clone(),
            amount_commitment,
            memo,
            reason,
        };
        let handover =
            Handover { successor: payee.clone(), sealed: [1; HANDOVER_BYTES], signature: [1; 64] };
        let places = alloc::vec![Place::default(); Rekeys::bound() - 1];
        RekeyedAt::<T>::insert(&owner, Rekeys::truncate_from(places));
        let freeze = Freeze { sending: true, receiving: true };

        #[block]
        {
            Pallet::<T>::replace_freeze(&issuer, asset, payee.clone(), freeze)?;
            Pallet::<T>::replace_approval_rule(&issuer, asset, true)?;
            Pallet::<T>::open_order(&issuer, asset, owner.clone(), order)?;
            Pallet::<T>::withdraw_order(&issuer, asset, owner.clone())?;
            Pallet::<T>::record_handover(&auditor, asset, 0, handover)?;
            Pallet::<T>::replace_auditor(asset, payee)?;
            Pallet::<T>::next_epoch(&owner).map_err(|_| "no epoch is left")?;
        }

        assert_eq!(Pallet::<T>::tenures(asset).len(), 2);
        Ok(())
    }

    #[benchmark]
    fn set_holders_approved(n: Linear<1, HOLDERS_PER_CALL>) -> Result<(), BenchmarkError> {
        let Fixture { asset, .. } = Fixture::<T>::new()?;
        let issuer = terms::<T>(asset, None).issuer;
        let accounts: Vec<T::AccountId> =
            (0..n).map(|it| frame_benchmarking::account("holder", it, 0)).collect();
        accounts.iter().for_each(|it| CurrentEpoch::<T>::insert(it, 0));

        #[extrinsic_call]
        _(RawOrigin::Signed(issuer), asset, Holders::truncate_from(accounts.clone()), true);

        assert!(accounts.iter().all(|it| ApprovedHolders::<T>::contains_key(asset, it)));
        Ok(())
    }

    #[benchmark]
    fn set_recheck() -> Result<(), BenchmarkError> {
        let origin = T::AdminOrigin::try_successful_origin().map_err(|()| "nobody may set it")?;

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, false);

        assert!(!Recheck::<T>::get());
        Ok(())
    }

    #[benchmark]
    fn cut_batch(c: Linear<2, MAX_BATCH_CELLS>) -> Result<(), BenchmarkError> {
        let terms = c * T::MaxBatchTerms::get() / MAX_BATCH_CELLS;
        Fixture::<T>::new()?.queue_terms(c, 0..terms, Bundles::OneEach)?;
        open_other_batches::<T>();
        frame_system::Pallet::<T>::set_block_number((1 + T::BatchTimeout::get()).into());

        #[block]
        {
            Pallet::<T>::cut_if_due();
        }

        assert_eq!(Load::<T>::get().batched, terms);
        Ok(())
    }

    #[benchmark]
    fn forget_payment() -> Result<(), BenchmarkError> {
        Fixture::<T>::new()?;

        #[block]
        {
            Pallet::<T>::forget_oldest_payment();
        }

        assert_eq!(Payments::<T>::iter_keys().count(), 0);
        Ok(())
    }

    #[benchmark]
    fn verify_together(n: Linear<1, 128>) -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::with_points()?;
        let (payment, proof) = fixture.specimens.transfer.clone();
        fixture.set_allowance_for(&payment.step);
        let admit = || Pallet::<T>::admit_transfer(fixture.owner, payment, &proof);
        let (outcome, claims) = Verifier::<T>::deferring(admit);
        outcome?;
        // The node verifies equal claims once. A scalar that differs takes as long, and is false.
        let mut claims = Vec::from_iter(claims.into_iter().cycle().take(n as usize));
        for (number, claim) in (0u8..).zip(&mut claims) {
            claim.scalars[0] = Scalar::new(core::array::from_fn(|at| number * u8::from(at == 0)))
                .ok_or("no scalar")?;
        }
        let all_hold;

        #[block]
        {
            all_hold = Verifier::<T>::all_hold(&claims);
        }

        assert_eq!(all_hold, claims.is_empty());
        Ok(())
    }

    /// A settlement, a registration and another pallet's call, which bounds each.
    #[benchmark]
    fn check_caller() -> Result<(), BenchmarkError> {
        let (executor, specimens) = (largest_set::<T>(), specimens::<T>()?);
        let executor = T::AccountId::decode(&mut &executor[..]).map_err(|_| "no account")?;
        let [(newcomer, registration), ..] = specimens.parties;
        open_other_batches::<T>();
        let settlement = Settlement { batch: 0, results: Results::new(), votes: Votes::new() };
        let joining =
            Call::register { registration: Box::new(registration), proof: specimens.register };
        let calls: [(_, T::RuntimeCall); 3] = [
            (executor, Call::settle { settlement }.into()),
            (newcomer.clone(), joining.into()),
            (newcomer, frame_system::Call::remark { remark: alloc::vec![0] }.into()),
        ];
        let verdicts;

        #[block]
        {
            verdicts =
                calls.map(|(signer, call)| passes::<T>(CheckCaller::<T>::default(), signer, &call));
        }

        assert_eq!(verdicts, [true, true, false]);
        Ok(())
    }

    #[benchmark]
    fn check_ledger_call() -> Result<(), BenchmarkError> {
        let fixture = Fixture::<T>::with_points()?;
        let (payment, proof) = fixture.specimens.transfer.clone();
        fixture.set_allowance_for(&payment.step);
        let call = Call::transfer { transfer: Box::new(payment), proof }.into();
        let verdict;

        #[block]
        {
            verdict = passes::<T>(CheckLedgerCall::<T>::default(), fixture.owner, &call);
        }

        assert!(verdict);
        Ok(())
    }
}
