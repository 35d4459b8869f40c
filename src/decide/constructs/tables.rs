//! Finds the copies of constants that LLVM would read through the wrong address space on NVIDIA.
//!
//! `openmp-opt` marks each access of a stack variable as local. InstCombine then puts a constant in the place of a
//! variable that is only a copy of it, and keeps the marks if both addresses are generic. The back end reads the stack.

use super::Editable;
use crate::graph::reach;
use crate::llvm::Opcode::*;
use crate::llvm::{AttributeIndex, Module, Value};

const DESTINATION: usize = 0;
pub const SOURCE: usize = 1;
const IS_VOLATILE: usize = 3;

pub enum Remedy {
    /// The variable is an array that is only read, so the constant takes its place at once. These instructions go.
    Replace { variable: Value, markers: Vec<Value> },
    /// The copy names the constant's true address space, and InstCombine then sees that the marks do not fit. It looks
    /// through casts, so a generic constant moves to global memory, as it would in the back end.
    NameSpace { constant: Value, offset: u64 },
}

fn is_copy(at: Value) -> bool {
    at.is_memory_intrinsic() && at.operand(SOURCE).ty().is_pointer() && at.operand(IS_VOLATILE).is_null()
}

/// The constant variable in which an address lies, and its offset there.
fn place_of(module: Module, address: Value) -> Option<(Value, u64)> {
    match Some(address).filter(|it| it.is_constant())?.strip_casts() {
        step if step.is(LLVMGetElementPtr) => {
            let (variable, offset) = place_of(module, step.operand(0))?;
            Some((variable, offset.checked_add_signed(module.gep_offset(step)?).filter(|&it| it < 1 << 31)?))
        }
        variable => (variable.is_global_variable() && variable.is_read_only()).then_some((variable, 0)),
    }
}

fn replacement(module: Module, copy: Value) -> Option<Remedy> {
    let variable =
        Some(copy.operand(DESTINATION)).filter(|it| it.is(LLVMAlloca) && it.ty().address_space() == Some(0))?;
    let is_whole = copy.operand(2).as_unsigned() == Some(module.alloca_size(variable)?)
        && copy.promised_alignment(AttributeIndex::Parameter(SOURCE)).unwrap_or(1) >= variable.alignment();
    let addresses = reach([variable], |it: Value| it.users().filter(|user| user.is(LLVMGetElementPtr)));
    let is_harmless = |(user, operand): (Value, usize)| {
        user == copy
            || user.is(LLVMGetElementPtr)
            || (user.is(LLVMLoad) && !user.is_volatile())
            || (is_copy(user) && operand == SOURCE)
            || (user.is_lifetime_marker() && user.operand(operand) == variable)
    };
    // SROA dissolves a variable without a varying index before `openmp-opt` sees it.
    let is_indexed = addresses.iter().any(|&it| it != variable && module.gep_offset(it).is_none());
    (is_whole && is_indexed && addresses.into_iter().flat_map(Value::uses).all(is_harmless))
        .then(|| Remedy::Replace { variable, markers: variable.users().filter(|it| it.is_lifetime_marker()).collect() })
}

/// Any destination but a global may turn out to be on the stack, once a call is inlined or an allocation is moved.
fn remedy(module: Module, copy: Value) -> Option<Remedy> {
    let source = copy.operand(SOURCE);
    let is_at_risk = source.ty().address_space() == Some(0) && !copy.operand(DESTINATION).is_constant();
    let (constant, offset) = place_of(module, source).filter(|_| is_at_risk)?;
    Some(replacement(module, copy).unwrap_or(Remedy::NameSpace { constant, offset }))
}

/// Each copy with its remedy, in the order of the module.
pub fn find(code: &Editable) -> Vec<(Value, Remedy)> {
    let module = code.task.module;
    let functions = module.functions().filter(|&it| code.contains(it));
    let copies = functions.flat_map(Value::instructions).filter(|&at| is_copy(at));
    copies.filter_map(|copy| Some((copy, remedy(module, copy)?))).collect()
}
