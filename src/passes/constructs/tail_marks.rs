//! Forbids the `tail` mark in a function that still has a site when the compile step ends.

use crate::decide::constructs::Editable;
use crate::decide::constructs::tail_marks::find;
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let calls = find(code);
    calls.iter().for_each(|call| call.clear_tail_call(true));
    !calls.is_empty()
}
