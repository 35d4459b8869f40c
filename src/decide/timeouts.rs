//! Finds the kernels that `openmp-opt` breaks if it runs out of iterations.
//!
//! It starts from the hope that a generic kernel converts, and writes that mode down at once. If it gives up before it
//! has settled, it guards nothing and yet leaves the mode, so all threads run the sequential code.

use super::Task;
use crate::llvm::{AttributeIndex, Block, Value, is_option_given};
use crate::openmp::abi::Abi;
use crate::openmp::kernel::{Field, Kernel, Mode};
use crate::openmp::marks::{CONVERTED_ATTRIBUTE, generic_markers};
use crate::openmp::runtime;

/// flang's regions have no wrappers, so its kernels cannot run in generic mode.
pub(super) fn kernels(task: &Task) -> impl Iterator<Item = Kernel> {
    let is_on = task.options.keep_generic && task.is_device_module();
    Kernel::all(task.module).into_iter().filter(move |kernel| {
        (is_on && task.selects(kernel) && kernel.target.vendor.has_intrinsics())
            && (kernel.environment.is_some() && kernel.is_marked_openmp() && !kernel.is_from_flang)
    })
}

/// The kernels that it will try to convert.
pub fn pending(task: &Task) -> impl Iterator<Item = Kernel> {
    let is_tried = |it: Value| !it.has_attribute(AttributeIndex::Function, "optnone") && generic_markers(it).is_empty();
    kernels(task).filter(move |it| it.mode == Mode::Generic && it.init.is_some_and(|init| is_tried(init.function())))
}

/// The kernels on which it has just given up. A conversion that it finishes also turns the state machine off, unless an
/// option of LLVM's keeps it from touching that.
pub fn abandoned(task: &Task) -> impl Iterator<Item = Kernel> {
    let can_tell = !is_option_given("openmp-opt-disable-state-machine-rewrite");
    kernels(task).filter(move |kernel| {
        (can_tell && kernel.mode == Mode::GenericSpmd)
            && kernel.function.string_attribute(CONVERTED_ATTRIBUTE).is_none()
            && kernel.environment.is_some_and(|it| it.get(Field::UsesStateMachine) != 0)
    })
}

/// A kernel that must find out at run time whether a link has given up on it.
pub struct Restart {
    pub kernel: Kernel,
    /// The first instruction of its sequential code, and where the threads go that do not run that.
    pub start: Value,
    pub exit: Block,
}

pub fn restarts(task: &Task) -> Vec<Restart> {
    let restart = |kernel: Kernel| {
        let (test, start) = kernel.init_test()?;
        let exit = test.block().successors().find(|&it| it != start.block())?;
        let is_possible = kernel.init?.operand(0).is_constant() && runtime::offers(task.module, Abi::current().fork.0);
        (is_possible && exit.phis().next().is_none()).then_some(Restart { kernel, start, exit })
    };
    pending(task).filter_map(restart).collect()
}
