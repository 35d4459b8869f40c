//! Keeps a small site a call of the allocator, so that it has its alignment whenever the link moves it to the stack.
//!
//! The call is not inlined. If all such calls asked for one size, the link would drop the allocator's parameter and no
//! longer know it. So the allocator's address is taken, by a truism that outlasts the first `openmp-opt` and the
//! propagation of constants, and that `instcombine` then deletes.

use crate::decide::constructs::Editable;
use crate::decide::constructs::small_sites::find;
use crate::llvm::{AttributeIndex, Builder};
use crate::passes::globalization::variables::obscure;
use crate::report::remarks::Remarks;

pub fn run(code: &Editable, _: Remarks) -> bool {
    let (module, sites) = (code.task.module, find(code));
    for &site in &sites {
        site.add_attribute(AttributeIndex::Function, "noinline");
        let builder = Builder::before(module, site);
        let address = builder.address(obscure(&builder, site.callee()));
        let truism = builder.equal(builder.sub(address, address), address.ty().null());
        builder.call_named("llvm.assume", module.void(), &[truism]);
    }
    !sites.is_empty()
}
