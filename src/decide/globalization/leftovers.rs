//! What becomes of a site that we do not place.
//!
//! `openmp-opt` may yet place it rightly, at the latest when it sees other files, and the heap is no safe fallback. So
//! a site stays in its sight unless we know that it would do harm.

use cranelift_entity::EntitySet;

use super::homes::{Home, Variable};
use super::{Treatment, recursion};
use crate::analysis::Facts;
use crate::analysis::names::Source;
use crate::analysis::points_to::InstanceId;
use crate::analysis::site::{Irregular, Shape};
use crate::analysis::threads::Level;
use crate::decide::Task;
use crate::decide::constructs::tail_marks::may_see_stack;
use crate::decide::mode::Modes;
use crate::decide::reasons::NotPlaced;
use crate::gpu::target::{STACK_BYTES, Target, Vendor};
use crate::graph::set_of;
use crate::llvm::{AMD_HAS_DYNAMIC_ALLOCAS, AttributeIndex, Opcode, Phase, Value};
use crate::openmp::kernel::Mode;
use crate::openmp::marks::{ROOM_MARK, has_frames, is_sequential_entry, is_shielded};
use crate::openmp::runtime;
use crate::openmp::runtime::Runtime;

/// The largest call of `malloc` that `openmp-opt` moves to the stack.
pub const MAX_MALLOC_TO_STACK_BYTES: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It is placed, out of scope or dealt with already.
    Settled,
    Visible,
    Shielded,
    /// Shielded from `openmp-opt`, in a kernel that has no runtime to allocate it.
    Heap,
}

/// Whether `openmp-opt` would misplace the site.
fn needs_shield(task: &Task, facts: &Facts, variable: &Variable, reason: NotPlaced) -> bool {
    let program = &facts.program;
    let contexts = || variable.objects.iter().filter_map(|&object| program.context_of_object(object));
    // It gives no slot to what only parallel code allocates.
    let is_captured = variable.is_captured(facts) && contexts().any(|context| context.level != Level::Parallel);
    let is_in_own_kernel = contexts().any(|context| context.thread.is_some() && !context.is_foreign);
    let shape = match &variable.shape {
        Ok(shape) if !shape.is_bounded => shape,
        Ok(_) | Err(Irregular::UnboundedSize) => return !AMD_HAS_DYNAMIC_ALLOCAS,
        Err(_) => return true,
    };
    let target = Target::of(Vendor::of(task.module), variable.value.function());
    // With several frees it is neither placed nor guarded when its kernel becomes SPMD.
    let is_unfit = shape.size > task.options.stack_limit.unwrap_or(STACK_BYTES).min(STACK_BYTES)
        || (is_captured && (shape.frees.len() > 1 || shape.size > target.shared_limit));
    is_unfit
        || match reason {
            NotPlaced::Recursive => is_captured || is_in_own_kernel,
            NotPlaced::OverBudget { .. } | NotPlaced::TooComplex => is_in_own_kernel,
            NotPlaced::OverStackLimit { .. } | NotPlaced::AddressSpace | NotPlaced::Atomic(_) => true,
            _ => false,
        }
}

/// An alloca can become a site if it stands in the entry block and the allocator is ready there, which in a kernel it
/// is not. Only one that a region captures is worth the heap.
pub fn can_become_site(facts: &Facts, variable: &Variable) -> bool {
    let function = variable.value.function();
    let initializes = function.instructions().any(|at| runtime::kind_of(at) == Some(Runtime::Init));
    runtime::offers_allocator(facts.program.module)
        && variable.is_captured(facts)
        && !initializes
        && variable.shape.is_ok()
        && variable.value.is(Opcode::LLVMAlloca)
}

/// An edit that keeps a site right, whatever `openmp-opt` then does with it.
pub enum Precaution {
    /// Pads it and aligns it without counting on any alignment.
    AlignFromScratch,
    /// Likewise, beyond the runtime's alignment.
    Realign,
    /// Keeps its allocator from being inlined.
    NoInline,
    /// Forbids the `tail` mark on these calls.
    NoTailCalls(Vec<Value>),
    /// Sends it to the heap if a caller of these entries leaves it no room within the limit.
    YieldToCallers { entries: Vec<Value>, limit: u64 },
}

pub(super) struct Treater<'a> {
    task: &'a Task,
    facts: &'a Facts,
    in_bare: EntitySet<InstanceId>,
    converted: EntitySet<InstanceId>,
}

impl<'a> Treater<'a> {
    pub fn new(task: &'a Task, facts: &'a Facts, modes: &Modes) -> Self {
        let program = &facts.program;
        let bare =
            program.rooted_kernels().filter(|(kernel, _)| kernel.mode == Mode::Bare && kernel.is_marked_openmp());
        Self {
            task,
            facts,
            in_bare: set_of(program.below(bare.map(|it| it.1))),
            converted: set_of(program.below(modes.parallel_roots(facts))),
        }
    }

    pub fn treat(&self, variable: &Variable, source: Source) -> Treatment {
        let Self { task, facts, .. } = *self;
        let becomes_site =
            matches!(variable.home, Home::Runtime(_)) && !variable.value.is_call() && can_become_site(facts, variable);
        let (fate, mut precautions) = (self.fate(variable, becomes_site), Vec::new());
        if fate == Fate::Visible {
            precautions.extend(before_link(task, facts, variable).into_iter().chain(yield_to_callers(facts, variable)));
        }
        let is_padded =
            precautions.iter().any(|it| matches!(it, Precaution::AlignFromScratch | Precaution::YieldToCallers { .. }));
        precautions.extend(
            variable.misaligned_shape().filter(|_| task.options.shield && !is_padded).map(|_| Precaution::Realign),
        );
        let is_obscured =
            variable.home == Home::Stack && task.options.shield && recursion::is_passed_down(facts, variable);
        Treatment { source, fate, becomes_site, is_obscured, precautions }
    }

    fn fate(&self, variable: &Variable, becomes_site: bool) -> Fate {
        let (Home::Runtime(reason), program) = (variable.home, &self.facts.program) else { return Fate::Settled };
        let is_open = if variable.value.is_call() { !is_shielded(variable.value) } else { becomes_site };
        let is_beyond_us = matches!(
            reason,
            NotPlaced::Disabled(_) | NotPlaced::Irregular(Irregular::UnclearFree | Irregular::OutlivesFunction)
        );
        // A guard hides the frees of a site from `openmp-opt`.
        let is_guarded =
            |owner| self.converted.contains(owner) && program.instances[owner].context.level == Level::Team;
        if !is_open || !self.task.options.shield || is_beyond_us {
            Fate::Settled
        } else if !variable.owners(program).any(is_guarded)
            && variable.value.is_call()
            && !needs_shield(self.task, self.facts, variable, reason)
        {
            Fate::Visible
        } else if variable.shape.is_ok()
            && !has_frames(variable.value)
            && variable.owners(program).any(|owner| self.in_bare.contains(owner))
        {
            Fate::Heap
        } else {
            Fate::Shielded
        }
    }
}

/// `openmp-opt` puts an entry's variable in shared memory, whatever its caller has there already.
fn yield_to_callers(facts: &Facts, variable: &Variable) -> Option<Precaution> {
    let (program, site) = (&facts.program, variable.value);
    let is_large = matches!(variable.home, Home::Runtime(NotPlaced::OverBudget { .. })) && variable.is_captured(facts);
    variable
        .shape
        .as_ref()
        .ok()
        .filter(|shape| is_large && shape.is_plain(site) && site.string_attribute(ROOM_MARK).is_none())?;
    let callers = program.above(variable.owners(program)).into_iter().map(|at| program.instances[at].function);
    let entries: Vec<Value> = callers.filter(|&it| is_sequential_entry(it)).collect();
    let limit = Target::of(Vendor::of(program.module), site.function()).shared_limit;
    (!entries.is_empty()).then_some(Precaution::YieldToCallers { entries, limit })
}

/// Once the link has inlined the allocator, `openmp-opt` may move the `malloc` in there to the stack. It then gives that
/// an alignment of 1, and leaves the `tail` marks on the calls that receive it.
fn before_link(task: &Task, facts: &Facts, variable: &Variable) -> Vec<Precaution> {
    let site = variable.value;
    if task.phase != Phase::Compile {
        return Vec::new();
    }
    // Padding would keep any other site out of registers. One whose address becomes a number never gets there.
    let stays_in_memory =
        matches!(variable.home, Home::Runtime(NotPlaced::UnknownCallers(_) | NotPlaced::OverDynamicStack { .. }));
    let is_at_risk = |shape: &Shape| {
        shape.size <= MAX_MALLOC_TO_STACK_BYTES
            && shape.least_alignment > 1
            && shape.is_plain(site)
            && site.promised_alignment(AttributeIndex::Return) != Some(1)
    };
    let alignment = if stays_in_memory {
        variable.shape.as_ref().is_ok_and(is_at_risk).then_some(Precaution::AlignFromScratch)
    } else {
        variable.objects.iter().any(|&object| facts.usage(object).numeric).then_some(Precaution::NoInline)
    };
    let escapes = variable.objects.iter().filter_map(|&object| facts.escape.escaped[object]);
    let calls = site.function().instructions().chain(escapes).filter(may_see_stack);
    [Precaution::NoTailCalls(calls.collect())].into_iter().chain(alignment).collect()
}
