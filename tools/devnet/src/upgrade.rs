//! Bringing a network that older programs made up to these programs' runtime.

use crate::{
    Devnet, Error, Programs, State,
    launch::{connect, wait_for},
};
use std::{ffi::OsStr, fs};
use subxt_signer::sr25519::dev;
use tacit_client::{Call, CallData, Client, storage};
use tacit_consortium::check_upgrade;
use tacit_protocol::code_hash;
use tacit_wallet::files;

/// Whether the chain would take `code`. It refuses a runtime that is no newer than its own, and a
/// parachain refuses any while one awaits the relay chain.
async fn is_allowed(client: &Client, code: &[u8]) -> Result<bool, tacit_wallet::Error> {
    let best = client.best().await?;
    match check_upgrade(&best, code).await {
        Err(tacit_wallet::Error::Refused(_)) => return Ok(false),
        outcome => outcome?,
    }
    let pending = storage::key("ParachainSystem", "PendingValidationCode");
    Ok(best.value::<Vec<u8>>(pending).await?.is_none())
}

/// Has the development chain's sudo key install `code`, unless the pool holds a call of that key.
async fn send(client: &Client, code: &[u8]) -> Result<(), tacit_wallet::Error> {
    let (key, anchor) = (dev::alice(), client.finalized().await?.block);
    let account = key.public_key().to_account_id();
    let nonce = client.next_nonce(&account).await?;
    if nonce == client.best().await?.nonce(&account).await? && is_allowed(client, code).await? {
        let call = CallData(client.call_data(Call::SetCode { code: code.into() }).await?);
        let extrinsic = client.sign(&key, Call::Sudo { call }, nonce, anchor).await?;
        // After a refusal, the next try sends it again.
        _ = client.submit(&extrinsic).await?;
    }
    Ok(())
}

impl Devnet {
    /// Installs the runtime of `programs` if it is newer than the chain's, and returns once that is final.
    pub(crate) async fn upgrade(
        &self,
        programs: &Programs,
        state: &State,
        report: &impl Fn(&str),
    ) -> Result<(), Error> {
        let (validator, code) =
            (&state.validators[0], self.runtime(programs, state.shape.parachain)?);
        let (client, wanted) = (connect(validator).await?, code_hash(&code));
        let is_installed = async || {
            Ok::<_, tacit_wallet::Error>(client.finalized().await?.code_hash().await? == wanted)
        };
        if is_installed().await? || !is_allowed(&client, &code).await? {
            return Ok(());
        }
        report("upgrading the chain's runtime");
        wait_for(validator, async || {
            send(&client, &code).await.ok()?;
            is_installed().await.ok()?.then_some(())
        })
        .await
    }

    fn runtime(&self, programs: &Programs, is_parachain: bool) -> Result<Vec<u8>, Error> {
        let path = self.folder.join("runtime.wasm");
        let mut arguments = vec![OsStr::new("export-runtime"), path.as_os_str()];
        arguments.extend(is_parachain.then_some(OsStr::new("--parachain")));
        programs.ask_node(&arguments)?;
        let code = fs::read(&path).and_then(|code| fs::remove_file(&path).map(|()| code));
        Ok(code.map_err(files::at(&path))?)
    }
}
