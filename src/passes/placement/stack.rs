//! Keeps every call path within the stack limit. Small variables are admitted first, and callers before callees.

use rustc_hash::FxHashMap;

use crate::{
    analysis::{
        Facts,
        program::{Instance, ObjectId, Program},
    },
    gpu::target::STACK_BYTES,
    llvm::{Opcode, Slot},
    remark::variables::Refusal,
    rewrite::variables::STACK_MARK,
};

const SMALL_BYTES: u64 = 256;
/// How many frames a recursive function counts for.
pub const RECURSION_DEPTH: u64 = 16;

/// The bytes of a frame or a path: all of them, which the back end limits, and those that we moved there, which
/// `stack-limit` does.
#[derive(Clone, Copy, Default)]
struct Bytes {
    all: u64,
    moved: u64,
}

impl Bytes {
    fn plus(self, other: Self) -> Self {
        Self { all: self.all.saturating_add(other.all), moved: self.moved.saturating_add(other.moved) }
    }

    fn max(self, other: Self) -> Self {
        Self { all: self.all.max(other.all), moved: self.moved.max(other.moved) }
    }
}

fn frame(program: &Program, instance: &Instance, copies: u64, finds_marks: bool) -> Bytes {
    let allocas = instance
        .function
        .entry_block()
        .instructions()
        .take_while(|_| finds_marks)
        .filter(|at| at.is(Opcode::LLVMAlloca));
    let moved = allocas
        .filter(|alloca| alloca.attachment(STACK_MARK).is_some())
        .filter_map(|alloca| program.module.alloca_size(alloca));
    Bytes {
        all: instance.body.frame_bytes.saturating_mul(copies),
        moved: moved.fold(0, u64::saturating_add).saturating_mul(copies),
    }
}

/// Those of the sites, given with their sizes, that do not fit.
pub fn over_limit(facts: &Facts, option: Option<u64>, sites: &[(ObjectId, u64)]) -> Vec<(ObjectId, Refusal)> {
    let (program, components) = (&facts.program, &facts.program.components);
    let copies = |component: usize| {
        if components.cyclic.contains(components.members[component][0]) { RECURSION_DEPTH } else { 1 }
    };
    let mut frames = vec![Bytes::default(); components.members.len()];
    for (instance, record) in program.instances.iter().enumerate().filter(|_| !sites.is_empty()) {
        let component = components.of[instance];
        frames[component] = frames[component].plus(frame(program, record, copies(component), option.is_some()));
    }
    let mut waiting: FxHashMap<usize, Vec<(ObjectId, u64)>> = FxHashMap::default();
    for &(object, size) in sites {
        waiting.entry(components.of[program.objects[object].owner.expect("a site")]).or_default().push((object, size));
    }
    waiting.values_mut().for_each(|sites| sites.sort_by_key(|site| site.1));
    let callees = |component: usize| {
        let edges = components.members[component].iter().flat_map(|&instance| program.outgoing(instance));
        edges.map(|edge| components.of[edge.callee]).filter(move |&callee| callee != component)
    };

    let limit = option.unwrap_or(STACK_BYTES).min(STACK_BYTES);
    // At -O0 nothing lets the frames of inlined siblings share bytes, so theirs count on every path.
    let times_inlined = |object: ObjectId| {
        let owner = program.objects[object].owner.expect("a site");
        let has =
            |instance: usize, attribute| program.instances[instance].function.has_attribute(Slot::Function, attribute);
        let is_inlined = has(owner, "alwaysinline") && program.incoming(owner).any(|edge| has(edge.caller, "optnone"));
        if is_inlined { program.incoming(owner).count() as u64 } else { 0 }
    };
    let (mut refused, mut inlined, mut deepest) = (Vec::new(), 0u64, 0);
    for is_small in [true, false] {
        let mut below = vec![Bytes::default(); frames.len()];
        for component in 0..frames.len() {
            below[component] =
                callees(component).fold(Bytes::default(), |most, callee| most.max(below[callee].plus(frames[callee])));
        }
        let mut above = vec![Bytes::default(); frames.len()];
        for component in (0..frames.len()).rev() {
            for &(object, size) in
                waiting.get(&component).into_iter().flatten().filter(|site| (site.1 <= SMALL_BYTES) == is_small)
            {
                let (bytes, times) = (size.saturating_mul(copies(component)), times_inlined(object));
                let grown = frames[component].plus(Bytes { all: if times == 0 { bytes } else { 0 }, moved: bytes });
                let with_inlined = inlined.saturating_add(bytes.saturating_mul(times));
                let path = above[component].plus(grown).plus(below[component]);
                let longest = if times == 0 { path.all } else { path.all.max(deepest) };
                if longest.saturating_add(with_inlined) <= STACK_BYTES && path.moved <= limit {
                    (frames[component], inlined, deepest) = (grown, with_inlined, deepest.max(path.all));
                } else {
                    let limit = if path.moved > limit { limit } else { STACK_BYTES };
                    refused.push((object, Refusal::OverStackLimit { size, limit }));
                }
            }
            let through = above[component].plus(frames[component]);
            callees(component).for_each(|callee| above[callee] = above[callee].max(through));
        }
    }
    refused
}
