//! What became of flang's loops, tasks, locks, `copyprivate`, `lastprivate` and allocators.

use super::Remark;
use crate::llvm;

fn direct(construct: &str, how: &str) -> Remark {
    Remark::passed("Expanded", format!("{construct} no longer needs the runtime: it {how}."))
}

pub(super) fn mended(what: &str) -> Remark {
    Remark::passed("Mended", format!("Mended {what}."))
}

pub fn task() -> Remark {
    direct("A task", "is a direct call")
}

pub fn lock(is_critical: bool) -> Remark {
    direct(if is_critical { "A `critical` construct" } else { "A lock" }, "is taken by an atomic instruction")
}

pub fn copy_private() -> Remark {
    direct("A `copyprivate` clause", "goes through shared memory")
}

pub fn allocation() -> Remark {
    mended("a call of `omp_alloc`, which now takes from the heap for any allocator")
}

pub fn allocated(variable: &str) -> Remark {
    let name = llvm::demangle(variable);
    mended(&format!("the private variable '{name}', which its allocator had made a global"))
}

pub fn last_private() -> Remark {
    mended("a `lastprivate` clause, whose variable all threads of a team would store")
}

pub fn array_reduction() -> Remark {
    mended("the reduction of an array, which would read other threads' copies wrongly")
}

pub fn section() -> Remark {
    mended("the reduction of an array section, whose copy had only a pointer's bytes")
}

pub fn region_record() -> Remark {
    mended("a region, whose arguments would be freed while in use or never")
}

pub fn by_value() -> Remark {
    mended("a structure argument, which would be read in the wrong address space")
}

pub fn result() -> Remark {
    mended("a returned structure, which would be written in the wrong address space")
}

pub fn constant_table() -> Remark {
    mended("a constant array, which would be read in the wrong address space")
}

pub fn teams_loop() -> Remark {
    mended("a `teams loop` construct, which would repeat some iterations and skip the others")
}

/// `depth` is the number of collapsed loops whose counters carry.
pub fn callback_loop(depth: usize) -> Remark {
    let counters =
        if depth > 1 { format!(", and carries its {depth} counters without a division") } else { String::new() };
    direct("A worksharing loop", &format!("strides over its iterations{counters}"))
}
