//! Judges a plan against its problem, trusting nothing that the packer computed.
//!
//! Sums are taken in `u128`, so that no wrong plan passes by wrapping around.

use std::fmt;

use super::model::{Block, Group, Layout, Plan, Problem};

/// Why a plan must not be carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    LayoutCount { groups: usize, layouts: usize },
    InGroup { group: usize, fault: Fault },
    OverBudget { user: usize, bytes: u128, budget: u64 },
}

/// What is wrong with the layout of one group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    UnknownUser { user: usize },
    UnknownItem { item: usize },
    PlacedTwice { item: usize },
    MisalignedItem { item: usize },
    OutOfBounds { item: usize },
    Overlap { a: usize, b: usize },
    MisalignedBlock { block: usize },
    MisplacedBlock { block: usize },
    LooseBlock { block: usize },
    WrongBytes { claimed: u64, actual: u128 },
    WrongLowerBound { bound: u64, bytes: u64 },
}

pub fn check(problem: &Problem, plan: &Plan) -> Result<(), Violation> {
    let (groups, layouts) = (problem.groups.len(), plan.layouts.len());
    if groups != layouts {
        return Err(Violation::LayoutCount { groups, layouts });
    }
    let (mut paid, mut paid_by_everyone) = (vec![0; problem.budgets.len()], 0);
    for (index, (group, layout)) in problem.groups.iter().zip(&plan.layouts).enumerate() {
        check_layout(group, layout)
            .and_then(|()| charge(group, layout, &mut paid, &mut paid_by_everyone))
            .map_err(|fault| Violation::InGroup { group: index, fault })?;
    }
    for (user, (own, &budget)) in paid.iter().zip(&problem.budgets).enumerate() {
        let bytes = own + paid_by_everyone;
        if bytes > budget.into() {
            return Err(Violation::OverBudget { user, bytes, budget });
        }
    }
    Ok(())
}

fn charge(group: &Group, layout: &Layout, paid: &mut [u128], paid_by_everyone: &mut u128) -> Result<(), Fault> {
    if group.charges_everyone {
        *paid_by_everyone += u128::from(layout.bytes);
        return Ok(());
    }
    let mut users = group.users.clone();
    users.sort_unstable();
    users.dedup();
    for user in users {
        *paid.get_mut(user).ok_or(Fault::UnknownUser { user })? += u128::from(layout.bytes);
    }
    Ok(())
}

fn check_layout(group: &Group, layout: &Layout) -> Result<(), Fault> {
    let mut placed = vec![false; group.items.len()];
    let mut end = 0;
    for (index, block) in layout.blocks.iter().enumerate() {
        if !block.align.is_power_of_two() || !block.offset.is_multiple_of(block.align) {
            return Err(Fault::MisalignedBlock { block: index });
        }
        if u128::from(block.offset) != end {
            return Err(Fault::MisplacedBlock { block: index });
        }
        let mut extents = member_extents(group, block, &mut placed)?;
        extents.sort_unstable_by_key(|extent| extent.start);
        check_conflicts(group, &extents)?;
        if !is_tight(block, &extents) {
            return Err(Fault::LooseBlock { block: index });
        }
        end += u128::from(block.size).next_multiple_of(block.align.into());
    }
    let (bytes, bound) = (layout.bytes, layout.lower_bound);
    if end != bytes.into() {
        return Err(Fault::WrongBytes { claimed: bytes, actual: end });
    }
    if bound > bytes {
        return Err(Fault::WrongLowerBound { bound, bytes });
    }
    Ok(())
}

/// The bytes of a block that one item occupies.
struct Extent {
    item: usize,
    start: u64,
    end: u64,
}

/// Checks each member on its own, and marks it as placed.
fn member_extents(group: &Group, block: &Block, placed: &mut [bool]) -> Result<Vec<Extent>, Fault> {
    let mut extents = Vec::with_capacity(block.members.len());
    for member in &block.members {
        let (item, start) = (member.item, member.offset);
        let variable = group.items.get(item).ok_or(Fault::UnknownItem { item })?;
        if std::mem::replace(&mut placed[item], true) {
            return Err(Fault::PlacedTwice { item });
        }
        if !block.align.is_multiple_of(variable.align) || !start.is_multiple_of(variable.align) {
            return Err(Fault::MisalignedItem { item });
        }
        let end = start.checked_add(variable.size).filter(|&end| end <= block.size);
        let end = end.ok_or(Fault::OutOfBounds { item })?;
        extents.push(Extent { item, start, end });
    }
    Ok(extents)
}

/// `extents` is sorted by start.
fn check_conflicts(group: &Group, extents: &[Extent]) -> Result<(), Fault> {
    for (index, a) in extents.iter().enumerate() {
        for b in extents[index + 1..].iter().take_while(|b| b.start < a.end) {
            if b.start < b.end && group.conflicts.between(a.item, b.item) {
                return Err(Fault::Overlap { a: a.item, b: b.item });
            }
        }
    }
    Ok(())
}

/// Whether the members, sorted by start, overlap transitively and span the block. Only alignment
/// may keep the first from starting at 0.
fn is_tight(block: &Block, extents: &[Extent]) -> bool {
    let Some((first, rest)) = extents.split_first() else {
        return false;
    };
    let allowed_start = if rest.is_empty() { 0 } else { block.align - 1 };
    let end = rest.iter().try_fold(first.end, |end, next| (next.start < end).then_some(end.max(next.end)));
    first.start <= allowed_start && end == Some(block.size)
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LayoutCount { groups, layouts } => {
                write!(f, "layout count: {layouts} layouts for {groups} groups")
            }
            Self::InGroup { group, fault } => write!(f, "{fault}, in group {group}"),
            Self::OverBudget { user, bytes, budget } => {
                write!(f, "budget: user {user} pays {bytes} bytes but has {budget}")
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownUser { user } => write!(f, "unknown user: {user} has no budget"),
            Self::UnknownItem { item } => write!(f, "unknown item: there is no item {item}"),
            Self::PlacedTwice { item } => write!(f, "duplicate: item {item} is placed twice"),
            Self::MisalignedItem { item } => write!(f, "alignment: item {item} is misaligned"),
            Self::OutOfBounds { item } => write!(f, "bounds: item {item} ends past its block"),
            Self::Overlap { a, b } => write!(f, "overlap: items {a} and {b} are live together"),
            Self::MisalignedBlock { block } => write!(f, "alignment: block {block} is misaligned"),
            Self::MisplacedBlock { block } => {
                write!(f, "offset: block {block} does not start where the last ends")
            }
            Self::LooseBlock { block } => {
                write!(f, "loose block: block {block} is not one run of shared bytes")
            }
            Self::WrongBytes { claimed, actual } => {
                write!(f, "size: the blocks take {actual} bytes and not {claimed}")
            }
            Self::WrongLowerBound { bound, bytes } => {
                write!(f, "lower bound: {bound} is above the {bytes} bytes used")
            }
        }
    }
}
