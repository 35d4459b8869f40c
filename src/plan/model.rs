//! Problems and plans, as plain data.

use fixedbitset::FixedBitSet;

/// A variable that asks for shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub size: u64,
    /// A power of two. An item with any other alignment is left out.
    pub align: u64,
    /// What placing the item is worth, relative to the others.
    pub weight: u64,
}

/// Which items of a group may be live together: symmetric, and false for an item and itself.
#[derive(Clone, Debug)]
pub struct Conflicts {
    items: usize,
    /// A square matrix, row by row. `None` stands for every pair.
    pairs: Option<FixedBitSet>,
}

impl Conflicts {
    /// Takes a bit per pair, and planning time is quadratic too: meant for some hundred items.
    pub fn none(items: usize) -> Self {
        let pairs = Some(FixedBitSet::with_capacity(items * items));
        Self { items, pairs }
    }

    /// Takes constant memory, and planning time is O(n log n).
    pub fn all(items: usize) -> Self {
        Self { items, pairs: None }
    }

    pub fn add(&mut self, a: usize, b: usize) {
        assert!(a < self.items && b < self.items, "conflict with no item");
        if let Some(pairs) = &mut self.pairs {
            pairs.insert(a * self.items + b);
            pairs.insert(b * self.items + a);
        }
    }

    pub fn between(&self, a: usize, b: usize) -> bool {
        assert!(a < self.items && b < self.items, "conflict with no item");
        let pair = a * self.items + b;
        a != b && self.pairs.as_ref().is_none_or(|pairs| pairs[pair])
    }

    pub(super) fn forbids_sharing(&self) -> bool {
        self.pairs.is_none()
    }
}

/// Variables that exactly the same kernels reach. Only variables of one group may share bytes, and
/// every user pays for the whole group.
#[derive(Clone, Debug)]
pub struct Group {
    pub items: Vec<Item>,
    pub conflicts: Conflicts,
    /// Indices into [`Problem::budgets`]. One that is listed twice pays once.
    pub users: Vec<usize>,
    /// Whether every budget pays, listed or not.
    pub charges_everyone: bool,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub groups: Vec<Group>,
    pub budgets: Vec<u64>,
}

/// Becomes one shared global. Its members overlap transitively, so an item that shares bytes with
/// nothing is a block of its own size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// From the start of the group.
    pub offset: u64,
    pub size: u64,
    pub align: u64,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// An index into [`Group::items`].
    pub item: usize,
    /// From the start of the block.
    pub offset: u64,
}

/// Where the items of one group go. An item that is in no block was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// In order of offset.
    pub blocks: Vec<Block>,
    /// What each user pays: the sum of the blocks, each rounded up to its alignment.
    pub bytes: u64,
    /// No layout of the placed items is smaller. It need not be attainable.
    pub lower_bound: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Parallel to [`Problem::groups`].
    pub layouts: Vec<Layout>,
}
