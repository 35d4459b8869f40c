//! Keeps LLVM from reading a constant as if it were on the stack.
//!
//! ```text
//! table = alloca; memcpy(table, @constant); load table[i]    =>    load @constant[i]
//! memcpy(table, @constant); use(table)                       =>    memcpy(table, global @constant); use(table)
//! ```

use crate::decide::constructs::Editable;
use crate::decide::constructs::tables::{Remedy, SOURCE, find};
use crate::graph::unique;
use crate::llvm::{Builder, Value};
use crate::report::remarks::{Remarks, constructs as remark};

const GLOBAL_ADDRESS_SPACE: u32 = 1;

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let (module, all) = (code.task.module, find(code));
    let mut generic = Vec::new();
    for &(copy, ref remedy) in &all {
        match remedy {
            Remedy::Replace { variable, markers } => {
                remarks.at(copy, remark::constant_table);
                markers.iter().copied().for_each(Value::erase);
                variable.replace_and_erase(copy.operand(SOURCE));
            }
            &Remedy::NameSpace { constant, offset } => {
                let is_generic = constant.ty().address_space() == Some(0);
                let space = if is_generic { module.pointer(GLOBAL_ADDRESS_SPACE) } else { constant.ty() };
                let source = constant.constant_cast(space).constant_offset(offset);
                generic.extend(is_generic.then_some(constant));
                Builder::before(module, copy).copy_instead(copy, source);
            }
        }
        copy.erase();
    }
    unique(generic).into_iter().for_each(|it| it.move_variable(GLOBAL_ADDRESS_SPACE));
    !all.is_empty()
}
