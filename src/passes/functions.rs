//! Clones functions, defines helpers, and takes back the attributes that our edits make false.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::points_to::{InstanceId, Program};
use crate::analysis::threads::Level;
use crate::decide::cloning::Specialization;
use crate::graph::{OrderedMap, reach};
use crate::llvm::{AttributeIndex, Builder, Linkage, Type, Value};

/// Carries out specializations for disjoint sets of kernels. `program` no longer describes the module afterwards.
pub fn specialize(program: &Program, specializations: &[Specialization]) {
    let function_of = |instance: InstanceId| program.instances[instance].function;
    let copy = |&instance: &InstanceId| {
        let context = program.instances[instance].context;
        let suffix = match context.level {
            Level::Parallel => "parallel",
            _ if context.thread.is_some() => "sequential",
            _ => "team",
        };
        let function = function_of(instance);
        let clone = function.declare_clone(&format!("{}.{suffix}", function.name()), &[]);
        function.copy_body_to(clone);
        (instance, clone)
    };
    // All copies are made before any call is redirected, so that each starts from the original.
    let copies: Vec<OrderedMap<InstanceId, Value>> =
        specializations.iter().map(|group| group.cloned.iter().map(copy).collect()).collect();
    let mut redirections = Vec::new();
    for (group, copies) in specializations.iter().zip(&copies) {
        let bodies = copies
            .iter()
            .map(|(&instance, &copy)| (instance, copy))
            .chain(group.kept.iter().map(|&at| (at, function_of(at))));
        for (instance, body) in bodies {
            for (original, call) in
                function_of(instance).instructions().zip(body.instructions()).filter(|pair| pair.0.is_call())
            {
                let edges = program.edges_at(instance, original);
                redirections.extend(edges.filter_map(|edge| Some((call, edge.operand?, *copies.get(&edge.callee)?))));
            }
        }
    }
    for (call, operand, callee) in redirections {
        call.set_operand(operand, callee.constant_cast(call.operand(operand).ty()));
    }
    erase_unused(copies.iter().flatten().map(|(&instance, &copy)| (function_of(instance), Some(copy))));
}

fn is_discardable(function: Value) -> bool {
    function.is_local() || function.linkage() == Linkage::LLVMLinkOnceODRLinkage
}

/// Erases those of the originals that only each other still use. The first copy of each inherits a local name.
pub fn erase_unused(originals: impl Iterator<Item = (Value, Option<Value>)>) {
    let mut replacements: OrderedMap<Value, Option<Value>> = OrderedMap::default();
    for (original, copy) in originals {
        let replacement = replacements.entry(original).or_default();
        *replacement = replacement.or(copy);
    }
    let mut callees: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut needed = Vec::new();
    for &function in replacements.keys() {
        function.drop_dead_constant_users();
        for user in function.users() {
            match user.is_instruction().then(|| user.function()).filter(|caller| replacements.contains_key(caller)) {
                Some(caller) => callees.entry(caller).or_default().push(function),
                None => needed.push(function),
            }
        }
        needed.extend((!is_discardable(function)).then_some(function));
    }
    let alive: FxHashSet<Value> =
        reach(needed, |function| callees.get(&function).into_iter().flatten().copied()).into_iter().collect();
    replacements.retain(|function, _| !alive.contains(function));
    let names: Vec<(String, Value)> = replacements
        .iter()
        .filter(|(old, _)| old.is_local())
        .filter_map(|(old, &replacement)| Some((old.name().into_owned(), replacement?)))
        .collect();
    Value::erase_functions(&replacements.into_keys().collect::<Vec<_>>());
    names.into_iter().for_each(|(name, replacement)| replacement.set_name(&name));
}

/// The internal function of this name, which `fill` defines on first use. It is compiled for the target of `caller`.
pub fn helper(caller: Value, name: &str, ty: Type, fill: impl FnOnce(&mut Builder) -> Option<Value>) -> Value {
    let function = caller.module().declare(name, ty);
    if function.is_declaration() {
        define_like(caller, function, fill);
        function.make_internal();
    }
    function
}

/// Defines a function for the target of `model`, without which neither could be inlined into the other.
pub fn define_like(model: Value, function: Value, fill: impl FnOnce(&mut Builder) -> Option<Value>) {
    for key in ["target-cpu", "target-features"] {
        model.string_attribute(key).inspect(|value| function.set_string_attribute(key, value));
    }
    ["convergent", "nounwind"]
        .into_iter()
        .for_each(|attribute| function.add_attribute(AttributeIndex::Function, attribute));
    Builder::define(function.module(), function, fill);
}

/// Tells `openmp-opt` that all threads may make a call, or any call of a function, so that it looks no further.
pub fn mark_amenable(at: Value) {
    at.set_string_attribute("llvm.assume", "ompx_spmd_amenable");
}

/// Takes back what earlier passes inferred about a function or a call that now asks for ids and meets barriers.
pub fn allow_synchronization(at: Value) {
    ["nosync", "memory", "speculatable"]
        .into_iter()
        .for_each(|attribute| at.remove_attribute(AttributeIndex::Function, attribute));
    at.add_attribute(AttributeIndex::Function, "convergent");
    if at.is_function() {
        at.remove_string_attributes("amdgpu-no-");
    }
}

/// `noalias` would let LLVM move this thread's accesses across a barrier, behind which another thread has written.
pub fn forget_noalias(function: Value) {
    (0..function.parameters().count())
        .for_each(|index| function.remove_attribute(AttributeIndex::Parameter(index), "noalias"));
}

/// `openmp-opt` deletes the call of a function that only touches its arguments' memory, once it finds that the argument
/// is a global. So a function that we hand a shared variable to must not make that promise.
pub fn forget_argument_memory(function: Value) {
    if function.properties().only_through_arguments && function.properties().writes {
        function.remove_attribute(AttributeIndex::Function, "memory");
    }
}
