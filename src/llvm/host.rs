//! The interface to the program that loads the plugin.

use std::ffi::{CStr, c_char, c_void};

use inkwell::llvm_sys::core::LLVMGetVersion;
use inkwell::llvm_sys::prelude::LLVMModuleRef;

use super::{MAJOR, Module, borrow_text, c_string, shim};

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    #[cfg(any(feature = "llvm22", feature = "llvm23"))]
    before_code_generation: *const c_void,
}

impl PluginInfo {
    pub fn new(register: unsafe extern "C" fn(*mut c_void)) -> Self {
        Self {
            api_version: if MAJOR >= 22 { 2 } else { 1 },
            name: c"offload-plugin".as_ptr(),
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            register,
            #[cfg(any(feature = "llvm22", feature = "llvm23"))]
            before_code_generation: std::ptr::null(),
        }
    }
}

pub fn host_major() -> u32 {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    major
}

/// Whether the host's command line sets this option of LLVM's.
pub fn is_option_given(name: &str) -> bool {
    unsafe { shim::offload_is_option_given(c_string(name).as_ptr()) }
}

/// Sets an option of LLVM's for this process, unless its command line does.
pub fn set_option_default(name: &str, value: &str) {
    if !is_option_given(name) {
        unsafe { shim::offload_set_option(c_string(name).as_ptr(), c_string(value).as_ptr()) }
    }
}

/// How a pass came to run. The numbers are the shim's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub enum Phase {
    /// Named in `-passes`.
    #[allow(dead_code, reason = "from LLVM 19 on only the shim makes it")]
    Named = 0,
    /// At the start of a default pipeline.
    Compile = 1,
    /// At the start of a full link-time pipeline, when no more code will join the module.
    Link = 2,
}

/// The module passes that a plugin offers.
pub trait Passes: 'static {
    /// The pass that joins the default pipelines, at their start and at the start of a full link-time pipeline.
    const DEFAULT: &'static str;
    /// The passes that follow the compile step's `openmp-opt`, and that end that step, where there are late passes.
    #[allow(dead_code, reason = "LLVM 18 has none")]
    const LATE: [&'static CStr; 2];
    fn knows(name: &str) -> bool;
    /// Returns whether the module may have changed. Must not unwind.
    fn run(name: &str, phase: Phase, module: Module) -> bool;
}

extern "C" fn run<P: Passes>(name: *const c_char, length: usize, phase: Phase, module: LLVMModuleRef) -> bool {
    P::run(&unsafe { borrow_text(name, length) }, phase, Module(module))
}

/// # Safety
/// `builder` is a live `llvm::PassBuilder`.
#[cfg(not(feature = "llvm18"))]
pub unsafe extern "C" fn register<P: Passes>(builder: *mut c_void) {
    #[repr(C)]
    struct Table {
        knows: extern "C" fn(*const c_char, usize) -> bool,
        run: extern "C" fn(*const c_char, usize, Phase, LLVMModuleRef) -> bool,
    }
    extern "C" fn knows<P: Passes>(name: *const c_char, length: usize) -> bool {
        P::knows(&unsafe { borrow_text(name, length) })
    }
    unsafe extern "C" {
        fn offload_register(
            builder: *mut c_void,
            table: Table,
            default: *const u8,
            length: usize,
            late: *const *const c_char,
        );
    }
    let table = Table { knows: knows::<P>, run: run::<P> };
    unsafe {
        offload_register(builder, table, P::DEFAULT.as_ptr(), P::DEFAULT.len(), P::LATE.map(CStr::as_ptr).as_ptr())
    }
}

/// # Safety
/// `builder` is a live `llvm::PassBuilder`.
#[cfg(feature = "llvm18")]
pub unsafe extern "C" fn register<P: Passes>(builder: *mut c_void) {
    use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, PassBuilder, PipelineParsing, PreservedAnalyses};

    struct Named {
        name: String,
        phase: Phase,
        run: extern "C" fn(*const c_char, usize, Phase, LLVMModuleRef) -> bool,
    }
    impl LlvmModulePass for Named {
        fn run_pass(
            &self,
            module: &mut llvm_plugin::inkwell::module::Module<'_>,
            _: &ModuleAnalysisManager,
        ) -> PreservedAnalyses {
            let changed =
                (self.run)(self.name.as_ptr().cast(), self.name.len(), self.phase, module.as_mut_ptr().cast());
            if changed { PreservedAnalyses::None } else { PreservedAnalyses::All }
        }
    }

    let pass = |name: &str, phase| Named { name: name.to_owned(), phase, run: run::<P> };
    let mut builder = unsafe { PassBuilder::from_raw(builder) };
    builder.add_module_pipeline_parsing_callback(move |name, manager| {
        if !P::knows(name) {
            return PipelineParsing::NotParsed;
        }
        manager.add_pass(pass(name, Phase::Named));
        PipelineParsing::Parsed
    });
    builder.add_pipeline_start_ep_callback(move |manager, _| manager.add_pass(pass(P::DEFAULT, Phase::Compile)));
    builder.add_full_lto_early_ep_callback(move |manager, _| manager.add_pass(pass(P::DEFAULT, Phase::Link)));
}
