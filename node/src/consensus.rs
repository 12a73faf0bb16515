//! Aura and GRANDPA, tuned for half-second blocks.

use crate::{
    authoring::{BACKOFF, GIVE_UP_SHARE, Proposers},
    client::{Backend, Client, SelectChain},
    concluded_rounds,
    equivocations::Equivocations,
    pool::Pool,
    recovery::{Checkpoints, Knowledge},
    vote_gossip::VoteGossip,
};
use futures::future::{self, Future, FutureExt};
use sc_consensus::DefaultImportQueue;
use sc_consensus_aura::{ImportQueueParams, SlotDuration, SlotProportion, StartAuraParams};
use sc_consensus_grandpa::{GrandpaBlockImport, LinkHalf, SharedAuthoritySet, SharedVoterState};
use sc_network::{NotificationService, ProtocolName, service::traits::NetworkService};
use sc_network_sync::SyncingService;
use sc_service::{Configuration, Error, KeystoreContainer, Role, TaskManager};
use sp_consensus_aura::sr25519::AuthorityPair;
use std::{sync::Arc, time::Duration};
use substrate_prometheus_endpoint::Registry;
use tacit_protocol::BlockNumber;
use tacit_runtime::OpaqueBlock as Block;

/// GRANDPA's timers are multiples of this. The SDK's 333 ms would outlast a slot.
const GOSSIP: Duration = Duration::from_millis(100);
/// Blocks between stored justifications.
const JUSTIFICATION_PERIOD: u32 = 512;

type Inherents = (
    sp_consensus_aura::inherents::InherentDataProvider,
    sp_timestamp::InherentDataProvider,
    Knowledge,
);

fn inherents(
    slot: SlotDuration,
    knowledge: &Knowledge,
) -> future::Ready<Result<Inherents, Box<dyn std::error::Error + Send + Sync>>> {
    let time = sp_timestamp::InherentDataProvider::from_system_time();
    let slot = sp_consensus_aura::inherents::InherentDataProvider::from_timestamp_and_slot_duration(
        *time, slot,
    );
    future::ok((slot, time, knowledge.clone()))
}

/// What importing, authoring and voting share.
pub struct Consensus {
    client: Arc<Client>,
    chain: SelectChain,
    import: GrandpaBlockImport<Backend, Block, Client, SelectChain>,
    link: LinkHalf<Block, Client, SelectChain>,
    slot: SlotDuration,
    knowledge: Knowledge,
    name: String,
    role: Role,
    force_authoring: bool,
    follows_finality: bool,
    registry: Option<Registry>,
}

/// How consensus reaches its peers.
pub struct Peers {
    pub network: Arc<dyn NetworkService>,
    pub sync: Arc<SyncingService<Block>>,
    pub protocol: ProtocolName,
    pub votes: Box<dyn NotificationService>,
}

impl Consensus {
    pub fn new(
        config: &Configuration,
        client: Arc<Client>,
        backend: Arc<Backend>,
        checkpoints: Checkpoints,
    ) -> Result<Self, Error> {
        let chain = SelectChain::new(backend);
        let (import, link) = sc_consensus_grandpa::block_import_with_authority_set_hard_forks(
            client.clone(),
            JUSTIFICATION_PERIOD,
            &client,
            chain.clone(),
            checkpoints.hard_forks(),
            None,
        )?;
        let is_alone = checkpoints.leave_one_voter(link.shared_authority_set().set_id());
        Ok(Self {
            slot: sc_consensus_aura::slot_duration(&*client)?,
            client,
            chain,
            import,
            link,
            knowledge: Knowledge { checkpoints, equivocations: Equivocations::default() },
            name: config.network.node_name.clone(),
            role: config.role,
            force_authoring: config.force_authoring || is_alone,
            follows_finality: !config.disable_grandpa,
            registry: config.prometheus_registry().cloned(),
        })
    }

    pub fn import_queue(&self, tasks: &TaskManager) -> Result<DefaultImportQueue<Block>, Error> {
        let (slot, knowledge) = (self.slot, self.knowledge.clone());
        Ok(sc_consensus_aura::import_queue::<AuthorityPair, _, _, _, _, _>(ImportQueueParams {
            client: self.client.clone(),
            block_import: self.import.clone(),
            justification_import: Some(Box::new(self.import.clone())),
            create_inherent_data_providers: move |_, ()| inherents(slot, &knowledge),
            spawner: &tasks.spawn_essential_handle(),
            registry: self.registry.as_ref(),
            check_for_equivocation: Default::default(),
            compatibility_mode: Default::default(),
            telemetry: None,
        })?)
    }

    pub fn voters(&self) -> SharedAuthoritySet<sp_core::H256, BlockNumber> {
        self.link.shared_authority_set().clone()
    }

    pub fn warp_sync(&self, backend: Arc<Backend>) -> sc_service::WarpSyncConfig<Block> {
        let forks = self.knowledge.checkpoints.hard_forks();
        let proofs =
            sc_consensus_grandpa::warp_proof::NetworkProvider::new(backend, self.voters(), forks);
        sc_service::WarpSyncConfig::WithProvider(Arc::new(proofs))
    }

    /// Starts authoring and voting. The keystore must hold the validator's keys by now: GRANDPA
    /// looks for them once.
    pub fn start(
        self,
        tasks: &TaskManager,
        keys: &KeystoreContainer,
        pool: Arc<Pool>,
        peers: Peers,
    ) -> Result<(), Error> {
        let essential = tasks.spawn_essential_handle();
        if self.role.is_authority() {
            essential.spawn_blocking(
                "aura",
                Some("block-authoring"),
                self.author(tasks, keys, pool, &peers)?,
            );
            let watch = self.knowledge.equivocations.clone().watch_blocks(self.client.clone());
            tasks.spawn_handle().spawn("equivocations", None, watch);
        }
        if self.follows_finality {
            let state = SharedVoterState::empty();
            let prune = concluded_rounds::prune(self.client.clone(), state.clone());
            tasks.spawn_handle().spawn_blocking("concluded-rounds", None, prune);
            essential.spawn_blocking("grandpa", None, self.finalize(keys, peers, state)?);
        }
        Ok(())
    }

    /// The task that authors blocks.
    fn author(
        &self,
        tasks: &TaskManager,
        keys: &KeystoreContainer,
        pool: Arc<Pool>,
        peers: &Peers,
    ) -> Result<impl Future<Output = ()> + use<>, Error> {
        let (client, slot, metrics) = (self.client.clone(), self.slot, self.registry.as_ref());
        let factory = sc_basic_authorship::ProposerFactory::new(
            tasks.spawn_handle(),
            client.clone(),
            pool,
            metrics,
            None,
        );
        let (proposers, knowledge) =
            (Proposers { factory, client: client.clone() }, self.knowledge.clone());
        let parameters = StartAuraParams {
            client,
            slot_duration: slot,
            select_chain: self.chain.clone(),
            block_import: self.import.clone(),
            proposer_factory: proposers,
            create_inherent_data_providers: move |_, ()| inherents(slot, &knowledge),
            keystore: keys.keystore(),
            sync_oracle: peers.sync.clone(),
            justification_sync_link: peers.sync.clone(),
            force_authoring: self.force_authoring,
            backoff_authoring_blocks: Some(BACKOFF),
            block_proposal_slot_portion: SlotProportion::new(GIVE_UP_SHARE),
            max_block_proposal_slot_portion: None,
            compatibility_mode: Default::default(),
            telemetry: None,
        };
        Ok(sc_consensus_aura::start_aura::<AuthorityPair, _, _, _, _, _, _, _, _, _, _>(
            parameters,
        )?
        .boxed())
    }

    /// The task that follows finality and, on a validator, votes.
    fn finalize(
        self,
        keys: &KeystoreContainer,
        peers: Peers,
        shared_voter_state: SharedVoterState,
    ) -> Result<impl Future<Output = ()> + use<>, Error> {
        let voter = sc_consensus_grandpa::run_grandpa_voter(sc_consensus_grandpa::GrandpaParams {
            config: sc_consensus_grandpa::Config {
                name: Some(self.name),
                local_role: self.role,
                keystore: self.role.is_authority().then(|| keys.keystore()),
                protocol_name: peers.protocol,
                gossip_duration: GOSSIP,
                justification_generation_period: JUSTIFICATION_PERIOD,
                observer_enabled: false,
                telemetry: None,
            },
            link: self.link,
            network: peers.network,
            sync: peers.sync,
            notification_service: Box::new(VoteGossip::new(peers.votes, self.client)),
            // Vote on the best block. The SDK's rule stays two blocks, a whole second, behind.
            voting_rule: (),
            shared_voter_state,
            offchain_tx_pool_factory: sc_transaction_pool_api::OffchainTransactionPoolFactory::new(
                self.knowledge.equivocations,
            ),
            prometheus_registry: self.registry,
            telemetry: None,
        })?;
        Ok(voter.boxed())
    }
}
