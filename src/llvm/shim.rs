//! Declarations of `shim/ir.cpp`.

use std::ffi::c_char;

use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::LLVMTargetDataRef;

unsafe extern "C" {
    pub fn offload_remark(
        at: LLVMValueRef,
        kind: u32,
        name: *const u8,
        n: usize,
        text: *const u8,
        length: usize,
    ) -> bool;
    pub fn offload_remarks_enabled(context: LLVMContextRef) -> bool;
    pub fn offload_demangle(name: *const u8, length: usize) -> *mut c_char;
    pub fn offload_operand_number(operand: LLVMUseRef) -> u32;
    pub fn offload_is_interposable(global: LLVMValueRef) -> bool;
    pub fn offload_has_exact_definition(global: LLVMValueRef) -> bool;
    pub fn offload_shares_comdat(function: LLVMValueRef) -> bool;
    pub fn offload_has_definitive_initializer(global: LLVMValueRef) -> bool;
    pub fn offload_is_scalable(ty: LLVMTypeRef) -> bool;
    pub fn offload_named_global(module: LLVMModuleRef, name: *const u8, length: usize) -> LLVMValueRef;
    pub fn offload_is_atomic(access: LLVMValueRef) -> bool;
    pub fn offload_is_ordering(access: LLVMValueRef) -> bool;
    pub fn offload_is_volatile(access: LLVMValueRef) -> bool;
    pub fn offload_gep_terms(
        gep: LLVMValueRef,
        layout: LLVMTargetDataRef,
        constant: *mut i64,
        indices: *mut LLVMValueRef,
        scales: *mut i64,
    ) -> i32;
    pub fn offload_function_properties(function: LLVMValueRef) -> u32;
    pub fn offload_may_write(at: LLVMValueRef) -> bool;
    pub fn offload_cannot_be_duplicated(call: LLVMValueRef) -> bool;
    pub fn offload_argument_is_not_captured(call: LLVMValueRef, index: u32) -> bool;
    pub fn offload_has_block_address(function: LLVMValueRef) -> bool;
    pub fn offload_remove_predecessor(block: LLVMBasicBlockRef, from: LLVMBasicBlockRef);
    pub fn offload_declare_clone(function: LLVMValueRef, extra: *const LLVMTypeRef, count: u32) -> LLVMValueRef;
    pub fn offload_define_clone(clone: LLVMValueRef, function: LLVMValueRef);
    pub fn offload_move_body(clone: LLVMValueRef, function: LLVMValueRef);
    pub fn offload_declare_like(function: LLVMValueRef) -> LLVMValueRef;
    pub fn offload_make_internal(function: LLVMValueRef);
    pub fn offload_promote_call(call: LLVMValueRef, callee: LLVMValueRef, tests: bool);
    pub fn offload_lower_atomic(update: LLVMValueRef);
    pub fn offload_move_before(instruction: LLVMValueRef, anchor: LLVMValueRef);
    pub fn offload_match_callee(call: LLVMValueRef);
    pub fn offload_set_scope(access: LLVMValueRef, scope: *const c_char);
    pub fn offload_extend_call(
        call: LLVMValueRef,
        to: LLVMValueRef,
        extra: *const LLVMValueRef,
        n: u32,
    ) -> LLVMValueRef;
    pub fn offload_erase_instruction(instruction: LLVMValueRef);
    pub fn offload_clear_tail_call(call: LLVMValueRef, forever: bool);
    pub fn offload_set_pointer_operand(instruction: LLVMValueRef, index: u32, pointer: LLVMValueRef);
    pub fn offload_demote_to_stack(instruction: LLVMValueRef);
    pub fn offload_move_variable(variable: LLVMValueRef, address_space: u32);
    pub fn offload_expand_constant_users(global: LLVMValueRef);
    pub fn offload_drop_body(function: LLVMValueRef);
    pub fn offload_drop_dead_constant_users(global: LLVMValueRef);
    pub fn offload_split_block(instruction: LLVMValueRef, name: *const c_char) -> LLVMBasicBlockRef;
    pub fn offload_build_fence(builder: LLVMBuilderRef, acquire: bool, scope: *const c_char);
    pub fn offload_build_keep_alive(builder: LLVMBuilderRef, pointer: LLVMValueRef);
    pub fn offload_is_option_given(name: *const c_char) -> bool;
    pub fn offload_set_option(name: *const c_char, value: *const c_char);
    pub fn offload_append_to_compiler_used(module: LLVMModuleRef, globals: *const LLVMValueRef, count: u32);
}
