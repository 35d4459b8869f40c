//! The remarks on a plan. They name instructions, so they come before any edit.

use super::{Remarks, kernels as on_kernel, variables as on_variable};
use crate::analysis::names::{Names, Source};
use crate::analysis::points_to::InstanceId;
use crate::decide::globalization::homes::Home;
use crate::decide::globalization::leftovers::Fate;
use crate::decide::globalization::{Placement, Treatment};
use crate::decide::hardening::Hardening;
use crate::decide::kernel_metadata::Bound;
use crate::decide::mending::Mend;
use crate::decide::mode::Conversion;
use crate::decide::reasons::{NotLowered, NotPlaced};
use crate::decide::{CodePlan, KernelPlan, KernelPlans, ModulePlan, Scope, Task};
use crate::gpu::effects::Effects;
use crate::gpu::target::RUNTIME_SHARED_BYTES;
use crate::graph::{set_of, unique};
use crate::llvm::Value;
use crate::openmp::marks::is_shielded;
use crate::openmp::runtime;

impl Remarks {
    pub fn of_plan(self, task: &Task, ModulePlan { kernels, code }: &ModulePlan) {
        if self.0.is_none() {
            return;
        }
        kernels.values().for_each(|plan| self.of_conversion(plan));
        match code {
            Some(code) => self.of_placement(&code.placement),
            None => self.of_unanalysed_sites(task),
        }
        kernels.values().for_each(|plan| self.of_metadata(plan));
        code.iter().for_each(|code| self.of_loops(kernels, code));
        for KernelPlan { kernel, lowering, hazard, .. } in kernels.values() {
            match *lowering {
                None | Some(Err(NotLowered::NotSpmd | NotLowered::NotTried)) => {}
                Some(Ok(())) => self.at(kernel.function, || on_kernel::lowered(&kernel.readable_name())),
                Some(Err(reason)) => {
                    self.at(kernel.function, || on_kernel::not_lowered(&kernel.readable_name(), reason))
                }
            }
            hazard.inspect(|&hazard| {
                self.at(kernel.function, || on_kernel::kept_generic(&kernel.readable_name(), hazard))
            });
        }
        let Some(code) = code else { return };
        let waiting =
            code.hardenings.iter().filter(|it| matches!(it.2, Hardening::BarrierBefore | Hardening::RunAlone));
        unique(waiting.map(|it| (it.1, it.2))).into_iter().for_each(|(at, _)| self.at(at, || on_kernel::hardened(at)));
        code.mends.iter().for_each(|&(call, mend)| self.of_mend(call, mend));
        self.of_dynamic_shared(task, kernels, code);
    }

    fn of_conversion(self, KernelPlan { kernel, conversion, .. }: &KernelPlan) {
        if let Some(mismatch) = kernel.mismatch {
            return self.at(kernel.function, || on_kernel::unknown_runtime(&kernel.readable_name(), mismatch));
        }
        match *conversion {
            Conversion::AsItIs => {}
            Conversion::Blocked(reason) => {
                let at = reason.instruction().filter(|at| at.location().is_some()).unwrap_or(kernel.function);
                self.at(at, || on_kernel::left_generic(&kernel.readable_name(), reason));
            }
            _ => self.at(kernel.function, || {
                on_kernel::converted(&kernel.readable_name(), matches!(conversion, Conversion::Serial(_)))
            }),
        }
    }

    fn of_placement(self, placement: &Placement) {
        let pooled = set_of(
            placement.shared.blocks().filter(|block| block.1.len() > 1).flat_map(|block| block.1).map(|it| it.0),
        );
        for (id, variable) in &placement.homes.variables {
            let (Treatment { source: Source { name, .. }, fate, becomes_site, .. }, value) =
                (&placement.treatments[id], variable.value);
            let is_shielded = matches!(fate, Fate::Shielded | Fate::Heap) || (value.is_call() && is_shielded(value));
            let remark = match variable.home {
                Home::Stack => on_variable::moved_to_stack(name, variable.size()),
                Home::Shared => on_variable::moved_to_shared(name, variable.size(), pooled.contains(id)),
                Home::Runtime(reason) if value.is_call() || *becomes_site => {
                    on_variable::left(name, reason, is_shielded)
                }
                Home::Runtime(reason) => on_variable::stuck_on_stack(name, reason),
                Home::Untouched => continue,
            };
            self.at(if value.is_instruction() { value } else { value.function() }, || remark);
        }
    }

    fn of_unanalysed_sites(self, task: &Task) {
        let (names, instructions) = (Names::new(task.module), task.module.functions().flat_map(Value::instructions));
        for site in instructions
            .filter(|&at| task.scope.contains(Scope::PLACE) && runtime::kind_of(at) == Some(runtime::Runtime::Alloc))
        {
            self.at(site, || on_variable::left(&names.of(site).name, NotPlaced::TooComplex, is_shielded(site)));
        }
    }

    fn of_metadata(self, KernelPlan { kernel, metadata, .. }: &KernelPlan) {
        let at = kernel.function;
        metadata.guesses_cpu.then(|| self.at(at, || on_kernel::unknown_cpu(&kernel.target)));
        metadata.cut_clause.inspect(|&(asked, fork)| {
            self.at(fork, || on_kernel::num_threads_cut(asked, kernel.target.vendor.default_threads()))
        });
        if let Some(Bound { threads, why: Some(why), .. }) = metadata.bound {
            self.at(at, || on_kernel::bound(&kernel.readable_name(), kernel.max_threads(), threads, why));
        }
        metadata.descriptor.inspect(|it| self.at(at, || on_kernel::described(&kernel.readable_name(), it.size)));
    }

    fn of_mend(self, call: Value, mend: Mend) {
        const PARTIAL: &str = "in a team that is smaller than its block";
        let (what, when) = match mend {
            Mend::Condition { .. } => ("an `if` clause", "in SPMD mode"),
            Mend::RunOnce => ("a region", "in SPMD mode if it is serialized"),
            Mend::Aggregates => ("a reduction", "for a variable that does not consist of aligned words"),
            Mend::Dispatch { is_wrong: true }
                if matches!(runtime::kind_of(call), Some(runtime::Runtime::DispatchInit { .. })) =>
            {
                ("a dynamic schedule", PARTIAL)
            }
            Mend::Chunks => ("a static schedule", "for the last iteration, or for huge chunks"),
            Mend::Barrier => ("a barrier", PARTIAL),
            Mend::ActiveLevel => ("a test for an active region", "in a team of one"),
            _ => return,
        };
        self.at(call, || on_kernel::mended(what, when));
    }

    /// Only the launch knows how much dynamic shared memory it asks for, so we say how much is left.
    fn of_dynamic_shared(self, task: &Task, kernels: &KernelPlans, code: &CodePlan) {
        let program = &code.facts.program;
        let is_unsized = |it: &Value| {
            it.is_declaration()
                && task.module.size_of(it.value_type()) == Some(0)
                && !runtime::owns_variable(&it.name())
        };
        let asks = |it: &InstanceId| {
            code.facts.behaviour[*it].own.intersects(Effects::DYNAMIC_SHARED)
                || program.instances[*it].shared_globals.iter().any(is_unsized)
        };
        let askers = set_of(program.above(program.instances.keys().filter(asks)));
        for (id, used) in code.shared_uses(kernels, |id| {
            task.scope.is_all() && kernels[id].is_selected && askers.contains(program.roots[id])
        }) {
            let (kernel, reserve) = (
                &kernels[id].kernel,
                if matches!(kernels[id].lowering, Some(Err(_))) { RUNTIME_SHARED_BYTES } else { 0 },
            );
            self.at(kernel.function, || {
                on_kernel::dynamic_shared(
                    &kernel.readable_name(),
                    used.bytes().saturating_add(reserve),
                    kernel.target.shared_limit,
                )
            });
        }
    }
}
