//! The pallet's errors.

#[frame_support::pallet_macros::pallet_section]
mod errors {
    // The pool reports these by position, and wallets show their text.
    #[pallet::error]
    pub enum Error<T> {
        /// The queue of pending terms is full; try again shortly.
        Busy,
        /// The proof does not prove its statement.
        InvalidProof,
        /// The proof is for a verifying key that the chain does not accept.
        UnacceptedKey,
        /// The caller has not registered.
        NotRegistered,
        /// The caller has registered already.
        AlreadyRegistered,
        /// The payee has not registered.
        PayeeNotRegistered,
        /// The auditor has not registered.
        AuditorNotRegistered,
        /// There is no such asset.
        UnknownAsset,
        /// An asset has that name already.
        AssetExists,
        /// An asset needs a name of capitals and digits, at most 18 decimals and a cap above zero.
        BadAssetTerms,
        /// The chain has as many assets as it allows.
        TooManyAssets,
        /// Only the asset's issuer may do that.
        NotIssuer,
        /// The asset's supply would pass its cap.
        CapExceeded,
        /// The amount is zero.
        ZeroAmount,
        /// The public balance is too low.
        PublicBalanceTooLow,
        /// An account cannot pay itself.
        SelfPayment,
        /// The sender has used this payment ID already.
        IdUsed,
        /// The call has expired.
        Expired,
        /// The call was built on an allowance that is not the current one.
        OutOfStep,
        /// The spendable cell is full, or under old keys; it needs a refresh.
        RefreshNeeded,
        /// A cell that the refresh reads has pending terms.
        TermsPending,
        /// The page is empty, or is not the one that this call must name.
        WrongPage,
        /// The batch is not open.
        BatchNotOpen,
        /// A vote is repeated, out of order, from no executor or wrongly signed.
        BadVote,
        /// No majority of executors signed these results.
        NoMajority,
        /// The results are not those of the batch.
        WrongResults,
        /// Public balances would exceed the asset's supply.
        SupplyExceeded,
        /// The ledger's storage contradicts itself.
        Corrupt,
        /// The issuer has frozen this account's payments.
        SendingFrozen,
        /// The issuer has frozen payments to this account.
        ReceivingFrozen,
        /// The issuer has ordered a forced transfer from this account.
        UnderOrder,
        /// No forced transfer from this account is ordered.
        NoOrder,
        /// The transfer's ID, payee or amount is not the one that was ordered.
        NotAsOrdered,
        /// An order needs a reason, in UTF-8.
        NoReason,
        /// Only the asset's auditor may do that.
        NotAuditor,
        /// The asset has no auditor.
        NoAuditor,
        /// One account is the asset's issuer and its auditor, and this takes two.
        OneOfficer,
        /// The keys have changed as often as the chain allows.
        TooManyEpochs,
        /// A swap's two legs must run between its two parties, in two assets.
        BadSwap,
        /// The proposer did not sign these terms.
        BadConsent,
        /// The proposer is not allowed to act on this network.
        ProposerBarred,
        /// These signers do not own the caller's account.
        WrongSigners,
        /// Forced transfers and cycles have IDs of their own, which no other payment may use.
        ReservedId,
        /// The order is a former issuer's.
        FormerIssuer,
        /// That handover's successor has taken office, and may rely on it.
        HandoverFinal,
        /// The payment's ID is for other keys than its sender has now.
        StaleId,
        /// A bundle has no payment.
        EmptyBundle,
        /// A circle needs a valid name and size of lines, and two or more accounts with its creator among them.
        BadCircleTerms,
        /// A circle has that name already.
        CircleExists,
        /// There is no such circle.
        UnknownCircle,
        /// The caller is not invited to that circle, or has no part in it or in that cycle.
        NotMember,
        /// The caller is in as many circles as the chain allows.
        TooManyCircles,
        /// Not all of the circle's members have joined.
        CircleInactive,
        /// A cycle needs two or more of its circle's members in their order, the caller among them, and a near deadline.
        BadCycleTerms,
        /// The circle has an open cycle with these participants, or one that the caller opened.
        CycleOpen,
        /// The caller is in as many cycles as the chain allows.
        TooManyCycles,
        /// The cycle has ended, has passed its deadline, or is void because keys have changed.
        CycleClosed,
        /// The row's asset, cap, slots or size of lines is not the cycle's.
        BadRow,
        /// The caller's row is in already.
        RowPosted,
        /// Not every participant's row is in.
        RowsMissing,
        /// A confirmation is in its cycle's asset, and takes in no page.
        BadConfirmation,
        /// Only an owner or a delegate may prepare a list, and only its preparer may add to it.
        NotPreparer,
        /// Only an owner of the account may do that.
        NotOwner,
        /// The account is not allowed to act on this network.
        AccountBarred,
        /// The list's size, expiry or next part is wrong, or it is not whole or not the one that was read.
        BadList,
        /// The caller has as many open lists, or as many bytes in them, as the chain allows.
        TooManyLists,
        /// The list is finished, rejected, withdrawn or lapsed, or the account has new keys.
        ListClosed,
        /// The owner has answered that list already.
        AlreadyAnswered,
        /// The list does not have enough approvals.
        TooFewApprovals,
        /// The list does not name the caller as a sender.
        NotSender,
        /// The payment is not exactly a line of the list.
        NotListed,
        /// The line's day has not come, or its time has passed.
        NotDue,
        /// The line was sent or struck out already.
        LineClosed,
        /// The issuer has not approved the payee as a holder of the asset.
        NotApproved,
    }
}
