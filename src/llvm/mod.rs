//! Views of LLVM IR, and every difference between LLVM versions.
//!
//! inkwell's typed values panic on metadata, token and target-type operands, so IR is read through thin `Copy`
//! handles over its `llvm_sys`. A handle is valid until the thing it names is erased. A method that needs a certain
//! kind of value checks the kind, so a wrong guess about the IR is a panic or `None`, never undefined behaviour.
//! Handles hash by address: use them as keys, but never let their order reach the output.

mod analysis;
mod attributes;
mod builder;
mod debug;
mod function;
mod global;
mod host;
mod instruction;
mod linkage;
mod metadata;
mod module;
mod parse;
mod shim;
mod types;
mod value;

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};

pub use analysis::{BlockFacts, ConstantRange};
pub use attributes::AttributeIndex;
pub use builder::Builder;
pub use debug::Declaration;
pub use function::Block;
pub use host::{Passes, Phase, PluginInfo, host_major, is_option_given, register, set_option_default};
pub use inkwell::AtomicRMWBinOp as Operator;
pub use inkwell::llvm_sys::{LLVMIntPredicate as Predicate, LLVMLinkage as Linkage, LLVMOpcode as Opcode};
pub use instruction::Location;
pub use linkage::Binding;
pub use module::{Module, RemarkKind};
pub use types::Type;
pub use value::Value;

/// The LLVM major that this build is for.
pub const MAJOR: u32 = match u32::from_str_radix(env!("OFFLOAD_LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("build.rs sets OFFLOAD_LLVM_MAJOR"),
};

/// Whether NVPTX's barrier intrinsics have the names that start with `barrier.cta`.
pub const NVPTX_HAS_CTA_BARRIERS: bool = MAJOR >= 21;

/// Whether the NVPTX back end reads launch bounds from attributes, and no longer from `!nvvm.annotations`.
pub const NVPTX_BOUNDS_ARE_ATTRIBUTES: bool = MAJOR >= 21;

/// Whether the AMDGPU back end accepts an alloca of variable size.
pub const AMD_HAS_DYNAMIC_ALLOCAS: bool = MAJOR >= 20;
/// Whether the passes of `shim/register.cpp` join the pipeline.
pub const HAS_LATE_PASSES: bool = MAJOR >= 19;
/// Whether `openmp-opt` casts the address of each access of the stack to NVPTX's local address space.
pub const NVIDIA_STACK_ACCESSES_ARE_MARKED: bool = MAJOR >= 21;
/// Whether AMDGPU's limit on the blocks of a caller also holds for a call that is `alwaysinline`, unless its callee is too.
pub const AMD_LIMITS_FORCED_INLINING: bool = MAJOR >= 23;

pub fn demangle(name: &str) -> String {
    unsafe { take_message(shim::offload_demangle(name.as_ptr(), name.len())) }
}

/// Text that LLVM owns, and that lives as long as the value it came from.
unsafe fn borrow_text<'a>(text: *const c_char, length: usize) -> Cow<'a, str> {
    if text.is_null() {
        return Cow::Borrowed("");
    }
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(text.cast(), length) })
}

unsafe fn take_message(message: *mut c_char) -> String {
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        inkwell::llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// Only for names that the plugin itself chooses.
fn c_string(name: &str) -> CString {
    CString::new(name).expect("our own names hold no NUL")
}
