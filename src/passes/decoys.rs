//! Shows `openmp-opt` what it would overlook, by code that has no effect and that the optimizations after it delete.
//!
//! An indirect call gets two more, which never run:
//!
//! ```text
//! call %p(...)    =>    if %p == null or %p != %p: %unknown = call (hidden %p)(); call (%p == null ? %unknown : %p)(...)
//!                       call %p(...)
//! ```
//!
//! It folds the test only if it knows one target, and then it judges the call rightly. The first call is unknown to it from
//! the start, which keeps the kernel generic. But that call counts as an allocation, and so is dead if the second is. The
//! second claims to touch no memory, and so is dead if no target may unwind. For that question it does look at all of them.
//!
//! So a function that all threads must not run at once seems to unwind. It loses `nounwind`, and starts with empty assembly
//! that lacks the attribute too, until `instcombine` sees that it cannot throw. Its direct calls keep their promise.
//!
//! A write gets a store of no bytes. If that is guarded, the barrier behind its guard comes before the write. The load keeps
//! the two from sharing a guard.
//!
//! ```text
//! store %v, %p    =>    store [0 x i8] undef, %p; load [0 x i8], %p; store %v, %p
//! ```

use super::Job;
use super::globalization::variables::{at_entry, obscure};
use crate::decide::decoys::{Targets, judge_targets, overlooked_calls, possible_targets, unhardened_writes};
use crate::llvm::{AttributeIndex, Builder, Module, Opcode, Phase, Value};
use crate::openmp::marks::{DECOY_MARK, is_obscured};
use crate::openmp::runtime;

/// Comes just before `openmp-opt`.
pub fn prepare(job: &mut Job) -> Result<(), String> {
    let calls = if job.phase == Phase::Named { Vec::new() } else { overlooked_calls(job) };
    if !calls.is_empty() {
        flag_targets(job);
        add_calls(job, calls);
    }
    Ok(())
}

/// Comes last on the compile step, so that the decoys last until the link's `openmp-opt`.
pub fn before_link(job: &mut Job) -> Result<(), String> {
    if !runtime::is_linked(job.module) {
        flag_targets(job);
        add_stores(job);
        add_calls(job, overlooked_calls(job));
    }
    Ok(())
}

fn mark(module: Module, decoys: &[Value]) {
    decoys.iter().for_each(|decoy| decoy.set_attachment(DECOY_MARK, module.node(&[])));
}

fn add_calls(job: &mut Job, calls: Vec<Value>) {
    for call in calls {
        let mut builder = Builder::before(job.module, call);
        // AMD's vtables hold global pointers, and a call of such a null would not be undefined.
        let pointer = builder.cast_pointer(call.callee(), job.module.pointer(0));
        let is_null = builder.equal(pointer, pointer.ty().null());
        builder.when(builder.or(is_null, builder.differs(pointer, pointer)), "decoy", |builder| {
            let unknown = builder.call_as_allocator(obscure(builder, pointer));
            let target = builder.select(is_null, unknown, pointer);
            let probe = builder.call_like(call, target);
            probe.promise_no_accesses();
            let_unwind(probe);
            mark(builder.module, &[unknown, probe]);
        });
        job.edited();
    }
}

fn let_unwind(function_or_call: Value) {
    function_or_call.remove_attribute(AttributeIndex::Function, "nounwind");
}

fn flag_targets(job: &mut Job) {
    let candidates = possible_targets(job);
    if candidates.is_empty() {
        return;
    }
    let Targets { harmful, in_doubt } = judge_targets(candidates, job.facts().ok().as_deref());
    // The attributes of an `optnone` function are taken as they stand.
    for &function in harmful.iter().filter(|it| !it.has_attribute(AttributeIndex::Function, "optnone")) {
        let flag = at_entry(job.module, function).empty_assembly();
        flag.promise_no_accesses();
        ["willreturn", "nosync", "nofree"].iter().for_each(|it| flag.add_attribute(AttributeIndex::Function, it));
        mark(job.module, &[flag]);
    }
    for function_or_call in harmful.into_iter().chain(in_doubt) {
        let_unwind(function_or_call);
        job.edited();
    }
}

fn add_stores(job: &mut Job) {
    let nothing = job.module.int(8).array(0);
    for (write, address) in unhardened_writes(job) {
        let builder = Builder::before(job.module, write);
        builder.store(nothing.undef(), address, 1);
        let store = write.previous().expect("it was just built");
        mark(job.module, &[store, builder.load(nothing, address, 1)]);
        job.edited();
    }
}

/// Comes before all else, since our own analyses would take a decoy for real.
pub fn remove(job: &mut Job) {
    let is_decoy = |at: &Value| at.attachment(DECOY_MARK).is_some();
    let decoys: Vec<Value> = job.module.functions().flat_map(Value::instructions).filter(is_decoy).collect();
    for decoy in decoys {
        let target = decoy.is_call().then(|| decoy.callee());
        decoy.is_used().then(|| decoy.replace_uses(decoy.ty().undef()));
        decoy.erase();
        let is_ours = |it: &Value| it.is_instruction() && (it.is(Opcode::LLVMSelect) || is_obscured(*it));
        target.filter(|it| is_ours(it) && !it.is_used()).into_iter().for_each(Value::erase);
        job.edited();
    }
}
