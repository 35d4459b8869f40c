//! An LLVM pass plugin for OpenMP on AMD and NVIDIA GPUs. This file is its entry point and its panic boundary.
//!
//! Each module imports only from those after it: `pipeline`, `passes`, `report`, `decide`, `analysis`, `sync`, `plan`,
//! `openmp`, `gpu`, `ir`, `llvm`, `options`, `graph`.
#![deny(unsafe_code)]

mod analysis;
mod decide;
mod gpu;
mod graph;
mod ir;
#[allow(unsafe_code)]
mod llvm;
mod openmp;
mod options;
mod passes;
mod pipeline;
mod plan;

mod report;
mod sync;

use std::ffi::CStr;
use std::{panic, process};

struct Plugin;

impl llvm::Passes for Plugin {
    const DEFAULT: &'static str = pipeline::EVERYTHING;
    const LATE: [&'static CStr; 2] = pipeline::LATE;

    fn knows(name: &str) -> bool {
        pipeline::knows(name)
    }

    fn run(name: &str, phase: llvm::Phase, module: llvm::Module) -> bool {
        match panic::catch_unwind(panic::AssertUnwindSafe(|| pipeline::run(name, phase, module))) {
            Ok(Ok(changed)) => return changed,
            Ok(Err(error)) => eprintln!("error: offload-plugin: {error}"),
            // The panic hook has reported it.
            Err(_) => {}
        }
        // LLVM's diagnostics would not do: flang ignores them, and clang goes on to compile a half-edited module.
        process::exit(1)
    }
}

/// Called by `opt`, `clang`, `flang` and the linkers when they load the plugin.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> llvm::PluginInfo {
    let (built, host) = (llvm::MAJOR, llvm::host_major());
    if built != host {
        eprintln!(
            "error: offload-plugin was built for LLVM {built}, but LLVM {host} loaded it; use the build for LLVM {host}"
        );
        process::exit(1);
    }
    panic::set_hook(Box::new(|panic| {
        eprintln!("error: offload-plugin: internal error: {}", panic.to_string().replace('\n', " "));
    }));
    llvm::PluginInfo::new(llvm::register::<Plugin>)
}
