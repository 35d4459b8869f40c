//! Finds the calls whose `tail` mark would be a lie once the link has moved a site of their function to the stack.
//!
//! Placement has forbidden the mark on the calls that it saw. The inliner has brought in others since, with their marks.

use super::Editable;
use crate::graph::unique;
use crate::llvm::Value;
use crate::openmp::runtime::Runtime;

/// Whether a call may access the stack of its caller.
pub fn may_see_stack(at: &Value) -> bool {
    at.is_call() && (at.is_memory_intrinsic() || !at.direct_callee().is_some_and(Value::is_intrinsic))
}

pub fn find(code: &Editable) -> Vec<Value> {
    let movable = code.calls(|kind| kind == Runtime::Alloc).into_iter().filter(|site| site.operand(0).is_constant());
    unique(movable.map(Value::function)).into_iter().flat_map(Value::instructions).filter(may_see_stack).collect()
}
