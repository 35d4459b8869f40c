//! Replaces flang's loops, tasks, locks, `copyprivate` and allocators by plain code, and mends what the front ends
//! emit for `lastprivate`, `teams loop`, array sections, constant tables, and Fortran's array reductions and regions.
//! It also hides from `openmp-opt` the variables that a function lends to another.

mod allocators;
mod array_reductions;
mod by_value;
mod callback_loops;
mod copied_scalars;
mod copy_private;
mod descriptors;
mod last_thread;
mod lent;
mod level_queries;
mod locks;
mod region_records;
mod results;
mod sections;
mod small_sites;
mod subscripts;
mod tables;
mod tail_marks;
mod tasks;
mod teams_loop;
mod turns;
mod volatiles;

use super::Job;
use crate::decide::constructs::Editable;
use crate::decide::constructs::lent::may_borrow;
use crate::decide::constructs::results::find as find_results;
use crate::gpu::target::Vendor;
use crate::llvm::{AMD_LIMITS_FORCED_INLINING, NVIDIA_STACK_ACCESSES_ARE_MARKED};
use crate::openmp::abi::Abi;
use crate::openmp::kernel::Kernel;
use crate::openmp::runtime;
use crate::report::remarks::Remarks;

/// Edits all constructs of one kind, and returns whether there were any.
type Rewrite = fn(&Editable, Remarks) -> bool;

fn is_known(job: &Job) -> bool {
    Abi::current().can_be_lowered && Vendor::of(job.module).has_intrinsics() && job.is_device_module()
}

fn apply(job: &mut Job, rewrites: &[(bool, Rewrite)]) {
    let kernels = Kernel::all(job.module);
    let code = Editable::new(job, &kernels);
    if rewrites.iter().filter(|(is_on, rewrite)| *is_on && rewrite(&code, job.remarks)).count() > 0 {
        job.edited();
    }
}

/// Comes before all else that reads a kernel's mode or a variable's size.
pub fn mend_first(job: &mut Job) -> Result<(), String> {
    let mends = job.options.mend_runtime;
    // Our own inlining exposes the wrong type tags, so no option keeps them.
    is_known(job).then(|| apply(job, &[(true, copied_scalars::run), (mends, sections::run), (mends, teams_loop::run)]));
    Ok(())
}

/// Comes before the placement, which must see the copies that this adds.
pub fn mend_results(job: &mut Job) -> Result<(), String> {
    if !(job.options.mend_runtime && is_known(job) && Vendor::of(job.module) == Vendor::Amd) {
        return Ok(());
    }
    let all = find_results(&Editable::new(job, &Kernel::all(job.module)));
    if !all.is_empty() {
        let facts = job.facts().ok();
        results::run(job.module, &all, facts.as_deref(), job.remarks).then(|| job.edited());
    }
    Ok(())
}

/// Comes after the placement, which moves variables to the stack.
pub fn mend_stack_accesses(job: &mut Job) -> Result<(), String> {
    let mends =
        job.options.mend_runtime && NVIDIA_STACK_ACCESSES_ARE_MARKED && Vendor::of(job.module) == Vendor::Nvidia;
    (mends && is_known(job)).then(|| apply(job, &[(true, by_value::run), (true, tables::run)]));
    Ok(())
}

/// Comes after the lowering, which leaves no query, and after the mends, which add some.
pub fn pin_queries(job: &mut Job) -> Result<(), String> {
    (job.options.shield && is_known(job)).then(|| apply(job, &[(true, level_queries::run)]));
    Ok(())
}

/// Comes last, as placement, cloning and lowering all change what a function is passed.
pub fn hide_lent_variables(job: &mut Job) -> Result<(), String> {
    let is_wanted = job.options.shield && job.is_device_module() && job.module.functions().any(may_borrow);
    if is_wanted && let Ok(facts) = job.facts() {
        let kernels = Kernel::all(job.module);
        lent::at_calls(&Editable::new(job, &kernels), &facts).then(|| job.edited());
    }
    Ok(())
}

/// Comes last on the compile step.
pub fn before_link(job: &mut Job) -> Result<(), String> {
    let is_wanted = job.options.shield && job.is_device_module() && !runtime::is_linked(job.module);
    let rewrites: [(bool, Rewrite); 5] = [
        (true, volatiles::run),
        (true, lent::in_callees),
        (true, tail_marks::run),
        (Vendor::of(job.module) == Vendor::Nvidia, small_sites::run),
        (AMD_LIMITS_FORCED_INLINING && Vendor::of(job.module) == Vendor::Amd, level_queries::wrap),
    ];
    is_wanted.then(|| apply(job, &rewrites));
    Ok(())
}

pub fn run(job: &mut Job) -> Result<(), String> {
    if !is_known(job) {
        return Ok(());
    }
    let mends = job.options.mend_runtime;
    let rewrites: [(bool, Rewrite); 8] = [
        (mends, region_records::run),
        (job.options.schedules, callback_loops::run),
        (mends, allocators::localize_variables),
        (mends, allocators::supply_routines),
        (mends, array_reductions::run),
        (mends, last_thread::run),
        (mends, copy_private::run),
        (job.options.tasks, tasks::run),
    ];
    apply(job, &rewrites);
    // Only the analysis can tell which locks a single thread takes, so they come last.
    if mends && job.module.functions().any(locks::is_used_routine) {
        let (facts, kernels) = (job.facts().ok(), Kernel::all(job.module));
        if locks::run(&Editable::new(job, &kernels), job.remarks, facts.as_ref().map(|it| &it.program)) {
            job.edited();
        }
    }
    Ok(())
}
