//! Instructions.

use inkwell::llvm_sys::core::*;
use once_cell::sync::Lazy;

use super::{Block, Opcode, Predicate, Type, Value, borrow_text, c_string, shim};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: u32,
    /// 0 if unknown.
    pub column: u32,
}

impl Value {
    fn instruction(self) -> inkwell::llvm_sys::prelude::LLVMValueRef {
        assert!(self.is_instruction());
        self.0
    }

    fn call(self) -> inkwell::llvm_sys::prelude::LLVMValueRef {
        assert!(self.is_call());
        self.0
    }

    pub fn block(self) -> Block {
        Block(unsafe { LLVMGetInstructionParent(self.instruction()) })
    }

    /// The function of an instruction or of an argument.
    pub fn function(self) -> Value {
        if self.is_argument() { Value(unsafe { LLVMGetParamParent(self.0) }) } else { self.block().function() }
    }

    pub fn next(self) -> Option<Value> {
        Value::new(unsafe { LLVMGetNextInstruction(self.instruction()) })
    }

    pub fn previous(self) -> Option<Value> {
        Value::new(unsafe { LLVMGetPreviousInstruction(self.instruction()) })
    }

    pub fn is_terminator(self) -> bool {
        unsafe { !LLVMIsATerminatorInst(self.0).is_null() }
    }

    /// A `call`, an `invoke` or a `callbr`.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Some(Opcode::LLVMCall | Opcode::LLVMInvoke | Opcode::LLVMCallBr))
    }

    /// The called operand, which is a call's last.
    pub fn callee(self) -> Value {
        Value(unsafe { LLVMGetCalledValue(self.call()) })
    }

    /// The function that this instruction calls directly and with the right type.
    pub fn direct_callee(self) -> Option<Value> {
        let callee = self.is_call().then(|| self.callee().strip_casts())?;
        (callee.is_function() && callee.value_type() == self.called_type()).then_some(callee)
    }

    /// Whether this is a call of one of the intrinsics with these ids.
    fn calls_intrinsic(self, ids: &[u32]) -> bool {
        self.is_call() && self.callee().is_function() && ids.contains(&self.callee().intrinsic_id())
    }

    pub fn is_trap(self) -> bool {
        static TRAPS: Lazy<[u32; 2]> = Lazy::new(|| ["llvm.trap", "llvm.ubsantrap"].map(Value::intrinsic_id_of));
        self.calls_intrinsic(&*TRAPS)
    }

    /// Whether it is a plain call of `memcpy`, `memmove` or `memset`.
    pub fn is_memory_intrinsic(self) -> bool {
        let callee = self.direct_callee().filter(|_| self.is(Opcode::LLVMCall)).map(Value::name);
        callee.is_some_and(|it| {
            ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"].iter().any(|name| it.starts_with(name))
        })
    }

    pub fn is_lifetime_marker(self) -> bool {
        static MARKERS: Lazy<[u32; 2]> =
            Lazy::new(|| ["llvm.lifetime.start", "llvm.lifetime.end"].map(Value::intrinsic_id_of));
        self.calls_intrinsic(&*MARKERS)
    }

    pub fn calls_assembly(self) -> bool {
        unsafe { !LLVMIsAInlineAsm(self.callee().0).is_null() }
    }

    pub fn is_indirect_call(self) -> bool {
        self.is_call() && self.direct_callee().is_none() && !self.calls_assembly()
    }

    pub fn may_write(self) -> bool {
        assert!(self.is_instruction());
        unsafe { shim::offload_may_write(self.0) }
    }

    pub fn called_type(self) -> Type {
        Type(unsafe { LLVMGetCalledFunctionType(self.call()) })
    }

    pub fn argument_count(self) -> usize {
        unsafe { LLVMGetNumArgOperands(self.call()) as usize }
    }

    pub fn arguments(self) -> impl Iterator<Item = Value> {
        self.operands().take(self.argument_count())
    }

    /// The operands, without the target of a direct call.
    pub fn inputs(self) -> impl Iterator<Item = Value> {
        self.operands().take(self.operand_count() - usize::from(self.direct_callee().is_some()))
    }

    /// `musttail` or `noduplicate`: the call cannot be copied or rebuilt.
    pub fn cannot_be_duplicated(self) -> bool {
        unsafe { shim::offload_cannot_be_duplicated(self.call()) }
    }

    /// Whether an attribute promises that the callee keeps no copy of the argument.
    pub fn argument_is_not_captured(self, index: usize) -> bool {
        index < self.argument_count() && unsafe { shim::offload_argument_is_not_captured(self.0, index as u32) }
    }

    pub fn predicate(self) -> Option<Predicate> {
        (self.is_instruction() && self.is(Opcode::LLVMICmp)).then(|| unsafe { LLVMGetICmpPredicate(self.0) })
    }

    fn is_branch(self) -> bool {
        #[cfg(not(feature = "llvm23"))]
        return self.is(Opcode::LLVMBr);
        #[cfg(feature = "llvm23")]
        return matches!(self.opcode(), Some(Opcode::LLVMUncondBr | Opcode::LLVMCondBr));
    }

    pub fn is_branch_or_switch(self) -> bool {
        self.is_branch() || self.is(Opcode::LLVMSwitch)
    }

    /// The condition of a two-way branch, with its true and false destinations.
    pub fn conditional_branch(self) -> Option<(Value, Block, Block)> {
        unsafe {
            (self.is_branch() && LLVMGetNumSuccessors(self.0) == 2).then(|| {
                (
                    Value(LLVMGetCondition(self.0)),
                    Block(LLVMGetSuccessor(self.0, 0)),
                    Block(LLVMGetSuccessor(self.0, 1)),
                )
            })
        }
    }

    pub fn incoming(self) -> impl Iterator<Item = (Value, Block)> {
        assert!(self.is(Opcode::LLVMPHI));
        let count = unsafe { LLVMCountIncoming(self.0) };
        (0..count)
            .map(move |i| unsafe { (Value(LLVMGetIncomingValue(self.0, i)), Block(LLVMGetIncomingBlock(self.0, i))) })
    }

    pub fn add_incoming(self, mut value: Value, mut from: Block) {
        assert!(self.is(Opcode::LLVMPHI) && self.ty() == value.ty());
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) }
    }

    pub fn allocated_type(self) -> Type {
        assert!(self.is(Opcode::LLVMAlloca));
        Type(unsafe { LLVMGetAllocatedType(self.0) })
    }

    /// The type that the first index of a `getelementptr` counts.
    pub fn stepped_type(self) -> Type {
        assert!(self.is(Opcode::LLVMGetElementPtr));
        Type(unsafe { LLVMGetGEPSourceElementType(self.0) })
    }

    fn arithmetic(self) -> inkwell::llvm_sys::prelude::LLVMValueRef {
        assert!(matches!(self.opcode(), Some(Opcode::LLVMAdd | Opcode::LLVMSub | Opcode::LLVMMul)));
        self.instruction()
    }

    pub fn never_wraps_signed(self) -> bool {
        unsafe { LLVMGetNSW(self.arithmetic()) != 0 }
    }

    /// Promises that it wraps neither as a signed number nor as an unsigned one.
    pub fn promise_no_wrap(self) {
        unsafe {
            LLVMSetNSW(self.arithmetic(), 1);
            LLVMSetNUW(self.arithmetic(), 1);
        }
    }

    fn has_alignment(self) -> bool {
        use Opcode::*;
        self.is_global_variable()
            || matches!(self.opcode(), Some(LLVMAlloca | LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg))
    }

    /// The alignment of an access, an alloca or a global variable; 1 for anything else.
    pub fn alignment(self) -> u64 {
        if self.has_alignment() { u64::from(unsafe { LLVMGetAlignment(self.0) }).max(1) } else { 1 }
    }

    pub fn set_alignment(self, bytes: u64) {
        assert!(self.has_alignment() && bytes.is_power_of_two());
        unsafe { LLVMSetAlignment(self.0, u32::try_from(bytes).expect("an alignment below 4 GiB")) }
    }

    pub fn is_volatile(self) -> bool {
        unsafe { shim::offload_is_volatile(self.instruction()) }
    }

    pub fn is_atomic(self) -> bool {
        unsafe { shim::offload_is_atomic(self.instruction()) }
    }

    pub fn is_atomic_update(self) -> bool {
        self.is(Opcode::LLVMAtomicRMW) || self.is(Opcode::LLVMAtomicCmpXchg)
    }

    /// A fence, or an atomic access that is stronger than relaxed.
    pub fn orders_memory(self) -> bool {
        unsafe { shim::offload_is_ordering(self.0) }
    }

    /// The source location of an instruction or a function, if there is debug information.
    pub fn location(self) -> Option<Location> {
        if !self.is_instruction() && !self.is_function() {
            return None;
        }
        unsafe {
            let mut length = 0;
            let file = LLVMGetDebugLocFilename(self.0, &mut length);
            let file = borrow_text(file, length as usize).into_owned();
            (!file.is_empty()).then(|| Location {
                file,
                line: LLVMGetDebugLocLine(self.0),
                column: if self.is_instruction() { LLVMGetDebugLocColumn(self.0) } else { 0 },
            })
        }
    }

    pub fn set_operand(self, index: usize, value: Value) {
        assert_eq!(self.operand(index).ty(), value.ty());
        unsafe { LLVMSetOperand(self.instruction(), index as u32, value.0) }
    }

    /// Like `set_operand`, for a pointer of another address space, which a `getelementptr` then also yields. The caller
    /// must mend whatever that leaves ill-typed.
    pub fn set_pointer_operand(self, index: usize, pointer: Value) {
        assert!(self.operand(index).ty().is_pointer() && pointer.ty().is_pointer());
        unsafe { shim::offload_set_pointer_operand(self.instruction(), index as u32, pointer.0) }
    }

    /// Replaces this plain call by a call of `callee`, whose parameters are the old ones and then `extra`.
    pub fn extend_call(self, callee: Value, extra: &[Value]) -> Value {
        assert!(self.is(Opcode::LLVMCall) && callee.parameters().count() == self.argument_count() + extra.len());
        Value(unsafe { shim::offload_extend_call(self.0, callee.0, extra.as_ptr().cast(), extra.len() as u32) })
    }

    /// Makes this indirect call a direct one of `callee`. With `tests`, that only happens where its pointer is
    /// `callee`, and this call remains for all other pointers.
    pub fn promote_call(self, callee: Value, tests: bool) {
        assert!(callee.is_function() && callee.value_type() == self.called_type());
        unsafe { shim::offload_promote_call(self.call(), callee.0, tests) }
    }

    pub fn set_callee(self, callee: Value) {
        assert!(callee.value_type() == self.called_type());
        self.set_operand(self.operand_count() - 1, callee.constant_cast(self.callee().ty()));
    }

    /// Replaces this `atomicrmw` or `cmpxchg` by a plain load and store.
    pub fn lower_atomic(self) {
        assert!(self.is_atomic_update());
        unsafe { shim::offload_lower_atomic(self.instruction()) }
    }

    /// Hands this instruction's result to its users through an alloca, so that it need not dominate them.
    pub fn demote_to_stack(self) {
        unsafe { shim::offload_demote_to_stack(self.instruction()) }
    }

    /// Takes back a call's `tail` mark, which promises that it touches no alloca of its caller. With `forever`,
    /// later passes cannot make that promise either.
    pub fn clear_tail_call(self, forever: bool) {
        unsafe { shim::offload_clear_tail_call(self.call(), forever) }
    }

    /// Erases this unused instruction. An `invoke` leaves a branch to its normal destination.
    pub fn erase(self) {
        assert!(!self.is_used());
        unsafe { shim::offload_erase_instruction(self.instruction()) }
    }

    pub fn replace_and_erase(self, replacement: Value) {
        self.replace_uses(replacement);
        self.erase();
    }

    /// Moves this instruction and all after it into a new block, which the old block branches to.
    pub fn split_block(self, name: &str) -> Block {
        assert!(!self.is(Opcode::LLVMPHI));
        Block(unsafe { shim::offload_split_block(self.instruction(), c_string(name).as_ptr()) })
    }
}
