//! Finds the private copies of array sections for which clang has allocated only a pointer's bytes.
//!
//! If a construct takes the address of an element of `p`, clang globalizes `p`. The copy for `reduction(+ : p[0:n])` then
//! gets that very allocation. Its initialization names the end of the copy, and so tells the size that was meant.

use super::Editable;
use crate::llvm::Opcode::*;
use crate::llvm::{Phase, Value};
use crate::openmp::pointer_array::SLOT_BYTES;
use crate::openmp::runtime::{Runtime, kind_of};

pub struct Section {
    /// The allocation and its frees.
    pub calls: Vec<Value>,
    pub bytes: u64,
}

fn read(code: &Editable, site: Value) -> Option<Section> {
    let holds_pointer = |it: Value| it.is(LLVMStore) && it.operand(1) == site && it.operand(0).ty().is_pointer();
    (site.operand(0).as_int() == Some(SLOT_BYTES) && site.users().any(holds_pointer)).then_some(())?;
    let ends = site.users().filter(|it| it.is(LLVMGetElementPtr) && it.users().any(|user| user.is(LLVMICmp)));
    let bytes = ends.filter_map(|it| code.task.module.gep_offset(it)).max().filter(|&it| it > SLOT_BYTES)?;
    let frees = site.users().filter(|&it| kind_of(it) == Some(Runtime::Free));
    Some(Section { calls: frees.chain([site]).collect(), bytes: bytes as u64 })
}

pub fn find(code: &Editable) -> Vec<Section> {
    let sites = code.calls(|kind| code.task.phase != Phase::Link && kind == Runtime::Alloc);
    sites.into_iter().filter_map(|site| read(code, site)).collect()
}
