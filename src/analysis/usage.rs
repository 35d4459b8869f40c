//! How the whole program uses each local variable: every instruction that may touch it has a say.

use rustc_hash::FxHashMap;

use super::{
    access,
    program::{InstanceId, ObjectId, ObjectKind, Pointee, Program},
    threads::Level,
};
use crate::{
    gpu::{runtime::Runtime, target::Vendor},
    llvm::{Opcode::*, Slot, Value},
};

#[derive(Default, Clone)]
pub struct Usage {
    /// The strictest alignment that any access or parameter claims.
    pub alignment: u64,
    /// Every instruction that accesses it.
    pub accesses: Vec<(InstanceId, Value)>,
    /// Those of them that may write it.
    pub writes: Vec<(InstanceId, Value)>,
    pub written_in_region: bool,
    /// Accessed at an offset that varies, as arrays are.
    pub indexed: bool,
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
    pub frees: Vec<(InstanceId, Value)>,
}

/// Has entries for sites and allocas.
pub struct Usages {
    by_object: FxHashMap<ObjectId, Usage>,
    unused: Usage,
}

impl std::ops::Index<ObjectId> for Usages {
    type Output = Usage;
    fn index(&self, object: ObjectId) -> &Usage {
        self.by_object.get(&object).unwrap_or(&self.unused)
    }
}

impl Usages {
    pub fn new(program: &Program) -> Self {
        let mut usages = Self { by_object: FxHashMap::default(), unused: Usage::default() };
        let generic = Vendor::of(program.module).generic_address_space();
        for (id, instance) in program.instances.iter().enumerate() {
            for (index, parameter) in instance.function.parameters().enumerate() {
                let promised = instance.function.promised_alignment(Slot::Parameter(index));
                usages.require_alignment(program, id, parameter, promised);
            }
            program.notable(id).for_each(|instruction| usages.visit(program, id, instruction, generic));
        }
        usages
    }

    fn entry(&mut self, program: &Program, pointee: &Pointee) -> Option<&mut Usage> {
        let is_variable = matches!(program.objects[pointee.object].kind, ObjectKind::Site | ObjectKind::Stack);
        is_variable.then(|| self.by_object.entry(pointee.object).or_default())
    }

    fn update(&mut self, program: &Program, instance: InstanceId, pointer: Value, mut change: impl FnMut(&mut Usage)) {
        program
            .pointees(instance, pointer)
            .iter()
            .for_each(|pointee| self.entry(program, pointee).into_iter().for_each(&mut change));
    }

    fn require_alignment(&mut self, program: &Program, instance: InstanceId, pointer: Value, bytes: Option<u64>) {
        if let Some(bytes) = bytes {
            self.update(program, instance, pointer, |usage| usage.alignment = usage.alignment.max(bytes));
        }
    }

    fn visit(&mut self, program: &Program, instance: InstanceId, instruction: Value, generic: u32) {
        let function = program.instances[instance].function;
        let opcode = instruction.opcode().expect("an instruction");
        access::for_each(program, instance, instruction, |pointee, mode| {
            let Some(usage) = self.entry(program, &pointee) else { return };
            usage.alignment = usage.alignment.max(instruction.alignment());
            usage.indexed |= pointee.offset.is_none();
            usage.accesses.push((instance, instruction));
            if mode.writes {
                usage.writes.push((instance, instruction));
                usage.written_in_region |= program.instances[instance].context.level != Level::Team;
            }
            if matches!(opcode, LLVMAtomicRMW | LLVMAtomicCmpXchg) {
                let is_direct = program.objects[pointee.object].value == Some(instruction.operand(0).strip_casts());
                if !is_direct || function.has_attribute(Slot::Function, "optnone") {
                    usage.atomic_update.get_or_insert(instruction);
                }
            }
        });
        let mut on = |operand: Value, change: &dyn Fn(&mut Usage)| self.update(program, instance, operand, change);
        match opcode {
            LLVMICmp if !instruction.operands().any(Value::is_null) => {
                instruction.operands().for_each(|operand| on(operand, &|usage| usage.compared = true));
            }
            LLVMPtrToInt => {
                let is_difference =
                    |user: Value| user.is(LLVMSub) && user.operands().all(|operand| operand.is(LLVMPtrToInt));
                let numeric = !instruction.users().all(is_difference);
                on(instruction.operand(0), &|usage| (usage.compared, usage.numeric) = (true, usage.numeric || numeric));
            }
            LLVMRet => instruction.operands().for_each(|operand| on(operand, &|usage| usage.returned = true)),
            LLVMAddrSpaceCast if !super::casts::is_reversible(instruction) => {
                if let Some(space) = instruction.ty().address_space().filter(|&space| space != generic) {
                    on(instruction.operand(0), &|usage| usage.address_spaces.push(space));
                }
            }
            LLVMCall | LLVMInvoke | LLVMCallBr => {
                if program.callees.runtime(instruction) == Some(Runtime::Free) {
                    on(instruction.operand(0), &|usage| usage.frees.push((instance, instruction)));
                }
                // The `align` bundle of an `llvm.assume` is a pointer and a power of two.
                let bundles: Vec<Value> = instruction.operands().skip(instruction.argument_count()).collect();
                for pair in bundles.windows(2) {
                    let bytes = pair[1].as_unsigned().filter(|bytes| bytes.is_power_of_two());
                    self.require_alignment(program, instance, pair[0], bytes);
                }
                for (index, argument) in
                    instruction.arguments().enumerate().filter(|(_, argument)| argument.ty().is_pointer())
                {
                    let promises =
                        [Some(instruction), instruction.direct_callee().filter(|callee| callee.is_declaration())];
                    let promised =
                        promises.into_iter().filter_map(|at| at?.promised_alignment(Slot::Parameter(index))).max();
                    self.require_alignment(program, instance, argument, promised);
                }
            }
            _ => {}
        }
    }
}
