//! What a receipt or a proof of funds shows, once it is checked.

use super::scalars::{Address, Amount, Time};
use serde::Serialize;
use tacit_protocol::BlockNumber;
use tacit_wallet::{Funds, Particulars, Receipt, Standing};
use ts_rs::TS;

/// What a sound receipt shows.
#[derive(Serialize, TS)]
pub struct PaymentEvidence {
    pub sender: Address,
    pub recipient: Address,
    pub amount: Amount,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub block: BlockNumber,
    pub time: Time,
    /// False for one line of a cycle, whose amount rests on the word of its two parties.
    pub proven: bool,
}

impl From<Receipt> for PaymentEvidence {
    fn from(receipt: Receipt) -> Self {
        let proven = receipt.is_proven();
        let Particulars { sender, recipient, amount, asset, reference, memo, block, time } =
            receipt.payment;
        Self {
            proven,
            sender: sender.into(),
            recipient: recipient.into(),
            amount: Amount(amount),
            asset,
            reference,
            memo,
            block,
            time: Time::new(time),
        }
    }
}

/// What a sound proof of funds shows.
#[derive(Serialize, TS)]
pub struct FundsEvidence {
    pub owner: Address,
    pub amount: Amount,
    pub asset: String,
    pub exact: bool,
    pub block: BlockNumber,
    pub time: Time,
    pub has_inbox: bool,
    pub current: bool,
}

impl FundsEvidence {
    pub fn new(funds: Funds, Standing { time, has_inbox, is_current }: Standing) -> Self {
        let Funds { owner, amount, asset, exact, block } = funds;
        Self {
            owner: owner.into(),
            amount: Amount(amount),
            asset,
            exact,
            block,
            time: Time::new(time),
            has_inbox,
            current: is_current,
        }
    }
}
