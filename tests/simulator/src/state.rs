//! The state of every block so far, as one trie's nodes.

use sp_core::{
    Blake2Hasher, H256,
    storage::{StateVersion, Storage},
};
use sp_state_machine::{DBValue, Ext, OverlayedChanges, TrieBackendBuilder, TrieBackendStorage};
use std::{collections::HashMap, sync::Arc};

/// No node is ever removed, so each root stays readable. A copy shares the nodes' bytes.
#[derive(Clone, Default)]
pub struct States(HashMap<H256, Arc<[u8]>>);

impl TrieBackendStorage<Blake2Hasher> for States {
    fn get(&self, key: &H256, _: (&[u8], Option<u8>)) -> Result<Option<DBValue>, String> {
        Ok(self.0.get(key).map(|node| node.to_vec()))
    }
}

impl States {
    /// Holds `genesis` alone. Returns its root too.
    pub fn new(genesis: Storage) -> (Self, H256) {
        let empty = sp_trie::empty_trie_root::<sp_trie::LayoutV1<Blake2Hasher>>();
        let mut states = Self(HashMap::from([(empty, [0].into())]));
        let fill = || {
            genesis
                .top
                .iter()
                .for_each(|(key, value)| frame_support::storage::unhashed::put_raw(key, value))
        };
        let ((), root) = states.change(empty, fill);
        (states, root)
    }

    fn run<T>(
        &self,
        root: H256,
        overlay: &mut OverlayedChanges<Blake2Hasher>,
        work: impl FnOnce() -> T,
    ) -> T {
        let backend = TrieBackendBuilder::new(self, root).build();
        sp_externalities::set_and_run_with_externalities(
            &mut Ext::new(overlay, &backend, None),
            work,
        )
    }

    /// Runs `work` on the state `root`, and drops its writes.
    pub fn read<T>(&self, root: H256, work: impl FnOnce() -> T) -> T {
        self.run(root, &mut OverlayedChanges::default(), work)
    }

    /// The same, and keeps them. Returns the root of the state that results.
    pub fn change<T>(&mut self, root: H256, work: impl FnOnce() -> T) -> (T, H256) {
        let mut overlay = OverlayedChanges::default();
        let result = self.run(root, &mut overlay, work);
        let backend = TrieBackendBuilder::new(&*self, root).build();
        let mut changes = overlay.drain_storage_changes(&backend, StateVersion::V1).unwrap();
        for (key, (node, _)) in
            changes.transaction.drain().into_iter().filter(|(_, (_, count))| *count > 0)
        {
            self.0.insert(H256(*key.last_chunk().unwrap()), node.into());
        }
        (result, changes.transaction_storage_root)
    }
}
