//! Sending a governor's or a registrar's calls.
//!
//! Each is known by its effect on the chain, so a command that was cut short can simply be repeated.

use crate::{Error, Result};
use std::time::{Duration, Instant};
use tacit_client::{Call, Client, Keypair, RawCall, Refusal, Snapshot};
use tacit_protocol::code_hash;
use tacit_wallet::{Address, default_timeout};

/// A pool may have lost a call that has not run after this many slots.
const RESEND_SLOTS: u32 = 8;

/// A governor or a registrar.
pub struct Officer {
    pub(crate) client: Client,
    signer: Keypair,
    timeout: Duration,
}

impl Officer {
    /// The officer with the key `signer`. It waits for the network as a wallet does, or for `timeout`.
    pub fn new(client: Client, signer: Keypair, timeout: Option<Duration>) -> Self {
        Self { timeout: timeout.unwrap_or_else(|| default_timeout(&client)), client, signer }
    }

    /// Its account.
    pub fn address(&self) -> Address {
        self.signer.public_key().to_account_id()
    }

    /// Checks that `call` would succeed `at` a block, from `signer` or else as a motion's.
    pub(crate) async fn dry_run(
        &self,
        at: &Snapshot<'_>,
        signer: Option<Address>,
        call: impl Into<RawCall>,
    ) -> Result<()> {
        match at.dry_run(signer, &self.client.call_data(call).await?).await? {
            Ok(()) => Ok(()),
            Err(error) => Err(Error::Refused(Refusal::Invalid(self.client.describe(error).await?))),
        }
    }

    /// Sends `call` until a final block shows its `effect`.
    pub(crate) async fn submit_until_final<T>(
        &self,
        call: Call,
        effect: impl AsyncFn(&Snapshot<'_>) -> Result<Option<T>>,
    ) -> Result<T> {
        let (mut ticks, start) = (self.client.ticks(), Instant::now());
        let mut next_send = start;
        loop {
            let round = async {
                let (finalized, best) =
                    (*self.client.finalized().await?, self.client.best().await?);
                let done = effect(&finalized).await?;
                if done.is_none() && Instant::now() >= next_send && effect(&best).await?.is_none() {
                    self.send(&finalized, &best, &call).await?;
                    next_send = Instant::now() + self.client.slot() * RESEND_SLOTS;
                }
                Ok::<_, Error>(done)
            };
            let last_error = match round.await {
                Ok(Some(done)) => return Ok(done),
                Ok(None) => Error::TimedOut,
                Err(error) if error.is_transient() => error,
                Err(error) => return Err(error),
            };
            if start.elapsed() >= self.timeout {
                return Err(last_error);
            }
            ticks.next().await;
        }
    }

    /// It takes the chain's nonce and not the pool's, so a copy of a call that is waiting never runs.
    async fn send(&self, finalized: &Snapshot<'_>, best: &Snapshot<'_>, call: &Call) -> Result<()> {
        if let Call::ApplyUpgrade { code } = call {
            // No node tries a runtime. On a parachain, one that was applied still awaits the relay chain.
            if best.authorized_upgrade().await? != Some(code_hash(code)) {
                return Ok(());
            }
        } else {
            self.dry_run(best, Some(self.address()), call.clone()).await?;
        }
        let nonce = best.nonce(&self.address()).await?;
        let extrinsic =
            self.client.sign(&self.signer, call.clone(), nonce, finalized.block).await?;
        match self.client.submit(&extrinsic).await? {
            Ok(()) | Err(Refusal::Taken) => Ok(()),
            Err(Refusal::Busy) => Err(Error::Busy),
            Err(refusal) => Err(Error::Refused(refusal)),
        }
    }
}
