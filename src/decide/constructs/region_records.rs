//! Finds the argument records of regions that flang 23 frees in the wrong place.
//!
//! It allocates a record where the enclosing construct begins, and frees it right behind the region. A region in a loop
//! therefore frees it in each iteration and goes on using it, and one under a condition may never free it.

use super::Editable;
use super::descriptors::field_of;
use crate::ir::cfg::Cfg;
use crate::llvm::Opcode::*;
use crate::llvm::{Module, Phase, Value};
use crate::openmp::calls::StaticLoop;
use crate::openmp::kernel::has_fortran;
use crate::openmp::runtime::{Runtime, kind_of};

pub struct RegionRecord {
    pub site: Value,
    pub free: Value,
    /// The frees belong before these instructions.
    pub ends: Vec<Value>,
}

fn free_behind(fork: Value) -> Option<Value> {
    let next = fork.next()?;
    let next = match Vec::from_iter(next.block().successors())[..] {
        [only] if next.is_terminator() => only.instructions().next()?,
        _ => next,
    };
    (kind_of(next) == Some(Runtime::Free)).then_some(next)
}

/// What the code around a worksharing loop has put into the field from which its body loads this value.
fn handed_to_body(module: Module, value: Value) -> Option<Value> {
    let body = value.is(LLVMLoad).then(|| value.function())?;
    let [call] = Vec::from_iter(body.users().take(2))[..] else { return None };
    matches!(kind_of(call)?, Runtime::Loop(_)).then_some(())?;
    let (offset, record) = (field_of(module, body, value)?, StaticLoop(call).argument().strip_casts());
    let views = record.users().filter(|it| it.is(LLVMAddrSpaceCast)).chain([record]);
    let fields =
        views.flat_map(Value::users).filter(|&it| it.is(LLVMGetElementPtr) && module.gep_offset(it) == Some(offset));
    let [(store, 1)] = Vec::from_iter(fields.flat_map(Value::uses))[..] else { return None };
    store.is(LLVMStore).then(|| store.operand(0))
}

fn read(code: &Editable, free: Value) -> Option<RegionRecord> {
    let freed = free.operand(0);
    let site = handed_to_body(code.task.module, freed).unwrap_or(freed);
    let is_freed_elsewhere = || site.users().any(|it| it != free && kind_of(it) == Some(Runtime::Free));
    let has_fixed_size = free.arguments().skip(1).all(Value::is_constant);
    (kind_of(site) == Some(Runtime::Alloc) && has_fixed_size && !is_freed_elsewhere()).then_some(())?;

    let function = site.function();
    let (cfg, ends) = (Cfg::new(function), code.ends_of(function));
    let precedes_ends = |at: Value| ends.iter().all(|&end| cfg.instruction_dominates(at, end));
    let runs_once = |at: Value| at.function() == function && !cfg.repeats(cfg.block_of(at)) && precedes_ends(at);
    (runs_once(site) && !runs_once(free)).then_some(RegionRecord { site, free, ends })
}

pub fn find(code: &Editable) -> Vec<RegionRecord> {
    let is_raw_fortran = code.task.phase != Phase::Link && has_fortran(code.task.module);
    let forks = code.calls(|kind| is_raw_fortran && kind == Runtime::Parallel);
    forks.into_iter().filter_map(|fork| read(code, free_behind(fork)?)).collect()
}
