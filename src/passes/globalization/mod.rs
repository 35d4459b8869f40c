//! `offload-globalization`, the globalization pass: moves each variable to the place that the plan gives it.
//!
//! ```text
//! %x = __kmpc_alloc_shared(4)             %x = alloca [4 x i8]                             no other thread sees it
//! %t = __kmpc_alloc_shared(1024)    =>    @t = addrspace(3) global [1024 x i8]             a region captures it
//! __kmpc_free_shared(%t), (%x)
//! ```

pub mod atomics;
mod fallback;
pub mod frames;
pub mod room;
pub mod variables;

use rustc_hash::FxHashSet;

use super::functions::forget_argument_memory;
use crate::decide::globalization::Placement;
use crate::decide::globalization::homes::{Home, Variable};
use crate::decide::globalization::leftovers::{Fate, Precaution};
use crate::decide::{CodePlan, Task};
use crate::graph::unique;
use crate::llvm::{AttributeIndex, Module};
use crate::openmp::marks::{DYNAMIC_STACK_MARK, SHARED_MARK, STACK_MARK};
use crate::report::notes;

/// The edits to sites that stay with the runtime, which a guard then surrounds as a whole.
pub fn take_precautions(module: Module, placement: &Placement) {
    for (Variable { value: site, shape, .. }, treatment) in
        placement.homes.variables.values().zip(placement.treatments.values())
    {
        for precaution in &treatment.precautions {
            let shape = || shape.as_ref().expect("the plan has measured it");
            match precaution {
                Precaution::AlignFromScratch => variables::align_from_scratch(module, *site, shape()),
                Precaution::Realign => variables::realign(module, *site, shape(), treatment.fate != Fate::Visible),
                Precaution::NoInline => site.add_attribute(AttributeIndex::Function, "noinline"),
                Precaution::NoTailCalls(calls) => calls
                    .iter()
                    .filter(|call| !placement.vanishing.contains(call))
                    .for_each(|call| call.clear_tail_call(true)),
                Precaution::YieldToCallers { entries, limit } => room::guard(module, *site, shape(), entries, *limit),
            }
        }
    }
}

pub fn apply(task: &Task, CodePlan { placement, facts, .. }: &CodePlan) {
    let (module, Placement { homes, shared, treatments, .. }) = (task.module, placement);
    placement.plain_updates.iter().for_each(|(&update, &is_private)| atomics::allow_stack(module, update, is_private));
    for owner in unique(placement.in_shared.iter().filter_map(|object| facts.program.objects[object].owner)) {
        facts
            .program
            .outgoing(owner)
            .for_each(|edge| forget_argument_memory(facts.program.instances[edge.callee].function));
    }
    for (block, members) in shared.blocks() {
        let names = members.iter().map(|it| treatments[it.0].source.name.as_str());
        let name = Vec::from_iter(names.filter(|name| !name.is_empty()).take(3)).join(".");
        let global =
            variables::add_shared(module, if name.is_empty() { "globalized" } else { &name }, block.size, block.align);
        global.set_attachment(SHARED_MARK, notes::write(module, &members, placement));
        for (variable, offset) in members.into_iter().map(|(id, offset)| (&homes.variables[id], offset)) {
            variables::to_shared(
                module,
                variable.value,
                variable.shape.as_ref().expect("it was placed"),
                global,
                offset,
            );
        }
    }
    let mut with_new_allocas = FxHashSet::default();
    // Each new alloca goes first, so this order keeps that of the source.
    for (variable, treatment) in homes.variables.values().zip(treatments.values()).rev() {
        let mut site = variable.value;
        if let (Home::Stack, Ok(shape)) = (variable.home, &variable.shape) {
            with_new_allocas.insert(site.function());
            let is_counted = variable.objects.iter().any(|&object| homes.on_dynamic_stack.contains(object));
            let is_always_inlined = site.function().has_attribute(AttributeIndex::Function, "alwaysinline");
            let marks = [
                (task.options.stack_limit.is_some() || is_always_inlined).then_some(STACK_MARK),
                is_counted.then_some(DYNAMIC_STACK_MARK),
            ];
            variables::to_stack(module, site, shape, treatment.is_obscured, marks.into_iter().flatten());
        } else if treatment.becomes_site {
            site = variables::to_runtime(module, site, variable.size());
        }
        match (treatment.fate, &variable.shape) {
            (Fate::Heap, Ok(shape)) if !treatment.becomes_site => variables::to_heap(module, site, &shape.frees),
            (Fate::Shielded | Fate::Heap, _) => variables::shield(module, site),
            _ => {}
        }
    }
    with_new_allocas.into_iter().for_each(variables::drop_tail_marks);
}
