//! What all values have: a kind, a type, a name, operands and uses.

use std::borrow::Cow;
use std::iter::successors;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::{Opcode, Type, borrow_text, shim};

/// Any LLVM value: an instruction, an argument, a constant, a global or a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

macro_rules! kind_tests {
    ($($name:ident => $test:ident,)*) => {$(
        pub fn $name(self) -> bool {
            unsafe { !$test(self.0).is_null() }
        }
    )*};
}

impl Value {
    pub(super) fn new(raw: LLVMValueRef) -> Option<Value> {
        (!raw.is_null()).then_some(Value(raw))
    }

    kind_tests! {
        is_instruction => LLVMIsAInstruction,
        is_binary_operator => LLVMIsABinaryOperator,
        is_argument => LLVMIsAArgument,
        is_constant => LLVMIsAConstant,
        is_function => LLVMIsAFunction,
        is_global => LLVMIsAGlobalValue,
        is_global_variable => LLVMIsAGlobalVariable,
        is_alias => LLVMIsAGlobalAlias,
        is_undef => LLVMIsAUndefValue,
        is_poison => LLVMIsAPoisonValue,
    }

    pub fn ty(self) -> Type {
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name<'a>(self) -> Cow<'a, str> {
        let mut length = 0;
        unsafe { borrow_text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// LLVM adds a suffix if the name is taken.
    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    /// The opcode of an instruction or of a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        let opcode = unsafe {
            if self.is_instruction() {
                LLVMGetInstructionOpcode(self.0)
            } else {
                (!LLVMIsAConstantExpr(self.0).is_null()).then(|| LLVMGetConstOpcode(self.0))?
            }
        };
        // It gives the same number, and only promises more.
        #[cfg(any(feature = "llvm22", feature = "llvm23"))]
        let opcode = if opcode == Opcode::LLVMPtrToAddr { Opcode::LLVMPtrToInt } else { opcode };
        Some(opcode)
    }

    /// As IR text spells it.
    pub fn opcode_name(self) -> String {
        self.opcode().map(|opcode| format!("{opcode:?}").trim_start_matches("LLVM").to_lowercase()).unwrap_or_default()
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    /// The sign-extended value of an integer constant of at most 64 bits.
    pub fn as_int(self) -> Option<i64> {
        let fits = unsafe { !LLVMIsAConstantInt(self.0).is_null() } && self.ty().int_width()? <= 64;
        fits.then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// The zero-extended value of an integer constant of at most 64 bits.
    pub fn as_unsigned(self) -> Option<u64> {
        self.as_int().map(|_| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// Whether this is a constant that refers to no other value: a number, null, or an undefined value.
    pub fn is_plain_data(self) -> bool {
        self.is_constant() && self.operand_count() == 0 && !self.is_global()
    }

    /// Whether this is a constant of all zero bits.
    pub fn is_null(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    /// An element of a constant aggregate, also of `zeroinitializer`.
    pub fn element(self, index: usize) -> Option<Value> {
        self.is_constant().then(|| Value::new(unsafe { LLVMGetAggregateElement(self.0, index as u32) }))?
    }

    pub fn operand_count(self) -> usize {
        unsafe { if LLVMIsAUser(self.0).is_null() { 0 } else { LLVMGetNumOperands(self.0) as usize } }
    }

    pub fn operand(self, index: usize) -> Value {
        assert!(index < self.operand_count());
        Value(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..self.operand_count()).filter_map(move |index| Value::new(unsafe { LLVMGetOperand(self.0, index as u32) }))
    }

    /// Each use, as the user and the index of its operand. Collect them before editing any.
    pub fn uses(self) -> impl Iterator<Item = (Value, usize)> {
        let present = |operand: inkwell::llvm_sys::prelude::LLVMUseRef| (!operand.is_null()).then_some(operand);
        successors(present(unsafe { LLVMGetFirstUse(self.0) }), move |&at| present(unsafe { LLVMGetNextUse(at) }))
            .map(|at| unsafe { (Value(LLVMGetUser(at)), shim::offload_operand_number(at) as usize) })
    }

    pub fn users(self) -> impl Iterator<Item = Value> {
        self.uses().map(|(user, _)| user)
    }

    pub fn is_used(self) -> bool {
        self.uses().next().is_some()
    }

    pub fn replace_uses(self, replacement: Value) {
        assert_eq!(self.ty(), replacement.ty());
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }

    /// The value behind pointer casts, and behind aliases that the linker cannot change.
    pub fn strip_casts(self) -> Value {
        let behind = |&value: &Value| {
            let transparent = matches!(value.opcode(), Some(Opcode::LLVMBitCast | Opcode::LLVMAddrSpaceCast))
                || (value.is_alias() && !value.is_interposable());
            transparent.then(|| value.operand(0))
        };
        // Unreachable code may hold a cycle of casts.
        successors(Some(self), behind).take(16).last().unwrap_or(self)
    }

    /// This constant pointer as a pointer of another address space.
    pub fn constant_cast(self, to: Type) -> Value {
        assert!(self.is_constant() && self.ty().is_pointer() && to.is_pointer());
        Value(unsafe { LLVMConstPointerCast(self.0, to.0) })
    }

    /// This constant pointer, advanced by a number of bytes within its object.
    pub fn constant_offset(self, bytes: u64) -> Value {
        assert!(self.is_constant() && self.ty().is_pointer());
        unsafe {
            let context = LLVMGetTypeContext(self.ty().0);
            let mut index = LLVMConstInt(LLVMInt32TypeInContext(context), bytes, 0);
            Value(LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(context), self.0, &mut index, 1))
        }
    }
}
