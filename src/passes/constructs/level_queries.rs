//! Has a query of the level or the team inlined before its region is.

use crate::decide::constructs::Editable;
use crate::decide::constructs::level_queries::find;
use crate::llvm::AttributeIndex;
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let calls = find(code);
    calls.iter().for_each(|call| call.add_attribute(AttributeIndex::Function, "alwaysinline"));
    !calls.is_empty()
}
