//! Pointing a home at a founded network.

use crate::{Error, Organisation, Result, Specification, organisation::spec_path};
use tacit_wallet::{Home, files};

/// Makes `specification`'s network that of `home`, reached through `nodes`. A member's home also keeps
/// the file, for its node.
pub fn join(home: &Home, specification: &Specification, nodes: &[String]) -> Result<()> {
    nodes.iter().try_for_each(|url| tacit_client::check_url(url))?;
    if let Some(own) = home.genesis()?.filter(|own| *own != specification.genesis) {
        let own = hex::encode(own);
        return Err(Error::Invalid(format!(
            "this home is on the network 0x{own}; use another home"
        )));
    }
    if home.trust(specification.genesis)?.voters.is_empty() {
        home.set_voters(specification.genesis, Vec::new())?;
    }
    home.set_network(nodes, specification.genesis)?;
    match Organisation::of(home)? {
        Some(_) => files::write_public(&spec_path(home), specification.text.as_bytes()),
        None => Ok(()),
    }
}
