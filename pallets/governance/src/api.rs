//! The runtime API.

use crate::*;
use alloc::vec::Vec;
use codec::{Codec, DecodeLimit, Encode};
use frame_support::traits::IsSubType;
use frame_system::RawOrigin;
use sp_runtime::{DispatchError, ModuleError, traits::Dispatchable};
use tacit_protocol::{CallError, Count, Motion, MotionId, Verdict};

// Set for as long as a dry run lasts.
environmental::environmental!(dry_running: bool);

sp_api::decl_runtime_apis! {
    /// Reads motions, and tries calls before they are sent.
    pub trait GovernanceApi<AccountId> where AccountId: Codec {
        /// The open motions, oldest first.
        fn open() -> Vec<(Motion<AccountId>, Count<AccountId>)>;
        /// The motions that closed last, oldest first.
        fn closed() -> Vec<(Motion<AccountId>, Verdict)>;
        /// The encoded call of an open motion.
        fn call(motion: MotionId) -> Option<Vec<u8>>;
        /// What an encoded call would come to now, from `signer` or else as a motion's.
        // Elsewhere this is `dry_run`, but the released runtime answers to this name.
        fn rehearse(signer: Option<AccountId>, call: Vec<u8>) -> Result<(), CallError>;
    }
}

pub(crate) fn is_dry_run() -> bool {
    dry_running::with(|_| ()).is_some()
}

pub(crate) fn call_error(error: DispatchError) -> CallError {
    match error {
        DispatchError::Module(ModuleError { index: pallet, error: [error, ..], .. }) => {
            CallError::Pallet { pallet, error }
        }
        DispatchError::BadOrigin => CallError::NotAllowed,
        _ => CallError::Other,
    }
}

impl<T: Config> Pallet<T> {
    /// Answers [`GovernanceApi::open`].
    pub fn open_motions() -> Vec<(MotionOf<T>, Count<T::AccountId>)> {
        let counted = |(motion, hash)| Some((motion, Self::count(hash)?));
        Open::<T>::get().into_iter().filter_map(counted).collect()
    }

    /// Answers [`GovernanceApi::call`].
    pub fn call_of(id: MotionId) -> Option<Vec<u8>>
    where
        CallOf<T>: IsSubType<Call<T>>,
    {
        let (_, hash) = Open::<T>::get().into_iter().find(|(motion, _)| motion.id == id)?;
        match pallet_collective::ProposalOf::<T>::get(hash)?.is_sub_type()? {
            Call::enact { call, .. } => Some(call.encode()),
            _ => None,
        }
    }

    /// Answers [`GovernanceApi::rehearse`]. A node discards what an API call writes. Anyone may ask, so
    /// it runs only a call that `may_run` allows its signer, and a deciding vote enacts nothing.
    pub fn dry_run(
        signer: Option<T::AccountId>,
        call: &[u8],
        may_run: impl FnOnce(Option<&T::AccountId>, &CallOf<T>) -> bool,
    ) -> Result<(), CallError> {
        let depth = frame_support::MAX_EXTRINSIC_DEPTH;
        let call = CallOf::<T>::decode_all_with_depth_limit(depth, &mut &call[..]);
        let call = call.ok().filter(|call| may_run(signer.as_ref(), call));
        let call = call.ok_or(CallError::Other)?;
        let origin = signer.map_or(RawOrigin::Root, RawOrigin::Signed);
        let outcome = dry_running::using(&mut true, || call.dispatch(origin.into()));
        outcome.map(drop).map_err(|failure| call_error(failure.error))
    }
}
