//! Makes calls run the bodies that we see, so that what later steps learn from those and do to them holds.
//!
//! The linker may keep any file's copy of an inline function or a template, and that copy may allocate where ours no
//! longer does. So direct calls get an internal copy, as they do from `openmp-opt`. An indirect call becomes a direct
//! one of each target that we know, where a target is such a function or a single thread makes the call. So does one whose
//! targets are all known, if one of them uses the runtime, which can only be lowered behind a direct call:
//!
//! ```text
//! call %pointer(...)    =>    if %pointer == @f: call @f(...) else: call @g(...)
//! ```
//!
//! The indirect call stays as the last branch if it may have targets that we do not know.

use super::Job;
use super::functions::erase_unused;
use crate::analysis::Facts;
use crate::analysis::points_to::{EdgeKind, InstanceId};
use crate::graph::{OrderedMap, set_of, unique};
use crate::llvm::{AttributeIndex, Builder, Linkage, Module, Opcode, Value};
use crate::openmp::callee::{Callee, has_readable_body};
use crate::openmp::kernel::Kernel;
use crate::openmp::marks::PROMOTED_MARK;
use crate::openmp::runtime::Runtime;
use crate::report::remarks::kernels as remark;

/// A call with more known targets stays indirect.
const MAX_TARGETS: usize = 16;

pub fn run(job: &mut Job) -> Result<(), String> {
    let kernels = Kernel::all(job.module);
    let is_wanted = match &kernels[..] {
        [] => job.is_device_module() && !job.options.has_only(),
        _ => kernels.iter().any(|kernel| (kernel.init.is_some() || kernel.is_marked_openmp()) && job.selects(kernel)),
    };
    if !is_wanted || !job.options.specialize {
        return Ok(());
    }
    internalize(job, &kernels);
    let has_indirect_call =
        |function: Value| has_readable_body(function) && function.instructions().any(Value::is_indirect_call);
    if job.module.functions().any(has_indirect_call)
        && let Ok(facts) = job.facts()
        && promote(job, &facts)
    {
        job.edited();
        internalize(job, &kernels);
    }
    Ok(())
}

fn direct_calls(function: Value) -> Vec<Value> {
    let is_callee = |&(user, operand): &(Value, usize)| {
        user.direct_callee() == Some(function) && operand + 1 == user.operand_count()
    };
    function.uses().filter(is_callee).map(|(call, _)| call).collect()
}

fn can_be_copied(function: Value) -> bool {
    !function.has_block_address() && !function.instructions().any(|at| at.is_call() && at.cannot_be_duplicated())
}

fn internalize(job: &mut Job, kernels: &[Kernel]) {
    let is_replaceable = |&function: &Value| {
        has_readable_body(function)
            && !function.has_exact_definition()
            && !direct_calls(function).is_empty()
            && kernels.iter().all(|kernel| kernel.function != function)
    };
    let (mut copies, functions) = (Vec::new(), job.module.functions().filter(is_replaceable).collect::<Vec<_>>());
    for function in functions {
        function.drop_dead_constant_users();
        // No other file counts on a definition that we may discard, and nothing can tell its address.
        let is_only_called = direct_calls(function).len() == function.uses().count();
        if is_only_called && function.linkage() != Linkage::LLVMWeakODRLinkage && !function.shares_comdat() {
            function.make_internal();
        } else if can_be_copied(function) {
            let copy = function.declare_clone(&format!("{}.internal", function.name()), &[]);
            function.copy_body_to(copy);
            direct_calls(function).into_iter().for_each(|call| call.set_callee(copy));
            copies.push((function, Some(copy)));
        } else {
            continue;
        }
        job.edited();
    }
    erase_unused(copies.into_iter().filter(|(original, _)| !original.shares_comdat()));
}

/// What an indirect call may run, in all instances of its function.
struct Targets {
    functions: Vec<Value>,
    is_complete: bool,
    is_wanted: bool,
    reaches_runtime: bool,
}

fn targets(job: &Job, facts: &Facts) -> OrderedMap<Value, Targets> {
    let program = &facts.program;
    let selected = program.rooted_kernels().filter(|(kernel, _)| job.selects(kernel));
    let roots = selected.map(|(_, root)| root).chain(program.sequential_entries.iter().copied());
    let in_kernels = set_of(program.below(roots));
    let calls_runtime = |&it: &InstanceId| {
        facts.runtime_calls(it, |kind| !matches!(kind, Runtime::Alloc | Runtime::Free)).next().is_some()
    };
    let above_runtime = set_of(program.above(program.instances.keys().filter(calls_runtime)));
    let mut calls: OrderedMap<Value, Targets> = OrderedMap::default();
    for instance in program.instances.keys() {
        for operation in
            facts.operations(instance).iter().filter(|operation| matches!(operation.callee, Some(Callee::Indirect)))
        {
            let call = operation.at;
            if !call.is(Opcode::LLVMCall) || call.cannot_be_duplicated() || call.attachment(PROMOTED_MARK).is_some() {
                continue;
            }
            let targets = calls.entry(call).or_insert(Targets {
                functions: Vec::new(),
                is_complete: true,
                is_wanted: false,
                reaches_runtime: false,
            });
            targets.reaches_runtime |=
                in_kernels.contains(instance) && operation.edges(program).any(|it| above_runtime.contains(it.callee));
            let is_single = program.context_of(instance, operation.at.block()).thread.is_some();
            for pointee in program.pointees(instance, call.callee()) {
                let is_callable = |function: &Value| {
                    function.is_function()
                        && function.value_type() == call.called_type()
                        && function.calling_convention() == call.calling_convention()
                        && !function.is_intrinsic()
                };
                let function = program.objects[pointee.object].value.filter(is_callable);
                let is_replaceable = function.is_some_and(|it| has_readable_body(it) && !it.has_exact_definition());
                targets.functions.extend(function);
                targets.is_complete &= function.is_some();
                targets.is_wanted |= in_kernels.contains(instance) && (is_single || is_replaceable);
            }
        }
    }
    calls
}

/// Returns whether there was any call to promote.
fn promote(job: &Job, facts: &Facts) -> bool {
    let mut calls = targets(job, facts);
    calls.retain(|&call, targets| {
        targets.functions = unique(targets.functions.iter().copied());
        let is_wanted = targets.is_wanted || (targets.is_complete && targets.reaches_runtime);
        let is_promoted = is_wanted && (1..=MAX_TARGETS).contains(&targets.functions.len());
        is_promoted
            .then(|| job.remarks.at(call, || remark::promoted(targets.functions.len(), targets.is_complete)))
            .is_some()
    });
    keep_recursion_folded(facts, &calls);
    calls.iter().for_each(|(&call, targets)| make_direct(job.module, call, targets));
    !calls.is_empty()
}

/// A direct call would let the inliner copy a round of a recursion into each caller, with all its regions. The link takes
/// seconds for each copy, and the recursion stays.
fn keep_recursion_folded(Facts { program, .. }: &Facts, calls: &OrderedMap<Value, Targets>) {
    let promoted = program.edges.values().filter(|edge| calls.contains_key(&edge.call));
    let components = &program.components;
    let recursive = promoted.filter(|edge| components.of[edge.caller] == components.of[edge.callee]);
    for component in unique(recursive.map(|edge| components.of[edge.callee])) {
        let forks = |&&it: &&InstanceId| program.outgoing(it).any(|edge| edge.kind == EdgeKind::Region);
        let functions = components.members[component].iter().filter(forks).map(|&it| program.instances[it].function);
        functions
            .filter(|it| !it.has_attribute(AttributeIndex::Function, "alwaysinline"))
            .for_each(|it| it.add_attribute(AttributeIndex::Function, "noinline"));
    }
}

fn make_direct(module: Module, call: Value, Targets { functions, is_complete, .. }: &Targets) {
    // Clang's AMDGPU front end calls through a vtable's entry without casting it.
    let pointer = Builder::before(module, call).cast_pointer(call.callee(), functions[0].ty());
    call.set_pointer_operand(call.operand_count() - 1, pointer);
    for (index, &function) in functions.iter().enumerate() {
        call.promote_call(function, !is_complete || index + 1 < functions.len());
    }
    if !is_complete {
        call.set_attachment(PROMOTED_MARK, module.node(functions));
    }
}
