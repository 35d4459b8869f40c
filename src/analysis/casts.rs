//! Whether a pointer to the stack can be exchanged for a generic one, as it must be when its variable moves.
//!
//! Clang casts each globalized variable on SPIR-V to the private address space, wherever its bytes may lie, and then
//! uses that pointer. Such a cast can be undone if it only leads to plain accesses and to casts back.

use crate::graph::reach;
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::openmp::runtime;
use crate::openmp::runtime::Runtime;

/// Whether a generic pointer of this type can take the place of one in a narrower address space.
fn can_widen(pointer: Value, generic: Type, is_also_fine: fn(Value) -> bool) -> bool {
    let derived = |pointer: Value| {
        pointer.uses().filter(|&(user, operand)| user.is(LLVMGetElementPtr) && operand == 0).map(|at| at.0)
    };
    reach([pointer], derived).into_iter().flat_map(Value::uses).all(|(user, operand)| match user.opcode() {
        Some(LLVMAddrSpaceCast) => user.ty() == generic,
        Some(LLVMGetElementPtr) => user.ty() == pointer.ty(),
        Some(LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg) => operand == 0,
        Some(LLVMStore) => operand == 1,
        _ => user.is_memory_intrinsic() || is_also_fine(user),
    })
}

/// Whether this is such a cast of a site.
pub fn is_reversible(cast: Value) -> bool {
    cast.is(LLVMAddrSpaceCast)
        && cast.ty().address_space() == Some(0)
        && runtime::kind_of(cast.operand(0)) == Some(Runtime::Alloc)
        && can_widen(cast, cast.operand(0).ty(), |user| user.is(LLVMPtrToInt))
}

/// Whether all that uses an alloca could as well use a generic pointer of this type.
pub fn can_leave_stack(alloca: Value, generic: Type) -> bool {
    let marks_alloca = |user: Value| user.is_lifetime_marker() && user.arguments().any(|it| it.is(LLVMAlloca));
    alloca.ty() == generic || can_widen(alloca, generic, marks_alloca)
}
