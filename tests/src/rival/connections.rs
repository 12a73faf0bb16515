//! The rival's idle connections to the other members' hosts in the lab.

use super::{
    WEST,
    sender::{IDLER, url},
};
use jsonrpsee::ws_client::{WsClient, WsClientBuilder};
use std::{
    io::ErrorKind,
    net::{SocketAddr, ToSocketAddrs},
};
use tacit_client::{Client, Error};
use tokio::net::TcpStream;

/// More than the proxy allows one user, and than either of an executor's ports holds.
const SOCKETS: usize = 300;

/// The name and address of each port of the other members' nodes and executors. A node's own RPC port is
/// on its host's loopback, and so out of reach.
pub async fn ports(client: &Client) -> Vec<(String, SocketAddr)> {
    let at = client.best().await.unwrap();
    let mut names = Vec::new();
    for seat in at.roster().await.unwrap() {
        let peers = seat.member.nodes.iter().chain(seat.member.executors.iter());
        names.extend(peers.map(|peer| peer.authority()));
    }
    for depot in at.endpoints().await.unwrap().1 {
        let url = String::from_utf8(depot.expect("each depot is announced").url.to_vec()).unwrap();
        names.push(url.trim_start_matches("http://").to_owned());
    }
    let resolved = |name: String| {
        assert!(name.contains(".example:"), "{name} is no host of the lab");
        let address = name.to_socket_addrs().unwrap().next().unwrap();
        (name, address)
    };
    names.into_iter().filter(|name| !name.starts_with(WEST)).map(resolved).collect()
}

/// Opens WebSockets to `host`'s node, and says whether its proxy has refused one as too many.
pub async fn fill_proxy(host: &str, held: &mut Vec<WsClient>) -> Result<bool, Error> {
    held.retain(WsClient::is_connected);
    while held.len() < SOCKETS {
        match WsClientBuilder::new().build(url(IDLER, host)).await {
            Ok(socket) => held.push(socket),
            Err(error) if error.to_string().contains("429") => return Ok(true),
            Err(error) => return Err(Error::Unreachable(error.to_string())),
        }
    }
    Ok(false)
}

/// Replaces the silent connections that the server at `address` has closed.
pub async fn fill_port(address: SocketAddr, held: &mut Vec<TcpStream>) -> Result<bool, Error> {
    held.retain(|socket| match socket.try_read(&mut [0; 256]) {
        Ok(bytes) => bytes > 0,
        Err(error) => error.kind() == ErrorKind::WouldBlock,
    });
    while held.len() < SOCKETS {
        let socket = TcpStream::connect(address).await;
        held.push(socket.map_err(|error| Error::Unreachable(error.to_string()))?);
    }
    Ok(true)
}
