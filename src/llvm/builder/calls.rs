//! Builds calls.

use inkwell::llvm_sys::LLVMInlineAsmDialect;
use inkwell::llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::llvm::{Opcode, Type, Value, shim};

impl Builder {
    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        assert!(function.parameters().map(Value::ty).eq(arguments.iter().map(|argument| argument.ty())));
        let (list, count) = (arguments.as_ptr().cast_mut().cast(), arguments.len() as u32);
        let call =
            Value(unsafe { LLVMBuildCall2(self.raw(), function.value_type().0, function.0, list, count, UNNAMED) });
        call.set_calling_convention(function.calling_convention());
        call
    }

    /// Makes a copy of a call through another pointer. The copy is no tail call.
    pub fn call_like(&self, model: Value, pointer: Value) -> Value {
        assert!(model.is(Opcode::LLVMCall));
        let call = self.duplicate(model);
        call.set_pointer_operand(call.operand_count() - 1, pointer);
        unsafe { LLVMSetTailCall(call.0, 0) };
        call
    }

    /// Calls inline assembly that has no instruction, no operand and no side effect.
    pub fn empty_assembly(&self) -> Value {
        let (ty, dialect) = (self.module.void().function(&[]), LLVMInlineAsmDialect::LLVMInlineAsmDialectATT);
        // The bindings for LLVM 18 ask for mutable text.
        let empty = UNNAMED.cast_mut();
        let assembly = unsafe { LLVMGetInlineAsm(ty.0, empty, 0, empty, 0, 0, 0, dialect, 0) };
        Value(unsafe { LLVMBuildCall2(self.raw(), ty.0, assembly, std::ptr::null_mut(), 0, UNNAMED) })
    }

    /// Calls a pointer as an allocator without parameters. LLVM deletes such a call if nothing uses its result.
    pub fn call_as_allocator(&self, pointer: Value) -> Value {
        assert!(pointer.ty().is_pointer());
        let ty = pointer.ty().function(&[]);
        let call = Value(unsafe { LLVMBuildCall2(self.raw(), ty.0, pointer.0, std::ptr::null_mut(), 0, UNNAMED) });
        call.mark_as_allocation();
        call
    }

    /// Calls `callee` with the parameters of the function that is being built, and gives the result if it has one.
    pub fn forward(&self, callee: Value) -> Option<Value> {
        let call = self.call(callee, &self.function().parameters().collect::<Vec<_>>());
        unsafe { shim::offload_match_callee(call.0) };
        (!call.ty().is_void()).then_some(call)
    }

    /// Calls a function by name, and declares it if need be.
    pub fn call_named(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        self.call(self.module.declare(name, result.function(&types)), arguments)
    }
}
