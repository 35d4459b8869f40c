//! Finds the sites that the link may leave on the stack with an alignment of 1.
//!
//! `openmp-opt` runs twice there. The first run moves a site with its alignment. If that fails, the allocator is inlined, and
//! the second run may move the call of NVIDIA's `malloc` in there, which promises none.

use super::leftovers::MAX_MALLOC_TO_STACK_BYTES;
use crate::decide::constructs::Editable;
use crate::llvm::{AttributeIndex, Value};
use crate::openmp::marks::{is_padded, is_shielded};
use crate::openmp::runtime::{Runtime, kind_of};

pub struct LateSite {
    pub site: Value,
    pub size: u64,
    pub frees: Vec<Value>,
}

pub fn find(code: &Editable) -> Vec<LateSite> {
    let is_free = |at: &Value| kind_of(*at) == Some(Runtime::Free);
    // A free that may get one of several allocations would get the padded address.
    let indirect = code.calls(|kind| kind == Runtime::Free).into_iter().filter(|it| !it.operand(0).is_call());
    let unclear: rustc_hash::FxHashSet<Value> = indirect.map(Value::function).collect();
    let read = |site: Value| {
        let size = site.operand(0).as_unsigned().filter(|&size| size <= MAX_MALLOC_TO_STACK_BYTES)?;
        let (function, frees) = (site.function(), Vec::from_iter(site.users().filter(is_free)));
        let is_settled = is_shielded(site)
            || is_padded(site)
            || site.has_attribute(AttributeIndex::Function, "noinline")
            || function.has_attribute(AttributeIndex::Function, "optnone");
        (!is_settled && size > 1 && !frees.is_empty() && !unclear.contains(&function)).then_some(LateSite {
            site,
            size,
            frees,
        })
    };
    code.calls(|kind| kind == Runtime::Alloc).into_iter().filter_map(read).collect()
}
