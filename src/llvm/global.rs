//! Linkage and initializers of globals.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::llvm_sys::{LLVMUnnamedAddr, LLVMVisibility};

use super::{Linkage, Module, Type, Value, shim};

impl Value {
    fn global(self) -> LLVMValueRef {
        assert!(self.is_global());
        self.0
    }

    fn variable(self) -> LLVMValueRef {
        assert!(self.is_global_variable());
        self.0
    }

    pub fn module(self) -> Module {
        Module(unsafe { LLVMGetGlobalParent(self.global()) })
    }

    /// The type of the variable or function that this global points to.
    pub fn value_type(self) -> Type {
        Type(unsafe { LLVMGlobalGetValueType(self.global()) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.global()) != 0 }
    }

    /// Whether the linker may pick a definition that behaves differently.
    pub fn is_interposable(self) -> bool {
        unsafe { shim::offload_is_interposable(self.global()) }
    }

    /// Whether this very definition is the one that will run. That of an inline function or a template is not: the
    /// linker may keep another file's, which means the same but was compiled differently.
    pub fn has_exact_definition(self) -> bool {
        unsafe { shim::offload_has_exact_definition(self.global()) }
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.global()) }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.global(), linkage) }
    }

    /// Whether other modules cannot name this global.
    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    pub fn hide(self) {
        unsafe { LLVMSetVisibility(self.global(), LLVMVisibility::LLVMHiddenVisibility) }
    }

    pub fn initializer(self) -> Option<Value> {
        Value::new(unsafe { LLVMGetInitializer(self.variable()) })
    }

    /// The initializer, unless the linker or the host may replace it.
    pub fn definitive_initializer(self) -> Option<Value> {
        unsafe { shim::offload_has_definitive_initializer(self.variable()) }.then(|| self.initializer())?
    }

    pub fn set_initializer(self, initializer: Value) {
        assert!(initializer.is_constant() && initializer.ty() == self.value_type());
        unsafe { LLVMSetInitializer(self.variable(), initializer.0) }
    }

    pub fn is_read_only(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.variable()) != 0 }
    }

    pub fn make_read_only(self) {
        unsafe { LLVMSetGlobalConstant(self.variable(), 1) }
    }

    pub fn is_externally_initialized(self) -> bool {
        unsafe { LLVMIsExternallyInitialized(self.variable()) != 0 }
    }

    pub fn set_externally_initialized(self, on: bool) {
        unsafe { LLVMSetExternallyInitialized(self.variable(), on.into()) }
    }

    /// Forgets constant expressions over this global that nothing uses any more.
    pub fn drop_dead_constant_users(self) {
        unsafe { shim::offload_drop_dead_constant_users(self.global()) }
    }

    /// Turns the constant expressions over this global into instructions, where instructions use them.
    pub fn expand_constant_users(self) {
        unsafe { shim::offload_expand_constant_users(self.global()) }
    }

    /// Whether nothing has yet found or promised that the address does not matter.
    pub fn has_significant_address(self) -> bool {
        unsafe { LLVMGetUnnamedAddress(self.global()) == LLVMUnnamedAddr::LLVMNoUnnamedAddr }
    }

    /// Replaces this variable by one in another address space. No constant that names it survives.
    pub fn move_variable(self, address_space: u32) {
        unsafe { shim::offload_move_variable(self.variable(), address_space) }
    }

    pub fn erase_variable(self) {
        self.drop_dead_constant_users();
        assert!(!self.is_used());
        unsafe { LLVMDeleteGlobal(self.variable()) }
    }
}
