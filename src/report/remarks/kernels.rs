//! What became of a kernel's mode, launch bound and runtime calls.

use super::{Remark, bytes, describe};
use crate::decide::reasons::{NotConverted, NotLowered};
use crate::llvm::Value;
use crate::openmp::conformance::Mismatch;

impl NotConverted {
    pub fn instruction(self) -> Option<Value> {
        use NotConverted::*;
        match self {
            UnknownCallee(at) | PerThread(at) | ThreadState(at) | Indirect(at) | PartialTeam(at) | Serialized(at)
            | Unguardable(at) => Some(at),
            SharedCode(_) | PrivateVariable(_) | UnusualEntry | Unsupported | TooComplex => None,
        }
    }

    pub fn explain(self) -> String {
        match self {
            NotConverted::UnknownCallee(at) => format!(
                "{} runs code that is not in this module. Load the plugin at link time too, or mark the callee \
                 `[[omp::assume(\"omp_no_openmp\")]]` or `[[omp::assume(\"ompx_spmd_amenable\")]]`",
                describe(at)
            ),
            NotConverted::PerThread(at) => {
                format!("{} in its sequential code depends on the hardware thread", describe(at))
            }
            NotConverted::ThreadState(at) => {
                format!(
                    "{} gives a thread its own OpenMP state, after which every thread would run each region alone; and \
                     this kernel keeps the runtime",
                    describe(at)
                )
            }
            NotConverted::Indirect(at) => format!("{} may open a region or wait at a barrier", describe(at)),
            NotConverted::PartialTeam(at) => format!(
                "{} opens a region that may get only some threads, and that runs code which is not in this module. \
                 Load the plugin at link time too",
                describe(at)
            ),
            NotConverted::Serialized(at) => format!(
                "{} opens a region with a task or a nested region, after which the runtime serializes every region; and \
                 this kernel keeps the runtime",
                describe(at)
            ),
            NotConverted::Unguardable(at) => format!("{} can run neither on one thread nor on all", describe(at)),
            NotConverted::SharedCode(function) => {
                format!("{} also serves other code, and could not be copied", describe(function))
            }
            NotConverted::PrivateVariable(at) => {
                format!("{} would have to move to shared memory, and cannot", describe(at))
            }
            NotConverted::UnusualEntry => "it does not start as the kernels of clang and flang 18 and later do".into(),
            NotConverted::Unsupported => "we emit no barriers for this target".into(),
            NotConverted::TooComplex => "the module is past the work limit of the analysis. Split the file".into(),
        }
    }
}

impl Mismatch {
    pub fn explain(self) -> String {
        match self {
            Mismatch::Layout => "its environment has a layout that no runtime of LLVM's has".into(),
            Mismatch::LaunchParameter => {
                "its launch environment is not the parameter that LLVM's runtime passes".into()
            }
            Mismatch::Mode(code) => format!("its execution mode {code} is none of LLVM's"),
            Mismatch::Function(function) => {
                format!("it calls '{}', which LLVM's runtime does not have in that form", function.name())
            }
        }
    }
}

pub fn unknown_runtime(kernel: &str, mismatch: Mismatch) -> Remark {
    let text = format!(
        "Kernel '{kernel}' is left as it is, since it seems to be compiled for another runtime: {}.",
        mismatch.explain()
    );
    Remark::missed("UnknownRuntime", text)
}

pub fn converted(kernel: &str, is_serial: bool) -> Remark {
    let how = if is_serial { " It has no parallel region, so only its first thread runs." } else { "" };
    Remark::passed("ConvertedToSpmd", format!("Transformed generic-mode kernel '{kernel}' to SPMD mode.{how}"))
}

pub fn left_generic(kernel: &str, reason: NotConverted) -> Remark {
    Remark::missed("LeftGeneric", format!("Kernel '{kernel}' is not converted to SPMD mode: {}.", reason.explain()))
}

/// `hazard` is what `openmp-opt` would get wrong.
pub fn kept_generic(kernel: &str, hazard: Value) -> Remark {
    let cause = describe(hazard);
    Remark::passed(
        "KeptGeneric",
        format!("Kept openmp-opt from converting kernel '{kernel}' to SPMD mode, which could break it at {cause}."),
    )
}

/// `at` is a write, or a branch into a loop that has some.
pub fn hardened(at: Value) -> Remark {
    let what = if at.is_terminator() { "the writes of a loop".to_owned() } else { describe(at) };
    let text = format!("Made {what} wait for the other threads, should openmp-opt convert the kernel to SPMD mode.");
    Remark::passed("Hardened", text)
}

pub fn promoted(targets: usize, is_complete: bool) -> Remark {
    let rest = if is_complete { "" } else { " It stays for the targets that are not known." };
    Remark::passed("Promoted", format!("Turned an indirect call into direct calls of {targets} function(s).{rest}"))
}

/// `what` names a construct, and `when` the case in which the runtime gets it wrong.
pub fn mended(what: &str, when: &str) -> Remark {
    Remark::passed("Mended", format!("Mended {what}, which the runtime gets wrong {when}."))
}

pub fn dynamic_shared(kernel: &str, taken: u64, limit: u64) -> Remark {
    let text = format!(
        "Kernel '{kernel}' uses dynamic shared memory. Its static shared memory takes up to {taken} of {}, which \
         leaves {} for it. Lower `shared-limit` to leave more.",
        bytes(limit),
        bytes(limit.saturating_sub(taken))
    );
    Remark::analysis("DynamicShared", text)
}

pub fn bound(kernel: &str, old: Option<u32>, new: u32, why: &str) -> Remark {
    let old = old.map(|old| format!(" from {old}")).unwrap_or_default();
    Remark::passed("LaunchBound", format!("Set the launch bound of kernel '{kernel}'{old} to {new} threads: {why}."))
}

pub fn num_threads_cut(asked: u32, default: u32) -> Remark {
    let text = format!(
        "num_threads({asked}) is cut to the default limit of {default} threads. Add thread_limit({asked}) to the \
         target or teams construct."
    );
    Remark::missed("NumThreadsCut", text)
}

pub fn unknown_cpu(target: &crate::gpu::target::Target) -> Remark {
    let text = format!(
        "Unknown target CPU '{}': assuming a wave size of {} and {} bytes of shared memory per block.",
        target.cpu, target.wave_size, target.shared_limit
    );
    Remark::missed("UnknownCpu", text)
}

pub fn described(kernel: &str, size: Option<u32>) -> Remark {
    let size = size.map_or("no fixed work-group size".to_owned(), |size| format!("a work-group size of {size}"));
    Remark::passed("Descriptors", format!("Added descriptors for kernel '{kernel}', with {size}."))
}

impl NotLowered {
    pub fn explain(self) -> String {
        match self {
            NotLowered::NeedsState(at) => format!("{} needs its state", describe(at)),
            NotLowered::UnknownCallee(at) => {
                format!("{} may run code that is not in this module. Load the plugin at link time too", describe(at))
            }
            NotLowered::Unusual(at) => format!("{} reaches the runtime in a way that is not rewritten", describe(at)),
            NotLowered::PartialBarrier(at) => {
                format!("{} synchronizes only some threads, which needs sm_70 or later", describe(at))
            }
            NotLowered::NotSpmd => "only SPMD kernels can do without it".into(),
            NotLowered::NotTried => "this pass does not lower the runtime".into(),
            NotLowered::Unchecked => {
                "only the runtimes of LLVM 19 and later, for known AMDGPU and NVPTX targets, have been checked".into()
            }
        }
    }
}

pub fn lowered(kernel: &str) -> Remark {
    Remark::passed("Lowered", format!("Kernel '{kernel}' no longer needs the OpenMP runtime."))
}

pub fn not_lowered(kernel: &str, reason: NotLowered) -> Remark {
    Remark::missed("NotLowered", format!("Kernel '{kernel}' keeps the OpenMP runtime: {}.", reason.explain()))
}

pub fn abandoned(name: &str) -> Remark {
    super::constructs::mended(&format!(
        "the mode of kernel '{name}': openmp-opt ran out of iterations while it converted it"
    ))
}
