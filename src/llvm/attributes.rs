//! Attributes of functions and of calls.

use std::borrow::Cow;
use std::ptr::null_mut;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::{Type, Value, borrow_text};

/// Where on a function or a call an attribute stands.
#[derive(Clone, Copy)]
pub enum AttributeIndex {
    Function,
    Return,
    Parameter(usize),
}

impl AttributeIndex {
    fn index(self) -> u32 {
        match self {
            AttributeIndex::Function => LLVMAttributeFunctionIndex,
            AttributeIndex::Return => LLVMAttributeReturnIndex,
            AttributeIndex::Parameter(index) => index as u32 + 1,
        }
    }
}

fn kind(name: &str) -> u32 {
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    assert_ne!(kind, 0, "LLVM has no attribute {name}");
    kind
}

impl Value {
    /// Picks the C API's function for a call or for a function.
    fn either<F>(self, for_call: F, for_function: F) -> F {
        assert!(self.is_call() || self.is_function());
        if self.is_function() { for_function } else { for_call }
    }

    fn enum_attribute(self, at: AttributeIndex, name: &str) -> Option<LLVMAttributeRef> {
        let get = self
            .either::<unsafe extern "C" fn(_, _, _) -> _>(LLVMGetCallSiteEnumAttribute, LLVMGetEnumAttributeAtIndex);
        let attribute = unsafe { get(self.0, at.index(), kind(name)) };
        (!attribute.is_null()).then_some(attribute)
    }

    fn attach(self, at: AttributeIndex, attribute: LLVMAttributeRef) {
        let add = self.either::<unsafe extern "C" fn(_, _, _)>(LLVMAddCallSiteAttribute, LLVMAddAttributeAtIndex);
        unsafe { add(self.0, at.index(), attribute) }
    }

    pub(super) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetTypeContext(self.ty().0) }
    }

    pub fn has_attribute(self, at: AttributeIndex, name: &str) -> bool {
        self.enum_attribute(at, name).is_some()
    }

    /// The value of the `align` attribute.
    pub fn promised_alignment(self, at: AttributeIndex) -> Option<u64> {
        self.enum_attribute(at, "align").map(|attribute| unsafe { LLVMGetEnumAttributeValue(attribute) })
    }

    pub fn set_promised_alignment(self, at: AttributeIndex, bytes: u64) {
        self.attach(at, unsafe { LLVMCreateEnumAttribute(self.context(), kind("align"), bytes) });
    }

    /// Gives a call `memory(none)`, whose value is 0 and which no `writable` argument may contradict.
    pub fn promise_no_accesses(self) {
        (0..self.argument_count()).for_each(|it| self.remove_attribute(AttributeIndex::Parameter(it), "writable"));
        self.add_attribute(AttributeIndex::Function, "memory");
    }

    /// Adds `allockind("alloc")`, whose value is 1.
    pub(super) fn mark_as_allocation(self) {
        self.attach(AttributeIndex::Function, unsafe { LLVMCreateEnumAttribute(self.context(), kind("allockind"), 1) });
    }

    /// The type that a `byval` parameter copies.
    pub fn copied_type(self, parameter: usize) -> Option<Type> {
        self.type_attribute(parameter, "byval")
    }

    /// The type that a function returns through an `sret` parameter.
    pub fn returned_type(self, parameter: usize) -> Option<Type> {
        self.type_attribute(parameter, "sret")
    }

    fn type_attribute(self, parameter: usize, name: &str) -> Option<Type> {
        let attribute = self.enum_attribute(AttributeIndex::Parameter(parameter), name)?;
        Some(Type(unsafe { LLVMGetTypeAttributeValue(attribute) }))
    }

    /// Adds an attribute that has no value.
    pub fn add_attribute(self, at: AttributeIndex, name: &str) {
        self.attach(at, unsafe { LLVMCreateEnumAttribute(self.context(), kind(name), 0) });
    }

    /// Promises that the function keeps no copy of a parameter.
    pub fn promise_no_capture(self, parameter: usize) {
        // From LLVM 21 on this is `captures(none)`, whose value is 0.
        self.add_attribute(
            AttributeIndex::Parameter(parameter),
            if super::MAJOR >= 21 { "captures" } else { "nocapture" },
        );
    }

    pub fn remove_attribute(self, at: AttributeIndex, name: &str) {
        let remove = self
            .either::<unsafe extern "C" fn(_, _, _)>(LLVMRemoveCallSiteEnumAttribute, LLVMRemoveEnumAttributeAtIndex);
        unsafe { remove(self.0, at.index(), kind(name)) }
    }

    /// The value of a string attribute of the whole function or call.
    pub fn string_attribute<'a>(self, key: &str) -> Option<Cow<'a, str>> {
        let get = self.either::<unsafe extern "C" fn(_, _, _, _) -> _>(
            LLVMGetCallSiteStringAttribute,
            LLVMGetStringAttributeAtIndex,
        );
        unsafe {
            let attribute = get(self.0, AttributeIndex::Function.index(), key.as_ptr().cast(), key.len() as u32);
            let mut length = 0;
            (!attribute.is_null())
                .then(|| borrow_text(LLVMGetStringAttributeValue(attribute, &mut length), length as usize))
        }
    }

    pub fn set_string_attribute(self, key: &str, value: &str) {
        let (key_length, length) = (key.len() as u32, value.len() as u32);
        let attribute = unsafe {
            LLVMCreateStringAttribute(self.context(), key.as_ptr().cast(), key_length, value.as_ptr().cast(), length)
        };
        self.attach(AttributeIndex::Function, attribute);
    }

    /// Removes this function's string attributes whose keys start with `prefix`.
    pub fn remove_string_attributes(self, prefix: &str) {
        assert!(self.is_function());
        let index = AttributeIndex::Function.index();
        unsafe {
            let mut attributes = vec![null_mut(); LLVMGetAttributeCountAtIndex(self.0, index) as usize];
            LLVMGetAttributesAtIndex(self.0, index, attributes.as_mut_ptr());
            for attribute in attributes.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) != 0) {
                let mut length = 0;
                let key = LLVMGetStringAttributeKind(attribute, &mut length);
                if borrow_text(key, length as usize).starts_with(prefix) {
                    LLVMRemoveStringAttributeAtIndex(self.0, index, key, length);
                }
            }
        }
    }
}
