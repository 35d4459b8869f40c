//! What one look at a function finds for all its instances.

use rustc_hash::FxHashMap;

use crate::{
    analysis::{patterns, slots},
    gpu::callee::is_lifetime_marker,
    llvm::{Opcode::*, Value},
};

#[derive(Default)]
pub struct Body {
    /// The instructions that analyses of memory and calls must see, in order. Most of raw IR is slot traffic and
    /// arithmetic, which is left out.
    pub notable: Vec<Value>,
    /// The loads of each slot.
    pub(super) slots: FxHashMap<Value, Vec<Value>>,
    /// Loads that read a stored number back as a pointer.
    pub(super) punned: Vec<Value>,
    /// The other instructions that create a pointer or have a constant one as an operand.
    pub(super) sources: Vec<Value>,
    pub(super) identifies_thread: bool,
    /// Whether a copy of the function would not behave as it does.
    pub is_rigid: bool,
    /// The number of instructions.
    pub size: usize,
    /// The bytes of its allocas, where constant.
    pub frame_bytes: u64,
}

impl Body {
    pub(super) fn new(module: crate::llvm::Module, function: Value, generic_address_space: u32) -> Self {
        let mut body = Self { is_rigid: function.has_block_address(), ..Self::default() };
        for instruction in function.instructions() {
            body.size += 1;
            let opcode = instruction.opcode().expect("an instruction");
            let is_slot = |address: Value| body.is_slot(address.strip_casts());
            let is_notable = match opcode {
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
            if is_notable {
                body.notable.push(instruction);
                if matches!(opcode, LLVMCall | LLVMInvoke | LLVMCallBr) {
                    body.identifies_thread |= patterns::identifies_thread(instruction);
                    body.is_rigid |= instruction.call_properties().rigid;
                }
            } else if opcode == LLVMIntToPtr
                || instruction.operands().any(|operand| operand.is_constant() && operand.as_int().is_none())
            {
                body.sources.push(instruction);
            }
        }
        body
    }

    pub fn is_slot(&self, alloca: Value) -> bool {
        self.slots.contains_key(&alloca)
    }

    fn add_slot(&mut self, alloca: Value) -> bool {
        // Elsewhere an access could come before the alloca in the layout.
        let accesses = slots::accesses(alloca).filter(|_| alloca.block() == alloca.function().entry_block());
        let Some((loads, stores)) = accesses.map(|all| all.into_iter().partition::<Vec<_>, _>(|at| at.is(LLVMLoad)))
        else {
            return false;
        };
        if stores.iter().map(|store| store.operand(0)).any(|stored| !stored.ty().is_pointer() && !stored.is_constant())
        {
            self.punned.extend(loads.iter().filter(|load| load.ty().may_hold_pointer()));
        }
        self.slots.insert(alloca, loads);
        true
    }
}
