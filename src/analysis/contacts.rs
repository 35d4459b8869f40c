//! What an instruction does with each value that may be a pointer. This depends on no other instruction's effects, so
//! it is read from the IR once for all instances of a function.

use super::{
    access::{self, Mode},
    casts,
};
use crate::{
    gpu::{callee::Callee, runtime::Runtime},
    llvm::{Opcode::*, Slot, Value},
};

/// A power of two, kept as its exponent.
#[derive(Clone, Copy)]
pub struct Alignment(u8);

impl Alignment {
    fn of(bytes: u64) -> Self {
        Self(bytes.trailing_zeros() as u8)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

#[derive(Clone, Copy)]
pub enum Contact {
    /// `deeply` includes the objects that the memory holds pointers to.
    Access {
        mode: Mode,
        deeply: bool,
        alignment: Alignment,
        is_atomic_update: bool,
    },
    /// An argument of a call that may run a body of the module.
    Passed,
    Freed,
    /// The instruction's own result.
    Produced,
    Compared,
    /// Becomes a number, other than to subtract two pointers.
    Numeric,
    Returned,
    /// Is cast to this address space, which is not the generic one.
    Cast(u32),
    /// An attribute or an assumption promises this alignment.
    Aligned(Alignment),
}

/// `callee` is present if the instruction is a call.
pub fn of_instruction(instruction: Value, callee: Option<Callee>, generic: u32, all: &mut Vec<(Value, Contact)>) {
    let opcode = instruction.opcode().expect("an instruction");
    let mut report = |value: Value, contact: Contact| all.extend((!value.is_plain_data()).then_some((value, contact)));
    access::through_operands(instruction, callee, |pointer, mode, deeply| {
        let is_atomic_update = matches!(opcode, LLVMAtomicRMW | LLVMAtomicCmpXchg);
        let alignment = Alignment::of(instruction.alignment());
        report(pointer, Contact::Access { mode, deeply, alignment, is_atomic_update });
    });
    if let Some(callee) = callee {
        of_call(instruction, callee, &mut report);
    }
    match opcode {
        LLVMICmp if !instruction.operands().any(Value::is_null) => {
            instruction.operands().for_each(|operand| report(operand, Contact::Compared));
        }
        LLVMPtrToInt => {
            let is_difference = |user: Value| user.is(LLVMSub) && user.operands().all(|it| it.is(LLVMPtrToInt));
            report(instruction.operand(0), Contact::Compared);
            if !instruction.users().all(is_difference) {
                report(instruction.operand(0), Contact::Numeric);
            }
        }
        LLVMRet => instruction.operands().for_each(|operand| report(operand, Contact::Returned)),
        LLVMAddrSpaceCast if !casts::is_reversible(instruction) => {
            if let Some(space) = instruction.ty().address_space().filter(|&space| space != generic) {
                report(instruction.operand(0), Contact::Cast(space));
            }
        }
        LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMVAArg | LLVMCall | LLVMInvoke | LLVMCallBr
            if !instruction.ty().is_void() =>
        {
            report(instruction, Contact::Produced);
        }
        _ => {}
    }
}

fn of_call(call: Value, callee: Callee, report: &mut impl FnMut(Value, Contact)) {
    if callee.may_run_bodies() {
        call.arguments().for_each(|argument| report(argument, Contact::Passed));
    }
    if callee.runtime() == Some(Runtime::Free) {
        report(call.operand(0), Contact::Freed);
    }
    // The `align` bundle of an `llvm.assume` is a pointer and a power of two.
    let bundles = || call.operands().skip(call.argument_count());
    for (pointer, bytes) in bundles().zip(bundles().skip(1)) {
        if let Some(bytes) = bytes.as_unsigned().filter(|bytes| bytes.is_power_of_two()) {
            report(pointer, Contact::Aligned(Alignment::of(bytes)));
        }
    }
    let promises = [Some(call), call.direct_callee().filter(|callee| callee.is_declaration())];
    for (index, argument) in call.arguments().enumerate().filter(|(_, argument)| argument.ty().is_pointer()) {
        if let Some(bytes) = promises.iter().filter_map(|&at| at?.promised_alignment(Slot::Parameter(index))).max() {
            report(argument, Contact::Aligned(Alignment::of(bytes)));
        }
    }
}
