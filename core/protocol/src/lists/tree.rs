//! The Merkle tree of a list. Each line is one leaf, with one slot or, through a circle, one for each member.

use crate::*;
use alloc::vec::Vec;
use codec::Encode;

/// The most hashes that a bundle's leaves need: their paths all meet in the top six levels.
const MAX_SIBLINGS: u32 = LARGE_BUNDLE as u32 * (MAX_LIST_LINES.ilog2() - 6) + 9;

/// Stands beside the last node of a level that has an odd number.
const NO_NODE: Hash = [0; 32];

wire_types! {
    /// Which line a leaf is, and when it can be paid, in milliseconds since 1970.
    #[derive(Copy)]
    pub struct Leaf {
        /// Its position in the list.
        pub line: u32,
        /// The first time.
        pub first: u64,
        /// The last time.
        pub last: u64,
        /// How many slots it has.
        pub slots: u8,
    }

    /// Shows that some leaves are in a list's tree.
    pub struct LeafProof {
        /// Those leaves, by rising line.
        pub leaves: PerSlot<Leaf>,
        /// The nodes that the leaves do not give, from the lowest level up and from left to right.
        pub siblings: BoundedVec<Hash, ConstU32<MAX_SIBLINGS>>,
    }

    /// A slot that a bundle leaves out, because its payee may not be paid.
    pub struct SkippedSlot<A> {
        /// Its position among all the slots of the bundle's leaves.
        pub position: u8,
        /// Its payee.
        pub payee: A,
        /// Its [`slot_digest`].
        pub digest: Hash,
    }
}

/// What the owners approve of a payment besides its payee. Whoever sends it wraps the memo's key for the readers'
/// keys of that day.
pub fn slot_digest(id: &PaymentId, amount_commitment: &Scalar, memo: &SealedMemo) -> Hash {
    let SealedMemo { version, key_hash, wrapped_keys: _, body } = memo;
    hash("tacit/list-slot/v1", &(id, amount_commitment, version, key_hash, body))
}

/// The digest of a leaf's `slots`, each a payee and a [`slot_digest`].
pub fn slots_digest<A: Encode>(slots: &[(A, Hash)]) -> Hash {
    hash("tacit/list-slots/v1", &slots)
}

impl Leaf {
    /// Its node in the tree, if it pays in `asset` and has this [`slots_digest`].
    pub fn node(&self, asset: AssetId, slots: &Hash) -> Hash {
        hash("tacit/list-leaf/v1", &(self, asset, slots))
    }
}

fn parent(left: &Hash, right: &Hash) -> Hash {
    hash("tacit/list-node/v1", &(left, right))
}

/// Takes `known` nodes, by rising position, up a tree of `lines` leaves, and asks for each `sibling` that it lacks by
/// its level and position. Returns the root.
fn climb(
    mut known: Vec<(u32, Hash)>,
    lines: u32,
    mut sibling: impl FnMut(usize, u32) -> Option<Hash>,
) -> Option<Hash> {
    for level in 0..lines.checked_next_power_of_two()?.ilog2() as usize {
        let parents = known.chunk_by(|a, b| a.0 / 2 == b.0 / 2).map(|pair| match *pair {
            [(at, left), (_, right)] => Some((at / 2, parent(&left, &right))),
            [(at, left)] if at % 2 == 0 => Some((at / 2, parent(&left, &sibling(level, at + 1)?))),
            [(at, right)] => Some((at / 2, parent(&sibling(level, at - 1)?, &right))),
            _ => None,
        });
        known = parents.collect::<Option<_>>()?;
    }
    if let [(0, root)] = known[..] { Some(root) } else { None }
}

impl LeafProof {
    /// The root of the tree of `lines` leaves in which its leaves have these `nodes`. `None` if it is malformed.
    pub fn root(&self, lines: u32, nodes: &[Hash]) -> Option<Hash> {
        let is_sound = self.leaves.len() == nodes.len()
            && self.leaves.is_sorted_by(|a, b| a.line < b.line)
            && self.leaves.last()?.line < lines;
        let known = self.leaves.iter().map(|it| it.line).zip(nodes.iter().copied());
        let mut siblings = self.siblings.iter().copied();
        let root = climb(is_sound.then(|| known.collect())?, lines, |_, _| siblings.next());
        root.filter(|_| siblings.next().is_none())
    }
}

/// A whole tree, by levels from the leaves up.
#[derive(Clone, Debug)]
pub struct ListTree(Vec<Vec<Hash>>);

impl ListTree {
    /// The tree of the leaves that have these `nodes`.
    pub fn new(nodes: Vec<Hash>) -> Self {
        let above = |level: &Vec<Hash>| {
            let join = |pair: &[Hash]| parent(&pair[0], pair.get(1).unwrap_or(&NO_NODE));
            (level.len() > 1).then(|| level.chunks(2).map(join).collect())
        };
        Self(core::iter::successors(Some(nodes), above).collect())
    }

    fn node(&self, level: usize, position: u32) -> Hash {
        *self.0.get(level).and_then(|it| it.get(position as usize)).unwrap_or(&NO_NODE)
    }

    /// Its root.
    pub fn root(&self) -> Hash {
        self.node(self.0.len() - 1, 0)
    }

    /// The proof for some of its `leaves`, by rising line. `None` if they are none, or more than a bundle holds.
    pub fn prove(&self, leaves: Vec<Leaf>) -> Option<LeafProof> {
        let known = leaves.iter().map(|it| (it.line, self.node(0, it.line))).collect();
        let mut siblings = Vec::new();
        climb(known, self.0.first()?.len() as u32, |level, position| {
            siblings.push(self.node(level, position));
            siblings.last().copied()
        })?;
        Some(LeafProof { leaves: leaves.try_into().ok()?, siblings: siblings.try_into().ok()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(line: u32) -> Hash {
        hash("test", &line)
    }

    fn prove(tree: &ListTree, lines: &[u32]) -> (LeafProof, Vec<Hash>) {
        let leaves = lines.iter().map(|&line| Leaf { line, first: 0, last: 0, slots: 1 });
        (tree.prove(leaves.collect()).unwrap(), lines.iter().copied().map(node).collect())
    }

    #[test]
    fn every_subset_of_a_small_tree_proves_its_root_and_only_its_own_leaves() {
        for lines in 1..=9 {
            let tree = ListTree::new((0..lines).map(node).collect());
            for subset in 1..1u32 << lines {
                let chosen = Vec::from_iter((0..lines).filter(|it| subset >> it & 1 == 1));
                let (proof, mut nodes) = prove(&tree, &chosen);
                assert_eq!(proof.root(lines, &nodes), Some(tree.root()));
                nodes[subset as usize % chosen.len()][0] ^= 1;
                assert_ne!(proof.root(lines, &nodes), Some(tree.root()));
            }
        }
    }

    #[test]
    fn the_most_scattered_bundle_needs_exactly_the_most_siblings() {
        let tree = ListTree::new((0..MAX_LIST_LINES).map(node).collect());
        let spread = |at: u32| at.reverse_bits() >> (32 - MAX_LIST_LINES.ilog2());
        let mut lines = Vec::from_iter((0..LARGE_BUNDLE as u32).map(spread));
        lines.sort_unstable();
        let (proof, nodes) = prove(&tree, &lines);
        assert_eq!(proof.siblings.len(), MAX_SIBLINGS as usize);
        assert_eq!(proof.root(MAX_LIST_LINES, &nodes), Some(tree.root()));
    }

    #[test]
    fn a_repeated_leaf_or_a_padded_proof_has_no_root() {
        let tree = ListTree::new((0..5).map(node).collect());
        let (proof, nodes) = prove(&tree, &[2, 3]);
        let changed = |change: fn(&mut LeafProof)| {
            let mut proof = proof.clone();
            change(&mut proof);
            proof.root(5, &nodes)
        };
        assert_eq!(changed(|it| it.leaves[1].line = 2), None);
        assert_eq!(changed(|it| it.leaves[1].line = 5), None);
        assert_eq!(changed(|it| it.siblings.try_push(NO_NODE).unwrap()), None);
        assert_eq!(changed(|it| it.siblings.truncate(1)), None);
    }
}
