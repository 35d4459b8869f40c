//! Finds the stores whose type-based alias tag contradicts the loads that follow.
//!
//! Clang passes a scalar that a construct captures by copy as a 64-bit integer. It stores that with the tag of a `long`,
//! and then uses the bytes with the scalar's own type. Once a load through a copy of the address comes into sight, as
//! that of an inlined task does, LLVM takes the store for dead.

use super::Editable;
use crate::ir::slots::accesses;
use crate::llvm::{Opcode, Value};

pub const TYPE_TAG: &str = "tbaa";

fn is_lent_copy(&(store, operand): &(Value, usize)) -> bool {
    let is_lent = |slot: Value| slot.is(Opcode::LLVMAlloca) && accesses(slot).is_none();
    (store.is(Opcode::LLVMStore) && operand == 0 && store.attachment(TYPE_TAG).is_some())
        && is_lent(store.operand(1).strip_casts())
}

pub fn find(code: &Editable) -> Vec<Value> {
    let module = code.task.module;
    let parameters = module.functions().filter(|&it| code.contains(it)).flat_map(Value::parameters);
    parameters
        .filter(|it| it.ty() == module.int(64))
        .flat_map(Value::uses)
        .filter(is_lent_copy)
        .map(|it| it.0)
        .collect()
}
