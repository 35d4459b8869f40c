//! Finds the parameters that LLVM takes for captured only because a volatile access goes through them.
//!
//! What another file lends to such a parameter would stay on the heap, which on AMD never frees.

use super::Editable;
use crate::graph::reach;
use crate::llvm::Opcode::*;
use crate::llvm::Value;

fn is_derived(user: Value) -> bool {
    matches!(user.opcode(), Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect))
}

fn is_only_volatile(parameter: Value) -> bool {
    let addresses = reach([parameter], |address: Value| address.users().filter(|&it| is_derived(it)));
    let uses = || addresses.iter().flat_map(|address| address.uses());
    let keeps_nothing = |(user, operand): (Value, usize)| match user.opcode() {
        Some(LLVMLoad) => true,
        Some(LLVMStore) => operand == 1,
        Some(LLVMCall) => operand < user.argument_count() && user.argument_is_not_captured(operand),
        _ => is_derived(user),
    };
    uses().all(keeps_nothing) && uses().any(|(user, _)| !is_derived(user) && user.is_volatile())
}

/// Each function with the index of its parameter.
pub fn find(code: &Editable) -> Vec<(Value, usize)> {
    let functions = code.task.module.functions().filter(|&it| !it.is_declaration() && code.contains(it));
    let parameters = functions.flat_map(|function| function.parameters().enumerate().map(move |it| (function, it)));
    parameters
        .filter(|(_, it)| it.1.ty().is_pointer() && is_only_volatile(it.1))
        .map(|(function, it)| (function, it.0))
        .collect()
}
