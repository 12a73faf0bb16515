//! The ledger's state as Prometheus metrics, beside the SDK's own.

use crate::client::Client;
use pallet_confidential_balances::api::LedgerApi;
use pallet_members::api::MembersApi;
use pallet_validators::api::ValidatorsApi;
use sp_api::{ApiError, ProvideRuntimeApi};
use std::{sync::Arc, time::Duration};
use substrate_prometheus_endpoint::{
    F64, Gauge, GaugeVec, Opts, PrometheusError, Registry, register,
};
use tacit_protocol::EquivocationKind;
use tacit_runtime::{AccountId, limits::SLOT_MILLIS};

const POLL: Duration = Duration::from_secs(1);

pub struct Metrics {
    finality_lag: Gauge<F64>,
    pending_terms: Gauge<F64>,
    max_pending_terms: Gauge<F64>,
    open_batches: Gauge<F64>,
    oldest_batch: Gauge<F64>,
    paused: Gauge<F64>,
    dissents: GaugeVec<F64>,
    equivocations: GaugeVec<F64>,
}

impl Metrics {
    pub fn register(registry: &Registry) -> Result<Self, PrometheusError> {
        let gauge = |name, help| register(Gauge::new(name, help)?, registry);
        let dissents = Opts::new("tacit_dissents", "Dissenting votes on record, by executor");
        let equivocations =
            Opts::new("tacit_equivocations", "Conflicting blocks or votes on record, by key");
        let equivocations = GaugeVec::new(equivocations, &["validator", "kind"])?;
        Ok(Self {
            finality_lag: gauge("tacit_finality_lag_blocks", "Blocks that are not final yet")?,
            pending_terms: gauge("tacit_pending_terms", "Terms that are admitted and not applied")?,
            max_pending_terms: gauge(
                "tacit_max_pending_terms",
                "Pending terms at which the chain is busy",
            )?,
            open_batches: gauge("tacit_open_batches", "Batches that await results")?,
            oldest_batch: gauge(
                "tacit_oldest_batch_seconds",
                "How long the oldest batch has waited",
            )?,
            paused: gauge("tacit_paused", "1 while the network is paused")?,
            dissents: register(GaugeVec::new(dissents, &["executor"])?, registry)?,
            equivocations: register(equivocations, registry)?,
        })
    }

    pub async fn run(self, client: Arc<Client>) {
        loop {
            if let Err(error) = self.read(&client) {
                tracing::debug!("cannot read the ledger's metrics: {error}");
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn read(&self, client: &Client) -> Result<(), ApiError> {
        let (chain, api) = (client.chain_info(), client.runtime_api());
        let (best, now) = (chain.best_hash, chain.best_number);
        self.finality_lag.set(now.saturating_sub(chain.finalized_number).into());

        let (overview, (set, batches)) = (api.overview(best)?, api.batches(best)?);
        let waited = batches.first().map_or(0, |oldest| now.saturating_sub(oldest.opened));
        self.pending_terms.set(overview.pending_terms.into());
        self.max_pending_terms.set(overview.max_pending_terms.into());
        self.open_batches.set(batches.len() as f64);
        self.oldest_batch.set((Duration::from_millis(SLOT_MILLIS) * waited).as_secs_f64());
        self.paused.set(api.is_paused(best)?.into());
        for (executor, count) in set.members.into_iter().zip(api.dissents(best)?) {
            let executor = AccountId::new(executor).to_string();
            self.dissents.with_label_values(&[&executor]).set(count.into());
        }

        // Looking a series up makes it, at zero, so that a clean record shows as one.
        for seat in api.roster(best)? {
            for validator in seat.member.validators.iter() {
                self.equivocations_of(validator.aura, EquivocationKind::Blocks);
                self.equivocations_of(validator.grandpa, EquivocationKind::Votes);
            }
        }
        // This comes last, because an older runtime lacks the API.
        for record in api.equivocators(best)? {
            self.equivocations_of(record.key, record.kind).set(record.count.into());
        }
        Ok(())
    }

    fn equivocations_of(&self, key: [u8; 32], kind: EquivocationKind) -> Gauge<F64> {
        let kind = match kind {
            EquivocationKind::Blocks => "blocks",
            EquivocationKind::Votes => "votes",
        };
        self.equivocations.with_label_values(&[AccountId::new(key).to_string().as_str(), kind])
    }
}
