//! `copyprivate`, which the device runtime lacks.
//!
//! ```text
//! copyprivate(own, copy, is_source)    =>    if team size > 1:
//!                                                if is_source: copy(shared, own)
//!                                                barrier
//!                                                if !is_source: copy(own, shared)
//!                                                barrier
//! ```

use crate::decide::constructs::Editable;
use crate::decide::constructs::copy_private::{Broadcast, find};
use crate::llvm::{Builder, Module, Value};
use crate::openmp::abi;
use crate::openmp::pointer_array::SLOT_BYTES;
use crate::passes::globalization::variables::{add_shared, at_entry, obscure};
use crate::passes::mend::queries::Queries;
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let all = if abi::can_query(code.task.module) { find(code) } else { Vec::new() };
    for broadcast in &all {
        remarks.at(broadcast.call.0, remark::copy_private);
        replace(code.task.module, broadcast);
    }
    !all.is_empty()
}

/// The list of the variables' places in shared memory. The last barrier of one construct frees those for the next.
fn shared_list(builder: &Builder, broadcast: &Broadcast) -> Value {
    let (module, pointer, Broadcast { offsets, bytes, alignment, .. }) =
        (builder.module, broadcast.call.list().ty(), broadcast);
    let name = format!("__offload_copyprivate_{bytes}_{alignment}");
    let shared = module.global(&name).unwrap_or_else(|| add_shared(module, &name, *bytes, *alignment));
    let list = at_entry(module, builder.function()).alloca(pointer.array(offsets.len() as u64), 8);
    // `openmp-opt` would take the only value that is stored for each reader's own.
    let start = obscure(builder, shared.constant_cast(pointer));
    for (&offset, slot) in offsets.iter().zip(0..) {
        builder.store(
            builder.offset(start, builder.i32(offset as i64)),
            builder.offset(list, builder.i32(slot * SLOT_BYTES)),
            8,
        );
    }
    builder.cast_pointer(list, pointer)
}

fn replace(module: Module, broadcast @ &Broadcast { call, copy, .. }: &Broadcast) {
    let mut builder = Builder::before(module, call.0);
    let queries = Queries::new(module);
    let has_others = builder.less(builder.i32(1), queries.team_size(&builder), false);
    builder.when(has_others, "copyprivate", |builder| {
        let (own, shared) = (call.list(), shared_list(builder, broadcast));
        let is_source = builder.differs(call.is_source(), builder.i32(0));
        builder.when(is_source, "copyprivate.send", |builder| _ = builder.call(copy, &[shared, own]));
        queries.team_barrier(builder);
        builder.when(builder.not(is_source), "copyprivate.receive", |builder| _ = builder.call(copy, &[own, shared]));
        queries.team_barrier(builder);
    });
    call.0.erase();
}
