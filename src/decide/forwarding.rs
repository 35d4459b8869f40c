//! Finds the stores to shared memory that `openmp-opt` would forward to the loads of other threads.
//!
//! If one value is all that is ever stored at a place, it replaces each load of that place by the value, wherever the
//! loading thread has computed it too. But in a region each thread has computed another.

use super::globalization::Placement;
use crate::analysis::Facts;
use crate::analysis::points_to::{InstanceId, Pointee};
use crate::analysis::threads::Level;
use crate::gpu::target::SHARED_ADDRESS_SPACE;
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

fn is_at_risk(facts: &Facts, placement: &Placement, place: Pointee) -> bool {
    let is_programs_own = |it: Value| {
        it.is_global_variable()
            && it.is_local()
            && it.ty().address_space() == Some(SHARED_ADDRESS_SPACE)
            && !is_placed(it)
            && !it.name().starts_with("__offload_")
    };
    place.offset().is_some()
        && match placement.in_shared.contains(place.object) {
            true => !facts.usage(place.object).indexed && !is_preset(facts, place),
            false => facts.program.objects[place.object].value.is_some_and(is_programs_own),
        }
}

pub(super) fn find(facts: &Facts, placement: &Placement, instances: Vec<InstanceId>) -> Vec<Value> {
    let program = &facts.program;
    let in_regions = instances.into_iter().filter(|&it| program.instances[it].context.level == Level::Parallel);
    let is_forwarded = |instance: InstanceId, at: Value| {
        address_operand(at).map(|it| at.operand(it)).is_some_and(|address| {
            program.pointees(instance, address).iter().any(|&it| is_at_risk(facts, placement, it))
                && !is_obscured(address)
        })
    };
    let operations = in_regions.flat_map(|it| facts.operations(it));
    operations.filter(|it| is_forwarded(it.instance, it.at)).map(|it| it.at).collect()
}
