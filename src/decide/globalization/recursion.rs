//! Keeps the first frames of a variable off the heap, where its function may run again while it is live.
//!
//! An exported function that calls another file may always be re-entered, though it seldom is. And `openmp-opt` puts a
//! variable on the stack, at any depth, if it finds that no region captures it. Only a kernel's own recursion over a
//! captured variable is left to the heap.

use super::homes::{Home, Homes, Variable};
use crate::analysis::Facts;
use crate::analysis::access::Operation;
use crate::analysis::threads::Level;
use crate::decide::reasons::NotPlaced;
use crate::decide::{Preparation, Task};
use crate::gpu::target::Vendor;
use crate::openmp::marks::has_frames;

/// What the copies of a variable that no region is known to capture may take together, and how many there may be.
const FRAMES_BYTES: u64 = 256;
const DEEP_FRAMES_BYTES: u64 = 1016;
const MAX_FRAMES: u64 = 16;

/// How many frames of the variable get a slot.
fn frame_count(facts: &Facts, variable: &Variable) -> Option<u64> {
    let (program, site) = (&facts.program, variable.value);
    (variable.home == Home::Runtime(NotPlaced::Recursive) && !has_frames(site)).then_some(())?;
    let shape = variable.shape.as_ref().ok().filter(|shape| shape.is_plain(site))?;
    let mut contexts = variable.objects.iter().filter_map(|&object| program.context_of_object(object));
    let is_compared = variable.objects.iter().any(|&object| facts.usage(object).compared);
    if variable.is_captured(facts) || (is_compared && contexts.clone().any(|context| context.level == Level::Unknown)) {
        return contexts.any(|context| context.is_foreign || context.level == Level::Unknown).then_some(1);
    }
    let mut owners = variable.owners(program);
    // Without us, a variable that no other thread sees is on the stack at any depth.
    let is_private = !variable.objects.iter().any(|&object| facts.escape.is_thread_shared(object));
    let is_deep = is_private || owners.any(|owner| program.components.cyclic.contains(owner));
    let room = if is_deep { DEEP_FRAMES_BYTES } else { FRAMES_BYTES };
    contexts.all(|context| context.is_sequential()).then(|| (room / shape.stride().max(1)).clamp(1, MAX_FRAMES))
}

/// Whether a deeper frame of the variable's own function may get its address.
pub fn is_passed_down(facts: &Facts, variable: &Variable) -> bool {
    let (program, components) = (&facts.program, &facts.program.components);
    variable.objects.iter().any(|&object| {
        let owner = program.objects[object].owner.expect("a local");
        let recurses = |operation: &&Operation| {
            operation.edges(program).any(|edge| components.of[edge.callee] == components.of[owner])
        };
        let mut passed =
            facts.operations(owner).iter().filter(recurses).flat_map(|operation| operation.passed(program));
        components.cyclic.contains(owner) && {
            let paths = facts.escape.paths_to(object);
            passed.any(|argument| paths.contains(&argument.object))
        }
    })
}

pub fn frames(task: &Task, facts: &Facts, homes: &Homes) -> Option<Preparation> {
    let is_on = task.options.shared && task.options.shield && Vendor::of(task.module).has_intrinsics();
    let framed = |variable: &Variable| {
        frame_count(facts, variable).and_then(|count| Some((variable.value, variable.shape.clone().ok()?, count)))
    };
    let wanted: Vec<_> = homes.variables.values().filter(|_| is_on).filter_map(framed).collect();
    (!wanted.is_empty()).then_some(Preparation::AddFrames(wanted))
}
