//! Bringing a network that older programs made up to these programs' runtime.

use crate::{
    Devnet, Error, Programs, State,
    launch::{connect, wait_for},
};
use std::{ffi::OsStr, fs};
use subxt_signer::sr25519::dev;
use tacit_client::{Call, CallData, Client};
use tacit_protocol::code_hash;
use tacit_wallet::files;

/// Whether the chain would take `call`. It refuses a runtime that is no newer than its own.
async fn is_allowed(client: &Client, call: &CallData) -> Result<bool, tacit_client::Error> {
    Ok(client.best().await?.dry_run(None, &call.0).await?.is_ok())
}

/// Has the development chain's sudo key send `call`, unless the pool holds a call of that key.
async fn send(client: &Client, call: &CallData) -> Result<(), tacit_client::Error> {
    let (key, anchor) = (dev::alice(), client.finalized().await?.block);
    let account = key.public_key().to_account_id();
    let nonce = client.next_nonce(&account).await?;
    if nonce == client.best().await?.nonce(&account).await? && is_allowed(client, call).await? {
        let extrinsic = client.sign(&key, Call::Sudo { call: call.clone() }, nonce, anchor).await?;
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
        let is_installed = async || Ok(client.finalized().await?.code_hash().await? == wanted);
        let due = async {
            if is_installed().await? {
                return Ok::<_, tacit_client::Error>(None);
            }
            let call = CallData(client.call_data(Call::SetCode { code }).await?);
            Ok(is_allowed(&client, &call).await?.then_some(call))
        };
        let Some(call) = due.await.map_err(tacit_wallet::Error::from)? else { return Ok(()) };
        report("upgrading the chain's runtime");
        wait_for(validator, async || {
            send(&client, &call).await.ok()?;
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
