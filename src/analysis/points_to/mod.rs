//! The points-to analysis and the call graph, which are solved together. Every other analysis builds on them.
//!
//! The analysis is inclusion-based, flow-insensitive and field-sensitive by byte offset. A function is analysed once for
//! each thread context that reaches it, and each such copy is an *instance*. Pointers are followed through casts,
//! integers, memory, calls, the arrays of captures and the runtime's callbacks. All memory that we cannot name is one
//! object, `UNKNOWN`, and a pointer to it may also point to any object that has escaped there.
//!
//! We assume that a pointer only reaches the object it was derived from, and that an integer constant is no address.

mod body;
mod calls;
mod memory;
mod rules;
mod sets;
mod solver;

use std::rc::Rc;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
pub use sets::Pointee;
use sets::{Pointees, merge};

use super::thread_patterns::ThreadPredicate;
use super::threads::{Context, Thread};
use crate::graph::{Components, Ids, OrderedMap, OrderedSet, reach, set_of, spread, unique};
use crate::ir::cfg::Cfg;
use crate::ir::ssa::Ssa;
use crate::llvm::{Block, Module, Value};
use crate::openmp::callee::Callees;
use crate::openmp::kernel::Kernel;
use crate::openmp::runtime::Runtime;
use crate::openmp::worksharing;
use crate::openmp::worksharing::WorksharingLoop;

crate::graph::entity_ids! {
    /// A function in one thread context.
    InstanceId,
    ObjectId,
    EdgeId,
    KernelId,
}

pub const UNKNOWN: ObjectId = ObjectId(0);
const THREAD_IDS: ObjectId = ObjectId(1);

/// The analysis gives up after this many steps, plus `STEPS_PER_INSTRUCTION` for each instruction of each instance.
pub const BASE_STEPS: u64 = 4_000_000;
pub const STEPS_PER_INSTRUCTION: u64 = 30;

/// The module is past the work limit.
#[derive(Clone, Copy, Debug)]
pub struct TooComplex;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ObjectKind {
    Unknown,
    /// The thread ids that the runtime passes to a region by address.
    ThreadIds,
    /// An alloca or a `byval` parameter. A slot is no object: values flow straight from its stores to its loads.
    Stack,
    /// The result of `__kmpc_alloc_shared`.
    Site,
    /// The record of a task.
    Task,
    Global,
    Function,
}

pub struct Object {
    pub kind: ObjectKind,
    pub value: Option<Value>,
    /// The instance whose frame holds it.
    pub owner: Option<InstanceId>,
    /// Where its address reaches code or memory that we cannot see.
    pub escape: Option<Value>,
    /// Whether such code may use it, even if that keeps no pointer to it.
    pub has_unknown_accesses: bool,
    /// The objects that it may hold pointers to.
    pub contents: Ids<ObjectId>,
}

impl Object {
    /// Whether it is a site or lies on the stack, and so has a place to choose.
    pub fn is_variable(&self) -> bool {
        matches!(self.kind, ObjectKind::Site | ObjectKind::Stack)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EdgeKind {
    Call,
    /// The body of a parallel region.
    Region,
    /// What the workers of a generic kernel call to reach that body.
    Wrapper,
    /// Called by the runtime on the same thread, any number of times.
    Callback,
}

impl EdgeKind {
    /// Whether the callee runs on the caller's thread, in no further region.
    pub fn keeps_level(self) -> bool {
        matches!(self, EdgeKind::Call | EdgeKind::Callback)
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub caller: InstanceId,
    pub call: Value,
    /// That of the call.
    pub block: Block,
    pub callee: InstanceId,
    pub kind: EdgeKind,
    /// The operand that names the callee, if one does so directly.
    pub operand: Option<usize>,
}

pub struct Instance {
    pub function: Value,
    pub body: Rc<body::Body>,
    pub context: Context,
    /// Whether code outside the module calls it. A kernel's own instance is not an entry.
    pub is_entry: bool,
    pub outgoing: Ids<EdgeId>,
    pub incoming: Ids<EdgeId>,
    /// The variables in shared memory that it names.
    pub shared_globals: Vec<Value>,
    /// Whether it may run code that calls an entry.
    pub calls_outside: bool,
    pub calls_indirectly: bool,
    /// What each value points to, and what each slot holds.
    pointees: FxHashMap<Value, Pointees>,
    held: FxHashMap<Value, Pointees>,
    edges_at: FxHashMap<Value, Ids<EdgeId>>,
}

pub struct Program {
    pub module: Module,
    pub kernels: PrimaryMap<KernelId, Kernel>,
    /// The instance of each kernel.
    pub roots: PrimaryMap<KernelId, InstanceId>,
    /// The entries through which the sequential code of other files' kernels calls this file.
    pub sequential_entries: Vec<InstanceId>,
    pub instances: PrimaryMap<InstanceId, Instance>,
    pub edges: PrimaryMap<EdgeId, Edge>,
    pub objects: PrimaryMap<ObjectId, Object>,
    pub instances_of: OrderedMap<Value, Ids<InstanceId>>,
    pub callees: Callees,
    /// Of the graph of instances.
    pub components: Components<InstanceId>,
    /// Likewise, with one more node after the instances for all code outside the module. An instance on a cycle of this
    /// graph may run again before it returns.
    pub reentry: Components<InstanceId>,
    address_taken: Vec<InstanceId>,
    constants: FxHashMap<Value, Pointees>,
    unresolved: FxHashSet<(InstanceId, Value)>,
    predicates: FxHashMap<Block, ThreadPredicate>,
}

impl Program {
    pub fn analyse(module: Module) -> Result<Self, TooComplex> {
        solver::solve(module)
    }

    /// Empty for null, for undefined values and for numbers that were never addresses of a known object.
    pub fn pointees(&self, instance: InstanceId, value: Value) -> &[Pointee] {
        self.instances[instance]
            .pointees
            .get(&value)
            .or_else(|| self.constants.get(&value))
            .map_or(&[], Pointees::as_slice)
    }

    pub fn edges_at(&self, instance: InstanceId, call: Value) -> impl Iterator<Item = &Edge> + Clone {
        self.instances[instance].edges_at.get(&call).into_iter().flatten().map(|&edge| &self.edges[edge])
    }

    /// The instructions that call, allocate, access memory or observe a pointer.
    pub fn notable(&self, instance: InstanceId) -> impl Iterator<Item = Value> {
        self.instances[instance].body.notable.iter().copied()
    }

    pub fn outgoing(&self, instance: InstanceId) -> impl Iterator<Item = &Edge> {
        self.instances[instance].outgoing.iter().map(|&edge| &self.edges[edge])
    }

    pub fn incoming(&self, instance: InstanceId) -> impl Iterator<Item = &Edge> {
        self.instances[instance].incoming.iter().map(|&edge| &self.edges[edge])
    }

    /// Whether an indirect call, a region or a callback may run a function that we cannot name.
    pub fn is_unresolved(&self, instance: InstanceId, call: Value) -> bool {
        self.unresolved.contains(&(instance, call))
    }

    pub fn context_of(&self, instance: InstanceId, block: Block) -> Context {
        self.instances[instance].context.behind(self.predicates.get(&block).copied().unwrap_or_default())
    }

    /// The context that decides who allocates a local. A generic kernel's allocas stand before its threads part, but
    /// only the main thread goes on to use them.
    pub fn context_of_object(&self, object: ObjectId) -> Option<Context> {
        let (owner, value) = (self.objects[object].owner?, self.objects[object].value?);
        let context = self.instances[owner].context;
        Some(match self.objects[object].kind {
            ObjectKind::Site | ObjectKind::Task => self.context_of(owner, value.block()),
            _ => context.behind_initialization(),
        })
    }

    /// The only thread that allocates a local, if there is just one.
    pub fn allocating_thread(&self, object: ObjectId) -> Option<Thread> {
        self.context_of_object(object)?.thread
    }

    /// Of a function that has an instance.
    pub fn cfg(&self, function: Value) -> Rc<Cfg> {
        self.cfg_of(self.instances_of[&function][0])
    }

    pub fn cfg_of(&self, instance: InstanceId) -> Rc<Cfg> {
        let Instance { body, function, .. } = &self.instances[instance];
        body.cfg.get_or_init(|| Rc::new(Cfg::new(*function))).clone()
    }

    pub fn ssa_of(&self, instance: InstanceId) -> Rc<Ssa> {
        self.instances[instance].body.ssa.get_or_init(|| Rc::new(worksharing::ssa_of(self.cfg_of(instance)))).clone()
    }

    pub fn worksharing_loops(&self, instance: InstanceId) -> &[WorksharingLoop] {
        let inits =
            self.notable(instance).filter(|&at| matches!(self.callees.runtime(at), Some(Runtime::StaticInit { .. })));
        let find = || inits.flat_map(|init| WorksharingLoop::all_of(&self.ssa_of(instance), init)).collect();
        self.instances[instance].body.worksharing_loops.get_or_init(find)
    }

    /// Whether a block of the instance can run twice in one call.
    pub fn repeats(&self, instance: InstanceId, block: Block) -> bool {
        let cfg = self.cfg_of(instance);
        cfg.repeats(cfg.id(block))
    }

    /// The instances whose code one thread may run several times in one launch.
    pub fn repeated(&self) -> Vec<InstanceId> {
        let is_repeated = |instances: &&Ids<InstanceId>| {
            let edges = || instances.iter().flat_map(|&it| self.incoming(it));
            // A worker's call through the wrapper is the same run of a region as its fork.
            let is_region = edges().any(|edge| edge.kind == EdgeKind::Region);
            let runs =
                || edges().filter(|edge| edge.kind != if is_region { EdgeKind::Call } else { EdgeKind::Wrapper });
            instances.iter().any(|&it| self.instances[it].is_entry)
                || unique(runs().map(|edge| edge.call)).len() > 1
                || runs().any(|edge| edge.kind == EdgeKind::Callback || self.repeats(edge.caller, edge.block))
        };
        self.below(self.instances_of.values().filter(is_repeated).flatten().copied())
    }

    /// The instances that these reach, themselves included.
    pub fn below(&self, starts: impl IntoIterator<Item = InstanceId>) -> Vec<InstanceId> {
        reach(starts, |instance| self.outgoing(instance).map(|edge| edge.callee))
    }

    /// The instances whose shared variables the back ends charge to these roots. An indirect call pays for every function
    /// whose address is taken.
    pub fn charged_to(&self, roots: impl IntoIterator<Item = InstanceId>) -> Vec<InstanceId> {
        let reached = self.below(roots);
        match reached.iter().any(|&instance| self.instances[instance].calls_indirectly) {
            true => self.below(reached.into_iter().chain(self.address_taken.iter().copied())),
            false => reached,
        }
    }

    /// The instances that reach these, themselves included.
    pub fn above(&self, starts: impl IntoIterator<Item = InstanceId>) -> Vec<InstanceId> {
        reach(starts, |instance| self.incoming(instance).map(|edge| edge.caller))
    }

    /// For each instance, the nearest of these causes in it or below it.
    pub fn causes_below<T: Copy>(
        &self,
        causes: impl IntoIterator<Item = (InstanceId, T)>,
    ) -> SecondaryMap<InstanceId, Option<T>> {
        spread(causes, |instance| self.incoming(instance).map(|edge| edge.caller))
    }

    /// The instances that these reach without opening a region, themselves included.
    pub fn at_same_level(&self, starts: impl IntoIterator<Item = InstanceId>) -> Vec<InstanceId> {
        reach(starts, |instance| {
            let calls = self.outgoing(instance).filter(|edge| edge.kind.keeps_level());
            calls.map(|edge| edge.callee)
        })
    }

    /// Updates each instance after its callees, and the members of a cycle until `update` reports no change.
    pub fn bottom_up(&self, mut update: impl FnMut(InstanceId) -> bool) {
        for members in &self.components.members {
            let mut pending: OrderedSet<InstanceId> = members.iter().copied().collect();
            while let Some(instance) = pending.pop() {
                if update(instance) {
                    let callers = self.incoming(instance).map(|edge| edge.caller);
                    pending
                        .extend(callers.filter(|&caller| self.components.of[caller] == self.components.of[instance]));
                }
            }
        }
    }

    /// The allocas and the `byval` parameters.
    pub fn stack_objects(&self) -> EntitySet<ObjectId> {
        set_of(self.objects.keys().filter(|&id| self.objects[id].kind == ObjectKind::Stack))
    }

    /// Each kernel with its instance.
    pub fn rooted_kernels(&self) -> impl Iterator<Item = (&Kernel, InstanceId)> {
        self.kernels.values().zip(self.roots.values().copied())
    }
}
