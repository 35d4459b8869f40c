//! How the whole program uses each local variable: every instruction that may touch it has a say.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use super::access::{AccessKind, Operation};
use super::casts;
use super::points_to::{InstanceId, ObjectId, Program};
use super::threads::Level;
use crate::gpu::effects::Effects;
use crate::llvm::Opcode::*;
use crate::llvm::{AttributeIndex, Value};

#[derive(Default, Clone)]
pub struct Usage {
    /// The strictest alignment that any access, parameter or load of its address claims.
    pub alignment: u64,
    pub written_in_region: bool,
    /// Every instruction that may access it.
    pub accesses: Vec<(InstanceId, Value, AccessKind)>,
    /// Accessed at an offset that varies, as arrays are.
    pub indexed: bool,
    /// An instruction other than a call accesses it atomically or as volatile.
    pub volatile_or_atomic: bool,
    /// Its address is compared.
    pub compared: bool,
    /// Its address becomes a number, other than to subtract two pointers.
    pub numeric: bool,
    /// Its address is returned.
    pub returned: bool,
    /// An atomic update that would need the back end to know that the address is on the stack: GPUs have no atomic
    /// instructions there.
    pub atomic_update: Option<Value>,
    /// The address spaces, other than the generic one, that its address is cast to.
    pub address_spaces: Vec<u32>,
    /// The `__kmpc_free_shared` calls that may free it.
    pub frees: SmallVec<[(InstanceId, Value); 1]>,
}

pub(super) fn collect(
    program: &Program,
    operations: &PrimaryMap<InstanceId, Vec<Operation>>,
) -> SecondaryMap<ObjectId, Usage> {
    let mut usages = SecondaryMap::new();
    for (instance, operations) in operations.iter() {
        let mut note = |pointer: Value, change: &dyn Fn(&mut Usage)| {
            let objects = program.pointees(instance, pointer).iter().map(|pointee| pointee.object);
            objects
                .filter(|&object| program.objects[object].is_variable())
                .for_each(|object| change(&mut usages[object]));
        };
        let function = program.instances[instance].function;
        for (index, parameter) in function.parameters().enumerate() {
            if let Some(bytes) = function.promised_alignment(AttributeIndex::Parameter(index)) {
                note(parameter, &|usage| usage.align(bytes));
            }
        }
        program.notable(instance).for_each(|at| note_addresses(program, instance, at, &mut note));
        for load in operations.iter().map(|it| it.at).filter(|at| at.is(LLVMLoad) && at.ty().is_pointer()) {
            let claim = load.attachment("align").and_then(|node| (*node.node_operands().first()?)?.as_unsigned());
            claim.inspect(|&bytes| note(load, &|usage| usage.align(bytes)));
        }
        operations.iter().for_each(|operation| note_accesses(program, operation, &mut usages));
    }
    usages
}

impl Usage {
    fn align(&mut self, bytes: u64) {
        self.alignment = self.alignment.max(bytes);
    }

    pub fn writers(&self) -> impl Iterator<Item = (InstanceId, Value)> {
        self.accesses.iter().filter(|access| access.2.writes).map(|access| (access.0, access.1))
    }
}

fn note_accesses(
    program: &Program,
    operation @ &Operation { instance, at, .. }: &Operation,
    usages: &mut SecondaryMap<ObjectId, Usage>,
) {
    let record = &program.instances[instance];
    for &(pointee, kind) in operation.accesses.iter().filter(|it| program.objects[it.0.object].is_variable()) {
        let usage = &mut usages[pointee.object];
        usage.accesses.push((instance, at, kind));
        usage.align(at.alignment());
        usage.indexed |= pointee.offset().is_none();
        usage.volatile_or_atomic |= operation.callee.is_none() && operation.effects.intersects(Effects::ONCE);
        usage.written_in_region |= kind.writes && record.context.level != Level::Team;
        let is_direct = || program.objects[pointee.object].value == Some(at.operand(0).strip_casts());
        if at.is_atomic_update() && (!is_direct() || record.function.has_attribute(AttributeIndex::Function, "optnone"))
        {
            usage.atomic_update.get_or_insert(at);
        }
    }
    operation.freed(program).iter().for_each(|freed| usages[freed.object].frees.push((instance, at)));
}

/// Notes what an instruction does with addresses, other than access memory through them.
fn note_addresses(
    program: &Program,
    instance: InstanceId,
    at: Value,
    note: &mut impl FnMut(Value, &dyn Fn(&mut Usage)),
) {
    match at.opcode().expect("an instruction") {
        LLVMICmp if !at.operands().any(Value::is_null) => {
            at.operands().for_each(|it| note(it, &|usage| usage.compared = true))
        }
        LLVMPtrToInt => {
            let is_difference =
                at.users().all(|user| user.is(LLVMSub) && user.operands().all(|it| it.is(LLVMPtrToInt)));
            note(at.operand(0), &|usage| (usage.compared, usage.numeric) = (true, usage.numeric || !is_difference));
        }
        LLVMRet => at.operands().for_each(|it| note(it, &|usage| usage.returned = true)),
        // No cast to the generic address space is notable.
        LLVMAddrSpaceCast if !casts::is_reversible(at) => {
            note(at.operand(0), &|usage| usage.address_spaces.extend(at.ty().address_space()))
        }
        LLVMCall | LLVMInvoke | LLVMCallBr => {
            // The `align` bundle of an `llvm.assume` is a pointer and a power of two.
            let bundles = || at.operands().skip(at.argument_count());
            for (pointer, bytes) in bundles().zip(bundles().skip(1)) {
                bytes
                    .as_unsigned()
                    .filter(|bytes| bytes.is_power_of_two())
                    .inspect(|&bytes| note(pointer, &|usage| usage.align(bytes)));
            }
            let promisers = [Some(at), at.direct_callee().filter(|callee| callee.is_declaration())];
            for (index, argument) in at
                .arguments()
                .enumerate()
                .filter(|it| it.1.ty().is_pointer() && !program.pointees(instance, it.1).is_empty())
            {
                let promises =
                    promisers.iter().filter_map(|&by| by?.promised_alignment(AttributeIndex::Parameter(index)));
                promises.for_each(|bytes| note(argument, &|usage| usage.align(bytes)));
            }
        }
        _ => {}
    }
}
