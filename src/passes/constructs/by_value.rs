//! Passes a structure by value from a copy on the stack, which no pass can see through before the call is inlined.

use crate::decide::constructs::Editable;
use crate::decide::constructs::by_value::{Passed, find};
use crate::llvm::Builder;
use crate::passes::globalization::variables::{at_entry, obscure};
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let (module, all) = (code.task.module, find(code));
    for &Passed { call, operand, copy } in &all {
        remarks.at(call, remark::by_value);
        let (builder, original) = (Builder::before(module, call), call.operand(operand));
        let own = copy.map_or(original, |(ty, bytes, alignment)| {
            let own = at_entry(module, call.function()).alloca(ty, alignment);
            builder.copy(own, original, bytes, alignment);
            own
        });
        call.set_operand(operand, obscure(&builder, own));
    }
    !all.is_empty()
}
