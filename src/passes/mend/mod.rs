//! Repairs what LLVM's device runtime, and `openmp-opt`'s conversion to SPMD mode, get wrong.
//!
//! Each edit tests at run time whether it applies, so the result is right in generic mode, in SPMD mode, and after a
//! later run has lowered the runtime.

pub mod aggregates;
mod barrier;
pub mod captures;
pub mod queries;
pub mod region;
pub mod sequential;

use once_cell::unsync::Lazy;
use queries::Queries;

use super::dispatch::{Dispatcher, may_balance};
use super::entries::call_entry;
use super::functions::{allow_synchronization, forget_noalias};
use super::globalization::atomics::allow_stack;
use super::globalization::variables::obscure;
use super::static_schedule::assign_iterations;
use crate::decide::forwarding::address_operand;
use crate::decide::hardening::Hardening;
use crate::decide::mending::Mend;
use crate::decide::{CodePlan, KernelPlans, Task};
use crate::gpu::hardware::Hardware;
use crate::graph::{OrderedMap, unique};
use crate::llvm::{Builder, Module, Value};
use crate::openmp::calls::{Fork, StaticInit};
use crate::openmp::marks::MENDED_MARK;

#[derive(Clone, Copy)]
pub struct Mender {
    module: Module,
    hardware: Hardware,
    queries: Queries,
}

impl Mender {
    /// The plan has checked that we know the target and the runtime.
    fn new(module: Module) -> Self {
        Self { module, hardware: Hardware::marked(module, MENDED_MARK), queries: Queries::new(module) }
    }

    /// Takes all calls of the dispatcher in one function.
    fn dispatch(self, function: Value, calls: &[Value]) {
        let (mut dispatcher, may_balance) = (Dispatcher::new(self.hardware), may_balance(function));
        for &call in calls {
            let team = |builder: &Builder| [self.queries.thread_number(builder), self.queries.team_size(builder)];
            let result =
                dispatcher.replace(&mut Builder::before(self.module, call), call, may_balance, team, |builder| {
                    self.queries.schedule(builder)
                });
            if call.is_used() { call.replace_and_erase(result) } else { call.erase() }
        }
        allow_synchronization(function);
    }

    fn chunks(self, call: Value) {
        let team = |builder: &Builder| [self.queries.thread_number(builder), self.queries.team_size(builder)];
        assign_iterations(&mut Builder::before(self.module, call), self.hardware, StaticInit(call), team);
        allow_synchronization(call.function());
        call.erase();
    }

    /// A builder behind the call, with which it can be moved under a condition.
    fn around(self, call: Value) -> Builder {
        call.set_string_attribute(MENDED_MARK, "");
        Builder::after(self.module, call)
    }
}

fn hide_store(module: Module, store: Value) {
    let operand = address_operand(store).expect("the plan has found it");
    store.set_operand(operand, obscure(&Builder::before(module, store), store.operand(operand)));
}

pub fn harden(
    &Task { module, phase, .. }: &Task,
    kernels: &KernelPlans,
    CodePlan { facts, hardenings, mends, .. }: &CodePlan,
) {
    mends.iter().filter(|it| it.1 == Mend::HideStore).for_each(|it| hide_store(module, it.0));
    mends.iter().filter(|it| it.1 == Mend::Alignment).for_each(|it| aggregates::take_back_alignment(module, it.0));
    mends.iter().filter(|it| it.1 == Mend::Aggregates).for_each(|it| aggregates::mend(module, it.0));
    let program = &facts.program;
    for plan in kernels.values().filter(|plan| plan.hazard.is_some()) {
        sequential::keep_generic(module, plan.kernel.init_test().expect("it can be protected").1);
    }
    // What was inferred about a function or a call no longer holds once a barrier may run below it.
    for instance in program.above(hardenings.iter().map(|edit| edit.0)) {
        allow_synchronization(program.instances[instance].function);
        forget_noalias(program.instances[instance].function);
        program.incoming(instance).for_each(|edge| allow_synchronization(edge.call));
    }
    for (at, edit) in unique(hardenings.iter().map(|edit| (edit.1, edit.2))) {
        match edit {
            Hardening::BarrierBefore => Mender::new(module).barrier_before(at, phase),
            Hardening::KeepRolled => at.keep_rolled(),
            Hardening::RunAlone => Mender::new(module).run_alone(at),
            Hardening::PlainUpdate => allow_stack(module, at, true),
            Hardening::CallEntry => call_entry(at),
            Hardening::CopyParameter => sequential::copy_parameter(at),
        }
    }
}

pub fn apply(module: Module, mends: &[(Value, Mend)]) {
    let (mender, mut dispatches) = (Lazy::new(|| Mender::new(module)), OrderedMap::<Value, Vec<Value>>::default());
    for &(call, mend) in mends {
        match mend {
            Mend::HideStore | Mend::Alignment | Mend::Aggregates => {}
            Mend::Condition { only_in_spmd } => mender.condition_as_team_size(call, only_in_spmd),
            Mend::RunOnce => mender.run_once(call),
            Mend::Arm => mender.arm(call),
            Mend::Barrier => mender.barrier(call),
            Mend::Shuffle => mender.shuffle(call),
            Mend::ActiveLevel => mender.active_level(call),
            Mend::Chunks => mender.chunks(call),
            Mend::Dispatch { .. } => dispatches.entry(call.function()).or_default().push(call),
            Mend::HideCaptures => {
                call.set_operand(Fork::CAPTURES, obscure(&Builder::before(module, call), Fork(call).captures()))
            }
            Mend::Serialize { is_always_nested } => region::serialize(module, call, is_always_nested),
        }
    }
    dispatches.iter().for_each(|(&function, calls)| mender.dispatch(function, calls));
}
