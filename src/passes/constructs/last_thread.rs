//! Lets only the thread that has a combined construct's last value store it.
//!
//! ```text
//! region: if is_last: team's x = own x    =>    region: if is_last: { last = thread; team's x = own x }
//! if is_last: original = team's x         =>    if is_last and last == thread: original = team's x
//! ```

use crate::decide::constructs::Editable;
use crate::decide::constructs::last_thread::{LastThread, find};
use crate::decide::shared_use::Scratch;
use crate::gpu::hardware::Hardware;
use crate::llvm::Builder;
use crate::openmp::marks::LAST_THREAD_MARK;
use crate::passes::functions::allow_synchronization;
use crate::passes::globalization::variables::{obscure, scratch};
use crate::passes::variable::{load, store};
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let (module, all) = (code.task.module, find(code));
    let (hardware, no) = (Hardware::new(module), module.int(32).constant(0));
    for LastThread { forks, in_regions, in_team } in &all {
        let last = scratch(module, Scratch::LastThread);
        remarks.at(forks[0], remark::last_private);
        forks.iter().for_each(|fork| fork.set_string_attribute(LAST_THREAD_MARK, ""));
        in_regions.iter().chain(in_team).for_each(|test| allow_synchronization(test.function()));
        for &test in in_regions {
            let mut builder = Builder::after(module, test);
            // `openmp-opt` would take the only id that is stored for each reader's own.
            builder.when(builder.differs(test, no), "last.note", |builder| {
                store(builder, hardware.thread(builder), obscure(builder, last.constant_cast(module.pointer(0))))
            });
        }
        for &test in in_team {
            let (uses, mut builder) = (Vec::from_iter(test.uses()), Builder::after(module, test));
            let is_own = |builder: &mut Builder| {
                builder.resize(builder.equal(load(builder, no.ty(), last), hardware.thread(builder)), 32)
            };
            let has_value = builder.when_or(builder.differs(test, no), "last.team", is_own, no);
            uses.into_iter().for_each(|(user, operand)| user.set_operand(operand, has_value));
        }
    }
    !all.is_empty()
}
