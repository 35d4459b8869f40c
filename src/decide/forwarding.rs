//! Finds the stores of regions that `openmp-opt` would forward to the wrong loads.
//!
//! If one value is all that is ever stored at a place, it replaces each load of that place by the value, wherever the
//! loading thread has computed it too. But in a region each thread has computed another. A region that runs again also
//! gets this run's value for the last one's, as [a function does](super::constructs::lent).

use super::globalization::Placement;
use crate::analysis::Facts;
use crate::analysis::access::Operation;
use crate::analysis::points_to::{EdgeKind, InstanceId, Pointee};
use crate::analysis::threads::Level;
use crate::gpu::target::SHARED_ADDRESS_SPACE;
use crate::graph::set_of;
use crate::llvm::{Opcode, Value};
use crate::openmp::marks::{is_obscured, is_placed};

/// The operand with the address, if the instruction stores something that may differ between threads.
pub fn address_operand(at: Value) -> Option<usize> {
    let (address, value) =
        if at.is(Opcode::LLVMStore) { (1, 0) } else { at.is_memory_intrinsic().then_some((0, 1))? };
    (!at.operand(value).is_constant()).then_some(address)
}

/// Whether sequential code stores a second value there.
fn is_preset(facts: &Facts, place: Pointee) -> bool {
    let program = &facts.program;
    let mut writers = facts.usage(place.object).writers();
    writers.any(|(instance, at)| {
        let is_same = |it: &Pointee| it.object == place.object && it.offset() == place.offset();
        program.instances[instance].context.level == Level::Team
            && (at.is_memory_intrinsic()
                || (at.is(Opcode::LLVMStore) && program.pointees(instance, at.operand(1)).iter().any(is_same)))
    })
}

fn is_programs_own(variable: Value) -> bool {
    variable.is_global_variable()
        && variable.is_local()
        && variable.ty().address_space() == Some(SHARED_ADDRESS_SPACE)
        && !is_placed(variable)
        && !variable.name().starts_with("__offload_")
}

/// Whether the store takes the result of arithmetic that nothing else uses, and that so cannot be compared with itself.
fn accumulates(at: Value) -> bool {
    at.is(Opcode::LLVMStore) && at.operand(0).is_binary_operator() && at.operand(0).uses().count() == 1
}

pub(super) fn find(facts: &Facts, placement: &Placement, instances: Vec<InstanceId>) -> Vec<Value> {
    let program = &facts.program;
    let is_in_region = |&it: &InstanceId| program.instances[it].context.level == Level::Parallel;
    let regions = program.edges.values().filter(|edge| edge.kind == EdgeKind::Region).map(|edge| edge.callee);
    let repeated = set_of(program.repeated());
    let repeated = set_of(program.below(regions.filter(|&it| repeated.contains(it))));
    let is_at_risk = |&Operation { instance, at, .. }: &Operation, place: Pointee| {
        let (object, is_shared) = (&program.objects[place.object], placement.in_shared.contains(place.object));
        let is_on_teams_stack =
            (placement.on_stack.contains(place.object)) && object.owner.is_some_and(|owner| !is_in_region(&owner));
        let meets_earlier_run = repeated.contains(instance) && !accumulates(at);
        place.offset().is_some()
            && match is_shared || is_on_teams_stack {
                true if facts.usage(place.object).indexed => false,
                true => meets_earlier_run || (is_shared && !is_preset(facts, place)),
                false => object.value.is_some_and(is_programs_own),
            }
    };
    let is_forwarded = |operation: &&Operation| {
        address_operand(operation.at).map(|it| operation.at.operand(it)).is_some_and(|address| {
            program.pointees(operation.instance, address).iter().any(|&it| is_at_risk(operation, it))
                && !is_obscured(address)
        })
    };
    let operations = instances.into_iter().filter(is_in_region).flat_map(|it| facts.operations(it));
    operations.filter(is_forwarded).map(|it| it.at).collect()
}
