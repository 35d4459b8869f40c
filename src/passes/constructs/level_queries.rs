//! Has a query of the level or the team inlined, however large its caller has grown.

use crate::decide::constructs::Editable;
use crate::decide::constructs::level_queries::find;
use crate::llvm::AttributeIndex;
use crate::passes::functions::helper;
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let mut calls = find(code);
    calls.retain(|call| !call.has_attribute(AttributeIndex::Function, "alwaysinline"));
    calls.iter().for_each(|call| call.add_attribute(AttributeIndex::Function, "alwaysinline"));
    !calls.is_empty()
}

/// For where only a callee can demand that. The link inlines the query into a small function of ours, and that anywhere.
pub fn wrap(code: &Editable, _: Remarks) -> bool {
    let calls = find(code);
    for call in &calls {
        let query = call.direct_callee().expect("a direct call");
        let name = format!("__offload_inlined_{}", query.name());
        let wrapper = helper(call.function(), &name, query.value_type(), |body| body.forward(query));
        wrapper.add_attribute(AttributeIndex::Function, "alwaysinline");
        call.set_callee(wrapper);
    }
    !calls.is_empty()
}
