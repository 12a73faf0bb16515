//! Gets GRANDPA's gossip going again when finality stalls.
//!
//! A voter that is rounds behind asks one peer to catch it up, and only on hearing which round a peer is in. While
//! finality stalls no round ends, so peers say that once in two minutes. And if the peer that it asked has died, it
//! asks no other for 45 seconds. Neither time is a setting, so this stands between GRANDPA and the network. In a
//! stall it has GRANDPA meet its peers afresh, and puts an unanswered request to all of them.

use crate::client::Client;
use sc_network::{
    MessageSink, NotificationService, PeerId, ProtocolName,
    error::Error,
    service::traits::{Direction, NotificationEvent as Event},
};
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt,
    sync::Arc,
    time::Duration,
};
use tacit_protocol::BlockNumber;
use tokio::time::{Interval, MissedTickBehavior, interval};

/// Finality has stalled if it does not move for this long. It is four slots, or several rounds.
const STALL: Duration = Duration::from_secs(2);

/// Ample for a round of the most voters. GRANDPA charges a malformed answer, by its length, to the peer that it asked.
const MAX_ANSWER_BYTES: usize = 64 << 10;

// The first bytes of `sc-consensus-grandpa`'s messages.
const NEIGHBOR: u8 = 2;
const CATCH_UP_REQUEST: u8 = 3;
const CATCH_UP: u8 = 4;

struct Peer {
    handshake: Vec<u8>,
    /// Its latest word on which round it is in.
    round: Option<Vec<u8>>,
}

/// A request to be caught up. GRANDPA takes an answer only from the peer that it asked.
struct Request {
    peer: PeerId,
    handshake: Vec<u8>,
    message: Vec<u8>,
    /// The peers that have been asked in its place, and have not answered.
    others: BTreeSet<PeerId>,
}

pub struct VoteGossip {
    network: Box<dyn NotificationService>,
    client: Arc<Client>,
    peers: BTreeMap<PeerId, Peer>,
    /// The latest one, until the peer that it was put to answers.
    request: Option<Request>,
    /// What GRANDPA is to hear before anything more from the network.
    events: VecDeque<Event>,
    checks: Interval,
    finalized: BlockNumber,
    stalls: usize,
}

fn opened(peer: PeerId, handshake: Vec<u8>) -> Event {
    let direction = Direction::Inbound;
    Event::NotificationStreamOpened { peer, direction, handshake, negotiated_fallback: None }
}

impl VoteGossip {
    pub fn new(network: Box<dyn NotificationService>, client: Arc<Client>) -> Self {
        let mut checks = interval(STALL);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (peers, events) = Default::default();
        Self { network, client, peers, request: None, events, checks, finalized: 0, stalls: 0 }
    }

    fn check(&mut self) {
        let finalized = self.client.chain_info().finalized_number;
        if std::mem::replace(&mut self.finalized, finalized) != finalized {
            return;
        }
        self.stalls += 1;
        // Each peer is first in turn, since GRANDPA asks the first that is ahead.
        let peers = self.peers.iter().cycle().skip(self.stalls % self.peers.len().max(1));
        for (&peer, Peer { handshake, round }) in peers.take(self.peers.len()) {
            if let Some(request) = &mut self.request {
                self.network.send_sync_notification(&peer, request.message.clone());
                request.others.extend((peer != request.peer).then_some(peer));
            }
            // It then sends that peer its votes again.
            if let Some(notification) = round.clone() {
                self.events.extend([
                    Event::NotificationStreamClosed { peer },
                    opened(peer, handshake.clone()),
                    Event::NotificationReceived { peer, notification },
                ]);
            }
        }
    }

    fn receive(&mut self, event: Event) {
        match event {
            Event::NotificationStreamOpened { peer, ref handshake, .. } => {
                self.peers.insert(peer, Peer { handshake: handshake.clone(), round: None });
            }
            Event::NotificationStreamClosed { peer } => _ = self.peers.remove(&peer),
            Event::NotificationReceived { peer, ref notification } => match notification.first() {
                Some(&NEIGHBOR) => {
                    self.peers.entry(peer).and_modify(|it| it.round = Some(notification.clone()));
                }
                Some(&CATCH_UP) if self.was_asked_instead(peer, notification) => {
                    return self.relay(notification.clone());
                }
                Some(&CATCH_UP) => _ = self.request.take_if(|it| it.peer == peer),
                _ => {}
            },
            Event::ValidateInboundSubstream { .. } => {}
        }
        self.events.push_back(event);
    }

    /// Whether this is `peer`'s one answer to a request that GRANDPA put to another.
    fn was_asked_instead(&mut self, peer: PeerId, answer: &[u8]) -> bool {
        let is_asked = self.request.as_mut().is_some_and(|it| it.others.remove(&peer));
        is_asked && answer.len() <= MAX_ANSWER_BYTES
    }

    /// The answer is made of signed votes, so it does not matter who brought it.
    fn relay(&mut self, notification: Vec<u8>) {
        let Some(Request { peer, handshake, .. }) = &self.request else { return };
        let (peer, handshake) = (*peer, handshake.clone());
        let is_gone = !self.peers.contains_key(&peer);
        self.events.extend(is_gone.then(|| opened(peer, handshake)));
        self.events.push_back(Event::NotificationReceived { peer, notification });
        self.events.extend(is_gone.then_some(Event::NotificationStreamClosed { peer }));
    }
}

impl fmt::Debug for VoteGossip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.network.fmt(f)
    }
}

#[async_trait::async_trait]
impl NotificationService for VoteGossip {
    /// GRANDPA drops this future after each poll, so all that it waits on is kept in `self`.
    async fn next_event(&mut self) -> Option<Event> {
        while self.events.is_empty() {
            tokio::select! {
                _ = self.checks.tick() => self.check(),
                event = self.network.next_event() => self.receive(event?),
            }
        }
        self.events.pop_front()
    }

    fn send_sync_notification(&mut self, peer: &PeerId, message: Vec<u8>) {
        if message.first() == Some(&CATCH_UP_REQUEST) {
            let handshake = self.peers.get(peer).map(|it| it.handshake.clone()).unwrap_or_default();
            let (message, others) = (message.clone(), BTreeSet::new());
            self.request = Some(Request { peer: *peer, handshake, message, others });
        }
        self.network.send_sync_notification(peer, message);
    }

    async fn send_async_notification(&mut self, peer: &PeerId, it: Vec<u8>) -> Result<(), Error> {
        self.network.send_async_notification(peer, it).await
    }

    async fn open_substream(&mut self, peer: PeerId) -> Result<(), ()> {
        self.network.open_substream(peer).await
    }

    async fn close_substream(&mut self, peer: PeerId) -> Result<(), ()> {
        self.network.close_substream(peer).await
    }

    async fn set_handshake(&mut self, handshake: Vec<u8>) -> Result<(), ()> {
        self.network.set_handshake(handshake).await
    }

    fn try_set_handshake(&mut self, handshake: Vec<u8>) -> Result<(), ()> {
        self.network.try_set_handshake(handshake)
    }

    fn clone(&mut self) -> Result<Box<dyn NotificationService>, ()> {
        NotificationService::clone(&mut *self.network)
    }

    fn protocol(&self) -> &ProtocolName {
        self.network.protocol()
    }

    fn message_sink(&self, peer: &PeerId) -> Option<Box<dyn MessageSink>> {
        self.network.message_sink(peer)
    }
}
