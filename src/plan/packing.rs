//! Offsets for some items of one group, and the blocks that follow from them.
//!
//! Items go into one flat address range, so that a later item can bridge two earlier ones. Each
//! run of overlapping items then becomes a block, and the gaps between runs cost nothing.

use std::cmp::Reverse;

use super::model::{Block, Group, Item, Layout, Member};

/// Wide enough that no sum of `u64` sizes overflows.
pub(super) type Bytes = u128;

/// What the item costs as a block of its own. No layout that holds it is smaller.
pub(super) fn footprint(item: &Item) -> Bytes {
    align_up(item.size.into(), item.align)
}

fn align_up(bytes: Bytes, align: u64) -> Bytes {
    let mask = Bytes::from(align) - 1;
    (bytes + mask) & !mask
}

pub(super) fn narrow(bytes: Bytes) -> u64 {
    u64::try_from(bytes).expect("what is placed fits a u64 budget")
}

#[derive(Clone, Copy)]
struct Slot {
    item: usize,
    start: Bytes,
    end: Bytes,
}

/// Holds only items whose size is not 0 and whose alignment is a power of two.
#[derive(Clone)]
pub(super) struct Packing<'a> {
    group: &'a Group,
    /// Sorted by `start`.
    slots: Vec<Slot>,
    top: Bytes,
    bytes: Bytes,
}

impl<'a> Packing<'a> {
    pub fn empty(group: &'a Group) -> Self {
        Self { group, slots: Vec::new(), top: 0, bytes: 0 }
    }

    /// Gives every item a block of its own.
    pub fn apart(group: &'a Group, items: &[usize]) -> Self {
        let mut packing = Self::empty(group);
        for &item in items {
            packing.push_apart(item);
        }
        packing
    }

    /// What each user of the group pays.
    pub fn bytes(&self) -> Bytes {
        self.bytes
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = usize> {
        self.slots.iter().map(|slot| slot.item)
    }

    /// Adds an item as a block of its own, for exactly its footprint and in constant time.
    pub fn push_apart(&mut self, item: usize) {
        let variable = &self.group.items[item];
        let start = align_up(self.top, variable.align);
        let end = start + Bytes::from(variable.size);
        self.slots.push(Slot { item, start, end });
        self.top = end;
        self.bytes += footprint(variable);
    }

    /// A copy with these items added in this order. None costs more than its footprint.
    pub fn with_first_fit(&self, items: &[usize]) -> Self {
        let mut packing = Self { slots: Vec::with_capacity(self.slots.len() + items.len()), ..*self };
        packing.slots.extend(&self.slots);
        for &item in items {
            packing.push_first_fit(item);
        }
        packing
    }

    /// Takes the lowest offset that the item's conflicts leave free, unless the padding of the
    /// block that results would eat all that sharing gains.
    fn push_first_fit(&mut self, item: usize) {
        let slot = self.lowest_free_slot(item);
        let position = self.slots.partition_point(|s| s.start <= slot.start);
        self.slots.insert(position, slot);
        let bytes = self.runs().map(|run| align_up(run.size, run.align)).sum();
        if bytes < self.bytes + footprint(&self.group.items[item]) {
            self.bytes = bytes;
            self.top = self.top.max(slot.end);
        } else {
            self.slots.remove(position);
            self.push_apart(item);
        }
    }

    fn lowest_free_slot(&self, item: usize) -> Slot {
        let Item { size, align, .. } = self.group.items[item];
        let size = Bytes::from(size);
        let mut start = 0;
        for slot in &self.slots {
            if slot.start >= start + size {
                break;
            }
            if slot.end > start && self.group.conflicts.between(item, slot.item) {
                start = align_up(slot.end, align);
            }
        }
        let end = start + size;
        Slot { item, start, end }
    }

    fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let mut rest = self.slots.as_slice();
        std::iter::from_fn(move || {
            let run = Run::first(self.group, rest)?;
            rest = &rest[run.slots.len()..];
            Some(run)
        })
    }

    /// The finished layout, which also holds the group's items of size 0.
    pub fn layout(&self, lower_bound: Bytes) -> Layout {
        let mut blocks: Vec<Block> = self.runs().map(|run| run.block()).collect();
        for (item, &Item { size, align, .. }) in self.group.items.iter().enumerate() {
            if size == 0 && align.is_power_of_two() {
                blocks.push(Block { offset: 0, size, align, members: vec![Member { item, offset: 0 }] });
            }
        }

        // With falling alignments, each block is aligned where the one before it ends.
        blocks.sort_by_key(|block| (Reverse(block.align), block.members[0].item));
        let mut bytes = 0;
        for block in &mut blocks {
            block.offset = bytes;
            bytes += block.size.next_multiple_of(block.align);
        }
        Layout { blocks, bytes, lower_bound: narrow(lower_bound) }
    }
}

/// A maximal sequence of slots that overlap transitively.
struct Run<'a> {
    slots: &'a [Slot],
    /// The first slot's start, rounded down to `align` so that every member stays aligned.
    base: Bytes,
    size: Bytes,
    align: u64,
}

impl<'a> Run<'a> {
    fn first(group: &Group, slots: &'a [Slot]) -> Option<Self> {
        let first = slots.first()?;
        let (mut count, mut end, mut align) = (0, first.end, 1);
        while let Some(slot) = slots.get(count).filter(|slot| slot.start < end) {
            count += 1;
            end = end.max(slot.end);
            align = align.max(group.items[slot.item].align);
        }
        let base = first.start & !(Bytes::from(align) - 1);
        Some(Self { slots: &slots[..count], base, size: end - base, align })
    }

    fn block(&self) -> Block {
        let member = |slot: &Slot| Member { item: slot.item, offset: narrow(slot.start - self.base) };
        let mut members: Vec<Member> = self.slots.iter().map(member).collect();
        members.sort_by_key(|member| member.item);
        Block { offset: 0, size: narrow(self.size), align: self.align, members }
    }
}
