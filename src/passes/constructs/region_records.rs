//! Frees the argument record of a region once, where the function that allocated it ends.

use crate::decide::constructs::Editable;
use crate::decide::constructs::region_records::{RegionRecord, find};
use crate::llvm::Builder;
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let all = find(code);
    for &RegionRecord { site, free, ref ends } in &all {
        remarks.at(free, remark::region_record);
        ends.iter().for_each(|&end| Builder::before(code.task.module, end).duplicate(free).set_operand(0, site));
        free.erase();
    }
    !all.is_empty()
}
