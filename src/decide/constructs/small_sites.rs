//! Finds the sites that the link could move to the stack with an alignment of 1.
//!
//! Its first `openmp-opt` moves a site with the alignment that the call promises. If that fails, the allocator is inlined,
//! and on NVIDIA the second may move the `malloc` in there, which promises none.

use super::Editable;
use crate::decide::globalization::leftovers::MAX_MALLOC_TO_STACK_BYTES;
use crate::llvm::{AttributeIndex, Value};
use crate::openmp::runtime::Runtime;

pub fn find(code: &Editable) -> Vec<Value> {
    let is_at_risk = |site: &Value| {
        site.operand(0).as_unsigned().is_some_and(|size| (2..=MAX_MALLOC_TO_STACK_BYTES).contains(&size))
            && site.promised_alignment(AttributeIndex::Return) != Some(1)
            && !site.function().has_attribute(AttributeIndex::Function, "optnone")
    };
    code.calls(|kind| kind == Runtime::Alloc).into_iter().filter(is_at_risk).collect()
}
