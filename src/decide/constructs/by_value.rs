//! Finds the structures that are passed by value from outside the stack, which LLVM would read wrongly on NVIDIA.
//!
//! `openmp-opt` marks a callee's accesses of such a parameter as local. Later passes save the copy that made this true, and
//! let the callee read the original.

use super::Editable;
use super::descriptors::base_of;
use crate::llvm::Opcode::*;
use crate::llvm::{AttributeIndex, Type, Value};
use crate::openmp::marks::is_obscured;

pub struct Passed {
    pub call: Value,
    pub operand: usize,
    /// The type, size and alignment of a copy, unless the caller has made one.
    pub copy: Option<(Type, u64, u64)>,
}

fn is_on_stack(function: Value, address: Value) -> bool {
    let base = base_of(address);
    let parameter = function.parameters().position(|it| it == base);
    base.is(LLVMAlloca) || parameter.is_some_and(|it| function.copied_type(it).is_some())
}

fn read(code: &Editable, call: Value, operand: usize) -> Option<Passed> {
    let (ty, address) = (call.copied_type(operand)?, call.operand(operand));
    let is_generic = address.ty().address_space() == Some(0);
    (is_generic && !is_obscured(address) && code.has_call(call)).then_some(())?;
    if is_on_stack(call.function(), address) {
        let fills = |it: Value| it.is_memory_intrinsic() && it.operand(0) == address;
        let mut sources = address.users().filter(|&it| fills(it)).map(|it| it.operand(1));
        return sources.any(|it| it.ty().is_pointer() && !is_on_stack(call.function(), it)).then_some(Passed {
            call,
            operand,
            copy: None,
        });
    }
    let alignment = call.promised_alignment(AttributeIndex::Parameter(operand)).unwrap_or(1);
    Some(Passed { call, operand, copy: Some((ty, code.task.module.size_of(ty)?, alignment)) })
}

pub fn find(code: &Editable) -> Vec<Passed> {
    let calls = code.task.module.functions().flat_map(Value::instructions).filter(|at| at.is_call());
    calls.flat_map(|call| (0..call.argument_count()).filter_map(move |it| read(code, call, it))).collect()
}
