//! One connection, and its socket, which fails once the connection is evicted. jsonrpsee moves a
//! WebSocket to tasks of its own, and a failing socket is the only thing that ends those at once.

use super::users::{Share, User};
use futures::{FutureExt, future::BoxFuture};
use std::{
    io,
    net::IpAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};
use tacit_server::Place;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    sync::watch,
};

pub struct Connection {
    pub peer: IpAddr,
    pub place: Place<User>,
    /// What it may use while its user is not known.
    pub own_share: Arc<Share>,
    /// Whether answers are waiting for the peer to read earlier ones.
    pub is_stalled: watch::Sender<bool>,
}

impl Connection {
    pub fn new(peer: IpAddr, place: Place<User>) -> Arc<Self> {
        if let Some(user) = User::at(peer) {
            place.identify(user);
        }
        let is_stalled = watch::channel(false).0;
        Arc::new(Self { peer, place, own_share: Arc::default(), is_stalled })
    }

    fn set_stalled(&self, now: bool) {
        self.is_stalled.send_if_modified(|before| std::mem::replace(before, now) != now);
    }
}

/// Wakes one task when a connection is evicted. It holds nothing once that has happened.
struct Eviction(Option<BoxFuture<'static, ()>>);

impl Eviction {
    fn of(connection: Arc<Connection>) -> Self {
        Self(Some(async move { connection.place.evicted().await }.boxed()))
    }

    fn check(&mut self, context: &mut Context<'_>) -> io::Result<()> {
        if self.0.as_mut().is_some_and(|evicted| evicted.poll_unpin(context).is_pending()) {
            return Ok(());
        }
        self.0 = None;
        Err(io::ErrorKind::ConnectionAborted.into())
    }
}

pub struct Socket {
    stream: TcpStream,
    connection: Arc<Connection>,
    // One task reads and another writes, and each must be woken.
    reader: Eviction,
    writer: Eviction,
}

impl Socket {
    pub fn new(stream: TcpStream, connection: Arc<Connection>) -> Self {
        let [reader, writer] = [connection.clone(), connection.clone()].map(Eviction::of);
        Self { stream, connection, reader, writer }
    }
}

impl Drop for Socket {
    /// Calls that wait for the peer to read would otherwise wait for ever.
    fn drop(&mut self) {
        self.connection.set_stalled(false);
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let socket = self.get_mut();
        socket.reader.check(context)?;
        Pin::new(&mut socket.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let socket = self.get_mut();
        socket.writer.check(context)?;
        let written = Pin::new(&mut socket.stream).poll_write(context, bytes);
        socket.connection.set_stalled(written.is_pending());
        written
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.get_mut().stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.get_mut().stream).poll_shutdown(context)
    }
}
