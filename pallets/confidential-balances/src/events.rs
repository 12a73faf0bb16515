//! The pallet's events.

#[frame_support::pallet_macros::pallet_section]
mod events {
    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// An asset was created.
        AssetCreated { asset: AssetId, terms: AssetTerms<T::AccountId> },
        /// An account registered its keys.
        Registered { account: T::AccountId },
        /// A payment was admitted. Once this block is final, it is paid.
        Admitted {
            sender: T::AccountId,
            id: PaymentId,
            asset: AssetId,
            recipient: T::AccountId,
            movement: Movement,
        },
        /// A payment's last term was applied. Once this block is final, it is settled.
        Applied { sender: T::AccountId, id: PaymentId },
        /// An owner closed an inbox page to further credits.
        Sealed { owner: T::AccountId, asset: AssetId, page: u32 },
        /// An owner replaced its spendable cell, taking in `page`.
        Refreshed { owner: T::AccountId, asset: AssetId, page: Option<u32> },
        /// The recheck was turned on or off.
        RecheckSet { on: bool },
        /// An asset has a new issuer.
        IssuerSet { asset: AssetId, issuer: T::AccountId },
        /// An account has new keys.
        Rekeyed { account: T::AccountId, epoch: Epoch },
        /// An asset has a new auditor, or its auditor's new key.
        AuditorSet { asset: AssetId, auditor: T::AccountId, tenure: Epoch },
        /// An auditor passed on the secrets of one tenure.
        HandedOver { asset: AssetId, tenure: Epoch, successor: T::AccountId },
        /// An issuer froze an account, or lifted a freeze.
        FreezeSet { asset: AssetId, account: T::AccountId, freeze: Freeze },
        /// An issuer ordered a forced transfer.
        Ordered {
            asset: AssetId,
            owner: T::AccountId,
            id: PaymentId,
            payee: T::AccountId,
            reason: Reason,
        },
        /// An issuer took back its order.
        OrderCancelled { asset: AssetId, owner: T::AccountId, id: PaymentId },
        /// An auditor carried out an order.
        Forced { asset: AssetId, owner: T::AccountId, id: PaymentId, reason: Reason },
        /// Two payments were admitted as one swap: the proposer's, and the acceptor's.
        Swapped { legs: [PaymentKey<T::AccountId>; 2] },
        /// Under an order, an auditor moved the owner's public balance to the owner's inbox.
        ForcedDeposit { asset: AssetId, owner: T::AccountId, id: PaymentId, reason: Reason },
        /// A circle was created, and its members invited.
        CircleCreated { circle: CircleId, terms: CircleTerms<T::AccountId> },
        /// An account agreed to be in a circle.
        CircleJoined { circle: CircleId, member: T::AccountId },
        /// An account left a circle, or declined to join it.
        CircleLeft { circle: CircleId, member: T::AccountId },
        /// A circle was deleted, because it had one member left, or none who had agreed.
        CircleDissolved { circle: CircleId },
        /// A cycle opened.
        CycleOpened { cycle: CycleId, circle: CircleId, asset: AssetId, deadline: BlockNumber },
        /// A participant stated what it owes.
        RowPosted { cycle: CycleId, participant: T::AccountId },
        /// A participant proved that it can bear its position.
        Confirmed { cycle: CycleId, participant: T::AccountId },
        /// A cycle settled or failed.
        CycleEnded { cycle: CycleId, asset: AssetId, outcome: CycleOutcome },
        /// An owner or a delegate opened a list.
        ListPrepared { account: T::AccountId, list: ListId, preparer: T::AccountId },
        /// An owner approved a list.
        ListApproved { account: T::AccountId, list: ListId, owner: T::AccountId },
        /// An owner rejected a list, and took back any approval.
        ListRejected { account: T::AccountId, list: ListId, owner: T::AccountId },
        /// An owner voted to strike out lines of a list.
        StrikeVoted { account: T::AccountId, list: ListId, owner: T::AccountId },
        /// A list's sender sent some of its lines.
        LinesSent { account: T::AccountId, list: ListId, sender: T::AccountId },
        /// A list pays nothing more.
        ListEnded { account: T::AccountId, list: ListId, end: ListEnd },
        /// An issuer began or ceased to require that it approve holders.
        ApprovalRequiredSet { asset: AssetId, on: bool },
        /// An issuer approved holders, or revoked that.
        HoldersApprovedSet { asset: AssetId, accounts: Holders<T::AccountId>, on: bool },
    }
}
