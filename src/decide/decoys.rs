//! Finds what `openmp-opt` would misjudge in sequential code, and what our own hardening does not reach.

use rustc_hash::FxHashSet;

use super::Task;
use super::constructs::descriptors::base_of;
use super::timeouts::kernels;
use crate::analysis::Facts;
use crate::analysis::access::Operation;
use crate::analysis::points_to::{InstanceId, Object, ObjectId, ObjectKind, Program};
use crate::gpu::effects::Effects;
use crate::gpu::library;
use crate::graph::{reach, set_of};
use crate::llvm::{AttributeIndex, Opcode, Value};
use crate::openmp::callee::{has_readable_body, is_address_taken, is_amenable};
use crate::openmp::kernel::{Kernel, Mode};
use crate::openmp::marks::{SEQUENTIAL_PREFIX, is_sequential_entry};
use crate::openmp::runtime;

/// The instructions of a function on which `openmp-opt` bases its decision.
fn effects(function: Value) -> impl Iterator<Item = Value> {
    let is_optimized = !function.has_attribute(AttributeIndex::Function, "optnone");
    function.instructions().filter(move |&at| is_optimized && is_judged(at))
}

fn is_judged(instruction: Value) -> bool {
    instruction.may_write() && !(instruction.is_call() && is_amenable(instruction))
}

/// Those of some functions, and of all that they call.
fn effects_below(roots: impl Iterator<Item = Value>) -> impl Iterator<Item = Value> {
    let callees = |function| effects(function).filter_map(Value::direct_callee).filter(|&it| has_readable_body(it));
    reach(roots, callees).into_iter().flat_map(effects)
}

/// The functions that the program defines, as opposed to the runtime, the vendor's library or we.
fn own_functions(task: &Task) -> impl Iterator<Item = Value> {
    let is_wanted = task.options.keep_generic && task.is_device_module();
    let is_own =
        |name: &str| !runtime::owns(name) && library::reserved(name).is_none() && !name.starts_with(SEQUENTIAL_PREFIX);
    task.module.functions().filter(move |it| is_wanted && !it.is_declaration() && is_own(&it.name()))
}

/// The program's weak functions. Our analyses cannot count on their bodies, but the link's `openmp-opt` sees which it keeps.
fn weak_functions(task: &Task) -> impl Iterator<Item = Value> {
    own_functions(task).filter(|it| it.is_interposable())
}

/// It judges an indirect call by one of the targets that it knows. If the pointer depends on a value that it has yet to
/// settle, it knows none, and takes the call for harmless from then on. Then all threads of the converted kernel make the
/// call, or the workers' state machine lacks the target's regions.
pub fn overlooked_calls(task: &Task) -> Vec<Value> {
    let generic = kernels(task).filter(|kernel| kernel.mode == Mode::Generic).map(|kernel| kernel.function);
    let entries = task.module.functions().filter(|&it| task.options.keep_generic && is_sequential_entry(it));
    let calls = effects_below(generic.chain(entries).chain(weak_functions(task)));
    calls.filter(|it| it.is(Opcode::LLVMCall) && it.is_indirect_call()).collect()
}

/// The writes below a weak function that may overtake another thread's read, each with its address. Regions may run that
/// code too, so it can hold no barrier of ours.
pub fn unhardened_writes(task: &Task) -> Vec<(Value, Value)> {
    let address = |at: Value| match at.opcode() {
        Some(Opcode::LLVMStore) => Some(at.operand(1)),
        _ => at.is_atomic_update().then(|| at.operand(0)),
    };
    effects_below(weak_functions(task)).filter_map(|at| Some((at, address(at)?))).collect()
}

/// The functions that may write, and that an indirect call of any file may run.
pub fn possible_targets(task: &Task) -> Vec<Value> {
    let kernels: FxHashSet<Value> = Kernel::all(task.module).iter().map(|kernel| kernel.function).collect();
    let is_reachable = |it: Value| (!it.is_local() || is_address_taken(it)) && !kernels.contains(&it);
    own_functions(task).filter(|&it| is_reachable(it) && it.instructions().any(is_judged)).collect()
}

pub struct Targets {
    /// Those that all threads must not run where one was meant to.
    pub harmful: Vec<Value>,
    /// The functions and calls through which the others reach another file, and which are as harmful as what they run there.
    pub in_doubt: Vec<Value>,
}

pub fn judge_targets(candidates: Vec<Value>, facts: Option<&Facts>) -> Targets {
    let Some(facts) = facts else { return Targets { harmful: candidates, in_doubt: Vec::new() } };
    let program = &facts.program;
    let instances = |function: &Value| program.instances_of.get(function).into_iter().flatten().copied();
    let writes = |instance| facts.operations(instance).iter().filter(|it| is_judged(it.at));
    let above = |is_cause: &dyn Fn(&Operation) -> bool| {
        set_of(callers(program, program.instances.keys().filter(|&it| writes(it).any(is_cause))))
    };
    let (above_harm, above_other_file) = (above(&|it| does_harm(facts, it)), above(&calls_other_file));
    // A weak function has no instance, so its own instructions must show that it is harmless.
    let (harmful, others): (Vec<Value>, Vec<Value>) =
        candidates.into_iter().partition(|function| match function.is_interposable() {
            true => !function.instructions().filter(|&at| is_judged(at)).all(writes_own_frame),
            false => instances(function).any(|it| above_harm.contains(it)),
        });
    let leads_out =
        |it: &&Operation| calls_other_file(it) || it.edges(program).any(|edge| above_other_file.contains(edge.callee));
    let on_the_way = program.at_same_level(others.iter().flat_map(instances));
    let in_doubt = on_the_way.into_iter().filter(|&it| above_other_file.contains(it)).flat_map(|instance| {
        writes(instance).filter(leads_out).map(|it| it.at).chain([program.instances[instance].function])
    });
    Targets { harmful, in_doubt: in_doubt.collect() }
}

fn writes_own_frame(at: Value) -> bool {
    let is_own = |operand| base_of(at.operand(operand)).is(Opcode::LLVMAlloca);
    at.is_lifetime_marker() || (at.is(Opcode::LLVMStore) && is_own(1)) || (at.is_memory_intrinsic() && is_own(0))
}

/// The instances that reach these without opening a region, themselves included.
fn callers(program: &Program, starts: impl Iterator<Item = InstanceId>) -> Vec<InstanceId> {
    reach(starts, |instance| {
        let calls = program.incoming(instance).filter(|edge| edge.kind.keeps_level());
        calls.map(|edge| edge.caller)
    })
}

fn calls_other_file(operation: &Operation) -> bool {
    operation.effects.may_call_back()
}

fn does_harm(facts: &Facts, operation: &Operation) -> bool {
    // Each thread has a site of its own too, but a region must get the same one from all of them.
    let is_private = |object: ObjectId| {
        let Object { kind, owner, .. } = facts.program.objects[object];
        let forks = owner.is_some_and(|it| facts.behaviour[it].own.contains(Effects::FORKS));
        kind == ObjectKind::Stack || (kind == ObjectKind::Site && !forks)
    };
    let &Operation { at, effects, .. } = operation;
    let acts_once = at.is_call() && effects.contains(Effects::ONCE);
    !calls_other_file(operation)
        && !effects.intersects(Effects::FORKS | Effects::ALLOCATES)
        && (acts_once || operation.accesses.iter().any(|(it, kind)| kind.writes && !is_private(it.object)))
}
