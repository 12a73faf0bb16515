//! The rival's connection to one node.

use std::{
    cell::Cell,
    ops::Range,
    time::{Duration, Instant},
};
use tacit_client::{Block, Call, Client, Error, Keypair, Refusal, Signing, Snapshot};

/// The proxies' user for the rival's calls.
pub const CALLER: &str = "caller";
/// And for its idle connections, which would otherwise leave its own calls no room.
pub const IDLER: &str = "idler";
pub const PASSWORD: &str = "secret";

/// The most calls of one account that are sent and not yet in a block.
const AHEAD: u32 = 16;
/// Well within an extrinsic's lifetime.
const ANCHOR_AGE: Duration = Duration::from_secs(60);

/// The URL of `host`'s node, for one of the rival's users.
pub fn url(user: &str, host: &str) -> String {
    format!("wss://{user}:{PASSWORD}@{host}.example:9443")
}

pub struct Sender {
    pub client: Client,
    signing: Signing,
    anchor: Cell<(Block, Instant)>,
}

impl Sender {
    pub async fn connect(host: &str) -> Self {
        let client = Client::connect(&[url(CALLER, host)], None).await.unwrap();
        let signing = client.signing().await.unwrap();
        let anchor = Cell::new((client.finalized().await.unwrap().block, Instant::now()));
        Self { client, signing, anchor }
    }

    /// Up to `count` of `signer`'s next nonces.
    pub async fn nonces(
        &self,
        at: &Snapshot<'_>,
        signer: &Keypair,
        count: u32,
    ) -> Result<Range<u32>, Error> {
        let account = signer.public_key().to_account_id();
        let (ran, next) = (at.nonce(&account).await?, self.client.next_nonce(&account).await?);
        Ok(next.max(ran)..(next + count).min(ran + AHEAD))
    }

    /// Sends the `call` for each of `nonces`, and stops at the first that the pool refuses.
    pub async fn send(
        &self,
        signer: &Keypair,
        nonces: Range<u32>,
        call: impl Fn(u32) -> Call,
    ) -> Result<Option<Refusal>, Error> {
        if self.anchor.get().1.elapsed() > ANCHOR_AGE {
            self.anchor.set((self.client.finalized().await?.block, Instant::now()));
        }
        for nonce in nonces {
            let extrinsic = self.signing.sign(signer, call(nonce), nonce, self.anchor.get().0)?;
            if let Err(refusal) = self.client.submit(&extrinsic).await? {
                return Ok(Some(refusal));
            }
        }
        Ok(None)
    }
}
