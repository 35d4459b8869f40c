//! Which generic kernels become SPMD.
//!
//! A kernel converts if `analysis::sequential` has a role for all its sequential code, and if its regions behave the
//! same when every thread opens them. The runtime breaks that in two ways. Once any thread has private control state,
//! from a task or a serialized region, each thread that opens a region runs it alone; so nothing that may give it such
//! state may come before another region. And a barrier in a region waits for the whole block, also for threads that
//! `num_threads` left out. Lowering the runtime mends nested and partial regions, so those convert if it will follow.

pub mod guards;
pub mod nesting;
pub mod stock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    Job, lower_runtime,
    placement::{
        Scope,
        homes::{Home, Homes},
    },
};
use crate::{
    analysis::{
        Facts, access,
        behaviour::{Behaviour, is_unconditional},
        program::{InstanceId, ObjectKind},
    },
    gpu::{
        callee::{Callee, Pointers, Traits},
        kernel::{Kernel, Mode},
        runtime::{CHECKED_MAJOR, Runtime, parallel},
    },
    llvm::{self, Builder, Opcode, Predicate, Value},
    remark::kernels::{self as remark, Blocker},
    rewrite::{self, unit_chunks},
};

/// Marks a converted kernel that is only right once its runtime calls are lowered.
pub const NEEDS_LOWERING: &str = "offload-needs-lowering";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It has no sequential code, or converting it is not asked for.
    AsItIs,
    /// It opens no region, so only its first thread need run. Holds the test of what initialization returned.
    Serial(Value),
    /// All threads run its sequential code. `fragile` is a region that needs the runtime lowered.
    Parallel {
        test: Value,
        fragile: Option<Value>,
    },
    Blocked(Blocker),
}

pub struct Modes {
    /// For each kernel.
    pub verdicts: Vec<Verdict>,
    pub selected: Vec<bool>,
}

/// The kernels that passed the first check and failed a later one.
#[derive(Default)]
pub struct Dropouts(FxHashMap<usize, Blocker>);

impl Dropouts {
    /// Drops the converted kernels that reach these instances, and returns whether there were any.
    pub fn add(
        &mut self,
        facts: &Facts,
        modes: &Modes,
        failures: impl IntoIterator<Item = (InstanceId, Blocker)>,
    ) -> bool {
        let program = &facts.program;
        let causes = program.causes_below(failures);
        let before = self.0.len();
        let failed = (0..program.roots.len()).filter(|&kernel| modes.is_parallel(kernel));
        self.0.extend(failed.filter_map(|kernel| Some((kernel, causes[program.roots[kernel]]?))));
        self.0.len() > before
    }

    /// After functions were copied, the instructions that blockers name may be gone; the checks find them again.
    pub fn forget_instructions(&mut self) {
        self.0.clear();
    }
}

/// The comparison of what `__kmpc_target_init` returned with -1, and the first instruction behind it.
pub fn init_test(kernel: &Kernel) -> Option<(Value, Value)> {
    let init = kernel.init?;
    let [test] = init.users().collect::<Vec<_>>()[..] else { return None };
    let (condition, yes, no) = init.block().terminator().conditional_branch()?;
    let is_usual = condition == test && test.operands().any(|operand| operand.as_int() == Some(-1));
    let start = match test.predicate().filter(|_| is_usual && init.block() == init.function().entry_block())? {
        Predicate::LLVMIntEQ => yes,
        Predicate::LLVMIntNE => no,
        _ => return None,
    };
    Some((test, start.instructions().find(|at| !at.is(Opcode::LLVMPHI))?))
}

/// Whether the code that all threads of the generic kernel run only prepares their own frames.
fn has_plain_entry(facts: &Facts, kernel: &Kernel, root: InstanceId) -> bool {
    let program = &facts.program;
    let body = program
        .outgoing(root)
        .map(|edge| edge.callee)
        .filter(|&callee| kernel.init.is_some_and(|init| init.function() == program.instances[callee].function));
    [root].into_iter().chain(body).all(|instance| {
        let blocks = program.instances[instance].function.blocks();
        blocks
            .filter(|&block| !program.context_of(instance, block).is_sequential())
            .flat_map(|block| block.instructions())
            .all(|at| {
                let mut is_plain = access::traits(program, instance, at) == Traits::NONE;
                access::for_each(program, instance, at, |pointee, mode| {
                    is_plain &= !mode.writes || program.objects[pointee.object].kind == ObjectKind::Stack;
                });
                is_plain
                    && match at.is_call().then(|| program.callees.of(at)) {
                        None | Some(Callee::Opaque { runtime: Some(Runtime::Init), .. }) => true,
                        Some(Callee::Opaque { runtime: None, pointers, .. }) => pointers != Pointers::Kept,
                        Some(Callee::Body(callee)) => kernel.init.is_some_and(|init| init.function() == callee),
                        Some(_) => false,
                    }
            })
    })
}

fn obstacle(facts: &Facts, behaviour: &Behaviour) -> Option<Blocker> {
    let serializer =
        behaviour.serializer.filter(|_| behaviour.launches > 1).map(|at| match facts.program.callees.runtime(at) {
            Some(_) => Blocker::ThreadState(at),
            None => Blocker::UnknownCallee(at),
        });
    let is_parallel = behaviour.launches > 0;
    (behaviour.unknown.map(Blocker::UnknownCallee))
        .or(behaviour.per_thread.map(Blocker::PerThread))
        .or(behaviour.thread_state.filter(|_| is_parallel).map(Blocker::ThreadState))
        .or(behaviour.indirect.filter(|_| is_parallel).map(Blocker::Indirect))
        .or(serializer)
        .or((behaviour.own.has(Traits::TEAMS_REDUCE) && llvm::MAJOR != CHECKED_MAJOR)
            .then_some(Blocker::TeamsReduction))
}

impl Modes {
    pub fn choose(job: &Job, scope: Scope, facts: &Facts, dropouts: &Dropouts) -> Self {
        let program = &facts.program;
        let selected: Vec<bool> = program.kernels.iter().map(|kernel| job.selects(kernel)).collect();
        let lowering = once_cell::unsync::Lazy::new(|| lower_runtime::Obstacles::find(facts, true));
        let verdict = |(index, kernel): (usize, &Kernel)| {
            if !(kernel.has_sequential_code() && selected[index] && job.options.spmd && scope != Scope::Place) {
                return Verdict::AsItIs;
            }
            let (root, behaviour) = (program.roots[index], &facts.behaviour[program.roots[index]]);
            let is_usual = kernel.environment.is_some()
                && program.instances_of[&kernel.function].len() == 1
                && program.instances[root].incoming.is_empty()
                && has_plain_entry(facts, kernel, root);
            let Some((test, _)) = init_test(kernel).filter(|_| is_usual) else {
                return Verdict::Blocked(Blocker::UnusualEntry);
            };
            let fragile = behaviour.fragile_region(kernel);
            let will_lower = || is_lowering_next(job, scope) && lowering.of_kernel(facts, index, true).is_none();
            match obstacle(facts, behaviour).or(dropouts.0.get(&index).copied()) {
                _ if !kernel.target.vendor.has_intrinsics() => Verdict::Blocked(Blocker::Unsupported),
                Some(blocker) => Verdict::Blocked(blocker),
                None if !behaviour.own.has(Traits::LAUNCH | Traits::UNKNOWN) => Verdict::Serial(test),
                None => match fragile {
                    Some(region) if !will_lower() => Verdict::Blocked(Blocker::NeedsLowering(region)),
                    _ => Verdict::Parallel { test, fragile },
                },
            }
        };
        Self { verdicts: program.kernels.iter().enumerate().map(verdict).collect(), selected }
    }

    pub fn is_parallel(&self, kernel: usize) -> bool {
        matches!(self.verdicts[kernel], Verdict::Parallel { .. })
    }

    pub fn is_converted(&self, kernel: usize) -> bool {
        self.is_parallel(kernel) || matches!(self.verdicts[kernel], Verdict::Serial(_))
    }

    pub fn parallel_roots(&self, facts: &Facts) -> Vec<InstanceId> {
        (0..self.verdicts.len())
            .filter(|&kernel| self.is_parallel(kernel))
            .map(|kernel| facts.program.roots[kernel])
            .collect()
    }

    /// The instances of the kernels that are only right once they are lowered, and so will have no runtime.
    pub fn without_runtime(&self, facts: &Facts) -> FixedBitSet {
        let kernels = self.verdicts.iter().zip(&facts.program.roots);
        let fragile = kernels.filter(|kernel| matches!(kernel.0, Verdict::Parallel { fragile: Some(_), .. }));
        facts.program.instance_set(facts.program.below(fragile.map(|kernel| *kernel.1)))
    }

    /// Whether all threads go on running code that is meant for one, as flang left it.
    pub fn is_unguarded(&self, facts: &Facts, index: usize) -> bool {
        let kernel = &facts.program.kernels[index];
        kernel.mode == Mode::GenericSpmd && kernel.has_sequential_code() && !self.is_converted(index)
    }

    /// Shared bytes may only be reused where nothing but our own conversion can come to run all threads through the
    /// sequential code, or where we can prevent any other.
    pub fn may_reuse(&self, job: &Job, facts: &Facts, index: usize) -> bool {
        let kernel = &facts.program.kernels[index];
        let is_settled = self.is_converted(index) || kernel.environment.is_none() || !kernel.has_sequential_code();
        is_settled || stock::can_stay_generic(job, facts, index)
    }

    pub fn report(&self, job: &Job, facts: &Facts) {
        for (kernel, &verdict) in facts.program.kernels.iter().zip(&self.verdicts) {
            match verdict {
                Verdict::AsItIs => {}
                Verdict::Blocked(blocker) => {
                    let at = blocker.instruction().filter(|at| at.location().is_some()).unwrap_or(kernel.function);
                    job.remark(at, || remark::left_generic(&kernel.readable_name(), blocker));
                }
                _ => job.remark(kernel.function, || {
                    remark::converted(&kernel.readable_name(), matches!(verdict, Verdict::Serial(_)))
                }),
            }
        }
    }

    /// Switches the modes, and returns whether any changed.
    pub fn apply(&self, job: &Job, scope: Scope, facts: &Facts) -> bool {
        let program = &facts.program;
        let team_level = program.at_same_level(self.parallel_roots(facts));
        for edge in team_level.into_iter().flat_map(|instance| program.outgoing(instance)) {
            if program.callees.runtime(edge.call) == Some(Runtime::Parallel) && !is_unconditional(edge.call) {
                condition_as_team_size(job, edge.call);
            }
        }
        // Lowering does this while it has each function in the cache, and also for the kernels that it leaves.
        if !is_lowering_next(job, scope) {
            flatten_loops(facts, self.parallel_roots(facts));
        }
        for (kernel, &verdict) in program.kernels.iter().zip(&self.verdicts) {
            if let Verdict::Serial(test) | Verdict::Parallel { test, .. } = verdict {
                rewrite::guards::make_spmd(job.module, kernel, test, matches!(verdict, Verdict::Serial(_)));
            }
            if let Verdict::Parallel { fragile: Some(_), .. } = verdict {
                kernel.function.set_string_attribute(NEEDS_LOWERING, "");
            }
        }
        (0..self.verdicts.len()).any(|kernel| self.is_converted(kernel))
    }
}

fn is_lowering_next(job: &Job, scope: Scope) -> bool {
    scope == Scope::Both && job.options.lower_runtime
}

/// Flattens the loops with chunks of one that these kernels reach, and returns whether there were any.
pub fn flatten_loops(facts: &Facts, roots: impl IntoIterator<Item = InstanceId>) -> bool {
    let flatten = |instance| unit_chunks::flatten_all(facts.actions.runtime_calls(instance, unit_chunks::starts_loop));
    facts.program.below(roots).into_iter().map(flatten).sum::<usize>() > 0
}

/// With `if` false each thread would run the region alone. A team of one runs it once.
fn condition_as_team_size(job: &Job, launch: Value) {
    let builder = Builder::before(job.module, launch);
    let is_serial = builder.equal(launch.operand(parallel::CONDITION), builder.i32(0));
    launch.set_operand(
        parallel::NUM_THREADS,
        builder.select(is_serial, builder.i32(1), launch.operand(parallel::NUM_THREADS)),
    );
    launch.set_operand(parallel::CONDITION, builder.i32(1));
}

pub fn unguardable(homes: &Homes) -> impl Iterator<Item = (InstanceId, Blocker)> {
    homes.sequential.failures.iter().map(|&(instance, at)| (instance, Blocker::Unguardable(at)))
}

/// Guards go into a function, so nothing but the sequential code of converted kernels may run it.
pub fn shared_code(facts: &Facts, homes: &Homes) -> Vec<(InstanceId, Blocker)> {
    let (program, bodies) = (&facts.program, &homes.sequential.bodies);
    let is_entered = |caller: InstanceId, call: Value| {
        bodies.get(&caller).and_then(|steps| steps.get(&call)).is_some_and(|step| step.is_entered())
    };
    let is_shared = |&instance: &InstanceId| {
        program.instances_of[&program.instances[instance].function].len() > 1
            || program.incoming(instance).any(|edge| !is_entered(edge.caller, edge.call))
    };
    bodies
        .keys()
        .copied()
        .filter(is_shared)
        .map(|at| (at, Blocker::SharedCode(program.instances[at].function)))
        .collect()
}

/// Allocas that had to become the team's and did not.
pub fn unplaced(facts: &Facts, homes: &Homes) -> Vec<(InstanceId, Blocker)> {
    let left = homes.variables.iter().filter(|variable| !variable.value.is_call() && variable.home != Home::Shared);
    let objects = left.flat_map(|variable| variable.objects.iter().map(|&object| (object, variable.value)));
    let failure = |(object, alloca): (usize, Value)| {
        let owner = facts.program.objects[object].owner.filter(|owner| homes.sequential.bodies.contains_key(owner))?;
        Some((owner, Blocker::PrivateVariable(alloca)))
    };
    objects.filter_map(failure).collect()
}
