//! Finds the local variables that clang has turned into globals because of their allocator.
//!
//! All threads and teams then share one copy, and one in `omp_const_mem_alloc` cannot be written. Such a global is
//! internal, starts as poison, and is named by one function. Optimizations move its address into other functions, so only
//! IR that none has seen qualifies. A variable in `omp_pteam_mem_alloc` stays the team's, as programs count on that.

use super::Editable;
use crate::analysis::site::MAX_BOUNDED_BYTES;
use crate::gpu::target::SHARED_ADDRESS_SPACE;
use crate::graph::reach;
use crate::ir::calls::sole_callers;
use crate::ir::cfg::Cfg;
use crate::llvm::{Opcode, Phase, Value};
use crate::openmp::kernel::Field;

const CONSTANT_ADDRESS_SPACE: u32 = 4;

pub struct Allocated {
    pub variable: Value,
    pub bytes: u64,
    /// It lives from before this instruction until before one of those.
    pub start: Value,
    pub ends: Vec<Value>,
}

fn read(code: &Editable, variable: Value) -> Option<Allocated> {
    let (space, bytes) = (variable.ty().address_space()?, code.task.module.size_of(variable.value_type())?);
    let is_generic = |it: Value| it.is(Opcode::LLVMAddrSpaceCast) && it.ty().address_space() == Some(0);
    (space != SHARED_ADDRESS_SPACE && (space == 0 || variable.users().all(is_generic))).then_some(())?;
    let expressions = |it: Value| it.users().filter(|user| !user.is_instruction() && user.opcode().is_some());
    let users = reach([variable], expressions).into_iter().flat_map(Value::users);
    let users: Vec<Value> = users.filter(|it| it.is_instruction() || it.opcode().is_none()).collect();
    let function = users.first().filter(|it| it.is_instruction())?.function();
    (code.contains(function) && users.iter().all(|it| it.is_instruction() && it.function() == function))
        .then_some(())?;

    // A large array that only one team uses is right where it is, and might not fit anywhere else.
    let mut kernels = sole_callers(function).filter_map(|caller| code.kernels.iter().find(|it| it.function == caller));
    let has_one_team = kernels.any(|kernel| kernel.environment.is_some_and(|it| it.get(Field::MaxTeams) == 1));
    (space == CONSTANT_ADDRESS_SPACE || bytes <= MAX_BOUNDED_BYTES || !has_one_team).then_some(())?;

    let start = match code.kernel_started_by(function) {
        Some(kernel) => kernel.init_test()?.1,
        None => function.instructions().next()?,
    };
    let (cfg, ends) = (Cfg::new(function), code.ends_of(function));
    let follows = |&at: &Value| at == start || cfg.instruction_dominates(start, at);
    users.iter().chain(&ends).all(follows).then_some(Allocated { variable, bytes, start, ends })
}

pub fn find(code: &Editable) -> Vec<Allocated> {
    let is_clangs = |it: &Value| {
        it.is_local()
            && !it.is_read_only()
            && it.has_significant_address()
            && it.initializer().is_some_and(Value::is_poison)
    };
    let variables = code.task.module.variables().filter(|_| code.task.phase != Phase::Link);
    variables.filter(is_clangs).filter_map(|variable| read(code, variable)).collect()
}
