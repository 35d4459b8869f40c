//! Hides a variable from `openmp-opt` for as long as a call that writes it is not inlined.
//!
//! ```text
//! f(&a, &b); f(&b, &a)    =>    f(hidden &a, hidden &b); f(hidden &b, hidden &a)
//! ```
//!
//! The calls from other files are out of sight. For those the callee gives its parameter one use that `openmp-opt` does
//! not understand, as it then gives up on all that is passed there.

use crate::analysis::Facts;
use crate::decide::constructs::Editable;
use crate::decide::constructs::lent::{Borrower, borrowers, find};
use crate::llvm::{Builder, Value};
use crate::openmp::marks::ARGUMENT_MARK;
use crate::passes::functions::forget_argument_memory;
use crate::passes::globalization::variables::{at_entry, obscure};
use crate::report::remarks::Remarks;

fn hide(builder: &Builder, pointer: Value) -> Value {
    let hidden = obscure(builder, pointer);
    hidden.set_attachment(ARGUMENT_MARK, builder.module.node(&[]));
    hidden
}

pub fn at_calls(code: &Editable, facts: &Facts) -> bool {
    let arguments = find(code, facts);
    for &(call, index) in &arguments {
        call.set_operand(index, hide(&Builder::before(code.task.module, call), call.operand(index)));
    }
    !arguments.is_empty()
}

/// Comes when no pass of the compile step is left to delete dead code. The link's first `openmp-opt` precedes all that do.
pub fn in_callees(code: &Editable, _: Remarks) -> bool {
    let all = borrowers(code);
    for &Borrower { parameter, outlasts_inlining } in &all {
        forget_argument_memory(parameter.function());
        let builder = at_entry(code.task.module, parameter.function());
        match outlasts_inlining {
            true => builder.keep_alive(hide(&builder, parameter)),
            false => _ = builder.freeze(parameter),
        }
    }
    !all.is_empty()
}
