//! Replaces the runtime calls of SPMD kernels by what they compute.
//!
//! What a call computes depends on where it runs, so each function that uses the runtime is copied once per `Scope`.
//! The originals stay for kernels that keep the runtime. A copy that runs inside a region gets two more parameters:
//! the size of the outermost region's team, and the nesting level.

mod arrays;
mod queries;
mod reduction;
mod region;
mod schedule;

use rustc_hash::{FxHashMap, FxHashSet};
pub use schedule::is_supported as supports_schedule;

use super::{
    functions::{allow_synchronization, retire},
    hardware::Hardware,
    unit_chunks,
};
use crate::{
    analysis::program::OrderedMap,
    gpu::{
        callee::{Callee, Callees},
        kernel::Kernel,
        runtime::{Runtime, parallel},
        target::MAX_THREADS,
    },
    llvm::{Builder, Module, Slot, Type, Value},
};

/// What was decided for a region that team-level code opens.
#[derive(Clone, Copy, Default)]
pub struct RegionPlan {
    pub barrier_before: bool,
    pub barrier_after: bool,
    /// Whether its code has a barrier, and whether a reduction, of its own team.
    pub has_barrier: bool,
    pub has_reduction: bool,
}

pub struct LoweringPlan {
    pub kernels: Vec<Kernel>,
    /// The functions that call the runtime, or call one that does.
    pub uses_runtime: FxHashSet<Value>,
    pub regions: FxHashMap<Value, RegionPlan>,
    /// The reductions that run at most once in their region, and have no other beside them.
    pub lone_reductions: FxHashSet<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Team {
    /// Outside any region.
    None,
    /// In an outermost region that has all threads of the block.
    Block,
    /// In one that may have fewer.
    Part,
    /// In a region inside another.
    Nested,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    team: Team,
    /// No block is larger.
    bound: u32,
    warp: u32,
}

/// A call to replace, and what is known where it stands.
struct At {
    builder: Builder,
    hardware: Hardware,
    call: Value,
    /// The same call in the function that the plan speaks of.
    original: Value,
    scope: Scope,
    /// Of the outermost region; 1 outside any.
    outer_size: Value,
    level: Value,
}

struct Lowering<'a> {
    module: Module,
    plan: &'a LoweringPlan,
    callees: Callees,
    copies: OrderedMap<(Value, Scope), Value>,
    /// The wrappers of the regions that no longer need one.
    wrappers: Vec<Value>,
}

pub fn lower(module: Module, plan: &LoweringPlan) {
    let mut lowering =
        Lowering { module, plan, callees: Callees::default(), copies: OrderedMap::default(), wrappers: Vec::new() };
    for kernel in &plan.kernels {
        let bound = kernel.max_threads().unwrap_or(MAX_THREADS).min(MAX_THREADS);
        lowering.lower_body(
            kernel.function,
            kernel.function,
            Scope { team: Team::None, bound, warp: kernel.target.wave_size },
        );
    }
    let mut done = 0;
    while let Some((&(original, scope), &copy)) = lowering.copies.get_index(done) {
        lowering.lower_body(original, copy, scope);
        done += 1;
    }
    let copied = lowering.copies.iter().map(|(&(original, _), &copy)| (original, Some(copy)));
    retire(copied.chain(lowering.wrappers.iter().map(|&wrapper| (wrapper, None))));
}

impl Lowering<'_> {
    fn copy(&mut self, function: Value, scope: Scope) -> Value {
        *self.copies.entry((function, scope)).or_insert_with(|| {
            let extra = if scope.team == Team::None { 0 } else { 2 };
            function.clone_function(&format!("{}.lowered", function.name()), extra)
        })
    }

    /// Calls `function` as code of `scope`, which is inside a region.
    fn call_within(
        &mut self,
        builder: &Builder,
        function: Value,
        scope: Scope,
        arguments: &[Value],
        state: [Value; 2],
    ) {
        let call = if self.plan.uses_runtime.contains(&function) {
            builder.call(self.copy(function, scope), &[arguments, &state].concat())
        } else {
            builder.call(function, arguments)
        };
        allow_synchronization(call);
    }

    fn lower_body(&mut self, original: Value, body: Value, scope: Scope) {
        allow_synchronization(body);
        let (hardware, int) = (Hardware::new(self.module), self.module.int(32));
        let mut extra = body.parameters().skip(original.parameters().count());
        let (outer_size, passed_level) = (extra.next().unwrap_or(int.constant(1)), extra.next());
        let level = match scope.team {
            Team::None => int.constant(0),
            Team::Block | Team::Part => int.constant(1),
            Team::Nested => passed_level.expect("a copy inside a region has both parameters"),
        };
        let calls: Vec<(Value, Value)> =
            original.instructions().zip(body.instructions()).filter(|pair| pair.0.is_call()).collect();
        unit_chunks::flatten_all(&self.callees, calls.iter().map(|pair| pair.1));
        // From the end, so that splitting a block moves little.
        for (original, call) in calls.into_iter().rev() {
            match self.callees.of(call) {
                Callee::Body(callee) if self.plan.uses_runtime.contains(&callee) => {
                    let state = if scope.team == Team::None { &[][..] } else { &[outer_size, level] };
                    allow_synchronization(call.extend_call(self.copy(callee, scope), state));
                }
                Callee::Opaque { runtime: Some(kind), .. } if needs_lowering(kind) => {
                    let builder = Builder::before(self.module, call);
                    self.lower_call(kind, At { builder, hardware, call, original, scope, outer_size, level });
                }
                _ => {}
            }
        }
    }

    fn lower_call(&mut self, kind: Runtime, mut at: At) {
        let call = at.call;
        let mut captures = Vec::new();
        let result = match kind {
            Runtime::Init => Some(at.builder.i32(-1)),
            Runtime::Query(query) => Some(at.answer(query)),
            Runtime::Master => Some(at.builder.equal(at.thread_number(), at.builder.i32(0))),
            Runtime::Masked => Some(at.builder.equal(at.thread_number(), call.operand(2))),
            Runtime::Shuffle => Some(at.shuffle()),
            Runtime::ParallelReduce => Some(self.reduce(&mut at)),
            Runtime::StaticInit { signed } => {
                at.assign_iterations(signed);
                None
            }
            Runtime::TeamBarrier => {
                at.team_barrier(&at.builder);
                Some(at.builder.i32(0))
            }
            Runtime::BlockBarrier => {
                at.hardware.barrier(&at.builder, true);
                None
            }
            Runtime::Parallel => {
                self.wrappers.extend(
                    Some(call.operand(parallel::WRAPPER).strip_casts()).filter(|it| it.is_function() && it.is_local()),
                );
                captures = self.open_region(&mut at);
                None
            }
            Runtime::Alloc => {
                let size = at.builder.resize(call.operand(0), 64);
                call.replace_uses(heap_call(&at.builder, "malloc", call.ty(), size));
                None
            }
            Runtime::Free => {
                heap_call(&at.builder, "free", self.module.void(), call.operand(0));
                None
            }
            Runtime::Deinit | Runtime::ForEnd | Runtime::DistributeEnd | Runtime::Nothing => None,
            _ => unreachable!("{kind:?} keeps a kernel from being lowered"),
        };
        if let (Some(result), Some(bits)) = (result, call.ty().int_width()) {
            call.replace_uses(at.builder.resize(result, bits));
        }
        call.erase();
        captures.into_iter().for_each(Value::erase);
    }
}

/// `nobuiltin` keeps `openmp-opt` from moving the allocation to one thread's stack.
fn heap_call(builder: &Builder, name: &str, result: Type, argument: Value) -> Value {
    let call = builder.call_named(name, result, &[argument]);
    call.add_attribute(Slot::Function, "nobuiltin");
    call
}

/// Whether a call of this kind only works in a kernel that initialized the runtime, or is worth replacing anyway.
pub fn needs_lowering(kind: Runtime) -> bool {
    !matches!(kind, Runtime::Stateless | Runtime::SyncWarp)
}
