//! The attributes, metadata and names by which a later run knows what an earlier one did. Users keep compiled objects, so
//! none of these may change.

use crate::llvm::{AttributeIndex, Value};

/// The attribute of the harmless call by which we keep `openmp-opt` from converting a kernel.
pub const GENERIC_MARKER: &str = "offload-keep-generic";

pub fn is_generic_marker(instruction: Value) -> bool {
    instruction.is_call() && instruction.string_attribute(GENERIC_MARKER).is_some()
}

/// The attribute of the functions with which a kernel finds out that `openmp-opt` has given up on it, and starts again.
pub const RESTART_MARK: &str = "offload-restart";

/// The metadata of an instruction that has no effect, and is only there for `openmp-opt` to see.
pub const DECOY_MARK: &str = "offload.decoy";

/// The attribute of the calls that a mend has made or replaced, so that a later run leaves them alone.
pub const MENDED_MARK: &str = "offload-mended";

/// The attribute of an allocation of ours that only runs under a condition, and is freed under the same one.
pub const FALLBACK_MARK: &str = "offload-fallback";

pub fn is_fallback(value: Value) -> bool {
    value.is_call() && value.string_attribute(FALLBACK_MARK).is_some()
}

/// Starts the symbol through which the sequential code of a generic kernel calls a function of another file.
pub const SEQUENTIAL_PREFIX: &str = "__offload_sequential_";

/// Whether this is the definition behind such a symbol, and not the caller's weak stand-in for it.
pub fn is_sequential_entry(function: Value) -> bool {
    !function.is_local() && function.has_exact_definition() && function.name().starts_with(SEQUENTIAL_PREFIX)
}

/// Starts the names of the variables that hide an allocation's size from `openmp-opt`.
pub const OPAQUE_SIZE_PREFIX: &str = "__offload_opaque_size_";

/// Starts the names of the shared variables that do the runtime's work in our code.
pub const SCRATCH_PREFIX: &str = "__offload_scratch_";

/// Metadata on the shared variables that we made, so that a later run counts them against `shared-limit`.
pub const SHARED_MARK: &str = "offload.slot";

/// Likewise on allocas, for `stack-limit` and for the frames that inlining adds up.
pub const STACK_MARK: &str = "offload.stack";

/// Likewise on the allocas that count against the stack of a kernel with recursion or an indirect call.
pub const DYNAMIC_STACK_MARK: &str = "offload.dynamic_stack";

/// Metadata on the calls that hide an address from `openmp-opt`. `llvm/shim/register.cpp` reads it too.
pub const OBSCURE_MARK: &str = "offload.obscure";

/// A second mark on those that are only needed while a call takes their result.
pub const ARGUMENT_MARK: &str = "offload.argument";

pub fn is_obscured(address: Value) -> bool {
    address.is_call() && address.attachment(OBSCURE_MARK).is_some()
}

/// Marks a site that asks for more bytes than its variable has, so as to align it.
pub const PADDED_MARK: &str = "offload-padded";

pub fn is_padded(site: Value) -> bool {
    site.string_attribute(PADDED_MARK).is_some()
}

/// Whether the value is a shared variable of ours.
pub fn is_placed(value: Value) -> bool {
    value.is_global_variable() && value.attachment(SHARED_MARK).is_some()
}

/// Whether it is one that holds several of the program's.
pub fn is_pooled(value: Value) -> bool {
    is_placed(value) && value.attachment(SHARED_MARK).is_some_and(|note| note.node_operands().len() > 1)
}

pub fn is_shielded(site: Value) -> bool {
    site.has_attribute(AttributeIndex::Function, "nobuiltin") && site.operand(0).as_int().is_none()
}

/// Marks an allocation that counts its frames.
pub const FRAMES_MARK: &str = "offload-frames";

/// Whether the value is either of the two allocations.
pub fn has_frames(value: Value) -> bool {
    value.is_call() && value.string_attribute(FRAMES_MARK).is_some()
}

/// Whether the value is the allocation that all frames may share.
pub fn is_frame_store(value: Value) -> bool {
    has_frames(value) && !is_shielded(value)
}

/// Metadata on an atomic update that only runs where its address is not on the stack.
pub const OFF_STACK_MARK: &str = "offload.off_stack";

pub fn avoids_stack(update: Value) -> bool {
    update.attachment(OFF_STACK_MARK).is_some()
}

/// Metadata on an indirect call: the functions that it no longer reaches, as direct calls before it take their place.
pub const PROMOTED_MARK: &str = "offload.promoted";

/// The attribute of a teams reduction to which only the first so many teams bring anything.
pub const BUSY_TEAMS_MARK: &str = "offload-busy-teams";

/// Marks a converted kernel in which each thread runs the sequential code for iterations of its own.
pub const SPREAD_ATTRIBUTE: &str = "offload-spread";

/// Marks a kernel whose sequential code we guarded.
pub const CONVERTED_ATTRIBUTE: &str = "offload-spmd";

/// The function through which hardened code makes the threads meet, should it run in SPMD mode.
pub const SPMD_BARRIER: &str = "__offload_barrier_if_spmd";

/// The attribute of a function whose `noinline` a pass in `llvm/shim/register.cpp` removes when the compile step ends.
pub const INLINE_AT_LINK_MARK: &str = "offload-inline-at-link";

pub fn is_spmd_barrier(instruction: Value) -> bool {
    instruction.direct_callee().is_some_and(|callee| callee.name() == SPMD_BARRIER)
}

/// Starts the names of the variables through which the link tells whether a variable fits beside its callers'.
pub const ROOM_PREFIX: &str = "__offload_room_";
/// The attribute of a site that asks those variables.
pub const ROOM_MARK: &str = "offload-room";
/// The attribute of a fork whose condition is false inside another region.
pub const SERIAL_IF_NESTED_MARK: &str = "offload-serial-if-nested";

/// The attribute of a combined construct's fork whose threads note which of them ran the last iteration.
pub const LAST_THREAD_MARK: &str = "offload-last-thread";

/// Whether the variable is one of ours that nothing writes, though LLVM must not know that.
pub fn is_link_time_constant(variable: Value) -> bool {
    [OPAQUE_SIZE_PREFIX, ROOM_PREFIX].iter().any(|prefix| variable.name().starts_with(prefix))
}

/// The calls in a function that keep `openmp-opt` from converting the kernels that run it.
pub fn generic_markers(function: Value) -> Vec<Value> {
    function.instructions().filter(|&at| is_generic_marker(at) && !at.is_used()).collect()
}

/// Whether a function can have a symbol with `SEQUENTIAL_PREFIX`. A name that starts with the byte 1 is spelt for the assembler.
pub fn can_have_entry(function: Value) -> bool {
    let name = function.name();
    !function.value_type().is_variadic()
        && ![SEQUENTIAL_PREFIX, "llvm."].iter().any(|prefix| name.starts_with(prefix))
        && !name.contains(['\u{1}', '\0'])
}
