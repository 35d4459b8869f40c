//! Tells the link that a function keeps no copy of an address which it only accesses.

use crate::decide::constructs::Editable;
use crate::decide::constructs::volatiles::find;
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let all = find(code);
    all.iter().for_each(|&(function, index)| function.promise_no_capture(index));
    !all.is_empty()
}
