//! Decisions and refusal reasons, and their wording. Remark names are public: docs/remarks.md lists them.

pub mod module_metadata;

use crate::llvm::RemarkKind;

pub struct Remark {
    pub kind: RemarkKind,
    pub name: &'static str,
    pub text: String,
}

impl Remark {
    pub fn passed(name: &'static str, text: String) -> Self {
        Self { kind: RemarkKind::Passed, name, text }
    }

    pub fn missed(name: &'static str, text: String) -> Self {
        Self { kind: RemarkKind::Missed, name, text }
    }

    pub fn analysis(name: &'static str, text: String) -> Self {
        Self { kind: RemarkKind::Analysis, name, text }
    }
}
