//! Remarks about a variable or a whole module. LLVM wants each remark to stand in a function.

use super::Job;
use crate::remark::Remark;

impl Job {
    /// Emits a remark that belongs to no place in the code. The module need not have any code.
    pub(super) fn remark_on_module(&self, remark: impl FnOnce() -> Remark) {
        if self.module.remarks_enabled() {
            self.module.with_placeholder_function(|placeholder| self.remark(placeholder, remark));
        }
    }
}
