//! Making an owner's consent to a sponsor, and putting one together from its parts.

use crate::{Error, Result};
use codec::{DecodeAll, Encode};
use std::collections::BTreeMap;
use tacit_client::{Client, Keypair};
use tacit_protocol::*;
use tacit_wallet::Address;

/// What the owner of `account` signs, so that the member named `to` can adopt it. It serves once.
pub async fn consent_message(client: &Client, account: &Address, to: &str) -> Result<Hash> {
    let at = client.finalized().await?;
    let seat = at.roster().await?.into_iter().find(|seat| *seat.member.name == to.as_bytes());
    let seat = seat.ok_or_else(|| Error::Invalid(format!("there is no member named {to:?}")))?;
    let adoptions = at.sponsorship(account).await?.map_or(0, |it| it.adoptions);
    Ok(adoption_message(&client.genesis(), account, adoptions, seat.id))
}

/// The `owner`'s consent that the member named `to` adopt its account.
pub async fn consent(client: &Client, owner: &Keypair, to: &str) -> Result<Signature> {
    let account = owner.public_key().to_account_id();
    Ok(owner.sign(&consent_message(client, &account, to).await?).0)
}

/// One `owner`'s part of the consent of the joint account of `owners`, encoded.
pub async fn consent_part(
    client: &Client,
    owners: &Signers<Address>,
    owner: &Keypair,
    to: &str,
) -> Result<Vec<u8>> {
    let (account, signer) = (Address::from(owners.account()), owner.public_key().to_account_id());
    if !owners.accounts.contains(&signer) {
        return Err(Error::Invalid(format!("{signer} is not one of this account's owners")));
    }
    let signature = owner.sign(&consent_message(client, &account, to).await?).0;
    Ok(part(owners, signer, signature))
}

/// It names all the owners, since the chain does not know them until their account has registered.
fn part(owners: &Signers<Address>, signer: Address, signature: Signature) -> Vec<u8> {
    (owners, signer, signature).encode()
}

/// The consent for `account` that `parts` make. Each is hex: the account's own signature, an owner's
/// [`consent_part`], or an owner's signature after its address and a colon. `owners` are those that the
/// chain knows the account to have.
pub fn read_consent(
    account: &Address,
    mut owners: Option<Signers<Address>>,
    parts: &[String],
) -> Result<Consent<Address>> {
    let malformed = || {
        let forms = "a consent is 0x and 128 or 130 hex digits, or what `tacit account consent` printed for an owner of a joint account";
        Error::Invalid(forms.into())
    };
    let mut signatures = BTreeMap::new();
    for text in parts.iter().map(|text| text.trim()) {
        let (signer, digits) = match text.split_once(':') {
            Some((signer, digits)) => {
                (Some(tacit_client::address::parse(signer).ok_or_else(malformed)?), digits)
            }
            None => (None, text),
        };
        let bytes = hex::decode(digits.trim_start_matches("0x")).map_err(|_| malformed())?;
        let (signer, signature) = match (signer, bytes.len()) {
            (_, 64 | 65) => (signer.unwrap_or(*account), bytes),
            (Some(_), _) => return Err(malformed()),
            (None, _) => {
                let part = <(Signers<Address>, Address, Signature)>::decode_all(&mut &bytes[..]);
                let (named, signer, signature) = part.map_err(|_| malformed())?;
                if named.account() != account.0 {
                    let why = format!("the part that {signer} signed is for another account");
                    return Err(Error::Invalid(why));
                }
                owners = Some(named);
                (signer, signature.to_vec())
            }
        };
        signatures.insert(signer, AnySignature::truncate_from(signature));
    }

    let (allowed, needed) = match &owners {
        Some(owners) => (owners.accounts.as_slice(), usize::from(owners.threshold)),
        None => (std::slice::from_ref(account), 1),
    };
    if let Some(stranger) = signatures.keys().find(|signer| !allowed.contains(signer)) {
        return Err(Error::Invalid(if stranger == account {
            "a joint account consents through its owners, who each run `tacit account consent` with --as".into()
        } else {
            format!("{stranger} is not known to be an owner of this account")
        }));
    }
    if signatures.len() < needed {
        let given = signatures.len();
        return Err(Error::Invalid(format!(
            "{needed} of this account's owners must consent, but these parts are from {given}"
        )));
    }
    Ok(Consent { owners, signatures: BoundedVec::truncate_from(Vec::from_iter(signatures)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(byte: u8) -> Address {
        Address::from([byte; 32])
    }

    fn owners(threshold: u16) -> Signers<Address> {
        Signers { threshold, accounts: BoundedVec::truncate_from([1, 2, 3].map(address).into()) }
    }

    fn bare(length: usize) -> String {
        format!("0x{}", "07".repeat(length))
    }

    fn by(threshold: u16, owner: u8) -> String {
        hex::encode(part(&owners(threshold), address(owner), [7; 64]))
    }

    #[test]
    fn a_bare_signature_is_the_accounts_own() {
        for length in [64, 65] {
            let consent = read_consent(&address(1), None, &[bare(length)]).unwrap();
            let (signer, signature) = &consent.signatures[0];
            assert_eq!((*signer, signature.len(), &consent.owners), (address(1), length, &None));
        }
        for text in [bare(63), bare(66), "0xzz".into(), format!("nobody:{}", bare(64))] {
            assert!(read_consent(&address(1), None, &[text]).is_err());
        }
    }

    #[test]
    fn a_joint_account_takes_parts_from_enough_of_its_own_owners() {
        let account = Address::from(owners(2).account());
        let outside = |owner| format!("{}:{}", address(owner), bare(65));
        let consent = read_consent(&account, None, &[outside(3), by(2, 1)]).unwrap();
        assert_eq!((consent.owners, consent.signatures.len()), (Some(owners(2)), 2));
        assert!(read_consent(&account, Some(owners(2)), &[outside(2), outside(3)]).is_ok());
        for (parts, why) in [
            ([by(2, 1), by(2, 1)], "are from 1"),
            ([by(2, 1), by(3, 2)], "another account"),
            ([by(2, 1), outside(4)], "not known to be an owner"),
            ([by(2, 1), bare(64)], "through its owners"),
        ] {
            let error = read_consent(&account, None, &parts).unwrap_err().to_string();
            assert!(error.contains(why), "{error}");
        }
    }
}
