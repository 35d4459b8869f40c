//! Barriers and shuffles for teams that are smaller than their block.
//!
//! In SPMD mode the runtime's barrier waits for the whole block, also in a nested region or under `num_threads`. In
//! generic mode it asks for no waves at all if the team is one thread, and on AMD waits for ever.
//!
//! ```text
//! __kmpc_barrier()    =>    if team size > 1:
//!                               if team size < block size and armed: count arrivals in shared memory
//!                               else: __kmpc_barrier()
//! ```
//!
//! The code that opens a region *arms* the counter: it zeroes it and stores a key beside it. A kernel that was built
//! without the plugin does neither, and so gets the runtime's barrier as before.

use super::Mender;
use crate::decide::shared_use::Scratch;
use crate::gpu::target::{SHARED_ADDRESS_SPACE, Target, Vendor};
use crate::llvm::{Builder, Linkage, Value};
use crate::openmp::calls::Shuffle;
use crate::passes::globalization::variables::obscure;

const KEY: i64 = 0x5be7_0c31_9d4a_e862;
/// The counter holds the arrivals below this value, and the number of completed barriers above.
const ROUND: i64 = 1 << 16;

impl Mender {
    /// The addresses of the key and the counter, which all files share.
    fn team_barrier(self) -> (Value, Value) {
        let (name, ty) = (Scratch::TeamBarrier.symbol(), self.module.int(8).array(Scratch::TeamBarrier.size()));
        let state = self.module.global(&name).filter(|known| known.is_global_variable() && known.value_type() == ty);
        let state = state.unwrap_or_else(|| {
            let state = self.module.add_variable(&name, ty.undef(), SHARED_ADDRESS_SPACE, Linkage::LLVMWeakAnyLinkage);
            state.set_alignment(8);
            state
        });
        (state, state.constant_offset(8))
    }

    /// In SPMD mode all threads store the same values, and the barrier that starts the region orders their last stores.
    pub fn arm(self, fork: Value) {
        let ((key, counter), long, scope) = (self.team_barrier(), self.module.int(64), self.hardware.block_scope());
        let before = Builder::before(self.module, fork);
        before.atomic_store(before.i32(0), counter, scope);
        // `openmp-opt` would take the key for the value of bytes that nothing has written, as in an unarmed kernel.
        before.atomic_store(long.constant(KEY), obscure(&before, key), scope);
        self.around(fork).atomic_store(long.constant(0), key, scope);
    }

    pub fn barrier(self, call: Value) {
        if call.is_used() {
            call.replace_uses(call.ty().constant(0));
        }
        let (mut builder, (key, counter), long) = (self.around(call), self.team_barrier(), self.module.int(64));
        let (size, no) = (self.queries.team_size(&builder), self.module.int(1).constant(0));
        builder.when(builder.less(builder.i32(1), size, false), "barrier", |builder| {
            let is_armed = |builder: &mut Builder| {
                let stored = builder.freeze(builder.atomic_load(long, key, self.hardware.block_scope()));
                builder.equal(stored, long.constant(KEY))
            };
            let is_partial = builder.less(size, self.hardware.block_size(builder), false);
            let counts = builder.when_or(is_partial, "barrier.partial", is_armed, no);
            builder.when(counts, "barrier.count", |builder| self.count_arrivals(builder, counter, size));
            builder.when(builder.not(counts), "barrier.runtime", |builder| {
                builder.take(call);
            });
        });
    }

    /// No thread branches apart before it waits, as lanes that run in lockstep could then wait for each other.
    fn count_arrivals(self, builder: &mut Builder, counter: Value, size: Value) {
        let (scope, one, zero) = (self.hardware.block_scope(), builder.i32(1), builder.i32(0));
        let round_of = |builder: &Builder, count: Value| builder.and(count, builder.i32(-ROUND));
        self.hardware.fence(builder, false);
        let before = builder.atomic_add(counter, one, scope);
        let is_last = builder.equal(builder.add(builder.and(before, builder.i32(ROUND - 1)), one), size);
        builder.atomic_add(counter, builder.select(is_last, builder.sub(builder.i32(ROUND), size), zero), scope);
        let round = round_of(builder, before);
        builder.repeat(zero, "barrier.wait", |builder, _| {
            let now = builder.atomic_load(one.ty(), counter, scope);
            (zero, builder.equal(round_of(builder, now), round))
        });
        self.hardware.fence(builder, true);
    }

    /// The runtime's shuffle names all lanes of a warp, and on NVIDIA waits for those that the team left out.
    pub fn shuffle(self, call: Value) {
        let builder = Builder::before(self.module, call);
        let warp = builder.i32(Target::of(Vendor::of(self.module), call.function()).wave_size.into());
        let [delta, width] = [Shuffle(call).delta(), Shuffle(call).width()].map(|operand| builder.resize(operand, 32));
        let thread = self.hardware.thread(&builder);
        let lane = builder.rem(thread, warp, false);
        let lanes = builder.min(builder.sub(self.queries.team_size(&builder), builder.sub(thread, lane)), warp);
        call.replace_and_erase(self.hardware.shuffle_down(
            &builder,
            Shuffle(call).value(),
            [delta, width, lane, lanes],
        ));
    }
}
