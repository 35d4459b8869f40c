//! Keeps `openmp-opt` from overlooking an indirect call whose targets it does not know.
//!
//! ```text
//! call %pointer(...)    =>    if %pointer == null: call (hidden %pointer)(); call %pointer(...)
//! ```
//!
//! The new call never runs. It is dead to `openmp-opt` for as long as that knows each target to be a function, and
//! otherwise it is a call that is unknown from the start. The optimizations that follow delete it.

use super::Job;
use super::globalization::variables::obscure;
use crate::decide::indirect_calls::overlooked;
use crate::llvm::{Builder, Phase, Value};
use crate::openmp::marks::DECOY_MARK;
use crate::openmp::runtime;

/// Comes just before `openmp-opt`.
pub fn prepare(job: &mut Job) -> Result<(), String> {
    (job.phase != Phase::Named).then(|| add_decoys(job));
    Ok(())
}

/// Comes last on the compile step, so that the decoys last until the link's `openmp-opt`.
pub fn before_link(job: &mut Job) -> Result<(), String> {
    (!runtime::is_linked(job.module)).then(|| add_decoys(job));
    Ok(())
}

fn add_decoys(job: &mut Job) {
    for call in overlooked(job) {
        let (mut builder, pointer) = (Builder::before(job.module, call), call.callee());
        builder.when(builder.equal(pointer, pointer.ty().null()), "decoy", |builder| {
            builder.call_pointer(obscure(builder, pointer)).set_attachment(DECOY_MARK, builder.module.node(&[]));
        });
        job.edited();
    }
}

/// Comes before all else, since our own analyses would take a decoy for a real call.
pub fn remove_decoys(job: &mut Job) {
    let is_decoy = |at: &Value| at.is_indirect_call() && at.attachment(DECOY_MARK).is_some();
    for decoy in job.module.functions().flat_map(Value::instructions).filter(is_decoy).collect::<Vec<_>>() {
        let hidden = decoy.callee();
        decoy.erase();
        (hidden.is_instruction() && !hidden.is_used()).then(|| hidden.erase());
        job.edited();
    }
}
