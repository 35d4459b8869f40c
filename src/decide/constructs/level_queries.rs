//! Finds the queries that `openmp-opt` could move out of their region.
//!
//! It takes them for constant within a function, and keeps one call at the entry. That is wrong once a region is inlined
//! into the runtime function that raises the level. The queries are inlined first as a rule. But a region that opens another
//! shares a cycle of the call graph with the runtime's function, which soon passes AMD's limit on the size of a caller.

use super::Editable;
use crate::llvm::{AttributeIndex, Value};
use crate::openmp::runtime;
use crate::openmp::runtime::Runtime;

/// Those of the calls that it merges whose answer differs between levels.
const MERGED: [&str; 6] = [
    "omp_get_num_threads",
    "omp_in_parallel",
    "omp_get_level",
    "omp_get_active_level",
    "omp_get_ancestor_thread_num",
    "omp_get_team_size",
];

fn may_fork(at: Value) -> bool {
    let is_intrinsic = at.direct_callee().is_some_and(Value::is_intrinsic);
    at.is_call() && !is_intrinsic && runtime::kind_of(at).is_none_or(|kind| kind == Runtime::Parallel)
}

pub fn find(code: &Editable) -> Vec<Value> {
    let is_merged = |at: &Value| {
        at.direct_callee().is_some_and(|callee| MERGED.contains(&&*callee.name()))
            && !at.has_attribute(AttributeIndex::Function, "noinline")
    };
    let functions = code.task.module.functions().filter(|&it| code.contains(it) && it.instructions().any(may_fork));
    functions.flat_map(Value::instructions).filter(is_merged).collect()
}
