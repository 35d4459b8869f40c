//! Gives the private copy of an array section all of its bytes.

use crate::decide::constructs::Editable;
use crate::decide::constructs::sections::{Section, find};
use crate::passes::globalization::variables::set_size;
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let all = find(code);
    for Section { calls, bytes } in &all {
        remarks.at(calls[0], remark::section);
        calls.iter().for_each(|&call| set_size(call, *bytes));
    }
    !all.is_empty()
}
