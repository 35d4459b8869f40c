//! Whether an allocation site behaves like a local variable: a bounded size, one allocation at a time, and frees
//! that belong to it alone. Only such a site can become a stack or shared variable.

use rustc_hash::FxHashSet;

use super::points_to::{InstanceId, ObjectId};
use super::{Facts, casts, range};
use crate::graph::{BlockId, reach};
use crate::ir::cfg::Cfg;
use crate::llvm::{AttributeIndex, Opcode, Value};
use crate::openmp::marks::is_fallback;

/// A run-time size only gets a slot if its bound is at most this.
pub const MAX_BOUNDED_BYTES: u64 = 16 * 1024;
/// What the runtime aligns every allocation to.
pub const RUNTIME_ALIGNMENT: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Irregular {
    UnboundedSize,
    /// A free that may also free something else, or that stands in another function.
    UnclearFree,
    /// It may still be allocated, and in use, when its function returns.
    OutlivesFunction,
    /// It may be allocated again before it is freed.
    AllocatedTwice,
    /// Its alloca has uses that only work on the stack.
    TiedToStack,
}

#[derive(Clone)]
pub struct Shape {
    pub size: u64,
    /// Whether `size` is only an upper bound.
    pub is_bounded: bool,
    pub alignment: u64,
    /// The part of that which some code is known or allowed to count on.
    pub least_alignment: u64,
    pub frees: Vec<Value>,
}

impl Shape {
    /// Whether the site has a constant size and frees that name it directly, so that it can be padded or duplicated.
    pub fn is_plain(&self, site: Value) -> bool {
        site.is(Opcode::LLVMCall)
            && site.operand(0).as_unsigned().is_some_and(|size| size < 1 << 30)
            && !self.frees.is_empty()
            && self.frees.iter().all(|free| free.is(Opcode::LLVMCall) && free.operand(0) == site)
    }

    /// The distance between the copies of a variable that several frames keep in one allocation.
    pub fn stride(&self) -> u64 {
        self.size.next_multiple_of(self.alignment.max(8))
    }
}

/// The shape of a site, or of an alloca that has to leave the stack. `objects` are its objects in all instances.
pub fn shape(facts: &Facts, variable: Value, objects: &[ObjectId]) -> Result<Shape, Irregular> {
    let used = objects.iter().map(|&object| facts.usage(object).alignment).max().unwrap_or(1);
    if !variable.is_call() {
        return alloca_shape(facts, variable, objects, used);
    }
    let constant = range::constant_size(variable);
    let bound = || {
        objects.iter().map(|&object| range::size_bound(facts, object)).try_fold(0, |most, bound| Some(bound?.max(most)))
    };
    let size =
        constant.or_else(|| bound().filter(|&bound| bound <= MAX_BOUNDED_BYTES)).ok_or(Irregular::UnboundedSize)?;

    let frees = own_frees(facts, objects)?;
    let stays_local = objects.iter().all(|&object| {
        let is_kept = facts.usage(object).returned || !facts.escape.holders[object].is_empty();
        !is_kept && !facts.escape.is_thread_shared(object) && !facts.program.objects[object].has_unknown_accesses
    });
    let extent = Extent::new(variable, &frees);
    let cfg = facts.program.cfg(variable.function());
    // In a loop, a free that goes through a phi or through memory may be that of an earlier round.
    let is_direct = |free: &Value| free.operand(0).strip_casts() == variable;
    let start = cfg.block_of(variable);
    let is_paired = is_fallback(variable);
    if !is_paired
        && cfg.repeats(start)
        && (!frees.iter().all(is_direct) || extent.reaches(&cfg, |block| block == start))
    {
        return Err(Irregular::AllocatedTwice);
    }
    if !is_paired && !stays_local && extent.outlives(&cfg) {
        return Err(Irregular::OutlivesFunction);
    }

    // Code that we cannot see may rely on what the call promises. Elsewhere the size bounds the type's alignment.
    let natural = 1 << size.trailing_zeros().min(RUNTIME_ALIGNMENT.trailing_zeros());
    let is_watched =
        objects.iter().any(|&object| facts.program.objects[object].has_unknown_accesses || facts.usage(object).numeric);
    let promised = variable.promised_alignment(AttributeIndex::Return).unwrap_or(1);
    let needed = if is_watched || promised > RUNTIME_ALIGNMENT { promised } else { 1 };
    let least_alignment = used.max(needed).min(1 << 30);
    Ok(Shape { size, is_bounded: constant.is_none(), alignment: least_alignment.max(natural), least_alignment, frees })
}

fn alloca_shape(facts: &Facts, alloca: Value, objects: &[ObjectId], used: u64) -> Result<Shape, Irregular> {
    let generic = crate::gpu::target::Vendor::of(facts.program.module).generic_address_space();
    let is_movable = alloca.is(Opcode::LLVMAlloca)
        && objects.iter().all(|&object| facts.usage(object).address_spaces.is_empty())
        && casts::can_leave_stack(alloca, facts.program.module.pointer(generic));
    if !is_movable {
        return Err(Irregular::TiedToStack);
    }
    let cfg = facts.program.cfg(alloca.function());
    if cfg.repeats(cfg.block_of(alloca)) {
        return Err(Irregular::AllocatedTwice);
    }
    let size = facts.program.module.alloca_size(alloca).ok_or(Irregular::UnboundedSize)?;
    let alignment = used.max(alloca.alignment());
    Ok(Shape { size, is_bounded: false, alignment, least_alignment: alignment, frees: Vec::new() })
}

/// The frees of the site, if in every instance they free the start of its object and nothing else.
fn own_frees(facts: &Facts, objects: &[ObjectId]) -> Result<Vec<Value>, Irregular> {
    let of = |object: ObjectId| {
        let record = &facts.program.objects[object];
        // A free of an unknown pointer may be that of any site that escaped, as one that a guard has broadcast.
        if record.escape.is_some() && facts.behaviour[record.owner.expect("a site")].frees_unknown {
            return Err(Irregular::UnclearFree);
        }
        let own = |&(instance, free): &(InstanceId, Value)| {
            let exact = matches!(facts.program.pointees(instance, free.operand(0)), [only] if only.offset() == Some(0));
            (exact && facts.program.objects[object].owner == Some(instance)).then_some(free)
        };
        facts.usage(object).frees.iter().map(own).collect::<Option<Vec<Value>>>().ok_or(Irregular::UnclearFree)
    };
    let frees = of(objects[0])?;
    objects[1..]
        .iter()
        .try_for_each(|&object| if of(object)? == frees { Ok(()) } else { Err(Irregular::UnclearFree) })?;
    Ok(frees)
}

/// The paths from an allocation on which it is not yet freed.
struct Extent {
    site: Value,
    /// Whether a free follows the allocation in its own block.
    ends_at_once: bool,
    freeing_blocks: FxHashSet<crate::llvm::Block>,
}

impl Extent {
    fn new(site: Value, frees: &[Value]) -> Self {
        let freeing_blocks: FxHashSet<_> = frees.iter().map(|free| free.block()).collect();
        let ends_at_once = freeing_blocks.contains(&site.block())
            && std::iter::successors(site.next(), |at| at.next()).any(|at| frees.contains(&at));
        Self { site, ends_at_once, freeing_blocks }
    }

    /// Whether such a path enters a block that passes the test and does not free it.
    fn reaches(&self, cfg: &Cfg, test: impl Fn(BlockId) -> bool) -> bool {
        let open = |block: &BlockId| !self.freeing_blocks.contains(&cfg.blocks[*block]);
        let after = |block: BlockId| cfg.successors[block].iter().copied().filter(open);
        !self.ends_at_once && reach(after(cfg.block_of(self.site)), after).into_iter().any(test)
    }

    fn outlives(&self, cfg: &Cfg) -> bool {
        let returns = |block: BlockId| cfg.exits.binary_search(&block).is_ok();
        // Clang frees in the block that all paths share, which spares the walk over a large function.
        let start = cfg.block_of(self.site);
        let is_freed_last =
            || cfg.exits.iter().all(|&exit| exit != start && self.freeing_blocks.contains(&cfg.blocks[exit]));
        !self.ends_at_once && !is_freed_last() && (returns(start) || self.reaches(cfg, returns))
    }
}
