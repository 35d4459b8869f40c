//! Finds the generic kernels that `openmp-opt` must not convert.
//!
//! Its conversion guards each store that it cannot prove thread-local and puts a barrier behind it, but none before;
//! it guards neither loads nor intrinsics; and it ignores what serializes a region. So it breaks a kernel that reads
//! team memory and then overwrites it, or writes a stack variable through a pointer that it cannot trace. A kernel
//! that we could not convert ourselves is always kept generic. One that we were told not to convert is kept generic if
//! it has such a hazard; under `offload-globalization` alone, only if our placement brought the hazard about.

use rustc_hash::FxHashSet;

use super::{Verdict, guards::places_after, init_test, obstacle};
use crate::{
    analysis::{
        Facts, access,
        barriers::{self, Body, Event, Footprint, Place},
        behaviour::is_unconditional,
        places::Places,
        program::{EdgeKind, InstanceId, ObjectId, ObjectKind, OrderedMap},
        slots::Slots,
    },
    gpu::{
        callee::Traits,
        kernel::{Kernel, Mode},
        runtime::{Runtime, parallel},
    },
    llvm::{Opcode, Value},
    passes::{
        Job,
        placement::{Decision, Scope, homes::Home},
    },
    remark,
    rewrite::guards::markers,
};

/// Where the marker that keeps the kernel generic would go, unless it has one or cannot have one.
pub fn marker_position(job: &Job, kernel: &Kernel) -> Option<Value> {
    Some(init_test(kernel)?.1).filter(|_| can_be_marked(job, kernel) && markers(kernel).is_empty())
}

fn can_be_marked(job: &Job, kernel: &Kernel) -> bool {
    let is_usual = kernel.mode == Mode::Generic && kernel.environment.is_some() && init_test(kernel).is_some();
    is_usual && job.options.keep_generic && kernel.target.vendor.has_intrinsics() && job.selects(kernel)
}

/// flang's regions have no wrapper for the workers to call, so its kernels only work once something converts them.
pub fn can_stay_generic(job: &Job, facts: &Facts, index: usize) -> bool {
    let (program, kernel) = (&facts.program, &facts.program.kernels[index]);
    // Clang always writes one, and looking costs a walk for each kernel.
    let may_lack_wrappers = kernel.is_from_flang || !kernel.is_marked_openmp();
    let lacks_wrapper = |instance: InstanceId| {
        program
            .outgoing(instance)
            .any(|edge| edge.kind == EdgeKind::Region && edge.call.operand(parallel::WRAPPER).is_null())
    };
    can_be_marked(job, kernel)
        && !(may_lack_wrappers && program.at_same_level([program.roots[index]]).into_iter().any(lacks_wrapper))
}

/// Reports the kernels to keep generic, and returns where their markers go.
pub fn kernels_to_keep_generic(job: &Job, scope: Scope, decision: &Decision) -> Vec<Value> {
    let (facts, program) = (&*decision.facts, &decision.facts.program);
    let open: Vec<(usize, Value)> = (0..program.kernels.len())
        .filter(|&index| !decision.modes.is_converted(index) && can_stay_generic(job, facts, index))
        .filter_map(|index| Some((index, marker_position(job, &program.kernels[index])?)))
        .collect();
    let is_blocked = |index: usize| matches!(decision.modes.verdicts[index], Verdict::Blocked(_));
    let unchecked = open.iter().filter(|entry| !is_blocked(entry.0)).map(|entry| program.roots[entry.0]);
    let hazards = Hazards::new(decision, scope == Scope::Place).find(unchecked);

    let keep = |(index, position): (usize, Value)| {
        let (root, behaviour) = (program.roots[index], &facts.behaviour[program.roots[index]]);
        let fragile = behaviour.fragile_region(&program.kernels[index]);
        let in_regions = obstacle(facts, behaviour).and_then(|blocker| blocker.instruction()).or(fragile);
        // Where no region is opened, `openmp-opt` lets one thread run and guards nothing.
        let is_parallel = behaviour.own.has(Traits::LAUNCH | Traits::UNKNOWN);
        let hazard = hazards[root].or(in_regions.filter(|_| scope != Scope::Place));
        (is_parallel && (is_blocked(index) || hazard.is_some())).then_some(())?;
        let kernel = &program.kernels[index];
        job.remark(kernel.function, || {
            remark::kernels::kept_generic(&kernel.readable_name(), hazard.filter(|_| !is_blocked(index)))
        });
        Some(position)
    };
    open.into_iter().filter_map(keep).collect()
}

struct Hazards<'a> {
    facts: &'a Facts,
    places: Places<'a>,
    /// Whether only what our placement changed counts.
    only_ours: bool,
    moved_to_stack: FxHashSet<ObjectId>,
    left_stack: FxHashSet<ObjectId>,
    reused: FxHashSet<Place>,
    slots: Slots,
    /// The store behind each candidate barrier, and the hazards that need no search.
    stores: Vec<(InstanceId, Value)>,
    found: Vec<(InstanceId, Value)>,
}

impl<'a> Hazards<'a> {
    fn new(decision: &'a Decision, only_ours: bool) -> Self {
        let Decision { facts, homes, shared, .. } = decision;
        let places = places_after(facts, homes, shared);
        let objects = |on_stack: bool| {
            let variables = homes.variables.iter().filter(|variable| (variable.home == Home::Stack) == on_stack);
            variables.flat_map(|variable| variable.objects.iter().copied()).collect()
        };
        let pools = shared.blocks().filter(|block| block.1.len() > 1);
        let reused = pools.map(|block| places.of(homes.variables[block.1[0].0].objects[0])).collect();
        let (slots, stores, found) = Default::default();
        Self {
            facts,
            places,
            only_ours,
            moved_to_stack: objects(true),
            left_stack: objects(false),
            reused,
            slots,
            stores,
            found,
        }
    }

    /// For each instance, an instruction of its team-level code that `openmp-opt` would get wrong.
    fn find(mut self, roots: impl Iterator<Item = InstanceId>) -> Vec<Option<Value>> {
        let program = &self.facts.program;
        let instances: OrderedMap<InstanceId, ()> =
            program.at_same_level(roots).into_iter().map(|instance| (instance, ())).collect();
        let mut bodies = Vec::new();
        for &instance in instances.keys() {
            let cfg = program.cfg_of(instance);
            let mut events: Vec<Vec<Event>> = cfg.blocks.iter().map(|_| Vec::new()).collect();
            for (block, events) in cfg.blocks.iter().zip(&mut events) {
                for instruction in block.instructions() {
                    self.model(instance, instruction, events);
                    let callees = program
                        .edges_at(instance, instruction)
                        .filter_map(|edge| Some((instances.get_index_of(&edge.callee)?, edge)));
                    let is_alone = callees.clone().count() == 1;
                    events.extend(
                        callees.map(|(body, edge)| Event::Call {
                            body,
                            repeats: !is_alone || edge.kind != EdgeKind::Call,
                        }),
                    );
                }
            }
            bodies.push(Body { cfg, events, independent: None });
        }
        let needed = barriers::needed(&bodies, self.stores.len());
        let races = self.stores.into_iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0);
        program.causes_below(self.found.into_iter().chain(races))
    }

    fn is_on_stack(&self, object: ObjectId) -> bool {
        let is_alloca = self.facts.program.objects[object].kind == ObjectKind::Stack;
        self.moved_to_stack.contains(&object) || (is_alloca && !self.left_stack.contains(&object))
    }

    /// Whether `openmp-opt` may fail to see that a store to a stack variable is thread-local.
    fn is_untraceable(&self, instance: InstanceId, store: Value, object: ObjectId) -> bool {
        let program = &self.facts.program;
        let base = |&at: &Value| {
            Some(self.slots.resolve(at.strip_casts()))
                .filter(|at| at.is(Opcode::LLVMGetElementPtr))
                .map(|at| at.operand(0))
        };
        let root = std::iter::successors(Some(store.operand(1)), base)
            .take(16)
            .last()
            .map(|at| self.slots.resolve(at.strip_casts()));
        if root.map(Value::strip_casts) == program.objects[object].value {
            return false;
        }
        let instances = program.instances_of[&program.instances[instance].function]
            .iter()
            .filter(|&&at| !program.instances[at].is_entry);
        let mut targets = instances.flat_map(|&at| program.pointees(at, store.operand(1)));
        let is_held = |&holder: &ObjectId| program.objects[holder].value.is_none_or(|array| !is_capture_array(array));
        self.facts.escape().holders[object].iter().any(is_held)
            || targets.any(|pointee| !self.is_on_stack(pointee.object))
    }

    /// The instruction's accesses, and the barrier that `openmp-opt` puts behind it.
    fn model(&mut self, instance: InstanceId, instruction: Value, events: &mut Vec<Event>) {
        let program = &self.facts.program;
        let runtime = program.callees.runtime(instruction);
        if runtime == Some(Runtime::Parallel) {
            self.found.extend((!self.only_ours && !is_unconditional(instruction)).then_some((instance, instruction)));
            return events.push(Event::Barrier);
        }
        let (mut footprint, mut writes_team, mut is_hazard) = (Footprint::default(), false, false);
        access::for_each(program, instance, instruction, |pointee, mode| {
            let object = &program.objects[pointee.object];
            if self.is_on_stack(pointee.object) {
                let counts = !self.only_ours || self.moved_to_stack.contains(&pointee.object);
                let is_guarded =
                    || !instruction.is(Opcode::LLVMStore) || self.is_untraceable(instance, instruction, pointee.object);
                is_hazard = is_hazard || (counts && mode.writes && !instruction.is_call() && is_guarded());
            } else if !(object.kind == ObjectKind::Global && object.value.is_some_and(Value::is_read_only)) {
                let place =
                    Some(self.places.of(pointee.object)).filter(|place| !self.only_ours || self.reused.contains(place));
                writes_team |= mode.writes;
                if mode.writes { footprint.writes.extend(place) } else { footprint.reads.extend(place) }
            }
        });
        let is_unguarded_effect = (instruction.is_call() && !footprint.writes.is_empty())
            || (instruction.is(Opcode::LLVMLoad)
                && !self.only_ours
                && access::traits(program, instance, instruction).has(Traits::ONCE));
        self.found.extend((is_hazard || is_unguarded_effect).then_some((instance, instruction)));
        if writes_team && !instruction.is_call() {
            footprint.by_leader = true;
            events.extend([Event::Candidate(self.stores.len()), Event::Access(footprint), Event::Barrier]);
            self.stores.push((instance, instruction));
        } else if !footprint.is_empty() {
            events.push(Event::Access(footprint));
        }
    }
}

fn is_capture_array(array: Value) -> bool {
    let users = array.users().flat_map(|user| user.users().take(64).chain([user]));
    users.take(4096).any(|user| crate::gpu::runtime::kind_of(user) == Some(Runtime::Parallel))
}
