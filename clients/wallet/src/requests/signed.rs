//! A signed request to be paid, as a link and as a file.

use super::invoice::Receivable;
use crate::{
    Address, Document, Error, IdempotencyKey, asset_name, calendar::Day, document::check_chain,
    error::Result, files, is_signed, resaving::normalized,
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use codec::{Decode, DecodeAll, Encode};
use serde::{Deserialize, Serialize};
use tacit_client::{Chain, Keypair, Snapshot};
use tacit_protocol::{BlockNumber, Hash, Mandate, Signature, hash};

const SCHEME: &str = "tacit:";
const LINK_START: &str = "tacit:request/";
const LINK_VERSION: u8 = 1;

/// All that a request says. Its encoding is what is signed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    #[serde(with = "hex")]
    pub genesis: Hash,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub payee: Address,
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub signer: Address,
    pub asset: String,
    /// What is left to pay, in the asset's units.
    pub amount: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub due: Option<Day>,
    /// In milliseconds since 1970.
    pub expires: u64,
    /// What the payee has received under the reference already, if anything.
    pub received: Option<String>,
    /// The block of the last payment that the payee has seen under the reference, or zero.
    pub last_block: BlockNumber,
}

impl Terms {
    /// Those that ask for what is left of `receivable`.
    pub fn new(
        receivable: &Receivable,
        genesis: Hash,
        [payee, signer]: [Address; 2],
        expires: u64,
    ) -> Self {
        let Receivable { invoice, received, .. } = receivable;
        Self {
            genesis,
            payee,
            signer,
            asset: asset_name(&invoice.asset.terms),
            amount: invoice.asset.format(receivable.outstanding()),
            reference: invoice.memo.reference().into(),
            memo: invoice.memo.text().into(),
            due: invoice.due.map(Day),
            expires,
            received: (*received > 0).then(|| invoice.asset.format(*received)),
            last_block: receivable.last_block(),
        }
    }

    fn message(&self) -> Hash {
        hash("tacit/payment-request/v1", self)
    }
}

/// Fails unless `signer` is the `payee`, one of its joint owners, or a delegate that may pay for it.
pub async fn check_signer(at: &Snapshot<'_>, payee: &Address, signer: &Address) -> Result<()> {
    if signer == payee {
        return Ok(());
    }
    let owners = at.signers(payee).await?.filter(|owners| owners.account() == payee.0);
    if owners.is_some_and(|owners| owners.accounts.contains(signer))
        || at.delegates(payee).await?.contains(&(*signer, Mandate::Pay))
    {
        return Ok(());
    }
    Err(Error::CannotSignRequest { signer: *signer, payee: *payee })
}

/// A payee's signed request to be paid. Nothing that it says is known until a wallet has inspected it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Encode, Decode)]
pub struct PaymentRequest {
    #[serde(rename = "request")]
    pub(super) terms: Terms,
    #[serde(with = "hex")]
    signature: Signature,
}

impl Document for PaymentRequest {
    const KIND: &str = "payment request";
    const MAX_BYTES: u64 = 32 << 10;
}

impl PaymentRequest {
    pub(super) fn sign(terms: Terms, key: &Keypair) -> Self {
        Self { signature: key.sign(&terms.message()).0, terms }
    }

    pub(super) fn is_intact(&self) -> bool {
        is_signed(&self.terms.signer, &self.terms.message(), &self.signature)
    }

    /// Fails unless it was signed as it stands, for `chain`, by someone who may sign for its payee `at` a block.
    pub(super) async fn check(&self, chain: &dyn Chain, at: &Snapshot<'_>) -> Result<()> {
        if !self.is_intact() {
            return Err(Error::Invalid(
                "the request was changed after it was signed; do not pay it, and ask its payee for a new one".into(),
            ));
        }
        check_chain::<Self>(&self.terms.genesis, chain)?;
        check_signer(at, &self.terms.payee, &self.terms.signer).await
    }

    /// The ID of its payment. Every request for one invoice gives the same one until the payee has seen another
    /// payment, so correcting or renewing a request cannot get it paid twice.
    pub fn payment_id(&self) -> IdempotencyKey {
        let Terms { payee, reference, last_block, .. } = &self.terms;
        IdempotencyKey::derived("request", &(payee, normalized(reference), last_block))
    }

    /// When it expires, in milliseconds since 1970.
    pub fn expires(&self) -> u64 {
        self.terms.expires
    }

    /// A name for its file, which is safe on any file system.
    pub fn file_name(&self) -> String {
        let plain = self.terms.reference.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("request-{plain}.json")
    }

    /// Its link, which is also the text of its QR code.
    pub fn link(&self) -> String {
        format!("{LINK_START}{}", URL_SAFE_NO_PAD.encode((LINK_VERSION, self).encode()))
    }

    /// Whether `text` is meant as a link, and not as a file's name or contents.
    pub fn is_link(text: &str) -> bool {
        let start = text.trim_start().trim_start_matches('<').get(..SCHEME.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(SCHEME))
    }

    /// Reads a link, or the contents of a request's file. This checks its form, and nothing that it says.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(Error::Invalid(format!("a request has at most {} bytes", Self::MAX_BYTES)));
        }
        match files::decode_text(bytes) {
            Some(text) if Self::is_link(&text) => Self::from_link(&text),
            Some(text) if !text.trim_start().starts_with('{') => Err(Error::Invalid(format!(
                "that is neither a request's file nor its link, which starts with {LINK_START}"
            ))),
            _ => Self::parse(bytes, "that file"),
        }
    }

    /// Mail may break a link into lines, and put it in angle brackets.
    fn from_link(text: &str) -> Result<Self> {
        let damaged =
            || Error::Invalid("the request's link is damaged or cut short; copy all of it".into());
        let link = String::from_iter(text.split_whitespace());
        let parts = link.trim_matches(['<', '>']).split_at_checked(LINK_START.len());
        let (_, data) = parts
            .filter(|(start, _)| start.eq_ignore_ascii_case(LINK_START))
            .ok_or_else(damaged)?;
        let bytes = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
        match bytes.split_first().ok_or_else(damaged)? {
            (&LINK_VERSION, mut rest) => Self::decode_all(&mut rest).map_err(|_| damaged()),
            (version, _) => Err(Error::Invalid(format!(
                "the request's link has version {version}, and this Tacit reads {LINK_VERSION}"
            ))),
        }
    }
}
