//! What one look at a function finds for all its instances.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{
    analysis::{
        access,
        cfg::Cfg,
        contacts::{self, Contact},
        patterns,
        pool::{List, Pool},
        slots,
    },
    gpu::{
        callee::{Callee, Callees, Traits, is_lifetime_marker},
        runtime::Runtime,
    },
    llvm::{Block, Module, Opcode::*, Slot, Value},
};

/// The kind of a call's `Callee`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallTarget {
    Body,
    Indirect,
    Opaque(Option<Runtime>),
}

impl CallTarget {
    fn of(callee: Callee) -> Self {
        match callee {
            Callee::Body(_) => Self::Body,
            Callee::Indirect => Self::Indirect,
            Callee::Opaque { runtime, .. } => Self::Opaque(runtime),
        }
    }

    pub fn runtime(self) -> Option<Runtime> {
        if let Self::Opaque(runtime) = self { runtime } else { None }
    }
}

/// A call, an alloca that is no slot, or an instruction that touches memory other than slots or observes a pointer.
#[derive(Clone)]
pub struct Operation {
    pub at: Value,
    pub block: Block,
    /// Those that it has in every instance.
    pub traits: Traits,
    /// Present if it is a call.
    pub target: Option<CallTarget>,
    /// Whether it is a call other than an `invoke` or a `callbr`.
    pub is_plain_call: bool,
    contacts: List,
}

#[derive(Default)]
pub struct Body {
    /// In order. Most of raw IR is slot traffic and arithmetic, which is left out.
    pub operations: Vec<Operation>,
    contacts: Pool<(Value, Contact)>,
    /// Those with an `align` attribute, and its bytes.
    pub aligned_parameters: Vec<(Value, u64)>,
    /// The loads of each slot.
    slots: FxHashMap<Value, List>,
    loads: Pool<Value>,
    /// Loads that read a stored number back as a pointer.
    pub(super) punned: Vec<Value>,
    /// The other instructions that create a pointer or have a constant one as an operand.
    pub(super) sources: Vec<Value>,
    pub(super) identifies_thread: bool,
    cfg: OnceCell<Rc<Cfg>>,
    /// Whether a copy of the function would not behave as it does.
    pub is_rigid: bool,
    /// The number of instructions.
    pub size: usize,
    /// The bytes of its allocas, where constant.
    pub frame_bytes: u64,
}

impl Body {
    pub(super) fn new(module: Module, function: Value, callees: &Callees, generic_address_space: u32) -> Self {
        // Counting first streams the function into the cache; following the uses of its allocas would miss line by line.
        let mut body =
            Self { size: function.instructions().count(), is_rigid: function.has_block_address(), ..Self::default() };
        let promise = |(index, parameter)| Some((parameter, function.promised_alignment(Slot::Parameter(index))?));
        body.aligned_parameters = function.parameters().enumerate().filter_map(promise).collect();
        for instruction in function.instructions() {
            let opcode = instruction.opcode().expect("an instruction");
            let is_slot = |address: Value| body.is_slot(address.strip_casts());
            let is_operation = match opcode {
                LLVMAlloca => {
                    body.frame_bytes = body.frame_bytes.saturating_add(module.alloca_size(instruction).unwrap_or(0));
                    if body.add_slot(instruction) {
                        continue;
                    }
                    true
                }
                LLVMLoad => !is_slot(instruction.operand(0)),
                LLVMStore => !is_slot(instruction.operand(1)),
                LLVMCall | LLVMInvoke | LLVMCallBr => !is_lifetime_marker(instruction),
                LLVMICmp => instruction.operand(0).ty().may_hold_pointer(),
                LLVMAddrSpaceCast => instruction.ty().address_space() != Some(generic_address_space),
                LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence | LLVMVAArg | LLVMPtrToInt | LLVMRet | LLVMLandingPad => {
                    true
                }
                _ => false,
            };
            if is_operation {
                body.add_operation(instruction, callees, generic_address_space);
            } else if opcode == LLVMIntToPtr
                || instruction.inputs().any(|operand| operand.is_constant() && !operand.is_plain_data())
                || (opcode == LLVMGetElementPtr && instruction.operand(0).is_null())
            {
                body.sources.push(instruction);
            }
        }
        // Nearly all that decides on modes and places asks for these, and the blocks are in the cache now.
        let is_decided_on = |it: &Operation| {
            matches!(it.target.and_then(CallTarget::runtime), Some(Runtime::Init | Runtime::Alloc | Runtime::Parallel))
        };
        if body.operations.iter().any(is_decided_on) {
            body.cfg(function);
        }
        Self { operations: body.operations.clone(), contacts: body.contacts.trimmed(), ..body }
    }

    fn add_operation(&mut self, at: Value, callees: &Callees, generic_address_space: u32) {
        let callee = callees.of_any(at);
        if callee.is_some() {
            self.identifies_thread |= patterns::identifies_thread(at);
            self.is_rigid |= at.is_rigid_call();
        }
        self.operations.push(Operation {
            at,
            block: at.block(),
            traits: access::own_traits(at, callee),
            target: callee.map(CallTarget::of),
            is_plain_call: at.is(LLVMCall),
            contacts: self.contacts.add(|all| contacts::of_instruction(at, callee, generic_address_space, all)),
        });
    }

    pub fn contacts(&self, operation: &Operation) -> &[(Value, Contact)] {
        &self.contacts[operation.contacts]
    }

    pub fn contact_count(&self) -> usize {
        self.contacts.item_count()
    }

    /// `function` is the body's own.
    pub(super) fn cfg(&self, function: Value) -> Rc<Cfg> {
        self.cfg.get_or_init(|| Rc::new(Cfg::new(function))).clone()
    }

    pub fn is_slot(&self, alloca: Value) -> bool {
        self.slots.contains_key(&alloca)
    }

    /// `None` if the value is no slot.
    pub(super) fn loads_of(&self, slot: Value) -> Option<&[Value]> {
        self.slots.get(&slot).map(|&loads| &self.loads[loads])
    }

    fn add_slot(&mut self, alloca: Value) -> bool {
        // Elsewhere an access could come before the alloca in the layout.
        let Some(accesses) = slots::accesses(alloca).filter(|_| alloca.block() == alloca.function().entry_block())
        else {
            return false;
        };
        let loads = || accesses.iter().copied().filter(|at| at.is(LLVMLoad));
        let mut stored = accesses.iter().filter(|at| at.is(LLVMStore)).map(|store| store.operand(0));
        if stored.any(|stored| !stored.ty().is_pointer() && !stored.is_constant()) {
            self.punned.extend(loads().filter(|load| load.ty().may_hold_pointer()));
        }
        self.slots.insert(alloca, self.loads.add(|all| all.extend(loads())));
        true
    }
}
