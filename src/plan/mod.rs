//! The shared-memory planner: sizes, conflicts and budgets in, offsets out. It knows no LLVM.
//!
//! [`solve`] chooses what to place and where. [`check`] judges the result from the plain data
//! alone, and shares no code with the packer.

mod check;
mod ledger;
mod lower_bound;
mod model;
mod packing;
mod search;
mod solve;
#[cfg(test)]
mod tests;

pub use check::check;
pub use model::{Block, Conflicts, Group, Item, Layout, Plan, Problem};
pub use solve::solve;
#[cfg(test)]
use {check::Violation, model::Member};
