//! The server that wallets send runs' bytes to. It has a port of its own, so that uploads cannot
//! crowd out the votes on payments.

use super::{
    gate::DepotGate,
    messages::{DueRun, JointRuns, Posted},
    run_queue::{QueuedRun, RunQueue},
};
use crate::{rpc::Published, server};
use jsonrpsee::{
    core::{RpcResult, async_trait},
    server::{ServerHandle, stop_channel},
    types::{ErrorObject, ErrorObjectOwned, error::CALL_EXECUTION_FAILED_CODE},
};
use std::{fmt::Display, io, net::SocketAddr, path::PathBuf, sync::Arc};
use tacit_client::{
    address,
    depot::{Blob, BlobName, Device, MethodsServer},
};
use tokio::{
    net::TcpListener,
    sync::{mpsc, watch},
};

/// Where an executor keeps runs' bytes, and how wallets reach it.
pub struct DepotSettings {
    /// Where to listen.
    pub listen: SocketAddr,
    /// What to announce on the chain, if not that address.
    pub url: Option<String>,
    /// The folder of blobs.
    pub folder: PathBuf,
    /// The most bytes in it.
    pub quota: u64,
}

pub struct Depot {
    pub run_queue: Arc<RunQueue>,
    pub published: watch::Receiver<Published>,
    pub chain: Box<dyn JointRuns>,
    /// The joint runs that wallets want evaluated.
    pub requests: mpsc::Sender<DueRun>,
}

fn failure(why: impl Display) -> ErrorObjectOwned {
    ErrorObject::owned(CALL_EXECUTION_FAILED_CODE, why.to_string(), None::<()>)
}

impl Depot {
    fn queued(&self, run: &str) -> RpcResult<Option<Arc<QueuedRun>>> {
        Ok(self.run_queue.get(run.parse().map_err(failure)?))
    }

    async fn posted(
        &self,
        run: &str,
        party: u8,
        BlobName(hash): BlobName,
    ) -> RpcResult<Option<Posted>> {
        let run = self.chain.joint_run(run.parse().map_err(failure)?).await.map_err(failure)?;
        Ok(run.and_then(|run| Posted::find(&run, party, &hash)))
    }

    async fn on_disk<T: Send + 'static, E: Display>(
        &self,
        work: impl FnOnce(&RunQueue) -> Result<T, E> + Send + 'static,
    ) -> RpcResult<T> {
        let run_queue = self.run_queue.clone();
        tokio::task::spawn_blocking(move || work(&run_queue).map_err(failure))
            .await
            .map_err(failure)?
    }
}

#[async_trait]
impl MethodsServer for Depot {
    async fn device(&self) -> RpcResult<Device> {
        Ok(self.published.borrow().status.device.clone())
    }

    async fn lacking(&self, run: String) -> RpcResult<Option<Vec<BlobName>>> {
        let Some(queued) = self.queued(&run)? else { return Ok(None) };
        let lacking = self.on_disk(move |run_queue| run_queue.lacking(&queued)).await?;
        Ok(Some(lacking.into_iter().map(BlobName).collect()))
    }

    async fn put(&self, run: String, Blob(bytes): Blob) -> RpcResult<()> {
        let queued = self.queued(&run)?.ok_or_else(|| failure("that run is not queued"))?;
        self.on_disk(move |run_queue| run_queue.receive(&queued, &bytes)).await
    }

    async fn lacking_of_message(
        &self,
        run: String,
        party: u8,
        message: BlobName,
    ) -> RpcResult<Option<Vec<BlobName>>> {
        let Some(posted) = self.posted(&run, party, message).await? else { return Ok(None) };
        let lacking = self.on_disk(move |run_queue| posted.lacking(&run_queue.store)).await?;
        Ok(Some(lacking.into_iter().map(BlobName).collect()))
    }

    async fn put_of_message(
        &self,
        run: String,
        party: u8,
        message: BlobName,
        Blob(bytes): Blob,
    ) -> RpcResult<()> {
        let posted = self.posted(&run, party, message).await?;
        let posted = posted.ok_or_else(|| failure("that message is not posted"))?;
        let member = self.chain.sponsor(posted.sender).await.map_err(failure)?;
        self.on_disk(move |RunQueue { store, .. }| {
            member.into_iter().for_each(|member| store.assign(&posted.sender.0, member));
            posted.receive(store, &bytes)
        })
        .await
    }

    /// It looks the run up within the asker's share of requests, so that idle ones hold up nobody else.
    async fn evaluate(&self, run: String) -> RpcResult<()> {
        let due = self.chain.due_run(run.parse().map_err(failure)?).await.map_err(failure)?;
        let is_taken = due.is_none_or(|due| self.requests.try_send(due).is_ok());
        is_taken.then_some(()).ok_or_else(|| failure("the executor is busy"))
    }

    async fn get(&self, owner: String, BlobName(hash): BlobName) -> RpcResult<Option<Blob>> {
        let owner = address::parse(&owner).ok_or_else(|| failure("the owner is no address"))?;
        Ok(self.on_disk(move |run_queue| run_queue.store.get(&owner.0, &hash)).await?.map(Blob))
    }
}

/// Serves `depot`, on a thread of its own, until the handle is dropped.
pub fn serve(
    address: SocketAddr,
    gate: Arc<DepotGate>,
    depot: Depot,
) -> io::Result<(SocketAddr, ServerHandle)> {
    let (listener, (stop, handle)) = (std::net::TcpListener::bind(address)?, stop_channel());
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _inside = runtime.enter();
        TcpListener::from_std(listener)?
    };
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        runtime.block_on(server::serve(listener, depot.into_rpc().into(), gate, stop));
    });
    Ok((address, handle))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        backend::cpu,
        programs::{
            gate::{Sponsors, TRANSFERS_PER_USER},
            store::Store,
        },
    };
    use std::{io::Write, net::TcpStream, time::Duration};
    use tacit_client::{
        Address, Keypair,
        depot::{self, MethodsClient, Pass},
    };
    use tacit_programs::{RunId, joint::JointRun};
    use tacit_protocol::{ExecutorSet, Hash, MemberId, Sponsorship};

    const GENESIS: Hash = [9; 32];
    const BEST: u32 = 5000;
    /// Accounts, by their seeds. The first three are the clients of members 1, 2 and 3.
    const CLIENT: u8 = 1;
    const RIVAL: u8 = 2;
    const ORPHAN: u8 = 3;
    const SUSPENDED: u8 = 4;
    const STRANGER: u8 = 5;
    const OWN_EXECUTOR: u8 = 6;
    const OTHER_EXECUTOR: u8 = 7;

    fn key(seed: u8) -> Keypair {
        Keypair::from_secret_key([seed; 32]).unwrap()
    }

    fn account(seed: u8) -> [u8; 32] {
        key(seed).public_key().0
    }

    fn pass(seed: u8) -> Pass {
        Pass::new(&key(seed), &GENESIS, &account(OWN_EXECUTOR), BEST)
    }

    struct Members(Vec<MemberId>);

    #[async_trait]
    impl Sponsors for Members {
        async fn look_up(
            &self,
            asker: [u8; 32],
        ) -> Result<(Option<Sponsorship>, Vec<MemberId>), tacit_client::Error> {
            let sponsored = [(CLIENT, 1), (RIVAL, 2), (ORPHAN, 3), (SUSPENDED, 1)];
            let found = sponsored.into_iter().find(|&(seed, _)| account(seed) == asker);
            let sponsorship = found.map(|(seed, member)| Sponsorship {
                member,
                adoptions: 0,
                is_suspended: seed == SUSPENDED,
            });
            Ok((sponsorship, self.0.clone()))
        }
    }

    #[async_trait]
    impl JointRuns for Members {
        async fn joint_run(
            &self,
            _: RunId,
        ) -> Result<Option<JointRun<Address>>, tacit_client::Error> {
            Ok(None)
        }

        async fn due_run(&self, _: RunId) -> Result<Option<DueRun>, tacit_client::Error> {
            Ok(None)
        }

        async fn sponsor(&self, _: Address) -> Result<Option<MemberId>, tacit_client::Error> {
            Ok(None)
        }
    }

    struct Served {
        address: SocketAddr,
        _held: (ServerHandle, tempfile::TempDir),
    }

    impl Served {
        fn with_members(members: &[MemberId]) -> Self {
            let (folder, slot) = (tempfile::tempdir().unwrap(), Duration::from_millis(500));
            let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 20).unwrap());
            let gate =
                DepotGate::new(GENESIS, account(OWN_EXECUTOR), slot, Members(members.to_vec()));
            let executors = Vec::from([OWN_EXECUTOR, OTHER_EXECUTOR].map(account));
            gate.follow(BEST, &ExecutorSet { id: 1, members: executors.try_into().unwrap() });
            let (_, published) = watch::channel(Published::new(cpu::device(), vec![]));
            let listen = ([127, 0, 0, 1], 0).into();
            let (chain, requests) = (Box::new(Members(Vec::new())), mpsc::channel(1).0);
            let depot = Depot { run_queue: run_queue.into(), published, chain, requests };
            let (address, server) = serve(listen, Arc::new(gate), depot).unwrap();
            Self { address, _held: (server, folder) }
        }

        fn url(&self) -> String {
            format!("http://{}", self.address)
        }

        async fn ask(&self, pass: &Pass) -> Result<(), String> {
            let depot = depot::Depot::at(&self.url(), pass).unwrap();
            depot.device().await.map(drop).map_err(|error| error.to_string())
        }
    }

    #[tokio::test]
    async fn it_serves_executors_and_the_clients_of_present_members() {
        let served = Served::with_members(&[1, 2]);
        for seed in [CLIENT, RIVAL, OTHER_EXECUTOR] {
            served.ask(&pass(seed)).await.unwrap();
        }
        for seed in [ORPHAN, SUSPENDED, STRANGER] {
            assert!(served.ask(&pass(seed)).await.unwrap_err().contains("no member sponsors"));
        }
        Served::with_members(&[]).ask(&pass(STRANGER)).await.unwrap();
    }

    #[tokio::test]
    async fn a_pass_is_needed_and_is_good_at_one_depot_for_some_minutes() {
        let (served, signer, own) = (Served::with_members(&[]), key(CLIENT), account(OWN_EXECUTOR));
        let unsigned = crate::rpc::peer(&served.url()).unwrap();
        assert!(MethodsClient::device(&unsigned).await.is_err());

        let mut forged = pass(STRANGER);
        forged.account = account(CLIENT);
        for bad in [
            forged,
            Pass::new(&signer, &[8; 32], &own, BEST),
            Pass::new(&signer, &GENESIS, &account(OTHER_EXECUTOR), BEST),
            Pass::new(&signer, &GENESIS, &own, BEST - 1201),
            Pass::new(&signer, &GENESIS, &own, BEST + 1201),
        ] {
            assert!(served.ask(&bad).await.unwrap_err().contains("the pass is not good"));
        }
        served.ask(&Pass::new(&signer, &GENESIS, &own, BEST - 1200)).await.unwrap();
    }

    #[tokio::test]
    async fn idle_connections_and_a_members_stalled_uploads_keep_out_no_other_member() {
        let served = Served::with_members(&[1, 2]);
        let connect = |_| TcpStream::connect(served.address).unwrap();
        let headers = pass(RIVAL).headers();
        let (name, value) = headers.iter().next().unwrap();
        let head = format!(
            "POST / HTTP/1.1\r\nhost: depot\r\ncontent-type: application/json\r\n\
             content-length: 100\r\n{name}: {}\r\n\r\n",
            value.to_str().unwrap()
        );
        let mut stalled = Vec::from_iter((0..8 * TRANSFERS_PER_USER).map(connect));
        stalled.iter_mut().for_each(|socket| socket.write_all(head.as_bytes()).unwrap());
        let _idle = Vec::from_iter((0..server::MAX_CONNECTIONS).map(connect));

        // The others' connections would last a minute, so this is not a measure of speed.
        let (pass, limit) = (pass(CLIENT), depot::TIMEOUT / 2);
        tokio::time::timeout(limit, served.ask(&pass)).await.unwrap().unwrap();
    }
}
