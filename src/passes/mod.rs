//! One file per pass: ask the analyses, decide, rewrite, report.

pub mod device_vars;
pub mod legacy_globals;
mod module_remark;
pub mod spirv_metadata;

use crate::{
    gpu::kernel::Kernel,
    llvm::{Module, Value},
    options::Options,
    remark::Remark,
};

/// One run of a pass over one module.
pub struct Job {
    pub module: Module,
    pub options: Options,
    /// Whether the module is the whole device program, so that no other code will join it.
    pub linking: bool,
    pub changed: bool,
    /// Whether anyone listens to remarks.
    remarks: bool,
}

impl Job {
    pub fn new(module: Module, options: Options, linking: bool) -> Self {
        Self { module, options, linking, changed: false, remarks: module.remarks_enabled() }
    }

    /// Emits a remark at an instruction or at a function with a body.
    pub fn remark(&self, at: Value, remark: impl FnOnce() -> Remark) {
        if self.remarks {
            let remark = remark();
            self.module.remark(remark.kind, remark.name, at, &remark.text);
        }
    }

    /// Whether `only=` and `skip=` let us touch the kernel.
    pub fn selects(&self, kernel: &Kernel) -> bool {
        self.options.selects(&[&kernel.function.name(), &kernel.readable_name()])
    }
}
