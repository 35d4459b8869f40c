//! Lets the threads of each block share the iterations of a `distribute` loop.
//!
//! ```text
//! if thread == 0:                                  if thread < busy:
//!     for (i = lower; i <= upper; i += 1)    =>        for (i = team * busy + thread; i <= last; i += teams * busy)
//!     reduce(teams)                                combine the threads' results; reduce(teams)
//! ```

use super::stride::Stride;
use crate::decide::shared_arrays::NAME;
use crate::decide::spreading::Spreading;
use crate::gpu::hardware::Hardware;
use crate::gpu::target::MAX_THREADS;
use crate::ir::calls::{sole_call, sole_callers};
use crate::llvm::{Builder, Module, Value};
use crate::openmp::calls::StaticInit;
use crate::openmp::marks::SPREAD_ATTRIBUTE;
use crate::passes::functions::allow_synchronization;
use crate::passes::globalization::variables::{add_shared, at_entry};
use crate::passes::spmd::make_spmd;
use crate::passes::teams_reduction::{Records, natural_alignment};
use crate::passes::variable::{Variable, bits, load, store};

/// With more teams than this, a round of whole blocks would pass 2 to the 31 iterations.
const MAX_TEAMS: i64 = (1 << 31) / MAX_THREADS as i64;

/// How many threads of each team take part. That is few enough to use about half of the teams or more, and costs no
/// division. With a team for each iteration it is one, as it is in a launch of one team.
fn busy_threads(builder: &Builder, span: Value, teams: Value, is_short: Value) -> Value {
    let (wide, int) = (|value| builder.resize(value, bits(span)), teams.ty());
    let zeros = builder.call_named("llvm.ctlz.i32", int, &[teams, builder.module.int(1).constant(1)]);
    let share = builder.lshr(span, wide(builder.sub(builder.i32(31), zeros)));
    let size = Hardware::new(builder.module).block_size(builder);
    let others = builder.resize(builder.min(share, wide(builder.sub(size, builder.i32(1)))), 32);
    let has_usual_teams = builder.less(builder.sub(teams, builder.i32(2)), builder.i32(MAX_TEAMS - 2), false);
    let is_spread = builder.and(has_usual_teams, builder.not(is_short));
    builder.select(is_spread, builder.add(others, builder.i32(1)), builder.i32(1))
}

pub fn apply(module: Module, Spreading { kernel, test, shared, control, nest, reduction }: &Spreading) {
    let hardware = Hardware::new(module);
    let (mut builder, block) = (Builder::after(module, shared.init), shared.init.block());
    let [lower, last] = [shared.lower, shared.upper].map(|address| load(&builder, shared.index_type, address));
    let (thread, teams, span) = (hardware.thread(&builder), hardware.block_count(&builder), builder.sub(last, lower));
    // Clang's own loop may still advance its bounds, and branch on them.
    store(&builder, shared.index_type.constant(0), StaticInit(shared.init).stride());
    // A thread may skip the rest, and then none of its block has a result but the first.
    let count = reduction.map(|_| Variable::holding(&at_entry(module, builder.function()), builder.i32(1)));
    // Up to some thousand iterations a launch has a team for each, and only the first thread of a block has work.
    let is_short = builder.less(span, builder.resize(teams, bits(span)), false);
    let asks = builder.or(builder.not(is_short), builder.equal(thread, builder.i32(0)));
    let asking = builder.split("spread.size");
    builder.branch_if(block, asks, asking, control.exit);

    let busy = busy_threads(&builder, span, teams, is_short);
    let start = builder.mul(hardware.block(&builder), busy);
    let [start, offset] = [start, builder.add(start, thread)].map(|it| builder.resize(it, bits(last)));
    // In an empty nest the span is -1, also as an unsigned number.
    let has_iteration = builder.less(offset, builder.add(span, span.ty().constant(1)), shared.is_signed);
    let enters = builder.and(builder.less(thread, busy, false), has_iteration);
    count.inspect(|count| count.set(&builder, busy));

    let entered = builder.split("spread");
    builder.branch_if(asking, enters, entered, control.exit);
    let (first, base) = (builder.add(lower, offset), builder.add(lower, start));
    let stride = Stride { first, step: builder.mul(teams, busy), last, enters, base };
    stride.drive_iterations(&mut builder, shared, control, nest.as_ref(), last);

    if let Some(((call, bytes), count)) = reduction.zip(count) {
        let buffer = add_shared(module, NAME, bytes, natural_alignment(call.record_bytes()));
        let (records, mut builder) =
            (Records { call, buffer: buffer.constant_cast(call.list().ty()) }, Builder::before(module, call.0));
        let (count, thread) = (count.get(&builder), hardware.thread(&builder));
        let has_several = builder.less(builder.i32(1), count, false);
        builder.when(builder.and(has_several, builder.less(thread, count, false)), "reduce.own", |builder| {
            records.call(builder, call.at().copy_to_buffer, thread, call.list())
        });
        // Even an idle thread's initializer may read the original, which must not have the result by then.
        hardware.barrier(&builder, true);
        builder.when(has_several, "reduce.threads", |builder| records.fold(builder, count, call.list(), true));
    }
    make_spmd(module, kernel, *test, false);
    kernel.function.set_string_attribute(SPREAD_ATTRIBUTE, "");
    for function in sole_callers(shared.init.function()) {
        [Some(function), sole_call(function)].into_iter().flatten().for_each(allow_synchronization);
    }
    shared.init.erase();
}
