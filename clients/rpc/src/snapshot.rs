//! The chain's state at one block.

use crate::{Block, Chain, Error};
use codec::{Decode, DecodeAll, Encode};
use std::ops::Deref;
use tacit_protocol::BlockNumber;

/// Forks seldom undo one best block after another.
const MOST_REREADS: usize = 4;

/// The state that one block left. Unless the block is [`Final`], a node can have made up all of it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) chain: &'a dyn Chain,
    /// That block.
    pub block: Block,
}

/// The state that a final block left. Only this gives ciphertexts, since a node that could have its own decrypted
/// would learn the secret key.
#[derive(Clone, Copy)]
pub struct Final<'a>(Snapshot<'a>);

impl<'a> Deref for Final<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.0
    }
}

impl dyn Chain {
    /// The state at the best block, which a fork may still undo.
    pub async fn best(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { chain: self, block: self.best_block().await? })
    }

    /// Reads from the best block, and starts again if a fork undoes it meanwhile, since a node then discards its state.
    pub async fn read_best<'a, T, E, Reading>(
        &'a self,
        read: impl Fn(Snapshot<'a>) -> Reading,
    ) -> Result<T, E>
    where
        E: From<Error>,
        Reading: Future<Output = Result<T, E>>,
    {
        for _ in 0..MOST_REREADS {
            let best = self.best().await?;
            let outcome = read(best).await;
            if outcome.is_ok() || !best.is_discarded().await {
                return outcome;
            }
        }
        read(self.best().await?).await
    }

    /// The state at the last final block.
    pub async fn finalized(&self) -> Result<Final<'_>, Error> {
        Ok(Final(Snapshot { chain: self, block: self.final_block().await? }))
    }

    /// The state at the final block `number`, which the node may have pruned. `None` if no such block is final.
    pub async fn at(&self, number: BlockNumber) -> Result<Option<Final<'_>>, Error> {
        if number > self.final_block().await?.number {
            return Ok(None);
        }
        self.at_final(number).await.map(Some)
    }

    /// The same, for a block that is known to be final.
    pub async fn at_final(&self, number: BlockNumber) -> Result<Final<'_>, Error> {
        let block = Block { number, hash: self.final_hash(number).await? };
        Ok(Final(Snapshot { chain: self, block }))
    }
}

impl Snapshot<'_> {
    async fn is_discarded(&self) -> bool {
        let any_key = [b":heappages".to_vec()];
        self.chain.storage(self.block.hash, &any_key).await.is_err_and(|error| error.is_pruned())
    }

    /// Calls any method of the runtime API. Nothing proves the answer.
    pub async fn call<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T, Error> {
        let answer = self.chain.state_call(self.block.hash, method, arguments.encode()).await?;
        T::decode_all(&mut &answer[..])
            .map_err(|_| Error::Incompatible(format!("answer to {method}")))
    }
}
