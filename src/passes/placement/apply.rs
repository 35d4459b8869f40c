//! Reports a decision and carries it out.

use rustc_hash::FxHashSet;

use super::{
    Decision, Scope,
    homes::{Home, Variable},
    shared::other_files_share,
};
use crate::{
    analysis::{
        Facts,
        names::{Names, Source},
        site::{Flaw, RUNTIME_ALIGNMENT},
    },
    gpu::{
        kernel::{Kernel, Mode},
        runtime,
        target::{STACK_BYTES, Target, Vendor},
    },
    llvm::{Module, Opcode, Phase, Slot, Value},
    passes::{Job, report::slots, spmd},
    remark::{
        kernels::Blocker,
        variables::{self as remark, Refusal},
    },
    rewrite::{functions, guards, variables},
};

/// Whether `openmp-opt` could misplace a site that we leave. If not, it may still place it rightly once it sees more.
/// `room` is the shared memory that it could still hand out to sites whose kernels we do not know.
fn needs_shield(job: &Job, facts: &Facts, variable: &Variable, refusal: Refusal, room: &mut u64) -> bool {
    let shape = match (refusal, &variable.shape) {
        (Refusal::Disabled(_) | Refusal::Flaw(Flaw::UnclearFree | Flaw::OutlivesFunction), _) => return false,
        (Refusal::Escapes(_) | Refusal::UnknownCallers(_) | Refusal::MixedContexts, Ok(shape)) => shape,
        _ => return true,
    };
    let mut objects = variable.objects.iter();
    if shape.is_bounded
        || shape.alignment > RUNTIME_ALIGNMENT
        || shape.size > job.options.stack_limit.unwrap_or(STACK_BYTES).min(STACK_BYTES)
    {
        return true;
    }
    if objects
        .clone()
        .any(|&object| facts.usage(object).atomic_update.is_some() && facts.escape().captured[object].is_none())
    {
        return true;
    }
    // With several frees it is neither placed nor guarded when its kernel becomes SPMD.
    objects.any(|&object| facts.escape().captured[object].is_some())
        && (shape.frees.len() > 1 || room.checked_sub(shape.size).map(|left| *room = left).is_none())
}

/// `openmp-opt` may move a site to the stack at link time, and then leaves the `tail` marks that earlier passes gave
/// the calls that receive it.
fn forbid_tail_calls(job: &mut Job, facts: &Facts, variable: &Variable) {
    let leaks = variable.objects.iter().filter_map(|&object| facts.escape().loose[object]);
    let calls = variable.value.function().instructions().chain(leaks).filter(|at| at.is_call());
    for call in calls.filter(|call| !call.direct_callee().is_some_and(Value::is_intrinsic)) {
        call.clear_tail_call(true);
        job.changed = true;
    }
}

/// An alloca can become a site if it stands in the entry block and the allocator is ready there, which in a kernel it
/// is not.
fn can_become_site(module: Module, variable: &Variable) -> bool {
    let is_linked = |name| runtime::is_linked(module, name);
    let has_allocator =
        !is_linked("__kmpc_target_init") || (is_linked("__kmpc_alloc_shared") && is_linked("__kmpc_free_shared"));
    let function = variable.value.function();
    let initializes = function.instructions().any(|at| runtime::kind_of(at) == Some(runtime::Runtime::Init));
    has_allocator
        && !initializes
        && variable.shape.is_ok()
        && variable.value.is(Opcode::LLVMAlloca)
        && variable.value.block() == function.entry_block()
}

pub fn decision(job: &mut Job, scope: Scope, decision: Decision) {
    let (module, Decision { facts, modes, homes, shared, guards }) = (job.module, &decision);
    let finder = Names::new(module);
    let sources: Vec<Source> = homes.variables.iter().map(|it| finder.of_local(facts, it.value, &it.objects)).collect();
    let names: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
    job.record_decision(&decision, &sources, |variable| can_become_site(module, variable));
    let kept_generic = spmd::stock::kernels_to_keep_generic(job, scope, &decision);
    let is_pooled: FxHashSet<usize> =
        shared.blocks().filter(|block| block.1.len() > 1).flat_map(|block| block.1).map(|at| at.0).collect();

    // Remarks name instructions, so they come before any edit.
    modes.report(job, facts);
    let mut room = module.functions().next().map_or(0, |any| other_files_share(&Target::of(Vendor::of(module), any)));
    room = room.min(job.options.shared_limit.unwrap_or(u64::MAX));
    let mut shielded = vec![false; names.len()];
    for (index, (variable, name)) in homes.variables.iter().zip(&names).enumerate() {
        let at = if variable.value.is_instruction() { variable.value } else { variable.value.function() };
        match variable.home {
            Home::Stack => job.remark(at, || remark::moved_to_stack(name, variable.size())),
            Home::Shared => {
                job.remark(at, || remark::moved_to_shared(name, variable.size(), is_pooled.contains(&index)))
            }
            Home::Runtime(refusal) if variable.value.is_call() || can_become_site(module, variable) => {
                let was_shielded = variable.value.is_call() && variables::is_shielded(variable.value);
                shielded[index] =
                    !was_shielded && job.options.shield && needs_shield(job, facts, variable, refusal, &mut room);
                job.remark(at, || remark::left(name, refusal, was_shielded || shielded[index]));
                if matches!(refusal, Refusal::Escapes(_))
                    && !shielded[index]
                    && job.phase == Phase::Compile
                    && job.options.shield
                {
                    forbid_tail_calls(job, facts, variable);
                }
            }
            Home::Runtime(refusal) => job.remark(at, || remark::stuck_on_stack(name, refusal)),
            Home::Untouched => {}
        }
    }

    let mut edited = !kept_generic.is_empty();
    let kernels = (0..modes.selected.len()).filter(|&kernel| modes.selected[kernel] && job.options.shield);
    for (launch, is_always_nested) in spmd::nesting::overlooked(facts, kernels) {
        edited |= spmd::nesting::serialize(module, launch, is_always_nested);
    }
    kept_generic.into_iter().for_each(|start| guards::keep_generic(module, start));
    for variable in homes.variables.iter().filter(|_| job.options.shield) {
        variable.misaligned_shape().inspect(|shape| variables::realign(module, variable.value, shape));
    }
    guards::apply(module, guards);
    for (&instance, steps) in &homes.sequential.bodies {
        let function = facts.program.instances[instance].function;
        functions::allow_synchronization(function);
        functions::forget_noalias(function);
        for call in facts
            .actions
            .of(instance)
            .iter()
            .map(|action| action.at)
            .filter(|call| steps.get(call).is_some_and(|step| step.is_collective()))
        {
            // LLVM would otherwise copy the call into both sides of a guard. It takes the callee's word over the call's.
            functions::allow_synchronization(call);
            call.direct_callee()
                .filter(|callee| !callee.is_intrinsic())
                .inspect(|callee| callee.add_attribute(Slot::Function, "convergent"));
        }
    }
    edited |= modes.apply(job, scope, facts);

    for (block, members) in shared.blocks() {
        let named: Vec<&str> =
            members.iter().map(|&(index, _)| names[index]).filter(|name| !name.is_empty()).take(3).collect();
        let name = if named.is_empty() { "globalized".to_owned() } else { named.join(".") };
        let global = variables::add_shared(module, &name, block.size, block.align);
        global.set_attachment(variables::SHARED_MARK, slots::note(module, &members, &homes.variables, &sources));
        for (variable, offset) in members.into_iter().map(|(index, offset)| (&homes.variables[index], offset)) {
            variables::to_shared(
                module,
                variable.value,
                variable.shape.as_ref().expect("it was placed"),
                global,
                offset,
            );
        }
        edited = true;
    }

    let mut with_new_allocas = FxHashSet::default();
    // Each new alloca goes first, so this order keeps that of the source.
    for (variable, is_shielded) in homes.variables.iter().zip(shielded).rev() {
        let mut site = variable.value;
        match (variable.home, &variable.shape) {
            (Home::Shared, _) => continue,
            (Home::Stack, Ok(shape)) => {
                with_new_allocas.insert(site.function());
                variables::to_stack(module, site, shape, job.options.stack_limit.is_some());
            }
            (Home::Runtime(_), _) if !site.is_call() && can_become_site(module, variable) => {
                site = variables::to_runtime(module, site, variable.size());
            }
            _ if is_shielded => {}
            _ => continue,
        }
        if is_shielded {
            variables::shield(module, site);
        }
        edited = true;
    }

    with_new_allocas.into_iter().for_each(variables::drop_tail_marks);
    if edited {
        job.edited();
    }
}

/// Nothing is known, so nothing moves, and `openmp-opt` is kept from what it might get wrong.
pub fn past_work_limit(job: &mut Job, scope: Scope) {
    job.record_work_limit();
    let names = Names::new(job.module);
    let sites = job
        .module
        .functions()
        .flat_map(Value::instructions)
        .filter(|&at| runtime::kind_of(at) == Some(runtime::Runtime::Alloc));
    for site in sites.filter(|_| scope != Scope::Convert).collect::<Vec<_>>() {
        job.remark(site, || remark::left(&names.of(site).name, Refusal::TooComplex, job.options.shield));
        if job.options.shield && !variables::is_shielded(site) {
            variables::shield(job.module, site);
            job.edited();
        }
    }
    for kernel in Kernel::all(job.module).iter().filter(|kernel| kernel.mode == Mode::Generic && scope != Scope::Place)
    {
        job.remark(kernel.function, || {
            crate::remark::kernels::left_generic(&kernel.readable_name(), Blocker::TooComplex)
        });
        if let Some(start) = spmd::stock::marker_position(job, kernel).filter(|_| !kernel.is_from_flang) {
            guards::keep_generic(job.module, start);
            job.edited();
        }
    }
}
