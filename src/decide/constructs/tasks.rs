//! Reads the explicit tasks and the `taskloop`s of a module.
//!
//! A task qualifies if its sizes are constants, its body is in sight, and the calls that run it name its record directly.

use rustc_hash::FxHashSet;

use super::Editable;
use crate::gpu::effects::Effects;
use crate::graph::reach;
use crate::ir::calls::sole_call;
use crate::ir::slots::Slots;
use crate::llvm::Opcode::*;
use crate::llvm::{Module, Value};
use crate::openmp::callee::{Callee, Callees, has_readable_body};
use crate::openmp::calls::{TaskAlloc, TaskRun};
use crate::openmp::runtime;
use crate::openmp::runtime::{Runtime, kind_of};

/// Offsets in a task's record, which starts with the address of the shared variables' addresses.
const DESTRUCTOR: i64 = 24;
/// A `taskloop`'s record tells here whether the task has the last iteration.
pub const HAS_LAST_ITERATION: i64 = 64;

/// The calls that give a thread control variables of its own, and take them back.
pub const ENVIRONMENT: [&str; 2] = ["__kmpc_omp_task_begin_if0", "__kmpc_omp_task_complete_if0"];

pub struct ExplicitTask {
    pub alloc: Value,
    /// Takes a thread id and the record.
    pub entry: Value,
    pub record_bytes: u64,
    pub shared_bytes: u64,
    /// The calls that run it, or stand on one side of the program's own call of it.
    pub steps: Vec<Value>,
    /// The calls by which an untied task asks to be run again.
    pub resumptions: Vec<Value>,
    /// The load by which it then finds its next part.
    pub next_part: Option<Value>,
    /// The store of the function that destroys its private objects.
    pub destructor: Option<Value>,
    /// Whether it may set a control variable, open a region or run unknown code, so that it needs an environment.
    pub needs_environment: bool,
}

/// The entry, and the functions that only it calls. Clang outlines the task's code into one of those.
fn parts(entry: Value) -> Vec<Value> {
    let callees = entry.instructions().filter_map(Value::direct_callee).filter(|&it| sole_call(it).is_some());
    [entry].into_iter().chain(callees).collect()
}

/// On AMD, clang 23 passes pointers to the stack where the function takes generic ones.
fn takes_arguments(function: Value, call: Value) -> bool {
    let fits = |(parameter, argument): (Value, Value)| parameter.ty().is_pointer() && argument.ty().is_pointer();
    !function.value_type().is_variadic()
        && call.ty().is_void()
        && function.parameters().count() == call.argument_count()
        && function.parameters().zip(call.arguments()).all(fits)
}

/// Clang hands a task's code the function that finds its private variables. This gives each call of such a parameter,
/// with the function.
pub fn callbacks(code: &Editable) -> Vec<(Value, Value)> {
    let entries =
        code.calls(|kind| kind == Runtime::TaskAlloc).into_iter().map(|it| TaskAlloc(it).body().strip_casts());
    let (slots, parts) = (Slots::default(), entries.filter(|it| it.is_function()).flat_map(parts));
    let callback = |call: Value| {
        let index = call.function().parameters().position(|it| it == slots.resolve(call.callee()))?;
        let function = sole_call(call.function())?.operand(index).strip_casts();
        (function.is_function() && takes_arguments(function, call)).then_some((call, function))
    };
    parts
        .flat_map(Value::instructions)
        .filter(|&at| code.has_call(at) && at.direct_callee().is_none())
        .filter_map(callback)
        .collect()
}

/// The functions that a task cannot run without an environment, and their callers.
fn stateful_functions(module: Module) -> FxHashSet<Value> {
    let callees = Callees::default();
    let is_stateful = |at: Value| match callees.of_any(at) {
        Some(Callee::Opaque { runtime: Some(Runtime::SetControl(_)), .. } | Callee::Indirect) => true,
        Some(Callee::Opaque { effects, .. }) => effects.intersects(Effects::FORKS | Effects::UNKNOWN),
        _ => false,
    };
    let causes = module.functions().filter(|&it| has_readable_body(it) && it.instructions().any(is_stateful));
    let callers =
        |callee: Value| callee.users().filter(move |it| it.direct_callee() == Some(callee)).map(Value::function);
    reach(causes, callers).into_iter().collect()
}

fn destructor_store(module: Module, record: Value) -> Option<Value> {
    let fields = |(address, offset): (Value, i64)| {
        let geps = address.users().filter(|it| it.is(LLVMGetElementPtr));
        geps.filter_map(move |it| Some((it, module.gep_offset(it)?.checked_add(offset)?)))
    };
    let stores = reach([(record, 0)], fields).into_iter().filter(|it| it.1 == DESTRUCTOR).flat_map(|it| it.0.users());
    stores.into_iter().find(|it| it.is(LLVMStore) && is_entry(it.operand(0).strip_casts()))
}

fn is_entry(function: Value) -> bool {
    function.is_function()
        && has_readable_body(function)
        && !function.value_type().is_variadic()
        && matches!(&Vec::from_iter(function.parameters().map(Value::ty))[..],
            [id, record] if id.int_width() == Some(32) && record.address_space() == Some(0))
}

fn read(code: &Editable, alloc: Value, stateful: &FxHashSet<Value>) -> Option<ExplicitTask> {
    let (module, view) = (code.task.module, TaskAlloc(alloc));
    let entry = Some(view.body().strip_casts()).filter(|&it| is_entry(it) && alloc.ty().address_space() == Some(0))?;
    let mut steps = Vec::new();
    for (user, operand) in alloc.uses() {
        match (user.opcode()?, kind_of(user)) {
            (_, Some(Runtime::TaskRun | Runtime::TaskBegin | Runtime::TaskEnd)) if operand == TaskRun::RECORD => {
                steps.push(code.has_call(user).then_some(user)?)
            }
            (LLVMLoad | LLVMGetElementPtr, _) | (_, Some(Runtime::TaskIdle)) => {}
            (LLVMStore, _) if operand == 1 => {}
            _ if user.direct_callee() == Some(entry) => {}
            _ => return None,
        }
    }
    let is_resumption = |&at: &Value| {
        kind_of(at) == Some(Runtime::TaskRun) && kind_of(TaskRun(at).record()) != Some(Runtime::TaskAlloc)
    };
    let resumptions: Vec<Value> =
        parts(entry).into_iter().flat_map(Value::instructions).filter(is_resumption).collect();
    let next_part = resumptions.first().and_then(|it| {
        let choice = Some(it.function().entry_block().terminator()).filter(|it| it.is(LLVMSwitch))?;
        Some(choice.operand(0)).filter(|it| it.is(LLVMLoad))
    });
    let resumes_in_place = |it: Value| next_part.is_some_and(|load| load.function() == it.function());
    let has_own_entry = entry.users().filter(|&it| kind_of(it) == Some(Runtime::TaskAlloc)).count() == 1;
    let needs_environment = stateful.contains(&entry);
    let is_usual = !steps.is_empty()
        && resumptions.iter().all(|&it| has_own_entry && code.has_call(it) && resumes_in_place(it))
        && (!needs_environment || ENVIRONMENT.iter().all(|name| runtime::offers(module, name)));
    let [record_bytes, shared_bytes] =
        [view.record_bytes(), view.shared_bytes()].map(|it| it.as_unsigned().filter(|&it| it < 1 << 30));
    is_usual.then_some(ExplicitTask {
        alloc,
        entry,
        record_bytes: record_bytes.filter(|&it| it >= 8)?,
        shared_bytes: shared_bytes?,
        steps,
        resumptions,
        next_part,
        destructor: destructor_store(module, alloc),
        needs_environment,
    })
}

pub fn find(code: &Editable) -> Vec<ExplicitTask> {
    let allocs = code.calls(|kind| kind == Runtime::TaskAlloc);
    let stateful = if allocs.is_empty() { FxHashSet::default() } else { stateful_functions(code.task.module) };
    allocs.into_iter().filter_map(|alloc| read(code, alloc, &stateful)).collect()
}
