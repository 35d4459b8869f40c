//! Builds instructions. Calls and control flow have modules of their own.
//!
//! Integers and pointers go through inkwell's builder. Loads, stores, phis and calls take the C API, as their values have
//! the program's types, on some of which inkwell panics.

mod calls;
mod control;

use inkwell::AtomicOrdering;
use inkwell::builder::BuilderError;
use inkwell::llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::types::{IntType, PointerType};
use inkwell::values::{AsValueRef, InstructionValue, IntValue, PointerValue};

use super::{AttributeIndex, Block, Module, Opcode, Operator, Predicate, Type, Value, c_string, shim};

/// Always inserts before an existing instruction, its anchor, so every block keeps its terminator.
pub struct Builder {
    inner: inkwell::builder::Builder<'static>,
    pub module: Module,
    anchor: Value,
    location: LLVMMetadataRef,
}

macro_rules! binary_operations {
    ($($name:ident => $opcode:ident,)*) => {$(
        pub fn $name(&self, left: Value, right: Value) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

fn int(value: Value) -> IntValue<'static> {
    assert!(value.ty().int_width().is_some());
    unsafe { IntValue::new(value.0) }
}

fn pointer(value: Value) -> PointerValue<'static> {
    assert!(value.ty().is_pointer());
    unsafe { PointerValue::new(value.0) }
}

fn built(result: Result<impl AsValueRef, BuilderError>) -> Value {
    Value(result.expect("the builder has a position").as_value_ref())
}

impl Builder {
    /// New instructions take the anchor's source location.
    pub fn before(module: Module, anchor: Value) -> Self {
        assert!(anchor.is_instruction() && !anchor.is(Opcode::LLVMPHI));
        unsafe {
            let inner = inkwell::builder::Builder::new(LLVMCreateBuilderInContext(module.context()));
            let (mut location, scope) = (LLVMInstructionGetDebugLoc(anchor.0), LLVMGetSubprogram(anchor.function().0));
            // In a function with debug information, the verifier wants a location on every call.
            if location.is_null() && !scope.is_null() {
                location = LLVMDIBuilderCreateDebugLocation(module.context(), 0, 0, scope, std::ptr::null_mut());
            }
            let mut builder = Self { inner, module, anchor, location };
            builder.move_before(anchor);
            builder
        }
    }

    /// Gives a declaration a body. `fill` builds it, and returns its result if it has one.
    pub fn define(module: Module, function: Value, fill: impl FnOnce(&mut Self) -> Option<Value>) {
        assert!(function.is_declaration());
        let end = unsafe {
            let inner = inkwell::builder::Builder::new(LLVMCreateBuilderInContext(module.context()));
            let entry = LLVMAppendBasicBlockInContext(module.context(), function.0, UNNAMED);
            LLVMPositionBuilderAtEnd(inner.as_mut_ptr(), entry);
            Value(LLVMBuildUnreachable(inner.as_mut_ptr()))
        };
        let mut builder = Self::before(module, end);
        let result = fill(&mut builder);
        assert_eq!(result.map_or(module.void(), Value::ty), function.value_type().return_type());
        match result {
            Some(result) => unsafe { LLVMBuildRet(builder.raw(), result.0) },
            None => unsafe { LLVMBuildRetVoid(builder.raw()) },
        };
        end.erase();
    }

    /// Builds behind the phis of a block.
    pub fn at_start(module: Module, block: Block) -> Self {
        Self::before(module, block.instructions().nth(block.phis().count()).expect("a finished block"))
    }

    /// Builds behind an instruction that is neither a phi nor a terminator.
    pub fn after(module: Module, instruction: Value) -> Self {
        Self::before(module, instruction.next().expect("no terminator"))
    }

    /// The function that is being built in.
    pub fn function(&self) -> Value {
        self.anchor.function()
    }

    fn raw(&self) -> LLVMBuilderRef {
        self.inner.as_mut_ptr()
    }

    fn move_before(&mut self, anchor: Value) {
        self.anchor = anchor;
        unsafe {
            self.inner.position_before(&InstructionValue::new(anchor.0));
            LLVMSetCurrentDebugLocation2(self.raw(), self.location);
        }
    }

    fn int_type(&self, bits: u32) -> IntType<'static> {
        unsafe { IntType::new(self.module.int(bits).0) }
    }

    pub fn i32(&self, value: i64) -> Value {
        self.module.int(32).constant(value)
    }

    fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        assert_eq!(left.ty(), right.ty());
        built(self.inner.build_binop(opcode.into(), int(left), int(right), ""))
    }

    binary_operations! {
        add => LLVMAdd, sub => LLVMSub, mul => LLVMMul, and => LLVMAnd, or => LLVMOr, shl => LLVMShl, lshr => LLVMLShr,
    }

    pub fn div(&self, left: Value, right: Value, signed: bool) -> Value {
        self.binary(if signed { Opcode::LLVMSDiv } else { Opcode::LLVMUDiv }, left, right)
    }

    pub fn rem(&self, left: Value, right: Value, signed: bool) -> Value {
        self.binary(if signed { Opcode::LLVMSRem } else { Opcode::LLVMURem }, left, right)
    }

    pub fn compare(&self, predicate: Predicate, left: Value, right: Value) -> Value {
        assert_eq!(left.ty(), right.ty());
        match left.ty().is_pointer() {
            true => built(self.inner.build_int_compare(predicate.into(), pointer(left), pointer(right), "")),
            false => built(self.inner.build_int_compare(predicate.into(), int(left), int(right), "")),
        }
    }

    pub fn equal(&self, left: Value, right: Value) -> Value {
        self.compare(Predicate::LLVMIntEQ, left, right)
    }

    pub fn differs(&self, left: Value, right: Value) -> Value {
        self.compare(Predicate::LLVMIntNE, left, right)
    }

    pub fn not(&self, condition: Value) -> Value {
        built(self.inner.build_not(int(condition), ""))
    }

    /// A sum that is poison if it wraps as an unsigned number, or with `signed` also as a signed one.
    pub fn add_in_range(&self, left: Value, right: Value, signed: bool) -> Value {
        let sum = built(self.inner.build_int_nuw_add(int(left), int(right), ""));
        (signed && sum.is(Opcode::LLVMAdd) && sum.is_instruction()).then(|| unsafe { LLVMSetNSW(sum.0, 1) });
        sum
    }

    /// The product of two unsigned numbers, or the largest number if it would wrap.
    pub fn saturating_mul(&self, left: Value, right: Value) -> Value {
        let bits = int(left).get_type().get_bit_width();
        let (wide, largest) = (|value: Value| self.resize(value, 2 * bits), left.ty().constant(-1));
        self.resize(self.min(self.mul(wide(left), wide(right)), wide(largest)), bits)
    }

    /// The difference of two unsigned numbers, or 0 if it would be negative.
    pub fn saturating_sub(&self, left: Value, right: Value) -> Value {
        self.select(self.less(right, left, false), self.sub(left, right), left.ty().constant(0))
    }

    /// The smaller of two unsigned numbers.
    pub fn min(&self, left: Value, right: Value) -> Value {
        self.select(self.less(left, right, false), left, right)
    }

    pub fn freeze(&self, value: Value) -> Value {
        Value(unsafe { LLVMBuildFreeze(self.raw(), value.0, UNNAMED) })
    }

    pub fn less(&self, left: Value, right: Value, signed: bool) -> Value {
        self.compare(if signed { Predicate::LLVMIntSLT } else { Predicate::LLVMIntULT }, left, right)
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        assert_eq!(then.ty(), otherwise.ty());
        match condition.as_int() {
            Some(0) => otherwise,
            Some(_) => then,
            None if then.ty().is_pointer() => {
                built(self.inner.build_select(int(condition), pointer(then), pointer(otherwise), ""))
            }
            None => built(self.inner.build_select(int(condition), int(then), int(otherwise), "")),
        }
    }

    /// Zero-extends or truncates an integer.
    pub fn resize(&self, value: Value, bits: u32) -> Value {
        built(self.inner.build_int_cast_sign_flag(int(value), self.int_type(bits), false, ""))
    }

    pub fn sign_extend(&self, value: Value, bits: u32) -> Value {
        built(self.inner.build_int_cast_sign_flag(int(value), self.int_type(bits), true, ""))
    }

    /// Casts a pointer to another address space.
    pub fn cast_pointer(&self, address: Value, to: Type) -> Value {
        assert!(to.is_pointer());
        built(self.inner.build_pointer_cast(pointer(address), unsafe { PointerType::new(to.0) }, ""))
    }

    /// A pointer as a 64-bit number.
    pub fn address(&self, address: Value) -> Value {
        built(self.inner.build_ptr_to_int(pointer(address), self.int_type(64), ""))
    }

    pub fn offset(&self, address: Value, bytes: Value) -> Value {
        built(unsafe { self.inner.build_gep(self.int_type(8), pointer(address), &[int(bytes)], "") })
    }

    /// The address of an element in an array of this type. It need not lie within the array.
    pub fn element(&self, ty: Type, address: Value, mut index: Value) -> Value {
        Value(unsafe { LLVMBuildGEP2(self.raw(), ty.0, address.0, &mut index.0, 1, UNNAMED) })
    }

    /// An alloca in the address space that the data layout names.
    pub fn alloca(&self, ty: Type, align: u64) -> Value {
        let alloca = Value(unsafe { LLVMBuildAlloca(self.raw(), ty.0, UNNAMED) });
        alloca.set_alignment(align);
        alloca
    }

    pub fn load(&self, ty: Type, pointer: Value, align: u64) -> Value {
        let load = Value(unsafe { LLVMBuildLoad2(self.raw(), ty.0, pointer.0, UNNAMED) });
        load.set_alignment(align);
        load
    }

    pub fn store(&self, value: Value, pointer: Value, align: u64) {
        Value(unsafe { LLVMBuildStore(self.raw(), value.0, pointer.0) }).set_alignment(align);
    }

    fn relax(&self, access: Value, scope: &str) -> Value {
        unsafe {
            LLVMSetOrdering(access.0, LLVMAtomicOrderingMonotonic);
            LLVMSetVolatile(access.0, 1);
            shim::offload_set_scope(access.0, c_string(scope).as_ptr());
        }
        access
    }

    fn natural_alignment(&self, ty: Type) -> u64 {
        self.module.store_size(ty).expect("an integer")
    }

    /// A relaxed atomic load that no pass removes. `scope` names the threads that may race with it.
    pub fn atomic_load(&self, ty: Type, pointer: Value, scope: &str) -> Value {
        self.relax(self.load(ty, pointer, self.natural_alignment(ty)), scope)
    }

    /// Likewise a store.
    pub fn atomic_store(&self, value: Value, pointer: Value, scope: &str) {
        let store = Value(unsafe { LLVMBuildStore(self.raw(), value.0, pointer.0) });
        store.set_alignment(self.natural_alignment(value.ty()));
        self.relax(store, scope);
    }

    /// Likewise an addition, which gives the old value.
    pub fn atomic_add(&self, address: Value, value: Value, scope: &str) -> Value {
        self.relax(
            built(self.inner.build_atomicrmw(Operator::Add, pointer(address), int(value), AtomicOrdering::Monotonic)),
            scope,
        )
    }

    /// Likewise a store that only happens if the address holds `expected`. It gives the old value.
    pub fn compare_exchange(&self, address: Value, expected: Value, value: Value, scope: &str) -> Value {
        let order = LLVMAtomicOrderingMonotonic;
        unsafe {
            let exchange = LLVMBuildAtomicCmpXchg(self.raw(), address.0, expected.0, value.0, order, order, 0);
            LLVMSetVolatile(exchange, 1);
            shim::offload_set_scope(exchange, c_string(scope).as_ptr());
            Value(LLVMBuildExtractValue(self.raw(), exchange, 0, UNNAMED))
        }
    }

    /// A relaxed atomic update whose old value nobody needs.
    pub fn atomic_update(&self, operator: Operator, address: Value, value: Value, scope: &str) {
        let update =
            built(self.inner.build_atomicrmw(operator, pointer(address), int(value), AtomicOrdering::Monotonic));
        unsafe { shim::offload_set_scope(update.0, c_string(scope).as_ptr()) };
    }

    /// Moves an instruction here.
    pub fn take(&self, instruction: Value) -> Value {
        assert!(instruction.is_instruction() && !instruction.is_terminator() && instruction != self.anchor);
        unsafe { shim::offload_move_before(instruction.0, self.anchor.0) };
        instruction
    }

    /// Inserts a copy of an instruction, which takes the builder's source location.
    pub fn duplicate(&self, instruction: Value) -> Value {
        assert!(instruction.is_instruction() && !instruction.is_terminator());
        let copy = unsafe { LLVMInstructionClone(instruction.0) };
        unsafe {
            LLVMInsertIntoBuilder(self.raw(), copy);
            LLVMInstructionSetDebugLoc(copy, self.location);
        }
        Value(copy)
    }

    pub fn copy(&self, to: Value, from: Value, bytes: u64, align: u64) {
        let (length, align) = (self.module.int(64).constant(bytes as i64), align as u32);
        built(self.inner.build_memcpy(pointer(to), align, pointer(from), align, int(length)));
    }

    pub fn memmove(&self, to: Value, from: Value, bytes: u64, align: u64) {
        let (length, align) = (self.module.int(64).constant(bytes as i64), align as u32);
        built(self.inner.build_memmove(pointer(to), align, pointer(from), align, int(length)));
    }

    /// A copy with the destination, the length and the alignments of another, from a source that cannot overlap it.
    pub fn copy_instead(&self, other: Value, from: Value) {
        let align = |operand| other.promised_alignment(AttributeIndex::Parameter(operand)).unwrap_or(1) as u32;
        let (to, length) = (pointer(other.operand(0)), int(other.operand(2)));
        built(self.inner.build_memcpy(to, align(0), pointer(from), align(1), length));
    }

    /// Uses a pointer in an assumption that says nothing, and for which no code is emitted.
    pub fn keep_alive(&self, pointer: Value) {
        assert!(pointer.ty().is_pointer());
        unsafe { shim::offload_build_keep_alive(self.raw(), pointer.0) }
    }

    pub fn fence(&self, acquire: bool, scope: &str) {
        unsafe { shim::offload_build_fence(self.raw(), acquire, c_string(scope).as_ptr()) }
    }
}
