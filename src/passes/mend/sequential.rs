//! Edits to sequential code that `openmp-opt` may come to run on all threads.
//!
//! ```text
//! x = *p; *p = 0      =>    x = *p; if SPMD: barrier; *p = 0
//! memmove(p, q, n)    =>    if generic or thread == 0: memmove(p, q, n); if SPMD: barrier
//! ```

use super::Mender;
use crate::gpu::hardware::Hardware;
use crate::llvm::{AttributeIndex, Builder, HAS_LATE_PASSES, Module, Phase, Value};
use crate::openmp::marks::{GENERIC_MARKER, INLINE_AT_LINK_MARK, SPMD_BARRIER};
use crate::openmp::runtime;
use crate::passes::functions::{allow_synchronization, define_like, helper, mark_amenable};
use crate::passes::globalization::variables::{at_entry, drop_tail_marks};

/// Lets a function work on an alloca of its own in place of a `byval` parameter.
pub fn copy_parameter(parameter: Value) {
    let (function, module) = (parameter.function(), parameter.function().module());
    let index = function.parameters().position(|it| it == parameter).expect("a parameter");
    let ty = function.copied_type(index).expect("it is `byval`");
    let (builder, alignment) =
        (at_entry(module, function), function.promised_alignment(AttributeIndex::Parameter(index)).unwrap_or(1));
    let own = builder.cast_pointer(builder.alloca(ty, alignment), parameter.ty());
    parameter.replace_uses(own);
    builder.copy(own, parameter, module.size_of(ty).unwrap_or(0), alignment);
    drop_tail_marks(function);
}

impl Mender {
    /// Makes the threads meet before an instruction, should the kernel run in SPMD mode.
    ///
    /// `openmp-opt` spends several of its 256 iterations on each branch of a path, and guards nothing if they run out. So
    /// the test stays in its function until the link's `openmp-opt` has run, if there is to be one.
    pub fn barrier_before(self, instruction: Value, phase: Phase) {
        let waits_for_link = HAS_LATE_PASSES && phase == Phase::Compile && !runtime::is_linked(self.module);
        let function = helper(instruction.function(), SPMD_BARRIER, self.module.void().function(&[]), |body| {
            if waits_for_link {
                body.function().add_attribute(AttributeIndex::Function, "noinline");
                body.function().set_string_attribute(INLINE_AT_LINK_MARK, "");
            }
            body.when(self.queries.is_spmd(body), "spmd", |body| self.queries.spmd_barrier(body));
            None
        });
        allow_synchronization(Builder::before(self.module, instruction).call(function, &[]));
    }

    /// Lets one thread run a call that must not run twice, and the others wait for it. `openmp-opt` guards no
    /// intrinsic, and would put a barrier into a guard of ours, so that stands in a function that it does not look at.
    pub fn run_alone(self, call: Value) {
        let inputs: Vec<(usize, Value)> = call.arguments().enumerate().filter(|at| !at.1.is_plain_data()).collect();
        let arguments: Vec<Value> = inputs.iter().map(|input| input.1).collect();
        let ty = self.module.void().function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        let (builder, alone) = (Builder::after(self.module, call), self.module.add_function("__offload_alone", ty));
        define_like(call.function(), alone, |body| {
            let is_spmd = self.queries.is_spmd(body);
            let is_spare = body.and(is_spmd, body.not(self.hardware.is_first_thread(body)));
            body.when(body.not(is_spare), "guard", |body| {
                let copy = body.duplicate(call);
                inputs
                    .iter()
                    .zip(alone.parameters())
                    .for_each(|(input, parameter)| copy.set_operand(input.0, parameter));
            });
            body.when(is_spmd, "spmd", |body| self.queries.spmd_barrier(body));
            None
        });
        alone.make_internal();
        alone.add_attribute(AttributeIndex::Function, "noinline");
        mark_amenable(alone);
        allow_synchronization(builder.call(alone, &arguments));
        call.erase();
    }
}

/// Adds a runtime call that `openmp-opt` will not run in SPMD mode, and that costs nothing once it is inlined: the main
/// thread, which is lane 0 of its warp, waits for itself.
pub fn keep_generic(module: Module, before: Value) {
    let (mask, void) = (module.int(64), module.void());
    let ty = void.function(&[mask]);
    let wait = |body: &mut Builder| {
        Hardware::new(module).warp_barrier(body, body.function().parameter(0).expect("the mask"));
        None
    };
    // A runtime that is linked in already holds only what the program used.
    let function = match runtime::is_linked(module) {
        true => helper(before.function(), "__kmpc_syncwarp", ty, wait),
        false => module.declare("__kmpc_syncwarp", ty),
    };
    let marker = Builder::before(module, before).call(function, &[mask.constant(1)]);
    marker.set_string_attribute(GENERIC_MARKER, "");
    marker.add_attribute(AttributeIndex::Function, "convergent");
}
