//! Finds the arguments that lend a variable to a function whose calls `openmp-opt` would mix up.
//!
//! It follows stores across calls, but does not tell one call from the next:
//!
//! - A store through a parameter counts as a certain store to each place that any call passes there. So after
//!   `f(&a, &b); f(&b, &a)`, a load through the second parameter gets what was just stored through the first.
//! - A value that an earlier call stored counts as equal to the one that this call computes. So `*least = min(*least, x)`
//!   becomes `*least = x`.

use cranelift_entity::EntitySet;

use super::Editable;
use crate::analysis::Facts;
use crate::analysis::points_to::{Edge, EdgeKind, InstanceId, ObjectId, ObjectKind, Pointee};
use crate::graph::{reach, set_of, unique};
use crate::llvm::{AttributeIndex, Value};
use crate::openmp::marks::is_obscured;

/// Whether `openmp-opt` would follow a pointer into the function.
fn is_followed(function: Value) -> bool {
    !function.is_declaration() && !function.has_attribute(AttributeIndex::Function, "optnone")
}

pub fn may_borrow(function: Value) -> bool {
    is_followed(function) && function.is_used() && function.parameters().any(|it| it.ty().is_pointer())
}

/// The variables that one of these instances writes on another's behalf, and those that lead to them. A site is none of
/// them, as it would stay on the heap if it were hidden.
fn written_by(facts: &Facts, borrowers: &EntitySet<InstanceId>) -> EntitySet<ObjectId> {
    let objects = &facts.program.objects;
    let is_borrowed = |instance: InstanceId, place: Pointee| match &objects[place.object] {
        object if object.kind == ObjectKind::Global => object.value.is_some_and(Value::is_local),
        object => object.kind == ObjectKind::Stack && object.owner != Some(instance),
    };
    let written = borrowers.iter().flat_map(|it| facts.operations(it)).flat_map(|operation| {
        operation.accesses.iter().filter(|it| it.1.writes && is_borrowed(operation.instance, it.0))
    });
    let holders = |inner: ObjectId| {
        facts.escape.holders[inner].iter().copied().filter(|&it| objects[it].kind == ObjectKind::Stack)
    };
    // If `openmp-opt` converts a kernel, it guards each write to the stack whose address it has lost sight of.
    let may_be_hidden = |&it: &ObjectId| {
        !facts.program.context_of_object(it).is_some_and(|context| context.is_sequential())
            || objects[it].contents.iter().all(|&inner| objects[inner].kind != ObjectKind::Stack)
    };
    set_of(reach(written.map(|it| it.0.object), holders).into_iter().filter(may_be_hidden))
}

/// Each call with the index of its argument.
pub fn find(code: &Editable, facts: &Facts) -> Vec<(Value, usize)> {
    let program = &facts.program;
    // One call passes several places if it selects among them.
    let selects = |edge: &&Edge| edge.call.arguments().any(|it| program.pointees(edge.caller, it).len() > 1);
    let calls = || program.edges.values().filter(|edge| edge.kind == EdgeKind::Call);
    let selecting = calls().filter(selects).map(|edge| edge.callee);
    let borrowers = set_of(program.below(program.repeated().into_iter().chain(selecting)));
    let written = written_by(facts, &borrowers);
    let is_open = |edge: &&Edge| {
        borrowers.contains(edge.callee)
            && may_borrow(program.instances[edge.callee].function)
            && code.has_call(edge.call)
    };
    let lends = |edge: &Edge, argument: Value| {
        argument.ty().is_pointer()
            && !is_obscured(argument)
            && program.pointees(edge.caller, argument).iter().any(|it| written.contains(it.object))
    };
    let arguments = calls()
        .filter(is_open)
        .flat_map(|edge| edge.call.arguments().enumerate().filter(|it| lends(edge, it.1)).map(|it| (edge.call, it.0)));
    unique(arguments)
}

/// The link inlines a function of up to about so many instructions wherever it is called.
const INLINED_INSTRUCTIONS: usize = 400;

/// A parameter through which a function may write, when the link shows `openmp-opt` callers that we have not seen.
pub struct Borrower {
    pub parameter: Value,
    /// Whether the function may still be there for the run that follows the link's inliner.
    pub outlasts_inlining: bool,
}

pub fn borrowers(code: &Editable) -> Vec<Borrower> {
    let has = |function: Value, attribute| function.has_attribute(AttributeIndex::Function, attribute);
    let is_called = |function: Value| !function.is_local() || function.users().any(|it| it.is_call());
    let is_open = |&function: &Value| {
        (is_followed(function) && is_called(function) && code.contains(function) && !has(function, "alwaysinline"))
            && function.properties().writes
            && code.kernels.iter().all(|kernel| kernel.function != function)
    };
    let of_function = |function: Value| {
        let outlasts_inlining = has(function, "noinline")
            || function.instructions().nth(INLINED_INSTRUCTIONS).is_some()
            || function.instructions().any(|at| at.direct_callee() == Some(function));
        let is_written = move |&(index, parameter): &(usize, Value)| {
            let has = |attribute| function.has_attribute(AttributeIndex::Parameter(index), attribute);
            (parameter.ty().is_pointer() && parameter.is_used() && !parameter.users().any(is_obscured))
                && !["readonly", "readnone", "byval"].into_iter().any(has)
        };
        function
            .parameters()
            .enumerate()
            .filter(is_written)
            .map(move |it| Borrower { parameter: it.1, outlasts_inlining })
    };
    code.task.module.functions().filter(is_open).flat_map(of_function).collect()
}
