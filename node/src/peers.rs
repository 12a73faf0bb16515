//! Keeps a node connected to the members' nodes, and to no others.

use crate::{client::Client, network_backend};
use pallet_members::api::MembersApi;
use sc_network::{
    Multiaddr, PeerId,
    config::{NetworkConfiguration, NonReservedPeerMode, TransportConfig, ed25519},
    service::traits::NetworkService,
};
use sp_api::ProvideRuntimeApi;
use std::{collections::HashSet, net::IpAddr, sync::Arc, time::Duration};
use tacit_protocol::{MAX_MEMBERS, Peer, PeerList};

const POLL: Duration = Duration::from_millis(500);

fn locate(Peer { key, host, port }: &Peer) -> Option<(PeerId, Multiaddr)> {
    let host = str::from_utf8(host).ok()?;
    let kind = host.parse().map_or("dns", |ip: IpAddr| if ip.is_ipv4() { "ip4" } else { "ip6" });
    let id = ed25519::PublicKey::try_from_bytes(key).ok()?.to_peer_id();
    Some((id, format!("/{kind}/{host}/tcp/{port}").parse().ok()?))
}

/// The members' nodes in the last final block, and in the one before. A departing validator must stay
/// connected, since it is among those who finalize the block after its removal.
fn listed(client: &Client) -> HashSet<(PeerId, Multiaddr)> {
    let last = client.chain_info().finalized_hash;
    let parent = client.header(last).ok().flatten().map(|header| header.parent_hash);
    let roster = |at| client.runtime_api().roster(at).unwrap_or_default();
    let seats = parent.into_iter().chain([last]).flat_map(roster);
    seats.flat_map(|seat| seat.member.nodes).filter_map(|node| locate(&node)).collect()
}

/// The task that follows the roster.
pub struct PeerAllowlist {
    client: Arc<Client>,
    /// The operator's `--reserved-nodes`, for a first sync after the founders' nodes have all gone.
    reserved: Vec<PeerId>,
}

impl PeerAllowlist {
    /// Closes `network` to strangers, if the chain has members.
    pub fn install(client: &Arc<Client>, network: &mut NetworkConfiguration) -> Option<Self> {
        if listed(client).is_empty() {
            return None;
        }
        network_backend::allow(HashSet::new());
        let most = MAX_MEMBERS * PeerList::bound() as u32;
        network.default_peers_set.non_reserved_mode = NonReservedPeerMode::Deny;
        network.default_peers_set.in_peers = most;
        network.default_peers_set_num_full = most + network.default_peers_set.out_peers;
        network.enable_dht_random_walk = false;
        network.transport = TransportConfig::Normal { enable_mdns: false, allow_private_ip: true };
        let reserved = network.default_peers_set.reserved_nodes.iter().map(|node| node.peer_id);
        Some(Self { client: client.clone(), reserved: reserved.collect() })
    }

    pub async fn run(self, network: Arc<dyn NetworkService>) {
        let mut known = HashSet::new();
        loop {
            let mut nodes = listed(&self.client);
            // The list is empty only while warp sync has no state to read it from.
            if !nodes.is_empty() && nodes != known {
                known.clone_from(&nodes);
                if nodes.extract_if(|(id, _)| *id == network.local_peer_id()).count() == 0 {
                    tracing::warn!("no member lists this node in its last final block");
                }
                tracing::info!("other nodes that the members list: {}", nodes.len());
                let allowed = nodes.iter().map(|(id, _)| *id).chain(self.reserved.iter().copied());
                let allowed = HashSet::from_iter(allowed);
                nodes.into_iter().for_each(|(id, address)| network.add_known_address(id, address));
                network_backend::allow(allowed.clone());
                network.set_authorized_peers(allowed);
            }
            tokio::time::sleep(POLL).await;
        }
    }
}
