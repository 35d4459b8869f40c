//! Finds the runtime calls that fail in one of the two modes, so that a kernel is right in whichever it ends.
//!
//! That concerns the kernels that keep the runtime, and the functions that other files may call from such kernels.
//! `passes::mend` says what goes wrong in each call.

use rustc_hash::FxHashSet;

use super::aggregates::{Faults, overclaims};
use super::cloning::Isolation;
use super::globalization::Placement;
use super::{KernelPlan, KernelPlans, Scope, Task, forwarding, roots_where};
use crate::analysis::Facts;
use crate::analysis::behaviour::Behaviour;
use crate::analysis::points_to::{Edge, EdgeKind, InstanceId, Program};
use crate::analysis::threads::Level;
use crate::gpu::effects::Effects;
use crate::gpu::target::Vendor;
use crate::graph::{OrderedMap, set_of, unique};
use crate::llvm::{Opcode, Value};
use crate::openmp::abi;
use crate::openmp::abi::Abi;
use crate::openmp::calls::{Fork, Schedule, StaticInit, last_iteration_tests};
use crate::openmp::kernel::Mode;
use crate::openmp::marks::{CONVERTED_ATTRIBUTE, MENDED_MARK, SERIAL_IF_NESTED_MARK};
use crate::openmp::runtime::{Query, Runtime};

/// In the order in which they apply to one call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mend {
    /// These three are for lowered kernels too, and so come before their code is cloned.
    HideStore,
    Alignment,
    Aggregates,
    /// Another file's barrier may be the runtime's own, which in a generic team of one waits for ever on AMD. A region that
    /// may reach one keeps its condition in generic mode.
    Condition {
        only_in_spmd: bool,
    },
    RunOnce,
    Arm,
    Barrier,
    Shuffle,
    ActiveLevel,
    /// The start of a loop with static chunks, of which the runtime may miss the last or overflow the bounds.
    Chunks,
    /// A call of the dispatcher, which is either wrong where it stands or only slow.
    Dispatch {
        is_wrong: bool,
    },
    /// For a nested region that `openmp-opt` would overlook.
    Serialize {
        is_always_nested: bool,
    },
    HideCaptures,
}

impl Mend {
    /// Whether the edit is right in code at this level.
    fn suits(self, level: Level) -> bool {
        match self {
            Mend::RunOnce | Mend::Arm => level == Level::Team,
            Mend::Barrier => level != Level::Team,
            Mend::Shuffle => level == Level::Parallel,
            Mend::HideStore
            | Mend::Alignment
            | Mend::Aggregates
            | Mend::Condition { .. }
            | Mend::ActiveLevel
            | Mend::Chunks
            | Mend::Dispatch { .. }
            | Mend::Serialize { .. }
            | Mend::HideCaptures => true,
        }
    }
}

/// What any of the kernels that run a piece of team-level code may do.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Risks {
    may_be_generic: bool,
    /// Whether a thread may have had a state of its own before a region, which the runtime then serializes.
    may_serialize: bool,
    /// Whether only a region in a loop can follow another, as in a kernel that clang emits as SPMD.
    has_one_construct: bool,
    block_size: u32,
}

impl Risks {
    const OTHER_FILES: Self =
        Self { may_be_generic: true, may_serialize: true, has_one_construct: false, block_size: u32::MAX };

    fn of_kernel(plan: &KernelPlan, behaviour: &Behaviour) -> Self {
        // A region that is serialized gives its thread a state too.
        let gives_state = Effects::THREAD_STATE | Effects::FORKS | Effects::UNKNOWN;
        let may_be_generic = plan.mode() == Mode::Generic;
        Self {
            may_be_generic,
            may_serialize: behaviour.own.intersects(Effects::UNKNOWN)
                || (behaviour.fork_count > 1 && behaviour.regions.intersects(gives_state)),
            has_one_construct: plan.kernel.mode == Mode::Spmd,
            block_size: plan.bound().filter(|_| !may_be_generic).unwrap_or(u32::MAX),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            may_be_generic: self.may_be_generic || other.may_be_generic,
            may_serialize: self.may_serialize || other.may_serialize,
            has_one_construct: self.has_one_construct && other.has_one_construct,
            block_size: self.block_size.max(other.block_size),
        }
    }
}

/// The risks of each team-level instance below these roots.
fn team_level(program: &Program, mut pending: Vec<(InstanceId, Risks)>) -> OrderedMap<InstanceId, Risks> {
    let mut all: OrderedMap<InstanceId, Risks> = OrderedMap::default();
    // With the largest blocks first, few instances are visited twice.
    pending.sort_by_key(|root| root.1.block_size);
    while let Some((instance, risks)) = pending.pop() {
        let known = all.get(&instance).copied();
        let risks = risks.with(known.unwrap_or(risks));
        if known != Some(risks) {
            all.insert(instance, risks);
            let calls = program.outgoing(instance).filter(|edge| edge.kind.keeps_level());
            pending.extend(calls.map(|edge| (edge.callee, risks)));
        }
    }
    all
}

struct MendFinder<'a> {
    facts: &'a Facts,
    mends: Vec<(InstanceId, Value, Mend)>,
    regions: Vec<InstanceId>,
    /// Those whose team may be smaller than its block.
    in_small_teams: Vec<InstanceId>,
    /// Of those, the ones that SPMD mode may run on part of a warp.
    in_partial_teams: Vec<InstanceId>,
}

impl MendFinder<'_> {
    fn add(&mut self, instance: InstanceId, call: Value, mend: Mend) {
        let is_new = call.string_attribute(MENDED_MARK).is_none();
        self.mends.extend(
            (is_new && !call.is_terminator() && !call.cannot_be_duplicated()).then_some((instance, call, mend)),
        );
    }

    fn add_region(&mut self, &Edge { caller, call, callee, operand, .. }: &Edge, risks: Risks) {
        let behaviour = &self.facts.behaviour[callee];
        let (effects, is_always) = (behaviour.own | behaviour.regions, Fork(call).is_unconditional());
        let is_whole =
            Fork(call).constant_team_size().is_some_and(|size| size == -1 || size >= risks.block_size.into());
        let is_partial = !is_always || !is_whole;
        if !is_always {
            self.add(caller, call, Mend::Condition { only_in_spmd: effects.intersects(Effects::UNKNOWN) });
        }
        let region = Fork(call).region();
        let can_wrap =
            operand.is_some() && region.value_type().return_type().is_void() && !region.value_type().is_variadic();
        let may_serialize =
            risks.may_serialize && (!risks.has_one_construct || self.facts.program.repeats(caller, call.block()));
        if may_serialize && can_wrap {
            self.add(caller, call, Mend::RunOnce);
        }
        if is_partial && effects.intersects(Effects::BARRIER | Effects::REDUCE | Effects::UNKNOWN) {
            self.add(caller, call, Mend::Arm);
        }
        self.regions.push(callee);
        self.in_partial_teams.extend(is_partial.then_some(callee));
        let is_small = is_partial || risks.may_be_generic || may_serialize || effects.intersects(Effects::FORKS);
        self.in_small_teams.extend(is_small.then_some(callee));
    }

    fn add_calls(&mut self, instances: Vec<InstanceId>, mend_of: impl Fn(Runtime) -> Option<Mend>) {
        for instance in instances {
            for operation in self.facts.operations(instance) {
                operation.runtime().and_then(&mend_of).inspect(|&mend| self.add(instance, operation.at, mend));
            }
        }
    }
}

pub fn is_dispatch(kind: Runtime) -> bool {
    matches!(kind, Runtime::DispatchInit { .. } | Runtime::DispatchNext | Runtime::DispatchEnd)
}

fn runtime_mends(task: &Task, facts: &Facts, kernels: &KernelPlans) -> Vec<(InstanceId, Value, Mend)> {
    let program = &facts.program;
    let needs_mends = |plan: &KernelPlan| {
        // In a kernel that `openmp-opt` has converted, it has chosen its guards for the code as it is.
        let is_known = matches!(plan.kernel.mode, Mode::Generic | Mode::Spmd)
            || plan.conversion.is_converted()
            || plan.kernel.function.string_attribute(CONVERTED_ATTRIBUTE).is_some();
        is_known && plan.is_selected && plan.kernel.environment.is_some() && plan.lowering.is_some_and(|it| it.is_err())
    };
    let roots = kernels
        .iter()
        .filter(|it| needs_mends(it.1))
        .map(|(id, plan)| (program.roots[id], Risks::of_kernel(plan, &facts.behaviour[program.roots[id]])));
    let entries = program.sequential_entries.iter().map(|&entry| (entry, Risks::OTHER_FILES));
    let mut finder = MendFinder {
        facts,
        mends: Vec::new(),
        regions: Vec::new(),
        in_small_teams: Vec::new(),
        in_partial_teams: Vec::new(),
    };
    for (instance, risks) in team_level(program, roots.chain(entries).collect()) {
        program
            .outgoing(instance)
            .filter(|edge| edge.kind == EdgeKind::Region)
            .for_each(|edge| finder.add_region(edge, risks));
        if risks.may_be_generic {
            finder.add_calls(vec![instance], |kind| is_dispatch(kind).then_some(Mend::Dispatch { is_wrong: true }));
        }
    }

    let is_open = task.is_device_module() && !task.options.has_only();
    let is_exported = |&at: &InstanceId| {
        is_open && program.instances[at].is_entry && program.instances[at].context.level != Level::Team
    };
    let exported = || program.instances.keys().filter(is_exported);
    // A whole block may be one thread too.
    finder.add_calls(program.below(finder.regions.iter().copied().chain(exported())), |kind| {
        (kind == Runtime::Query(Query::IsActive)).then_some(Mend::ActiveLevel)
    });
    finder.add_calls(program.below(finder.in_small_teams.iter().copied().chain(exported())), |kind| match kind {
        Runtime::TeamBarrier => Some(Mend::Barrier),
        _ => is_dispatch(kind).then_some(Mend::Dispatch { is_wrong: true }),
    });
    if Vendor::of(task.module) == Vendor::Nvidia {
        finder.add_calls(program.below(finder.in_partial_teams.clone()), |kind| {
            (kind == Runtime::Shuffle).then_some(Mend::Shuffle)
        });
    }
    finder.mends
}

/// `openmp-opt` clears a kernel's flag for nested parallelism if the inner region lies behind an indirect call, or if it
/// runs out of iterations before it gets there. The runtime then hands that region to workers that are busy. It also
/// takes any nested region for a recursion of the runtime's, and drops stores to what that captures.
fn nested_regions(task: &Task, facts: &Facts, roots: &[InstanceId]) -> Vec<(Value, Mend)> {
    let program = &facts.program;
    let level = |instance: InstanceId| program.instances[instance].context.level;
    let levels = |fork: Value| program.instances_of[&fork.function()].iter().map(move |&it| level(it));
    let forks = |instance: InstanceId| facts.runtime_calls(instance, |kind| kind == Runtime::Parallel);
    let mend = |fork: Value| {
        let is_always_nested = levels(fork).all(|it| it == Level::Parallel);
        let is_open = !Fork(fork).condition().is_null() && fork.string_attribute(SERIAL_IF_NESTED_MARK).is_none();
        (is_open && (is_always_nested || abi::can_query(program.module)))
            .then_some((fork, Mend::Serialize { is_always_nested }))
    };
    let nested = program.below(roots.iter().copied()).into_iter().filter(|&it| level(it) == Level::Parallel);
    let nested: Vec<Value> = nested.flat_map(forks).collect();
    let exported =
        reached(task, facts, &[]).into_iter().flat_map(forks).filter(|&it| levels(it).all(|it| it != Level::Team));
    let with_captures = nested.iter().filter(|&&fork| Fork(fork).captures().strip_casts().is(Opcode::LLVMAlloca));
    let serialized = nested.iter().copied().chain(exported).filter_map(mend);
    serialized.chain(with_captures.map(|&fork| (fork, Mend::HideCaptures))).collect()
}

/// The code below these roots, and what other files may call.
pub(super) fn reached(task: &Task, facts: &Facts, roots: &[InstanceId]) -> Vec<InstanceId> {
    let (program, is_open) = (&facts.program, task.is_device_module() && !task.options.has_only());
    program.below(
        roots.iter().copied().chain(program.instances.keys().filter(|&it| is_open && program.instances[it].is_entry)),
    )
}

/// The calls of the runtime's dispatcher. It takes from the heap for each loop.
fn schedules(task: &Task, facts: &Facts, roots: &[InstanceId]) -> Vec<(Value, Mend)> {
    let module = task.module;
    let is_on = task.scope.contains(Scope::LOWER)
        && task.options.schedules
        && Abi::current().can_be_lowered
        && Vendor::of(module).has_intrinsics()
        && abi::can_query(module);
    let instances = if is_on { reached(task, facts, roots) } else { Vec::new() };
    let calls = instances.into_iter().flat_map(|it| facts.runtime_calls(it, is_dispatch));
    // An earlier run may have left them for a team of the whole block.
    calls
        .filter(|call| call.is(Opcode::LLVMCall) && call.string_attribute(MENDED_MARK).is_none())
        .map(|call| (call, Mend::Dispatch { is_wrong: false }))
        .collect()
}

fn static_chunks(task: &Task, facts: &Facts, roots: &[InstanceId]) -> Vec<(Value, Mend)> {
    let is_static = |kind| matches!(kind, Runtime::StaticInit { .. });
    let is_at_risk = |&call: &Value| {
        call.is(Opcode::LLVMCall)
            && matches!(
                StaticInit(call).schedule(),
                Some(Schedule::Chunked | Schedule::Balanced | Schedule::DistributeChunked)
            )
            && (StaticInit(call).may_have_huge_chunks() || !last_iteration_tests(call).is_empty())
    };
    let calls = reached(task, facts, roots).into_iter().flat_map(|it| facts.runtime_calls(it, is_static));
    calls.filter(is_at_risk).map(|call| (call, Mend::Chunks)).collect()
}

fn aggregates(task: &Task, facts: &Facts, kernels: &KernelPlans) -> Vec<(Value, Mend)> {
    let is_on = task.scope.intersects(Scope::CONVERT | Scope::LOWER) && task.options.mend_runtime;
    let instances =
        reached(task, facts, &roots_where(facts, kernels, |plan| plan.is_selected)).into_iter().filter(|_| is_on);
    let mut mends = Vec::new();
    for instance in instances {
        for call in facts.runtime_calls(instance, |kind| matches!(kind, Runtime::ParallelReduce | Runtime::TeamsReduce))
        {
            mends.extend((Faults::of(task.module, call) != Faults::default()).then_some((call, Mend::Aggregates)));
            mends.extend(overclaims(facts, instance, call).into_iter().map(|access| (access, Mend::Alignment)));
        }
    }
    mends
}

pub(super) struct Mended {
    pub mends: Vec<(Value, Mend)>,
    pub isolation: Isolation,
}

pub(super) fn decide(task: &Task, facts: &Facts, kernels: &KernelPlans, placement: &Placement) -> Mended {
    let program = &facts.program;
    let is_on = task.scope.contains(Scope::CONVERT)
        && task.options.mend_runtime
        && Vendor::of(task.module).has_intrinsics()
        && abi::can_query(task.module);
    let wanted = if is_on { runtime_mends(task, facts, kernels) } else { Vec::new() };
    // Lowered kernels get their own clones before any mend is made.
    let entries = program.instances.keys().filter(|&it| program.instances[it].is_entry);
    let kept = set_of(program.below(roots_where(facts, kernels, |plan| !plan.is_lowered()).into_iter().chain(entries)));
    let siblings = |it: InstanceId| {
        program.instances_of[&program.instances[it].function].iter().copied().filter(|&it| kept.contains(it))
    };
    let (fitting, unfit): (Vec<_>, Vec<_>) =
        wanted.into_iter().partition(|it| siblings(it.0).all(|any| it.2.suits(program.instances[any].context.level)));

    let mut roots = roots_where(facts, kernels, |plan| plan.is_selected && !plan.is_lowered());
    let shields = task.scope.intersects(Scope::PLACE | Scope::CONVERT) && task.options.shield;
    let nested = if shields { nested_regions(task, facts, &roots) } else { Vec::new() };
    let selected = roots_where(facts, kernels, |plan| shields && plan.is_selected);
    let stores = forwarding::find(facts, placement, program.below(selected));
    let wrong: FxHashSet<Value> = fitting.iter().map(|it| it.1).collect();
    let schedules = schedules(task, facts, &roots).into_iter().filter(|it| !wrong.contains(&it.0));
    let chunks = if is_on && Abi::current().can_be_lowered { static_chunks(task, facts, &roots) } else { Vec::new() };
    let mut mends = unique(
        fitting
            .into_iter()
            .map(|it| (it.1, it.2))
            .chain(nested)
            .chain(stores.into_iter().map(|it| (it, Mend::HideStore)))
            .chain(schedules)
            .chain(chunks)
            .chain(aggregates(task, facts, kernels)),
    );
    mends.sort_by_key(|mend| mend.1);
    roots.extend(&program.sequential_entries);
    Mended { mends, isolation: Isolation { roots, instances: set_of(unfit.iter().flat_map(|it| siblings(it.0))) } }
}
