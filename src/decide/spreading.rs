//! Finds the kernels whose `distribute` loop has no region, and whose iterations the threads of a block can share.
//!
//! Each thread then acts as a team of its own. That is right if the program can neither choose nor learn which team runs
//! an iteration, keeps no state from one to the next, and does nothing outside the loop but prepare private variables.
//! See `analysis::iterations`, also for why a launch of one team must stay sequential.

use super::globalization::Placement;
use super::mode::Conversion;
use super::{KernelPlan, KernelPlans, Task, teams_reduction};
use crate::analysis::Facts;
use crate::analysis::access::Operation;
use crate::analysis::iterations::{carries_nothing, has_one_unsized_loop};
use crate::analysis::mod_ref::ModRefs;
use crate::analysis::points_to::{Edge, InstanceId, KernelId};
use crate::gpu::effects::Effects;
use crate::graph::{BlockId, reach, set_of, unique};
use crate::ir::calls::{sole_call, sole_callers};
use crate::ir::cfg::Cfg;
use crate::ir::control::LoopControl;
use crate::ir::ssa::Def;
use crate::llvm::Opcode::*;
use crate::llvm::{Predicate, Value};
use crate::openmp::calls::{Schedule, StaticInit, TeamsReduce, last_iteration_tests};
use crate::openmp::collapse::Nest;
use crate::openmp::kernel::Kernel;
use crate::openmp::reduction;
use crate::openmp::runtime::Runtime;
use crate::openmp::worksharing::{Traversal, WorksharingLoop};

/// The most shared memory in which the threads of a block combine their results. All resident blocks have room for it.
const MAX_RECORDS_BYTES: u64 = 8 << 10;

pub struct Spreading {
    pub kernel: Kernel,
    /// The test of what initialization returned.
    pub test: Value,
    pub shared: WorksharingLoop,
    pub control: LoopControl,
    pub nest: Option<Nest>,
    /// With the bytes that a record for each thread takes.
    pub reduction: Option<(TeamsReduce, u64)>,
}

/// Whether the operation does the same on any thread, and cannot wait for another.
fn suits_any_thread(operation: &Operation) -> bool {
    let is_blind_update = operation.at.is(LLVMAtomicRMW) && !operation.at.is_used();
    let allowed = Effects::ALLOCATES | if is_blind_update { Effects::ONCE } else { Effects::empty() };
    allowed.contains(operation.effects)
        || matches!(operation.runtime(), Some(Runtime::TeamsReduce | Runtime::ParallelReduce))
}

/// The blocks that only the thread with the last iteration, or with a reduction's result, enters.
fn final_blocks(cfg: &Cfg, shared: &WorksharingLoop) -> Vec<BlockId> {
    let if_last = last_iteration_tests(shared.init).into_iter().filter_map(|load| {
        let (test, then, _) = load.block().terminator().conditional_branch()?;
        (test.predicate() == Some(Predicate::LLVMIntNE) && test.operand(0) == load && test.operand(1).is_null())
            .then_some(then)
    });
    let blocks = if_last.chain(shared.reductions.iter().filter_map(|&call| Some(reduction::result_branch(call)?.0)));
    blocks.map(|block| cfg.id(block)).filter(|&block| cfg.predecessors[block].len() == 1).collect()
}

/// The locals that the code around the loop writes, once for each write. `None` if it does more than that.
fn prepared(facts: &Facts, mod_refs: &ModRefs, instance: InstanceId, shared: &WorksharingLoop) -> Option<Vec<Value>> {
    let (program, cfg) = (&facts.program, facts.program.cfg_of(instance));
    let finals = final_blocks(&cfg, shared);
    let is_around = |it: &&Operation| {
        let block = cfg.block_of(it.at);
        !cfg.is_in_loop(block, shared.header)
            && !finals.iter().any(|&first| cfg.dominates(first, block))
            && !shared.reductions.contains(&it.at)
    };
    let in_callers = sole_callers(shared.init.function()).filter_map(sole_call).flat_map(|call| {
        program.instances_of[&call.function()]
            .iter()
            .flat_map(|&it| facts.operations(it))
            .filter(move |it| it.at != call)
    });
    let (mut written, mut is_private) = (Vec::new(), true);
    for mod_ref in facts.operations(instance).iter().filter(is_around).chain(in_callers).map(|it| mod_refs.of(it)) {
        is_private &= !mod_ref.everything && !mod_ref.once;
        written.extend(mod_ref.objects.iter().filter(|it| it.1.writes).map(|it| &program.objects[it.0]));
    }
    written.into_iter().map(|it| it.owner.and(it.value)).collect::<Option<_>>().filter(|_| is_private)
}

/// Whether no two iterations are known to meet in one team. A `teams loop` under a `target` of its own is the strided one.
fn has_no_chunks(shared: &WorksharingLoop) -> bool {
    match (shared.schedule, shared.traversal) {
        (Schedule::DistributeBlocked, Traversal::OneChunk) => true,
        (Schedule::DistributeChunked, Traversal::Strided) => StaticInit(shared.init).chunk().as_int() == Some(1),
        _ => false,
    }
}

fn spreading(
    task: &Task,
    facts: &Facts,
    placement: &Placement,
    mod_refs: &ModRefs,
    (id, plan): (KernelId, &KernelPlan),
) -> Option<Spreading> {
    let (program, Conversion::Serial(test)) = (&facts.program, plan.conversion) else { return None };
    let (root, own) = (program.roots[id], facts.behaviour[program.roots[id]].own);
    let instance = has_one_unsized_loop(facts, id)
        .filter(|&it| sole_callers(program.instances[it].function).any(|it| it == plan.kernel.function))?;
    let (cfg, ssa) = (program.cfg_of(instance), program.ssa_of(instance));
    let [model] = program.worksharing_loops(instance) else { return None };
    let shared = Some(model.clone()).filter(has_no_chunks)?;
    let reduction = match teams_reduction::find(task, facts, id) {
        Some((_, call)) if shared.reductions == [call] => {
            Some((TeamsReduce(call), TeamsReduce(call).record_bytes() * u64::from(plan.kernel.max_threads()?)))
        }
        _ if own.contains(Effects::TEAMS_REDUCE) => return None,
        _ => None,
    };
    let room = MAX_RECORDS_BYTES.min(task.options.shared_limit.unwrap_or(u64::MAX)) * u64::from(task.options.shared);
    let reduced =
        reduction.map_or(Some(Vec::new()), |it| reduction::list(task.module, it.0.0).filter(|_| it.1 <= room))?;
    // What nothing sets before the loop cannot carry a value through it, as no iteration can tell that it is a team's first.
    let prepared = prepared(facts, mod_refs, instance, &shared)?;
    let locals = facts
        .operations(instance)
        .iter()
        .flat_map(|it| mod_refs.of(it).objects)
        .filter_map(|it| program.objects[it.0].value);
    let mut kept = unique(locals.filter(|it| !prepared.contains(it)).chain(reduced.iter().copied()));
    kept.extend([shared.lower, shared.upper].map(Value::strip_casts));
    kept.extend(if let Def::Merge { variable, .. } = shared.index { Some(variable) } else { None });

    // The callbacks that move a reduction's values between lanes never run outside a region.
    let moves_values = |edge: &Edge| match program.callees.runtime(edge.call) {
        Some(Runtime::TeamsReduce) => {
            let at = TeamsReduce(edge.call).at();
            [Some(at.shuffle), Some(at.copy)].contains(&edge.operand)
        }
        kind => kind == Some(Runtime::ParallelReduce),
    };
    let code = reach([root], |it| program.outgoing(it).filter(|edge| !moves_values(edge)).map(|edge| edge.callee));
    let is_private = |object| placement.on_stack.contains(object) && !facts.escape.is_thread_shared(object);
    let mut allocated = code
        .iter()
        .flat_map(|&it| facts.operations(it))
        .filter(|it| it.runtime() == Some(Runtime::Alloc))
        .flat_map(|it| it.results(program));
    let mut path = [shared.init].into_iter().chain(sole_callers(shared.init.function()).filter_map(sole_call));
    let is_independent = allocated.all(is_private)
        && WorksharingLoop::are_all(program.worksharing_loops(instance), &cfg)
        && path
            .all(|at| matches!(program.instances_of[&at.function()][..], [only] if !program.repeats(only, at.block())))
        && code.iter().all(|&it| {
            program.instances[it].shared_globals.is_empty() && facts.operations(it).iter().all(suits_any_thread)
        })
        && cfg.blocks[shared.header].phis().all(|phi| Def::Value(phi) == shared.index)
        && carries_nothing(
            facts,
            mod_refs,
            instance,
            &cfg,
            (shared.header, &set_of(cfg.loop_body(shared.header))),
            &kept,
        )
        && reduced.iter().all(|variable| prepared.iter().filter(|&it| it == variable).count() <= 1);
    let control = LoopControl::of(&cfg, shared.header).filter(|_| is_independent)?;
    let nest = Nest::of(&ssa, &shared).filter(|it| task.options.collapse && !it.is_binary());
    Some(Spreading { kernel: plan.kernel.clone(), test, shared, control, nest, reduction })
}

pub(super) fn decide(task: &Task, facts: &Facts, kernels: &KernelPlans, placement: &Placement) -> Vec<Spreading> {
    let is_on = task.scope.is_all() && task.options.loops && task.options.spread && task.options.independent_iterations;
    let roots = super::roots_where(facts, kernels, |plan| is_on && matches!(plan.conversion, Conversion::Serial(_)));
    if roots.is_empty() {
        return Vec::new();
    }
    let mod_refs = ModRefs::new(facts, &placement.on_stack, &roots);
    kernels.iter().filter_map(|it| spreading(task, facts, placement, &mod_refs, it)).collect()
}
