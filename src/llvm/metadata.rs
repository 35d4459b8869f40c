//! Metadata tuples of strings and constants, seen as values.

use std::borrow::Cow;
use std::ptr::null_mut;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use super::{Module, Value, borrow_text, c_string};

impl Value {
    fn metadata_kind(self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.context(), name.as_ptr().cast(), name.len() as u32) }
    }

    /// The operands of a metadata node; a null operand is `None`.
    pub fn node_operands(self) -> Vec<Option<Value>> {
        unsafe {
            if LLVMIsAMDNode(self.0).is_null() {
                return Vec::new();
            }
            let mut operands = vec![null_mut(); LLVMGetMDNodeNumOperands(self.0) as usize];
            LLVMGetMDNodeOperands(self.0, operands.as_mut_ptr());
            operands.into_iter().map(Value::new).collect()
        }
    }

    /// Changes a node in place, for all that refer to it.
    pub fn set_node_operand(self, index: usize, value: Value) {
        assert!(index < self.node_operands().len());
        unsafe { LLVMReplaceMDNodeOperandWith(self.0, index as u32, LLVMValueAsMetadata(value.0)) }
    }

    pub fn as_metadata_string<'a>(self) -> Option<Cow<'a, str>> {
        let mut length = 0;
        let text = unsafe { LLVMGetMDString(self.0, &mut length) };
        (!text.is_null()).then(|| unsafe { borrow_text(text, length as usize) })
    }

    /// The node attached to an instruction or a global variable.
    pub fn attachment(self, name: &str) -> Option<Value> {
        let kind = self.metadata_kind(name);
        unsafe {
            if self.is_instruction() {
                return Value::new(LLVMGetMetadata(self.0, kind));
            }
            assert!(self.is_global_variable());
            let mut count = 0;
            let entries = LLVMGlobalCopyAllMetadata(self.0, &mut count);
            let found = (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = found.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            node.map(|node| Value(LLVMMetadataAsValue(self.context(), node)))
        }
    }

    pub fn remove_attachment(self, name: &str) {
        assert!(self.is_instruction());
        unsafe { LLVMSetMetadata(self.0, self.metadata_kind(name), std::ptr::null_mut()) }
    }

    pub fn set_attachment(self, name: &str, node: Value) {
        let kind = self.metadata_kind(name);
        unsafe {
            assert!(!LLVMIsAMDNode(node.0).is_null());
            if self.is_instruction() {
                LLVMSetMetadata(self.0, kind, node.0);
            } else {
                assert!(self.is_global_variable());
                LLVMGlobalSetMetadata(self.0, kind, LLVMValueAsMetadata(node.0));
            }
        }
    }
}

impl Module {
    pub fn metadata_string(self, text: &str) -> Value {
        let context = self.context();
        Value(unsafe {
            LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, text.as_ptr().cast(), text.len()))
        })
    }

    /// A tuple of constants, metadata strings and nodes.
    pub fn node(self, operands: &[Value]) -> Value {
        unsafe {
            let mut operands: Vec<LLVMMetadataRef> =
                operands.iter().map(|value| LLVMValueAsMetadata(value.0)).collect();
            let node = LLVMMDNodeInContext2(self.context(), operands.as_mut_ptr(), operands.len());
            Value(LLVMMetadataAsValue(self.context(), node))
        }
    }

    pub fn named_metadata(self, name: &str) -> Vec<Value> {
        let name = c_string(name);
        unsafe {
            let mut nodes = vec![null_mut(); LLVMGetNamedMetadataNumOperands(self.0, name.as_ptr()) as usize];
            LLVMGetNamedMetadataOperands(self.0, name.as_ptr(), nodes.as_mut_ptr());
            nodes.into_iter().filter_map(Value::new).collect()
        }
    }

    pub fn add_named_metadata(self, name: &str, node: Value) {
        unsafe { LLVMAddNamedMetadataOperand(self.0, c_string(name).as_ptr(), node.0) }
    }

    /// The value of a module flag: a constant, a metadata string or a node.
    pub fn flag(self, key: &str) -> Option<Value> {
        self.named_metadata("llvm.module.flags").into_iter().find_map(|flag| match flag.node_operands()[..] {
            [_, Some(name), value] if name.as_metadata_string()? == key => value,
            _ => None,
        })
    }
}

/// The notes on the loop whose latch ends in this branch.
impl Value {
    pub fn keep_rolled(self) {
        let module = self.function().module();
        self.note_loop(&[module.metadata_string(NO_UNROLLING)]);
    }

    /// LLVM unrolls the loop as it likes, and then forbids that to the tools after it.
    pub fn keep_rolled_after_unrolling(self) {
        let module = self.function().module();
        let afterwards = module.node(&[module.metadata_string(NO_UNROLLING)]);
        self.note_loop(&[module.metadata_string("llvm.loop.unroll.followup_unrolled"), afterwards]);
    }

    pub fn has_unroll_hint(self) -> bool {
        self.loop_notes().any(|note| is_note(note, "llvm.loop.unroll."))
    }

    /// Whether it says that the iterations are independent, although nothing asks to vectorize them.
    pub fn has_unasked_independence(self) -> bool {
        self.loop_notes().any(|note| is_note(note, INDEPENDENCE))
            && !self.loop_notes().any(|note| is_note(note, "llvm.loop.vectorize.enable"))
    }

    pub fn forget_independence(self) {
        self.set_loop_notes(self.loop_notes().filter(|&note| !is_note(note, INDEPENDENCE)));
    }

    /// A loop's node starts with itself, which also makes it distinct.
    fn loop_notes(self) -> impl Iterator<Item = Value> {
        self.attachment("llvm.loop").map_or(Vec::new(), |it| it.node_operands()).into_iter().skip(1).flatten()
    }

    fn note_loop(self, note: &[Value]) {
        self.set_loop_notes(self.loop_notes().chain([self.function().module().node(note)]));
    }

    fn set_loop_notes(self, notes: impl Iterator<Item = Value>) {
        let module = self.function().module();
        let node = module.node(&Vec::from_iter([module.metadata_string("")].into_iter().chain(notes)));
        node.set_node_operand(0, node);
        self.set_attachment("llvm.loop", node);
    }
}

fn is_note(note: Value, prefix: &str) -> bool {
    note.node_operands().first().and_then(|&it| it?.as_metadata_string()).is_some_and(|name| name.starts_with(prefix))
}

const INDEPENDENCE: &str = "llvm.loop.parallel_accesses";
const NO_UNROLLING: &str = "llvm.loop.unroll.disable";
