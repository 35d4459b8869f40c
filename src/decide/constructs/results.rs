//! Finds the structures that a call returns into memory outside the stack, which would be written wrongly on AMD.
//!
//! Clang 21 and 22 pass the address of a result as a pointer to the stack, and cast any other to that.

use super::Editable;
use super::descriptors::base_of;
use crate::analysis::Facts;
use crate::analysis::points_to::{ObjectId, ObjectKind, UNKNOWN};
use crate::graph::unique;
use crate::llvm::{Opcode, Type, Value};

pub struct Returned {
    pub call: Value,
    pub ty: Type,
    pub bytes: u64,
    /// The generic address that was cast.
    pub home: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detour {
    Always,
    /// For an object that may point into itself, which a copy would break where stock is right.
    UnlessOnStack,
}

fn read(code: &Editable, call: Value) -> Option<Returned> {
    let ty = (code.has_call(call) && call.argument_count() > 0).then(|| call.returned_type(0))??;
    let home = call.operand(0).is(Opcode::LLVMAddrSpaceCast).then(|| call.operand(0).operand(0))?;
    let is_suspect = home.ty().address_space() == Some(0) && base_of(home).ty() != call.operand(0).ty();
    is_suspect.then_some(Returned { call, ty, bytes: code.task.module.size_of(ty)?, home })
}

pub fn find(code: &Editable) -> Vec<Returned> {
    code.task.module.functions().flat_map(Value::instructions).filter_map(|at| read(code, at)).collect()
}

fn holds_pointer(ty: Type) -> bool {
    ty.is_pointer() || ty.elements(1).into_iter().any(holds_pointer)
}

impl Returned {
    /// `None` if the result stays with its thread, so that placement puts it on the stack.
    pub fn detour(&self, facts: Option<&Facts>) -> Option<Detour> {
        let in_doubt = if holds_pointer(self.ty) { Detour::UnlessOnStack } else { Detour::Always };
        let Some(facts @ Facts { program, escape, .. }) = facts else { return Some(in_doubt) };
        let objects = self.objects(facts);
        let is_private = |&it: &ObjectId| program.objects[it].is_variable() && !escape.is_thread_shared(it);
        let is_outside =
            |&it: &ObjectId| program.objects[it].kind == ObjectKind::Global || escape.captured[it].is_some();
        (!objects.iter().all(is_private))
            .then(|| if objects.iter().all(is_outside) { Detour::Always } else { in_doubt })
    }

    fn objects(&self, Facts { program, .. }: &Facts) -> Vec<ObjectId> {
        let Some(instances) = program.instances_of.get(&self.call.function()) else { return vec![UNKNOWN] };
        unique(instances.iter().flat_map(|&it| program.pointees(it, self.home)).map(|it| it.object))
    }
}
