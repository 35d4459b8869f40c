//! The driver of the passes that work on kernels: prepare, decide, report, and only then edit.

use super::globalization::{frames, room, variables};
use super::{
    Job, barrier_shield, functions, globalization, kernel_metadata, loops, lower_runtime, mend, spmd, teams_reduction,
};
use crate::decide::cloning::Cloner;
use crate::decide::{KernelPlan, ModulePlan, Outcome, Preparation, Scope, Task, decide, past_work_limit};
use crate::llvm::{Phase, Value};
use crate::openmp::calls::Fork;
use crate::openmp::marks::is_sequential_entry;
use crate::openmp::runtime;
use crate::report::Report;
use crate::report::remarks::kernels::mended;
use crate::report::remarks::variables::specialized;

pub fn run(job: &mut Job) -> Result<(), String> {
    job.changed |= job.phase == Phase::Link && job.scope.contains(Scope::PLACE) && room::grant(job.module);
    let uses_runtime =
        |function: Value| is_sequential_entry(function) || (function.is_used() && runtime::owns(&function.name()));
    if !job.wants_report && !job.module.functions().any(uses_runtime) {
        return Ok(());
    }
    let plan = settle(job)?;
    job.remarks.of_plan(&job.task, &plan);
    if job.wants_report && job.report.is_none() {
        job.report = Some(Report::of_plan(&job.task, job.pass, &plan));
    }
    // A kernel that is also called is not lowered, but its caller may go with the code that is.
    let is_called = |it: &KernelPlan| {
        plan.code.as_ref().is_some_and(|code| code.facts.program.instances_of[&it.kernel.function].len() > 1)
    };
    let goes_on = plan.kernels.values().any(KernelPlan::is_lowered) && plan.kernels.values().any(is_called);
    if plan.has_edits() {
        apply(&job.task, &plan);
        job.edited();
    }
    if goes_on { run(job) } else { Ok(()) }
}

/// Makes the preparations that deciding asks for, until it gives a plan.
fn settle(job: &mut Job) -> Result<ModulePlan, String> {
    let mut cloner = None;
    while let Ok(facts) = job.facts() {
        match decide(&job.task, &facts, cloner.get_or_insert_with(|| Cloner::new(&job.task, &facts.program)))? {
            Outcome::Plan(plan) => return Ok(*plan),
            Outcome::Prepare(Preparation::Clone(all)) => {
                all.iter().for_each(|(kernel, it)| {
                    kernel.iter().for_each(|&kernel| job.remarks.at(kernel, || specialized(it.len())))
                });
                functions::specialize(&facts.program, &Vec::from_iter(all.into_iter().map(|it| it.1)));
            }
            Outcome::Prepare(Preparation::Spread(all)) => all.iter().for_each(|it| {
                job.remarks.of_spreading(it);
                loops::spreading::apply(job.module, it)
            }),
            Outcome::Prepare(Preparation::Bypass(all)) => all.into_iter().for_each(teams_reduction::bypass),
            Outcome::Prepare(Preparation::NameSizes(all)) => all.into_iter().for_each(mend::region::name_size),
            Outcome::Prepare(Preparation::CopyParameters(all)) => {
                all.into_iter().for_each(mend::sequential::copy_parameter)
            }
            Outcome::Prepare(Preparation::PackCaptures(all)) => all.into_iter().for_each(|fork| {
                job.remarks.at(fork, || mended("a region", "if it captures more than 64 variables"));
                mend::captures::pack(job.module, Fork(fork))
            }),
            Outcome::Prepare(Preparation::Globalize(all)) => {
                all.into_iter().for_each(|(alloca, size)| _ = variables::to_runtime(job.module, alloca, size))
            }
            Outcome::Prepare(Preparation::AddFrames(all)) => {
                all.iter().for_each(|(site, shape, count)| frames::add(job.module, *site, shape, *count))
            }
        }
        job.edited();
    }
    Ok(past_work_limit(&job.task))
}

/// The plan names instructions, so each edit comes before those that erase or clone what it needs.
fn apply(task: &Task, ModulePlan { kernels, code }: &ModulePlan) {
    let module = task.module;
    let Some(code) = code else { return kernel_metadata::apply(module, kernels) };
    let rooms = room::of_callers(task, kernels, code);
    let callbacks = code.teams_reductions.iter().flat_map(|it| teams_reduction::callbacks(it.call.0)).collect();
    code.loops.misdescribed.iter().for_each(|latch| latch.forget_independence());
    code.unrolled_once.iter().for_each(|latch| latch.keep_rolled_after_unrolling());
    loops::collapse::apply(module, &code.loops.collapses);
    loops::flatten::apply(module, &code.loops.flattenings);
    mend::harden(task, kernels, code);
    globalization::take_precautions(module, &code.placement);
    spmd::apply(module, kernels, code);
    globalization::apply(task, code);
    kernel_metadata::apply(module, kernels);
    teams_reduction::apply(module, kernels, &code.teams_reductions);
    lower_runtime::apply(module, kernels, code);
    mend::apply(module, &code.mends);
    rooms.into_iter().for_each(|(callee, taken, limit)| room::publish(module, callee, taken, limit));
    teams_reduction::erase_callbacks(callbacks);
    barrier_shield::apply(module, kernels);
}
