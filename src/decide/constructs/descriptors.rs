//! Finds the array descriptors that the body of one of flang's loops only reads, so that the loop can read them once.
//!
//! LLVM moves such a read out of the loop only if every iteration makes it. Flang's alias tags tell a descriptor from data.
//! Each field of the body's record is another variable, so a write through one changes no other. Any other write that
//! may be to a descriptor, and any code that we cannot see or that waits for another thread, keeps all reads in place.

use super::copied_scalars::TYPE_TAG;
use crate::gpu::effects::{Effects, Pointers};
use crate::graph::reach;
use crate::ir::cfg::Cfg;
use crate::llvm::Opcode::*;
use crate::llvm::{Module, Value};
use crate::openmp::callee::{Callee, Callees};
use crate::openmp::runtime::Runtime;

/// A descriptor of the highest rank, with its type's addendum, is smaller.
const MAX_BYTES: u64 = 512;

pub struct Read {
    /// A load, or a copy with its source in this operand.
    pub at: Value,
    pub operand: usize,
    /// Within the variable.
    pub offset: i64,
    pub bytes: u64,
}

/// A variable that is a descriptor, or has some among its components.
pub struct Described {
    /// The offset of its address in the record.
    pub field: i64,
    pub reads: Vec<Read>,
    /// Whether every iteration reads it. Otherwise it may be an absent argument, whose address is null.
    pub is_present: bool,
}

fn is_descriptor_access(at: Value) -> bool {
    let first = |node: Value| *node.node_operands().first()?;
    let name = at.attachment(TYPE_TAG).and_then(first).and_then(first).and_then(Value::as_metadata_string);
    name.is_some_and(|name| name == "descriptor member")
}

fn is_copy(at: Value) -> bool {
    at.direct_callee().is_some_and(|callee| callee.name().starts_with("llvm.mem"))
}

/// The address of a write that may change a descriptor.
fn changed_by(at: Value) -> Option<Value> {
    match at.is(LLVMStore) {
        true => (at.operand(0).ty().may_hold_pointer() || is_descriptor_access(at)).then(|| at.operand(1)),
        false => is_copy(at).then(|| at.operand(0)),
    }
}

/// The offset in the record from which the body loads this value.
pub fn field_of(module: Module, body: Value, value: Value) -> Option<i64> {
    let field = value.is(LLVMLoad).then(|| value.operand(0)).filter(|it| it.is(LLVMGetElementPtr))?;
    (Some(field.operand(0)) == body.parameter(1)).then(|| module.gep_offset(field))?
}

pub fn base_of(address: Value) -> Value {
    let step = |it: &Value| it.is(LLVMGetElementPtr).then(|| it.operand(0).strip_casts());
    std::iter::successors(Some(address.strip_casts()), step).take(16).last().unwrap_or(address)
}

fn writes_only_named_variables(module: Module, body: Value, callees: &Callees) -> bool {
    let is_named = |it: Value| it.is(LLVMAlloca) || field_of(module, body, it).is_some();
    let is_harmless = |at: Value| match callees.of_any(at) {
        _ if changed_by(at).is_some_and(|it| !is_named(base_of(it))) => false,
        Some(Callee::Opaque { runtime, pointers, effects }) => {
            pointers != Pointers::Kept
                && matches!(runtime, None | Some(Runtime::Query(_)))
                && !effects.intersects(Effects::OPAQUE | Effects::ORDERS)
        }
        Some(Callee::Indirect) => false,
        _ => !at.orders_memory(),
    };
    let called = |function: Value| {
        function
            .instructions()
            .filter_map(|at| if let Callee::Body(it) = callees.of_any(at)? { Some(it) } else { None })
    };
    reach([body], called).into_iter().flat_map(Value::instructions).all(is_harmless)
}

/// The reads of descriptors at fixed places in a variable, unless the body may also change one of them.
fn reads_of(module: Module, variable: Value) -> Option<Vec<Read>> {
    let (mut reads, mut addresses) = (Vec::new(), vec![(variable, Some(0i64))]);
    while let Some((address, offset)) = addresses.pop() {
        for (at, operand) in address.uses() {
            let bytes = match at.opcode()? {
                LLVMGetElementPtr if operand == 0 => {
                    addresses.push((at, offset.zip(module.gep_offset(at)).and_then(|(a, b)| a.checked_add(b))));
                    continue;
                }
                LLVMLoad => module.store_size(at.ty()),
                LLVMStore if operand == 1 && changed_by(at).is_none() => continue,
                _ if is_copy(at) && operand == 1 => at.operand(2).as_unsigned(),
                _ => return None,
            };
            let place =
                offset.zip(bytes).filter(|it| it.1 <= MAX_BYTES && is_descriptor_access(at) && !at.is_volatile());
            reads.extend(place.map(|(offset, bytes)| Read { at, operand, offset, bytes }));
        }
    }
    Some(reads).filter(|reads| !reads.is_empty())
}

pub fn find(module: Module, body: Value, callees: &Callees) -> Vec<Described> {
    let cfg = Cfg::new(body);
    let always_runs = |it: &Read| cfg.exits.iter().all(|&exit| cfg.dominates(cfg.block_of(it.at), exit));
    let described = |variable: Value| {
        let field = field_of(module, body, variable).filter(|_| variable.ty().address_space() == Some(0))?;
        let reads = reads_of(module, variable)?;
        Some(Described { field, is_present: reads.iter().any(always_runs), reads })
    };
    let all: Vec<Described> = body.entry_block().instructions().filter_map(described).collect();
    if !all.is_empty() && writes_only_named_variables(module, body, callees) { all } else { Vec::new() }
}
