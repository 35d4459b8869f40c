//! Lets the first store to a captured scalar alias an access of any type.

use crate::decide::constructs::Editable;
use crate::decide::constructs::copied_scalars::{TYPE_TAG, find};
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let stores = find(code);
    stores.iter().for_each(|store| store.remove_attachment(TYPE_TAG));
    !stores.is_empty()
}
