//! Makes sequential code safe for `openmp-opt`'s conversion to SPMD mode.
//!
//! That guards each write to team memory and puts a barrier behind it, but none before, so the first thread may
//! overwrite what the others have yet to read. It lets all threads run a memory intrinsic. So writes get the barriers
//! that they lack, which only run in SPMD mode. Placement has already taken care of the stack.
//!
//! Across files, each side assumes that the other has left reads behind. Only where threads would disagree on a value
//! in any case, such as a hardware id, is the conversion forbidden.

use rustc_hash::FxHashSet;

use super::cloning::Isolation;
use super::events::{BarrierSite, Events};
use super::globalization::Placement;
use super::globalization::atomics::only_reaches;
use super::{KernelPlans, Scope, Task, roots_where};
use crate::analysis::Facts;
use crate::analysis::access::Operation;
use crate::analysis::mod_ref::{ModRef, ModRefs};
use crate::analysis::points_to::{Edge, EdgeKind, InstanceId, KernelId, ObjectId, Program};
use crate::analysis::uniformity::must_be_uniform;
use crate::gpu::effects::Effects;
use crate::graph::{BlockId, set_of, unique};
use crate::llvm::{Opcode, Value};
use crate::openmp::callee::is_amenable;
use crate::openmp::calls::Fork;
use crate::openmp::kernel::Mode;
use crate::openmp::marks::{
    OPAQUE_SIZE_PREFIX, SCRATCH_PREFIX, SEQUENTIAL_PREFIX, can_have_entry, generic_markers, is_placed, is_pooled,
    is_spmd_barrier,
};
use crate::openmp::runtime::Runtime;
use crate::openmp::{abi, runtime};
use crate::sync::{Actor, Footprint, Need, OUTSIDE};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hardening {
    BarrierBefore,
    /// For the latch of a loop with such a barrier. Unrolled, its stores would form a chain that no pass can shorten, and
    /// `openmp-opt` spends iterations on each link.
    KeepRolled,
    /// For a call that is wrong if several threads make it.
    RunAlone,
    /// For a call of another file's function.
    CallEntry,
    /// For a `byval` parameter that is written, which `openmp-opt` does not know to be each thread's own.
    CopyParameter,
    /// For an atomic update of the stack, which it guards wherever that points.
    PlainUpdate,
}

/// Whether `openmp-opt` may come to run the kernel's sequential code on all threads. Where no region is opened, it lets
/// one thread run and guards nothing.
pub fn may_be_converted(facts: &Facts, index: KernelId) -> bool {
    let behaviour = &facts.behaviour[facts.program.roots[index]];
    facts.program.kernels[index].mode == Mode::Generic && behaviour.own.intersects(Effects::FORKS | Effects::UNKNOWN)
}

/// Whether we can make a generic kernel safe for `openmp-opt`'s conversion, and else forbid that. flang's regions have
/// no wrapper for the workers to call, so its kernels only work once something converts them.
pub fn can_be_protected(task: &Task, facts: &Facts, index: KernelId) -> bool {
    let (program, kernel) = (&facts.program, &facts.program.kernels[index]);
    // Clang always writes one, and looking costs a walk for each kernel.
    let may_lack_wrappers = kernel.is_from_flang || !kernel.is_marked_openmp();
    let lacks_wrapper = |instance: InstanceId| {
        program.outgoing(instance).any(|edge| edge.kind == EdgeKind::Region && Fork(edge.call).wrapper().is_null())
    };
    let is_usual = kernel.mode == Mode::Generic && kernel.environment.is_some() && kernel.init_test().is_some();
    (is_usual && task.options.keep_generic && kernel.target.vendor.has_intrinsics() && task.selects(kernel))
        && !(may_lack_wrappers && program.at_same_level([program.roots[index]]).into_iter().any(lacks_wrapper))
}

#[derive(Default)]
pub(super) struct Hardened {
    pub edits: Vec<(InstanceId, Value, Hardening)>,
    /// The kernels that no edit makes safe, each with the instruction that is in the way.
    pub hazards: Vec<(KernelId, Value)>,
    pub isolation: Isolation,
}

pub(super) fn decide(
    task: &Task,
    facts: &Facts,
    kernels: &KernelPlans,
    placement: &Placement,
) -> Result<Hardened, String> {
    let program = &facts.program;
    let pooled = placement.shared.blocks().filter(|block| block.1.len() > 1).flat_map(|block| block.1);
    let pooled = pooled.flat_map(|member| placement.homes.variables[member.0].objects.clone());
    let pooled =
        set_of(pooled.chain(program.objects.keys().filter(|&it| program.objects[it].value.is_some_and(is_pooled))));
    let names_pool = |it: &InstanceId| program.instances[*it].shared_globals.iter().copied().any(is_pooled);
    let with_pools = set_of(program.above(
        pooled.iter().filter_map(|it| program.objects[it].owner).chain(program.instances.keys().filter(names_pool)),
    ));
    // Placement alone only answers for the kernels in which variables share bytes.
    let is_wanted = |root: InstanceId| {
        task.options.keep_generic
            && (task.scope.contains(Scope::CONVERT) || (task.scope.contains(Scope::PLACE) && with_pools.contains(root)))
    };
    let is_exposed = |&id: &KernelId| {
        is_wanted(program.roots[id])
            && !kernels[id].conversion.is_converted()
            && may_be_converted(facts, id)
            && can_be_protected(task, facts, id)
            && kernels[id].kernel.init.is_some_and(|init| generic_markers(init.function()).is_empty())
    };
    let exposed: Vec<KernelId> = kernels.keys().filter(is_exposed).collect();
    let entries = program.sequential_entries.iter().copied().filter(|&entry| is_wanted(entry));
    let roots: Vec<InstanceId> = exposed.iter().map(|&id| program.roots[id]).chain(entries).collect();
    if roots.is_empty() {
        return Ok(Hardened::default());
    }
    let mut finder = Finder {
        facts,
        placement,
        mod_refs: ModRefs::new(facts, &placement.on_stack, &roots),
        calls_entries: task.may_meet_other_files(),
        has_escaped_pool: pooled.iter().any(|it| program.objects[it].escape.is_some()),
        edits: Vec::new(),
        hazards: Vec::new(),
        slot_writers: Vec::new(),
    };
    let (mut events, allocators) =
        (Events::new(facts, placement, &roots), set_of(placement.new_sites(program).into_iter().map(|it| it.0)));
    events.problem.writes_are_published = true;
    while let Some(instance) = events.next_instance() {
        finder.add_code(&mut events, instance, allocators.contains(instance));
    }
    // A barrier goes in before `RunAlone` replaces the call that it stands at.
    let barriers = events.solve(true)?.into_iter().filter_map(|barrier| match barrier {
        (BarrierSite::Write(instance, at), Need::Always) => Some((instance, at, Hardening::BarrierBefore)),
        _ => None,
    });
    let edits: Vec<_> = barriers.chain(finder.edits).collect();

    // An edit is only right in a function that nothing runs but the sequential code of kernels that stay generic.
    let converted = set_of(program.below(roots_where(facts, kernels, |plan| plan.conversion.is_converted())));
    let is_exclusive = |instance: InstanceId| {
        let is_left = |&any: &InstanceId| {
            program.instances[any].context.behind_initialization().is_sequential() && !converted.contains(any)
        };
        program.instances_of[&program.instances[instance].function].iter().all(is_left)
    };
    let instances = set_of(edits.iter().map(|edit| edit.0).chain(finder.slot_writers).filter(|&it| !is_exclusive(it)));
    let (mut edits, impossible): (Vec<_>, Vec<_>) =
        edits.into_iter().partition(|edit| abi::can_query(task.module) && is_exclusive(edit.0));
    let waits = edits.iter().filter(|edit| edit.2 == Hardening::BarrierBefore);
    let latches = unique(waits.flat_map(|&(instance, at, _)| latches_around(program, instance, at)));
    edits.extend(latches.into_iter().map(|(instance, latch)| (instance, latch, Hardening::KeepRolled)));
    let impossible = impossible.into_iter().filter(|edit| edit.2 != Hardening::CallEntry).map(|edit| (edit.0, edit.1));
    let causes = program.causes_below(finder.hazards.into_iter().chain(impossible));
    let hazards = exposed.into_iter().filter_map(|id| Some((id, causes[program.roots[id]]?))).collect();
    Ok(Hardened { edits, hazards, isolation: Isolation { roots, instances } })
}

/// The branches that close the loops around an instruction, unless the program says how to unroll them.
fn latches_around(program: &Program, instance: InstanceId, at: Value) -> Vec<(InstanceId, Value)> {
    let cfg = program.cfg_of(instance);
    let latches = cfg.loops_around(cfg.block_of(at)).flat_map(|header| cfg.latches(header));
    latches.map(|it| (instance, cfg.blocks[it].terminator())).filter(|it| !it.1.has_unroll_hint()).collect()
}

/// Whether `openmp-opt` looks at the callee when it converts the caller.
fn is_followed(edge: &&Edge) -> bool {
    edge.kind == EdgeKind::Call && edge.operand.is_some() && !is_amenable(edge.call) && !is_spmd_barrier(edge.call)
}

struct Finder<'a> {
    facts: &'a Facts,
    placement: &'a Placement,
    mod_refs: ModRefs<'a>,
    calls_entries: bool,
    /// Whether other files can reach bytes that several variables share. They know of no hazard there.
    has_escaped_pool: bool,
    edits: Vec<(InstanceId, Value, Hardening)>,
    /// The instructions that no edit makes safe.
    hazards: Vec<(InstanceId, Value)>,
    /// The instances that write shared variables of ours. `openmp-opt` guards no function that other code runs too.
    slot_writers: Vec<InstanceId>,
}

fn offer_barrier(events: &mut Events, instance: InstanceId, at: Value) {
    if !at.previous().is_some_and(is_spmd_barrier) {
        events.candidate(BarrierSite::Write(instance, at));
    }
}

impl Finder<'_> {
    /// With `gets_frees`, placement adds calls of the runtime's allocator before the instance's returns.
    fn add_code(&mut self, events: &mut Events, instance: InstanceId, gets_frees: bool) {
        let (facts, program) = (self.facts, &self.facts.program);
        let (cfg, uniform) = (program.cfg_of(instance), must_be_uniform(program, instance, &self.placement.in_shared));
        let is_written = |&parameter: &Value| {
            let mut copies = program.pointees(instance, parameter).iter().map(|pointee| pointee.object);
            copies.any(|copy| {
                program.objects[copy].value == Some(parameter) && facts.usage(copy).writers().next().is_some()
            })
        };
        let written = program.instances[instance].function.parameters().filter(is_written);
        self.edits.extend(written.map(|parameter| (instance, parameter, Hardening::CopyParameter)));
        events.add_code(None, |events, block| {
            // What an entry read in its last call may be pending too.
            events.access(Footprint {
                everything: block == BlockId::ENTRY && program.instances[instance].is_entry,
                ..Footprint::default()
            });
            facts
                .operations_in(instance, block)
                .iter()
                .for_each(|operation| self.add_operation(events, operation, &uniform));
            let (terminator, depth) = (cfg.blocks[block].terminator(), |block| cfg.facts(block).loop_depth);
            match cfg.successors[block][..] {
                // One barrier before a loop may do for the writes of all its iterations.
                [next]
                    if depth(next) > depth(block) && program.context_of(instance, cfg.blocks[next]).is_sequential() =>
                {
                    offer_barrier(events, instance, terminator)
                }
                [] if gets_frees => {
                    offer_barrier(events, instance, terminator);
                    events.access(Footprint { writes: vec![OUTSIDE], actor: Actor::Leader, ..Footprint::default() });
                }
                _ => {}
            }
        });
    }

    fn add_operation(&mut self, events: &mut Events, operation: &Operation, uniform: &FxHashSet<Value>) {
        let (program, Placement { on_stack, in_shared, .. }, &Operation { instance, at, effects, .. }) =
            (&self.facts.program, self.placement, operation);
        if operation.runtime() == Some(Runtime::Parallel) || is_spmd_barrier(at) {
            return events.barrier();
        }
        if let Some(edge) = operation.edges(program).find(is_followed) {
            return events.call(operation, edge.callee, false);
        }
        // Our scratch bytes have barriers of their own, and nothing writes the size of a shielded variable.
        let is_scratch = |value: Value| {
            value.is_global_variable()
                && [SCRATCH_PREFIX, OPAQUE_SIZE_PREFIX].iter().any(|it| value.name().starts_with(it))
        };
        let uses_scratch =
            operation.accesses.iter().any(|access| program.objects[access.0.object].value.is_some_and(is_scratch));
        if uses_scratch
            || self.placement.vanishing.contains(&at)
            || !program.context_of(instance, at.block()).is_sequential()
        {
            return;
        }
        if at.is_atomic_update() && operation.accesses.iter().all(|access| on_stack.contains(access.0.object)) {
            return match only_reaches(program, at, on_stack) {
                _ if self.placement.plain_updates.get(&at) == Some(&true) => {}
                true => self.edits.push((instance, at, Hardening::PlainUpdate)),
                false => self.hazards.push((instance, at)),
            };
        }
        // Of all that has an effect, only a free lets another write follow without one of its own.
        let is_free = operation.runtime() == Some(Runtime::Free);
        let mut footprint =
            events.footprint([&ModRef { once: is_free, orders: false, ..self.mod_refs.of(operation) }], Actor::Team);
        let (callee, writes) = (at.direct_callee().filter(|_| !is_amenable(at)), !footprint.writes.is_empty());
        let is_intrinsic = callee.is_some_and(Value::is_intrinsic);
        // `openmp-opt` lets all threads make these calls.
        if is_intrinsic
            || (callee.is_some()
                && matches!(
                    operation.runtime(),
                    Some(Runtime::Query(_) | Runtime::Stateless | Runtime::TaskIdle | Runtime::Lock(_))
                ))
        {
            let differs = effects.intersects(Effects::PER_THREAD | Effects::ONCE) && uniform.contains(&at);
            let is_repeated = is_intrinsic && effects.intersects(Effects::ONCE) && at.ty().is_void() && writes;
            self.hazards.extend((differs || is_repeated).then_some((instance, at)));
        }
        let is_sent = callee.is_some_and(|callee| self.can_call_entry(operation, callee));
        self.edits.extend(is_sent.then_some((instance, at, Hardening::CallEntry)));
        if (is_sent || callee.is_some_and(|callee| callee.name().starts_with(SEQUENTIAL_PREFIX)))
            && !self.has_escaped_pool
        {
            return events.read([OUTSIDE]);
        }
        if operation.callee.is_none() && writes {
            // Only the first thread makes an atomic update. Any load counts, since LLVM may forward it past a store.
            footprint.reads.clear();
            let is_slot =
                |object: ObjectId| in_shared.contains(object) || program.objects[object].value.is_some_and(is_placed);
            self.slot_writers.extend(
                operation.accesses.iter().any(|(it, kind)| kind.writes && is_slot(it.object)).then_some(instance),
            );
        }
        if footprint.may_write() {
            offer_barrier(events, instance, at);
        }
        let moves = is_intrinsic && writes && at.callee().name().starts_with("llvm.memmove");
        self.edits.extend(moves.then_some((instance, at, Hardening::RunAlone)));
        // A guard runs an instruction, or a free, on the first thread. All threads make any other call.
        events.access(Footprint {
            actor: if writes && (operation.callee.is_none() || is_free) { Actor::Leader } else { Actor::Team },
            ..footprint
        });
    }

    /// Whether the call goes to a function of the program's that another file may have given an entry.
    fn can_call_entry(&self, operation: &Operation, callee: Value) -> bool {
        let is_runtime = runtime::owns(&callee.name()) || callee.name().starts_with("omp_");
        self.calls_entries
            && operation.effects.may_call_back()
            && (operation.at.is(Opcode::LLVMCall) && !operation.at.cannot_be_duplicated())
            && (callee.is_declaration() && callee.properties().writes && can_have_entry(callee) && !is_runtime)
    }
}
