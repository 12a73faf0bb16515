//! Reading a block's state from a storage proof.

use crate::Flaw;
use sp_core::{Blake2Hasher, H256};
use sp_trie::{LayoutV1, MemoryDB, StorageProof, TrieDBBuilder, TrieDBIterator, read_trie_value};

type Layout = LayoutV1<Blake2Hasher>;

/// Keys and their values, in the order of the keys.
pub type Entries = Vec<(Vec<u8>, Vec<u8>)>;

/// The part of a state that some of its trie's nodes show.
pub struct ProvenState {
    root: H256,
    nodes: MemoryDB<Blake2Hasher>,
}

impl ProvenState {
    /// A node is found only by its hash, so one that is not of the state `root` is never read.
    pub fn new(root: H256, nodes: impl IntoIterator<Item = Vec<u8>>) -> Self {
        Self { root, nodes: StorageProof::new(nodes).into_memory_db() }
    }

    /// The value under `key`. `None` is proof that there is none.
    pub fn value(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Flaw> {
        read_trie_value::<Layout, _>(&self.nodes, &self.root, key, None, None).or(Err(Flaw::State))
    }

    /// The first `most` entries under `prefix` whose keys come `after` one. None can have been left out.
    pub fn entries(&self, prefix: &[u8], after: &[u8], most: usize) -> Result<Entries, Flaw> {
        let trie = TrieDBBuilder::<Layout>::new(&self.nodes, &self.root).build();
        let from = TrieDBIterator::new_prefixed_then_seek(&trie, prefix, after.max(prefix));
        let later =
            from.or(Err(Flaw::State))?.filter(|it| !it.as_ref().is_ok_and(|it| it.0 == after));
        later.take(most).collect::<Result<_, _>>().or(Err(Flaw::State))
    }
}
