//! Regions that all threads of an SPMD kernel open where one thread was meant to.
//!
//! If a region's `if` clause is false, or any thread has had a task or a nested region before, the runtime lets each
//! arriving thread run the region alone, with no barrier around it. In the second case the region goes through this function:
//!
//! ```text
//! region.once(...):    if SPMD and serialized: barrier
//!                      if generic or OpenMP's thread number == the hardware's: region(...)
//!                      if SPMD and serialized: barrier
//! ```

use super::Mender;
use super::queries::Queries;
use crate::llvm::{Builder, Module, Value};
use crate::openmp::calls::Fork;
use crate::openmp::marks::SERIAL_IF_NESTED_MARK;
use crate::passes::functions::define_like;

impl Mender {
    /// A team of one runs the region once, and gives no thread a state of its own.
    pub fn condition_as_team_size(self, fork: Value, only_in_spmd: bool) {
        let builder = Builder::before(self.module, fork);
        let is_serial = builder.equal(Fork(fork).condition(), builder.i32(0));
        let size = builder.select(is_serial, builder.i32(1), Fork(fork).num_threads());
        fork.set_operand(Fork::NUM_THREADS, size);
        let mut condition = builder.i32(1);
        if only_in_spmd {
            condition = builder.select(self.queries.is_spmd(&builder), condition, Fork(fork).condition());
            self.around(fork);
        }
        fork.set_operand(Fork::CONDITION, condition);
    }

    /// The fork must stand outside any region, and name a function that returns nothing.
    pub fn run_once(self, fork: Value) {
        let (operand, queries) = (fork.operand(Fork::REGION), self.queries);
        let region = operand.strip_casts();
        let once = region.declare_like(&format!("{}.once", region.name()));
        define_like(region, once, |body| {
            let is_spmd = queries.is_spmd(body);
            let is_serialized = body.and(is_spmd, body.not(queries.is_active(body)));
            body.when(is_serialized, "serialized", |body| queries.spmd_barrier(body));
            let is_spare = body.and(is_spmd, body.differs(queries.thread_number(body), self.hardware.thread(body)));
            body.when(body.not(is_spare), "region", |body| {
                body.forward(region);
            });
            body.when(is_serialized, "serialized", |body| queries.spmd_barrier(body));
            None
        });
        once.make_internal();
        fork.set_operand(Fork::REGION, once.constant_cast(operand.ty()));
        self.around(fork);
    }

    /// Mends `omp_in_parallel` or `omp_get_active_level`: in SPMD mode the runtime counts a team of one as active.
    pub fn active_level(self, call: Value) {
        let (builder, uses) = (self.around(call), call.uses().collect::<Vec<_>>());
        let has_others = builder.less(builder.i32(1), self.queries.outermost_size(&builder), true);
        let level = builder.select(has_others, call, builder.i32(0));
        uses.into_iter().for_each(|(user, operand)| user.set_operand(operand, level));
    }
}

/// Gives a region a condition that is false inside another.
pub fn serialize(module: Module, fork: Value, is_always_nested: bool) {
    let builder = Builder::before(module, fork);
    let is_outermost = || builder.equal(Queries::new(module).level(&builder), builder.i32(0));
    let condition = if is_always_nested {
        builder.i32(0)
    } else {
        builder.select(is_outermost(), Fork(fork).condition(), builder.i32(0))
    };
    fork.set_operand(Fork::CONDITION, condition);
    fork.set_string_attribute(SERIAL_IF_NESTED_MARK, "");
}

/// Gives a fork without a clause the size that the runtime would look up.
pub fn name_size(fork: Value) {
    let module = fork.function().module();
    fork.set_operand(Fork::NUM_THREADS, Queries::new(module).max_threads(&Builder::before(module, fork)));
}
