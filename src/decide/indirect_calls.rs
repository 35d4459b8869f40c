//! Finds the indirect calls that `openmp-opt` may overlook in sequential code.
//!
//! It judges a call by the targets that it knows when it first gets there. If the pointer depends on a value that it has
//! yet to settle, it knows none, and takes the call for harmless from then on. Then all threads of the converted kernel
//! make the call, or the workers' state machine lacks the target's regions.

use super::Task;
use super::timeouts::kernels;
use crate::graph::reach;
use crate::llvm::{AttributeIndex, Value};
use crate::openmp::callee::{has_readable_body, is_amenable};
use crate::openmp::kernel::Mode;
use crate::openmp::marks::is_sequential_entry;

/// The calls in a function on which `openmp-opt` bases its decision.
fn calls(function: Value) -> impl Iterator<Item = Value> {
    let is_optimized = !function.has_attribute(AttributeIndex::Function, "optnone");
    function.instructions().filter(move |&at| is_optimized && at.is_call() && at.may_write() && !is_amenable(at))
}

pub fn overlooked(task: &Task) -> Vec<Value> {
    let generic = kernels(task).filter(|kernel| kernel.mode == Mode::Generic).map(|kernel| kernel.function);
    let entries = task.module.functions().filter(|&it| task.options.keep_generic && is_sequential_entry(it));
    let callees = |function| calls(function).filter_map(Value::direct_callee).filter(|&it| has_readable_body(it));
    reach(generic.chain(entries), callees).into_iter().flat_map(calls).filter(|it| it.is_indirect_call()).collect()
}
