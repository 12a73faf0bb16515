//! Writes clients and their opening balances straight into a development chain's storage.
//!
//! Registering and funding ten thousand clients by calls would take a quarter of an hour. This leaves
//! the state that those calls would, and every call of a run is checked against it as usual.

use crate::{
    Error, TIMEOUT,
    books::{Books, OPENING_BALANCE},
    clients::Clients,
};
use codec::Encode;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sp_crypto_hashing::{blake2_128, twox_64, twox_128};
use std::time::Instant;
use tacit_ckks::ledger::{CellCiphertext, PublicKey};
use tacit_client::{Address, Call, CallData, Client, Keypair, LEDGER, RawCall};
use tacit_protocol::*;

const VERIFIER: &str = "ZkVerifier";
/// Bytes in one call. A block takes three.
const CALL_BYTES: usize = 2 << 20;
/// The most calls that are sent and not yet in a block.
const AHEAD: u32 = 6;

type Item = (Vec<u8>, Vec<u8>);

fn item(pallet: &str, name: &str, key: &[Vec<u8>], value: impl Encode) -> Item {
    let prefix = [twox_128(pallet.as_bytes()), twox_128(name.as_bytes())].concat();
    ([prefix, key.concat()].concat(), value.encode())
}

fn blake(key: impl Encode) -> Vec<u8> {
    (key.using_encoded(blake2_128), key).encode()
}

fn twox(key: impl Encode) -> Vec<u8> {
    (key.using_encoded(twox_64), key).encode()
}

/// A settled cell of one term, under first keys.
fn cell(id: CellId<Address>, ciphertext: &CellCiphertext) -> [Item; 2] {
    let (id, epochs) = ([blake(id)], Epochs { owner: 0, auditor: 0 });
    let cell = Cell { epochs, terms: 1, applied: 1, digest: cell_digest(ciphertext) };
    [item(LEDGER, "Cells", &id, cell), item(LEDGER, "CellCiphertexts", &id, ciphertext)]
}

fn storing(mut items: impl Iterator<Item = Item>) -> impl Iterator<Item = Call> {
    std::iter::from_fn(move || {
        let (mut some, mut bytes) = (Vec::new(), 0);
        while bytes < CALL_BYTES
            && let Some(item) = items.next()
        {
            bytes += item.encoded_size();
            some.push(item);
        }
        (!some.is_empty()).then(|| Call::Other(RawCall::named("System", "set_storage", some)))
    })
}

/// The holder of a development chain's sudo key.
pub struct Admin<'a> {
    client: &'a Client,
    key: Keypair,
}

impl<'a> Admin<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, key: subxt_signer::sr25519::dev::alice() }
    }

    /// Registers the clients from the number `first`.
    pub async fn register(&self, clients: &Clients, first: usize) -> Result<(), Error> {
        let items = clients.all[first..].iter().flat_map(|client| {
            let (account, reader) = (blake(client.address), &client.reader);
            let (key, key_id) = (reader.name, client.key_id);
            let keys = AccountKeys { key, key_id, memo_key: [0; 32], endorsement: [0; 64] };
            // No nonce or consumer, one provider, and `pallet-balances`' record of nothing.
            let info = ([0u32, 0, 1, 0], [0u64; 3], 1u128 << 127);
            let points = reader.folded.iter().map(move |(&(kind, slot), &folded)| {
                let trapdoor = &clients.trapdoors[&kind];
                let place = (trapdoor.key, key.hash, slot as u32).encode();
                item(VERIFIER, "Points", &[place], trapdoor.point(folded))
            });
            points.chain([
                item(VERIFIER, "LedgerKeys", &[key.hash.encode()], &reader.key),
                item(LEDGER, "KeySets", &[account.clone(), twox(key.epoch)], keys),
                item(LEDGER, "CurrentEpoch", std::slice::from_ref(&account), key.epoch),
                item("System", "Account", &[account], info),
            ])
        });
        self.send(storing(items)).await
    }

    /// Creates an asset, of which every client has the opening balance.
    pub async fn open_books<'b>(&self, clients: &'b Clients) -> Result<Books<'b>, Error> {
        let asset = self.client.best().await?.assets().await?.len() as AssetId;
        let transfer = self.client.call_data(RawCall::named("Assets", "transfer", ())).await?;
        let books = Books::open(clients, self.client.genesis(), asset, CallData(transfer));
        let (terms, supply) = (
            self.terms(&format!("RUN{asset}"), None),
            OPENING_BALANCE * clients.all.len() as Amount,
        );
        let cells = clients.all.iter().zip(&books.accounts).flat_map(|(client, account)| {
            let holding =
                item(LEDGER, "Holdings", &[twox(asset), blake(client.address)], &account.holding);
            let id = CellId { owner: client.address, asset, slot: Slot::Spendable };
            cell(id, &account.spendable).into_iter().chain([holding])
        });
        self.create(asset, Asset { terms, supply }, cells).await?;
        Ok(books)
    }

    /// Creates an asset that `auditor` audits under `key`. Each of its `count` holders has `each` in its
    /// spendable cell, and as much in its inbox. Returns its name.
    pub async fn open_audited(
        &self,
        auditor: Address,
        key: PublicKey,
        count: u32,
        each: Amount,
    ) -> Result<String, Error> {
        let (asset, name) =
            (self.client.best().await?.assets().await?.len() as AssetId, format!("AUDIT{count}"));
        let terms = self.terms(&name, Some(auditor));
        let (readers, rng) =
            ([PublicKey::nobody(), key], &mut ChaCha8Rng::seed_from_u64(count.into()));
        let cells = (0..count).flat_map(|number| {
            let owner = Address::from(hash("tacit/bench-holder/v1", &number));
            let cell = |slot| {
                cell(CellId { owner, asset, slot }, &CellCiphertext::encrypt(each, &readers, rng).0)
            };
            let cells = [Slot::Spendable, Slot::Page(0)].map(cell).concat();
            cells.into_iter().chain([item(
                LEDGER,
                "Holdings",
                &[twox(asset), blake(owner)],
                Holding::default(),
            )])
        });
        self.create(asset, Asset { terms, supply: 2 * each * Amount::from(count) }, cells)
            .await
            .map(|()| name)
    }

    fn terms(&self, name: &str, auditor: Option<Address>) -> AssetTerms<Address> {
        let (name, issuer) =
            (AssetName::truncate_from(name.into()), self.key.public_key().to_account_id());
        AssetTerms { name, decimals: 2, issuer, cap: Amount::MAX, auditor }
    }

    async fn create(
        &self,
        id: AssetId,
        asset: Asset<Address>,
        holdings: impl Iterator<Item = Item>,
    ) -> Result<(), Error> {
        let creation = Call::CreateAsset { terms: asset.terms.clone() };
        let items = holdings.chain([item(LEDGER, "Assets", &[twox(id)], asset)]);
        self.send([creation].into_iter().chain(storing(items))).await
    }

    pub async fn set_unbuffered(&self, on: bool) -> Result<(), Error> {
        self.send(storing([item(LEDGER, "Unbuffered", &[], on)].into_iter())).await
    }

    /// Sends `calls` as root, and returns once all are final.
    async fn send(&self, calls: impl Iterator<Item = Call>) -> Result<(), Error> {
        let (client, address) = (self.client, self.key.public_key().to_account_id());
        let mut nonce = client.next_nonce(&address).await?;
        for call in calls {
            self.wait(async || Ok(client.best().await?.nonce(&address).await? + AHEAD > nonce))
                .await?;
            let call = Call::Sudo { call: CallData(client.call_data(call).await?) };
            let anchor = client.finalized().await?.block;
            let outcome =
                client.submit(&client.sign(&self.key, call, nonce, anchor).await?).await?;
            outcome.map_err(|refusal| Error::Stalled(refusal.to_string()))?;
            nonce += 1;
        }
        self.wait(async || Ok(client.finalized().await?.nonce(&address).await? == nonce)).await
    }

    async fn wait(&self, is_done: impl AsyncFn() -> Result<bool, Error>) -> Result<(), Error> {
        let (mut ticks, start) = (self.client.ticks(), Instant::now());
        while !is_done().await? {
            if start.elapsed() > TIMEOUT {
                return Err(Error::Stalled("a call that sets up the run entered no block".into()));
            }
            ticks.next().await;
        }
        Ok(())
    }
}
