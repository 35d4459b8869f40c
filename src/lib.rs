//! An LLVM pass plugin for OpenMP on AMD and NVIDIA GPUs. This file is its entry point and its panic boundary.
//!
//! Imports run one way: `lib -> pipeline -> passes -> {analysis, plan, report, rewrite} -> gpu -> llvm`.
#![deny(unsafe_code)]

mod analysis;
mod gpu;
#[allow(unsafe_code)]
mod llvm;
mod options;
mod passes;
mod pipeline;
mod plan;
mod remark;
mod report;
mod rewrite;

use std::{panic, process};

struct Plugin;

impl llvm::Passes for Plugin {
    const DEFAULT: &'static str = pipeline::EVERYTHING;

    fn knows(name: &str) -> bool {
        pipeline::knows(name)
    }

    fn run(name: &str, phase: llvm::Phase, module: llvm::Module) -> bool {
        // After a panic the module may be half edited, so the host must not go on to compile it.
        let run = panic::AssertUnwindSafe(|| pipeline::run(name, phase, module));
        panic::catch_unwind(run).unwrap_or_else(|_| process::exit(1)).unwrap_or_else(|error| {
            module.emit_error(&format!("offload-plugin: {error}"));
            false
        })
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
