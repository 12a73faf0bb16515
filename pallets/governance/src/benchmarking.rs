//! This pallet's benchmarks, and the fullest council for those of other pallets.

use crate::*;
use alloc::{boxed::Box, vec, vec::Vec};
use codec::Encode;
use frame_benchmarking::v2::*;
use frame_system::RawOrigin;
use sp_runtime::DispatchResult;
use tacit_protocol::{MAX_MEMBERS, MotionId, Verdict, motion_digest, supermajority};

fn governor<T: Config>(number: u32) -> T::AccountId {
    account("governor", number, 0)
}

fn remark<T: Config>(remark: Vec<u8>) -> Box<CallOf<T>> {
    Box::new(frame_system::Call::remark { remark }.into())
}

fn longest_call<T: Config>() -> Box<CallOf<T>> {
    remark::<T>(vec![1; MAX_CALL_BYTES as usize - 16])
}

fn open<T: Config>(proposer: u32, call: Box<CallOf<T>>, ayes: u32) -> DispatchResult {
    let digest = call.using_encoded(motion_digest);
    let id = Pallet::<T>::open(governor::<T>(proposer), call, digest)?;
    (0..ayes).try_for_each(|voter| Pallet::<T>::cast(governor::<T>(voter), id, true).map(drop))
}

/// The most governors and kept verdicts, and room for just one more motion, which is the first
/// governor's to propose. Returns the number that it will have.
pub fn fill_council<T: Config>() -> Result<MotionId, BenchmarkError> {
    let mut governors = Vec::from_iter((0..MAX_MEMBERS).map(governor::<T>));
    governors.sort();
    pallet_collective::Members::<T>::put(governors);
    let needed = supermajority(MAX_MEMBERS);
    for number in 0..KEPT_VERDICTS {
        open::<T>(0, remark::<T>(number.encode()), needed)?;
    }
    for number in 1..MAX_MOTIONS {
        open::<T>(number % MAX_MEMBERS, remark::<T>(number.encode()), needed - 1)?;
    }
    Ok(pallet_collective::ProposalCount::<T>::get())
}

fn last_verdict<T: Config>() -> Option<(MotionId, Verdict)> {
    Closed::<T>::get().last().map(|(motion, verdict)| (motion.id, *verdict))
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn propose() -> Result<(), BenchmarkError> {
        fill_council::<T>()?;
        let call = longest_call::<T>();

        #[extrinsic_call]
        _(RawOrigin::Signed(governor::<T>(0)), call);

        assert!(Open::<T>::get().is_full());
        Ok(())
    }

    #[benchmark]
    fn vote() -> Result<(), BenchmarkError> {
        let (motion, last) = (fill_council::<T>()?, supermajority(MAX_MEMBERS) - 1);
        open::<T>(0, longest_call::<T>(), last)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(governor::<T>(last)), motion, true);

        assert_eq!(last_verdict::<T>(), Some((motion, Verdict::Enacted)));
        Ok(())
    }

    #[benchmark]
    fn close() -> Result<(), BenchmarkError> {
        let motion = fill_council::<T>()?;
        open::<T>(0, longest_call::<T>(), 1)?;

        #[extrinsic_call]
        withdraw(RawOrigin::Signed(governor::<T>(0)), motion);

        assert_eq!(last_verdict::<T>(), Some((motion, Verdict::Withdrawn)));
        Ok(())
    }
}
