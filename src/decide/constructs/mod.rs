//! Finds the constructs that become plain code before any kernel is planned.
//!
//! What takes their place is right on any thread and in any mode, so it serves the kernels that keep the runtime as it
//! does those that are lowered. A construct of a form that we do not know stays as it is.

pub mod allocated;
pub mod array_reductions;
pub mod by_value;
pub mod callback_loops;
pub mod copied_scalars;
pub mod copy_private;
pub mod descriptors;
pub mod last_thread;
pub mod lent;
pub mod level_queries;
pub mod region_records;
pub mod results;
pub mod sections;
pub mod small_sites;
pub mod subscripts;
pub mod tables;
pub mod tail_marks;
pub mod tasks;
pub mod teams_loop;
pub mod turns;
pub mod volatiles;

use rustc_hash::FxHashSet;

use super::Task;
use crate::graph::reach;
use crate::llvm::{Opcode, Value};
use crate::openmp::kernel::Kernel;
use crate::openmp::runtime;
use crate::openmp::runtime::Runtime;

/// The functions that these kernels name, directly or through others.
fn named_by<'a>(kernels: impl Iterator<Item = &'a Kernel>) -> FxHashSet<Value> {
    let named = |function: Value| {
        function.instructions().flat_map(Value::operands).map(Value::strip_casts).filter(|it| it.is_function())
    };
    reach(kernels.map(|kernel| kernel.function), named).into_iter().collect()
}

/// The code that may be edited: none of the runtime's own, and none that a kernel which is not selected may run.
pub struct Editable<'a> {
    pub task: &'a Task,
    pub kernels: &'a [Kernel],
    skipped: FxHashSet<Value>,
    /// Present under `only=`.
    selected: Option<FxHashSet<Value>>,
}

impl<'a> Editable<'a> {
    pub fn new(task: &'a Task, kernels: &'a [Kernel]) -> Self {
        let skipped = named_by(kernels.iter().filter(|kernel| !task.selects(kernel)));
        let selected = task.options.has_only().then(|| named_by(kernels.iter().filter(|kernel| task.selects(kernel))));
        Self { task, kernels, skipped, selected }
    }

    pub fn contains(&self, function: Value) -> bool {
        !runtime::owns(&function.name())
            && !self.skipped.contains(&function)
            && self.selected.as_ref().is_none_or(|selected| selected.contains(&function))
    }

    /// Whether the instruction is a call in such code that other code can replace.
    pub fn has_call(&self, at: Value) -> bool {
        at.is(Opcode::LLVMCall) && !at.cannot_be_duplicated() && self.contains(at.function())
    }

    /// The kernel that this function sets up the runtime for.
    fn kernel_started_by(&self, function: Value) -> Option<&'a Kernel> {
        self.kernels.iter().find(|it| it.init.is_some_and(|init| init.function() == function))
    }

    /// The instructions before which a function frees its variables. A kernel does so while the runtime is still there.
    fn ends_of(&self, function: Value) -> Vec<Value> {
        let is_kernel = self.kernel_started_by(function).is_some();
        let ends = |&at: &Value| {
            if is_kernel { runtime::kind_of(at) == Some(Runtime::Deinit) } else { at.is(Opcode::LLVMRet) }
        };
        function.instructions().filter(ends).collect()
    }

    /// Its calls of the runtime functions of the wanted kinds, in the order of the module.
    pub fn calls(&self, wanted: impl Fn(Runtime) -> bool) -> Vec<Value> {
        let mut calls = runtime::calls_where(self.task.module, wanted);
        calls.retain(|&call| self.has_call(call));
        calls
    }
}
