//! What became of flang's loops, tasks, locks, `copyprivate`, `lastprivate` and allocators.

use super::Remark;
use crate::llvm;

fn direct(construct: &str, how: &str) -> Remark {
    Remark::passed("Expanded", format!("{construct} no longer needs the runtime: it {how}."))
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
    Remark::passed("Mended", "Mended a call of `omp_alloc`, which now takes from the heap for any allocator.".into())
}

pub fn allocated(variable: &str) -> Remark {
    let name = llvm::demangle(variable);
    Remark::passed("Mended", format!("Mended the private variable '{name}', which its allocator had made a global."))
}

pub fn last_private() -> Remark {
    Remark::passed("Mended", "Mended a `lastprivate` clause, whose variable all threads of a team would store.".into())
}

pub fn array_reduction() -> Remark {
    Remark::passed("Mended", "Mended the reduction of an array, which would read other threads' copies wrongly.".into())
}

pub fn section() -> Remark {
    Remark::passed("Mended", "Mended the reduction of an array section, whose copy had only a pointer's bytes.".into())
}

pub fn region_record() -> Remark {
    Remark::passed("Mended", "Mended a region, whose arguments would be freed while in use or never.".into())
}

pub fn by_value() -> Remark {
    Remark::passed("Mended", "Mended a structure argument, which would be read in the wrong address space.".into())
}

pub fn constant_table() -> Remark {
    Remark::passed("Mended", "Mended a constant array, which would be read in the wrong address space.".into())
}

pub fn teams_loop() -> Remark {
    Remark::passed(
        "Mended",
        "Mended a `teams loop` construct, which would repeat some iterations and skip the others.".into(),
    )
}

/// `depth` is the number of collapsed loops whose counters carry.
pub fn callback_loop(depth: usize) -> Remark {
    let counters =
        if depth > 1 { format!(", and carries its {depth} counters without a division") } else { String::new() };
    direct("A worksharing loop", &format!("strides over its iterations{counters}"))
}
