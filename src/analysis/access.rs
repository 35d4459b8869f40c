//! What one instruction does by itself, leaving out the bodies that it calls.

use super::program::{InstanceId, Pointee, Program};
use crate::{
    gpu::{
        callee::{Callee, Pointers, Traits, unknown_traits},
        runtime::is_generic_marker,
    },
    llvm::{Opcode::*, Value},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Mode {
    pub reads: bool,
    pub writes: bool,
}

impl Mode {
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };
    pub const BOTH: Self = Self { reads: true, writes: true };

    pub fn with(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }
}

/// Reports the memory that the instruction's operands lead it to access.
pub fn for_each(program: &Program, instance: InstanceId, instruction: Value, mut report: impl FnMut(Pointee, Mode)) {
    let mut through = |operand: Value, mode: Mode, deeply: bool| {
        for &pointee in program.pointees(instance, operand) {
            report(pointee, mode);
            for &object in program.objects[pointee.object].contents.iter().filter(|_| deeply) {
                report(Pointee { object, offset: None, from_parameter: false }, mode);
            }
        }
    };
    match instruction.opcode() {
        Some(LLVMLoad) => through(instruction.operand(0), Mode::READ, false),
        Some(LLVMStore) => through(instruction.operand(1), Mode::WRITE, false),
        Some(LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMVAArg) => through(instruction.operand(0), Mode::BOTH, false),
        Some(LLVMCall | LLVMInvoke | LLVMCallBr) => {
            let callee = program.callees.of(instruction);
            for (index, argument) in
                instruction.arguments().enumerate().filter(|(_, argument)| argument.ty().may_hold_pointer())
            {
                let pointers = match callee {
                    Callee::Opaque { pointers, .. } => pointers,
                    Callee::Body(function) if function.copied_type(index).is_some() => Pointers::Read,
                    Callee::Indirect if instruction.copied_type(index).is_some() => Pointers::Read,
                    Callee::Body(_) | Callee::Indirect => Pointers::Ignored,
                };
                match pointers {
                    Pointers::Ignored | Pointers::Forwarded => {}
                    Pointers::Fill | Pointers::Copy if index == 0 => through(argument, Mode::WRITE, false),
                    Pointers::Read | Pointers::Fill | Pointers::Copy => through(argument, Mode::READ, false),
                    Pointers::ReadDeeply => through(argument, Mode::READ, true),
                    Pointers::Written | Pointers::Kept => through(argument, Mode::BOTH, false),
                }
            }
        }
        _ => {}
    }
}

pub fn traits(program: &Program, instance: InstanceId, instruction: Value) -> Traits {
    let flag = |present: bool, traits: Traits| if present { traits } else { Traits::NONE };
    match instruction.opcode() {
        Some(LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence) => {
            let is_volatile = instruction.is_volatile();
            flag(is_volatile || instruction.is_atomic(), Traits::ONCE)
                | flag(instruction.orders_memory(), Traits::ORDERS)
        }
        Some(LLVMCall | LLVMInvoke | LLVMCallBr) => {
            let unresolved = || flag(program.is_unresolved(instance, instruction), unknown_traits(instruction));
            match program.callees.of(instruction) {
                Callee::Body(_) => Traits::NONE,
                Callee::Indirect => unresolved(),
                Callee::Opaque { .. } if is_generic_marker(instruction) => Traits::NONE,
                Callee::Opaque { traits, .. } => traits | unresolved() | flag(instruction.is_volatile(), Traits::ONCE),
            }
        }
        _ => Traits::NONE,
    }
}
