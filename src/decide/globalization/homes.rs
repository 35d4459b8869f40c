//! Chooses between the stack, shared memory and the runtime for each variable, before any budget is counted.
//!
//! - The stack needs an address that stays with its thread. In a converted kernel it also takes a small captured
//!   variable that no region writes, since each thread then computes its own equal copy.
//! - Shared memory needs one allocating thread and no second live allocation.
//! - A variable has one home in all instances of its function, so it gets the best that suits them all.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{atomics, stack, untraceable};
use crate::analysis::points_to::{InstanceId, KernelId, Object, ObjectId, ObjectKind, Program};
use crate::analysis::sequential::Sequential;
use crate::analysis::site::{Irregular, Shape};
use crate::analysis::threads::Level;
use crate::analysis::{Facts, liveness, sequential, site};
use crate::decide::mode::Modes;
use crate::decide::reasons::{NotPlaced, Veto};
use crate::decide::{Scope, Task};
use crate::gpu::target::{SHARED_ADDRESS_SPACE, Vendor};
use crate::graph::{Ids, OrderedMap, reach, set_of};
use crate::llvm::{Opcode, Phase, Value};
use crate::openmp::marks::{is_frame_store, is_padded};

/// A larger captured variable costs more in every thread's registers than it does in shared memory.
const MAX_PRIVATE_BYTES: u64 = 32;
/// Each write of a private variable parts the guards around it, so one that is written more often costs more barriers.
const MAX_PRIVATE_WRITES: usize = 32;
/// A larger variable that is only lent to another file waits for the link, which may find that the stack will do.
const MAX_LENT_BYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Home {
    Stack,
    Shared,
    Runtime(NotPlaced),
    /// Outside the pass's scope: neither changed nor reported.
    Untouched,
}

crate::graph::entity_ids! {
    VariableId,
}

pub struct Variable {
    /// A site, or an alloca that other threads reach.
    pub value: Value,
    /// One for each instance of its function.
    pub objects: Ids<ObjectId>,
    pub shape: Result<Shape, Irregular>,
    pub home: Home,
}

impl Variable {
    /// The shape of a site that stays with the runtime, needs more alignment than that gives, and can be padded.
    pub fn misaligned_shape(&self) -> Option<&Shape> {
        let is_left = matches!(self.home, Home::Runtime(reason) if !matches!(reason, NotPlaced::Disabled(_)));
        self.shape.as_ref().ok().filter(|shape| {
            is_left
                && shape.alignment > site::RUNTIME_ALIGNMENT
                && self.value.is(Opcode::LLVMCall)
                && !is_padded(self.value)
                && self.value.operand(0).as_unsigned().is_some_and(|size| size < 1 << 30)
                && shape.frees.iter().all(|free| free.operand(0) == self.value)
        })
    }

    pub fn owners(&self, program: &Program) -> impl Iterator<Item = InstanceId> {
        self.objects.iter().filter_map(|&object| program.objects[object].owner)
    }

    pub fn is_captured(&self, facts: &Facts) -> bool {
        self.objects.iter().any(|&object| facts.escape.captured[object].is_some())
    }

    pub fn size(&self) -> u64 {
        self.shape.as_ref().map_or(0, |shape| shape.size)
    }
}

pub struct Homes {
    /// In the order of the module.
    pub variables: PrimaryMap<VariableId, Variable>,
    pub sequential: Sequential,
    /// The instances whose variables would do better in a copy of their function.
    pub held_back: Vec<InstanceId>,
    /// The objects that count against the default stack of a kernel with recursion or an indirect call.
    pub on_dynamic_stack: EntitySet<ObjectId>,
}

struct Chooser<'a> {
    task: &'a Task,
    facts: &'a Facts,
    /// Instances by the kernels that reach them.
    converted: EntitySet<InstanceId>,
    unguarded: EntitySet<InstanceId>,
    skipped: EntitySet<InstanceId>,
    of_unknown_runtime: EntitySet<InstanceId>,
    in_scope: EntitySet<InstanceId>,
    /// The instances that an indirect call leads to, while the link may still add others.
    behind_pointers: EntitySet<InstanceId>,
    /// The objects that are live while their function runs again.
    reentered: EntitySet<ObjectId>,
    /// The variables that must leave the stack before `openmp-opt` converts their kernel.
    untraceable: EntitySet<ObjectId>,
    /// Objects that may live on the stack, and why a site that no other thread sees may not.
    stackable: EntitySet<ObjectId>,
    off_stack: FxHashMap<ObjectId, NotPlaced>,
    private: EntitySet<ObjectId>,
}

/// Sites and allocas with their objects, in the order of the module. An instance numbers its objects in that order.
fn locals(program: &Program) -> OrderedMap<Value, Ids<ObjectId>> {
    let mut positions = SecondaryMap::new();
    for (position, function) in program.module.functions().enumerate() {
        program.instances_of.get(&function).into_iter().flatten().for_each(|&instance| positions[instance] = position);
    }
    let local = |(id, object): (ObjectId, &Object)| {
        object.is_variable().then_some((positions[object.owner?], id, object.value?))
    };
    let mut objects: Vec<(usize, ObjectId, Value)> = program.objects.iter().filter_map(local).collect();
    objects.sort_by_key(|object| object.0);
    let mut locals: OrderedMap<Value, Ids<ObjectId>> =
        OrderedMap::with_capacity_and_hasher(objects.len(), Default::default());
    objects.into_iter().for_each(|(_, id, value)| locals.entry(value).or_default().push(id));
    locals
}

impl Homes {
    pub fn choose(task: &Task, facts: &Facts, modes: &Modes) -> Self {
        let mut locals = locals(&facts.program);
        // A pass that moves no variable only lists the sites.
        locals.retain(|value, _| task.scope.intersects(Scope::PLACE | Scope::CONVERT) || value.is_call());
        let is_site = |id: ObjectId| facts.program.objects[id].kind == ObjectKind::Site;
        let mut shapes: FxHashMap<Value, Result<Shape, Irregular>> = FxHashMap::default();
        for (&site, objects) in locals.iter().filter(|local| is_site(local.1[0])) {
            shapes.insert(site, site::shape(facts, site, objects));
        }
        let mut chooser = Chooser::new(task, facts, modes);
        locals
            .iter()
            .for_each(|(value, objects)| objects.iter().for_each(|&id| chooser.try_stack(id, shapes.get(value))));
        let sizes = |(value, objects): (&Value, &Ids<ObjectId>)| {
            let size = shapes.get(value).and_then(|shape| shape.as_ref().ok()).map(|shape| shape.size);
            objects
                .iter()
                .filter(|&&id| chooser.stackable.contains(id))
                .filter_map(|&id| Some((id, size?)))
                .collect::<Vec<_>>()
        };
        let sites: Vec<(ObjectId, u64)> = locals.iter().flat_map(sizes).collect();
        let on_dynamic_stack = stack::on_dynamic_stack(facts, &sites);
        for (object, reason) in stack::over_limit(facts, task.options.stack_limit, &sites, &on_dynamic_stack) {
            chooser.stackable.remove(object);
            chooser.off_stack.insert(object, reason);
        }
        for object in untraceable::find(task, facts, modes, &chooser.stackable) {
            chooser.stackable.remove(object);
            chooser.untraceable.insert(object);
            chooser.off_stack.insert(object, NotPlaced::Untraceable);
        }
        chooser.private = chooser.stackable.clone();
        let others = facts.program.objects.keys().filter(|&id| !chooser.stackable.contains(id));
        chooser.share(others.collect());
        // A variable of a converted kernel may yet turn out to be the team's.
        let may_leave_stack = |&id: &ObjectId| !chooser.stackable.contains(id) || chooser.is_converted(id);
        let movable = locals.iter().filter(|local| !is_frame_store(*local.0)).flat_map(|local| local.1.iter().copied());
        let reentered = liveness::reentered(facts, movable.filter(may_leave_stack));
        chooser.reentered.extend(reentered);

        let roots = modes.parallel_roots(facts);
        let mut held_back = None;
        loop {
            let sequential = sequential::classify(facts, &chooser.private, &roots);
            if chooser.share(sequential.must_be_shared.clone()) {
                continue;
            }
            let (mut variables, mut worse_off, mut apart) = (PrimaryMap::new(), Vec::new(), Vec::new());
            for (&value, objects) in &locals {
                let is_fine = |&id: &ObjectId| !is_site(id) && chooser.stays_on_stack(id, &sequential);
                if objects.iter().all(is_fine) {
                    continue;
                }
                let shape = shapes.entry(value).or_insert_with(|| site::shape(facts, value, objects)).clone();
                let wishes: Vec<Home> = objects.iter().map(|&id| chooser.wish(id, &shape, &sequential)).collect();
                let home = chooser.settle(objects, &shape, &wishes);
                let loses = |wish: Home| matches!(wish, Home::Stack | Home::Shared) && wish != home;
                // Sequential code can always have a copy, in which a recursion may get a slot.
                let is_sequential = |&id: &ObjectId| chooser.is_sequential(id);
                apart.extend(
                    objects.iter().copied().filter(is_sequential).filter(|_| wishes.iter().any(|&wish| wish != home)),
                );
                worse_off.extend(objects.iter().zip(wishes).filter(|pair| loses(pair.1)).map(|pair| *pair.0));
                variables.push(Variable { value, objects: objects.clone(), shape, home });
            }
            let owners = held_back.get_or_insert_with(|| {
                let owners = worse_off.iter().chain(&apart).filter_map(|&id| facts.program.objects[id].owner);
                owners.chain(chooser.skipped_for_some()).collect::<Vec<_>>()
            });
            // An alloca that cannot move stays where it is, as each thread's own.
            worse_off.retain(|&id| is_site(id) || chooser.is_converted(id));
            if !chooser.share(worse_off) {
                return Self { variables, sequential, held_back: std::mem::take(owners), on_dynamic_stack };
            }
        }
    }
}

impl<'a> Chooser<'a> {
    fn new(task: &'a Task, facts: &'a Facts, modes: &Modes) -> Self {
        let program = &facts.program;
        let below = |test: &dyn Fn(KernelId) -> bool| {
            set_of(
                program
                    .below(program.kernels.keys().filter(|&kernel| test(kernel)).map(|kernel| program.roots[kernel])),
            )
        };
        let mut skipped = below(&|kernel| !modes.selected.contains(kernel));
        if task.options.has_only() {
            let selected = below(&|kernel| modes.selected.contains(kernel));
            skipped.extend(program.instances.keys().filter(|&it| !selected.contains(it)));
        }
        let mut in_scope = below(&|kernel| modes.is_converted(kernel));
        if task.scope.contains(Scope::PLACE) {
            in_scope.extend(program.instances.keys());
        }
        let indirect = program.edges.values().filter(|edge| edge.operand.is_none() && task.phase != Phase::Link);
        let objects = EntitySet::new();
        Self {
            task,
            facts,
            converted: set_of(program.below(modes.parallel_roots(facts))),
            unguarded: below(&|kernel| modes.is_unguarded(facts, kernel)),
            skipped,
            of_unknown_runtime: below(&|kernel| program.kernels[kernel].mismatch.is_some()),
            in_scope,
            behind_pointers: set_of(program.below(indirect.map(|edge| edge.callee))),
            reentered: objects.clone(),
            untraceable: objects.clone(),
            stackable: objects.clone(),
            off_stack: FxHashMap::default(),
            private: objects,
        }
    }

    fn owner(&self, object: ObjectId) -> InstanceId {
        self.facts.program.objects[object].owner.expect("a local")
    }

    fn is_sequential(&self, object: ObjectId) -> bool {
        self.facts.program.context_of_object(object).is_some_and(|context| context.is_sequential())
    }

    /// Whether the object belongs to the team-level code of a kernel that is converted.
    fn is_converted(&self, object: ObjectId) -> bool {
        let owner = self.facts.program.objects[object].owner;
        owner.is_some_and(|owner| {
            self.converted.contains(owner) && self.facts.program.instances[owner].context.level == Level::Team
        })
    }

    /// The instances with sites that both a selected and a skipped kernel reach.
    fn skipped_for_some(&self) -> Vec<InstanceId> {
        let sites = self.facts.program.objects.values().filter(|object| object.kind == ObjectKind::Site);
        sites.filter_map(|site| site.owner).filter(|&owner| self.skipped.contains(owner)).collect()
    }

    /// Whether each thread can keep its own copy of a captured object. An alloca has no size limit: it is there already.
    fn can_be_recomputed(&self, object: ObjectId, shape: Option<&Shape>) -> bool {
        let usage = self.facts.usage(object);
        self.is_converted(object)
            && self.facts.escape.escaped[object].is_none()
            && !usage.written_in_region
            && !usage.compared
            && !usage.volatile_or_atomic
            && shape.is_none_or(|shape| {
                shape.size <= MAX_PRIVATE_BYTES && !usage.indexed && usage.writers().count() <= MAX_PRIVATE_WRITES
            })
    }

    /// `shape` is `None` for an alloca.
    fn try_stack(&mut self, object: ObjectId, shape: Option<&Result<Shape, Irregular>>) {
        let (usage, owner) = (self.facts.usage(object), self.owner(object));
        let Ok(shape) = shape.map(Result::as_ref).transpose() else { return };
        if self.facts.escape.is_thread_shared(object) && !self.can_be_recomputed(object, shape) {
            return;
        }

        let reason = match atomics::fixed_update(self.facts, object) {
            _ if shape.is_none() => None,
            _ if self.skipped.contains(owner) || !self.in_scope.contains(owner) => return,
            _ if !self.task.options.stack => Some(NotPlaced::Disabled(Veto::Option("no-stack"))),
            Some(update) => Some(NotPlaced::Atomic(update)),
            None if usage
                .address_spaces
                .iter()
                .all(|&space| space == Vendor::of(self.facts.program.module).stack_address_space()) =>
            {
                None
            }
            None => Some(NotPlaced::AddressSpace),
        };
        match reason {
            Some(reason) => drop(self.off_stack.insert(object, reason)),
            None => _ = self.stackable.insert(object),
        }
    }

    /// Makes these objects the team's, with what they point to in converted code. Returns whether any was private.
    fn share(&mut self, mut objects: Vec<ObjectId>) -> bool {
        let program = &self.facts.program;
        objects.extend(self.private.iter().filter(|&id| self.facts.usage(id).numeric && self.is_converted(id)));
        let shared = reach(objects, |holder| {
            program.objects[holder].contents.iter().copied().filter(|&id| self.is_converted(id))
        });
        shared.into_iter().filter(|&object| self.private.remove(object)).count() > 0
    }

    /// Code that one guard surrounds keeps its frame on the first thread's stack, whatever it does with it.
    fn stays_on_stack(&self, object: ObjectId, sequential: &Sequential) -> bool {
        let (escape, owner) = (&self.facts.escape, self.owner(object));
        if sequential.duties.contains_key(&owner) {
            return self.private.contains(object);
        }
        if self.facts.program.objects[object].kind == ObjectKind::Site {
            return self.stackable.contains(object)
                && (self.private.contains(object) || !escape.is_thread_shared(object));
        }
        // Where all threads run the sequential code unguarded, each needs its own copy of what regions only read.
        let is_needed = !self.unguarded.contains(owner) || self.facts.usage(object).written_in_region;
        let may_move = !self.skipped.contains(owner) && self.in_scope.contains(owner) && !self.private.contains(object);
        let is_shared = escape.captured[object].is_some() && self.is_sequential(object) && is_needed;
        !((is_shared || self.untraceable.contains(object)) && may_move)
    }

    fn wish(&self, object: ObjectId, shape: &Result<Shape, Irregular>, sequential: &Sequential) -> Home {
        let (owner, is_site) = (self.owner(object), self.facts.program.objects[object].kind == ObjectKind::Site);
        let is_thread_shared = self.facts.escape.is_thread_shared(object);
        match (shape, self.off_stack.get(&object)) {
            _ if self.stays_on_stack(object, sequential) => Home::Stack,
            _ if !self.in_scope.contains(owner) => Home::Untouched,
            _ if self.of_unknown_runtime.contains(owner) && is_site => {
                Home::Runtime(NotPlaced::Disabled(Veto::UnknownRuntime))
            }
            _ if self.skipped.contains(owner) && is_site => Home::Runtime(NotPlaced::Disabled(Veto::Selection)),
            (&Err(irregular), _) => Home::Runtime(NotPlaced::Irregular(irregular)),
            (_, Some(&reason @ (NotPlaced::Disabled(_) | NotPlaced::OverStackLimit { .. }))) if !is_thread_shared => {
                Home::Runtime(reason)
            }
            (Ok(shape), _) => match (self.shared_or_refusal(object), self.lent_through(object)) {
                (Home::Shared, Some(call)) if shape.size > MAX_LENT_BYTES => Home::Runtime(NotPlaced::LentOut(call)),
                (home, _) => home,
            },
        }
    }

    /// The call of another file that is the only reason to think that other threads see a site of an entry.
    fn lent_through(&self, object: ObjectId) -> Option<Value> {
        let escape = &self.facts.escape;
        let is_foreign = self.facts.program.instances[self.owner(object)].context.is_foreign;
        escape.escaped[object].filter(|leak| is_foreign && leak.is_call() && escape.captured[object].is_none())
    }

    fn shared_or_refusal(&self, object: ObjectId) -> Home {
        let (program, escape, owner) = (&self.facts.program, &self.facts.escape, self.owner(object));
        let is_site = program.objects[object].kind == ObjectKind::Site;
        let is_single = program.allocating_thread(object).is_some() && !(is_site && self.unguarded.contains(owner));
        let is_recursive = self.reentered.contains(object);
        // `openmp-opt` never puts it on the stack then, and one thread may be all that calls it from another file.
        let may_get_one_slot =
            self.facts.usage(object).compared && program.instances[owner].context.level == Level::Unknown;
        Home::Runtime(match (escape.escaped[object], escape.captured[object]) {
            (_, captured) if is_recursive && (is_single || captured.is_some() || may_get_one_slot) => {
                NotPlaced::Recursive
            }
            (Some(leak), _) if !is_single => NotPlaced::Escapes(leak),
            (_, Some(region)) if !is_single => NotPlaced::UnknownCallers(region),
            _ if !is_single => self.off_stack.get(&object).copied().unwrap_or(NotPlaced::MixedContexts),
            _ if self.facts.usage(object).address_spaces.iter().any(|&space| space != SHARED_ADDRESS_SPACE) => {
                NotPlaced::AddressSpace
            }
            _ if is_site && self.behind_pointers.contains(owner) => NotPlaced::BehindPointer,
            _ if !self.task.options.shared => NotPlaced::Disabled(Veto::Option("no-shared")),
            _ => return Home::Shared,
        })
    }

    /// Whether one instance of a function calls another, which is recursion without a cycle of instances.
    fn is_nested(&self, objects: &[ObjectId]) -> bool {
        let (program, owners) = (&self.facts.program, objects.iter().map(|&object| self.owner(object)));
        let callees = owners.clone().flat_map(|owner| program.outgoing(owner).map(|edge| edge.callee));
        let has_frames = program.objects[objects[0]].value.is_some_and(is_frame_store);
        objects.len() > 1
            && !has_frames
            && program.below(callees).into_iter().any(|below| owners.clone().any(|owner| owner == below))
    }

    /// The home that suits all instances.
    fn settle(&self, objects: &[ObjectId], shape: &Result<Shape, Irregular>, wishes: &[Home]) -> Home {
        let program = &self.facts.program;
        let who = |&object: &ObjectId| {
            (program.allocating_thread(object), program.instances[self.owner(object)].context.level)
        };
        let reasons = || wishes.iter().copied().filter(|wish| matches!(wish, Home::Runtime(_)));
        if wishes.iter().all(|&wish| wish == Home::Stack) {
            Home::Stack
        } else if wishes.contains(&Home::Untouched) {
            Home::Untouched
        } else if reasons().any(|wish| wish == Home::Runtime(NotPlaced::Recursive))
            || (reasons().all(|wish| wish == Home::Runtime(NotPlaced::BehindPointer)) && self.is_nested(objects))
        {
            Home::Runtime(NotPlaced::Recursive)
        } else if let Some(reason) = reasons().next() {
            reason
        } else if shape.is_ok()
            && objects.iter().all(|id| who(id) == who(&objects[0]) && self.shared_or_refusal(*id) == Home::Shared)
        {
            Home::Shared
        } else {
            Home::Runtime(NotPlaced::MixedContexts)
        }
    }
}
