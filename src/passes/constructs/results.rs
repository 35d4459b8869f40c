//! Lets a call return a structure on the stack, and copies it to where it belongs.
//!
//! ```text
//! call @f(sret (%home as stack))    =>    call @f(sret %own); memcpy(%home, %own)
//! ```

use crate::analysis::Facts;
use crate::decide::constructs::results::{Detour, Returned};
use crate::gpu::hardware::Hardware;
use crate::llvm::{AttributeIndex, Builder, Module};
use crate::passes::globalization::variables::at_entry;
use crate::report::remarks::{Remarks, constructs as remark};

/// Returns whether there was any to edit.
pub fn run(module: Module, all: &[Returned], facts: Option<&Facts>, remarks: Remarks) -> bool {
    let detours: Vec<_> = all.iter().filter_map(|it| Some((it, it.detour(facts)?))).collect();
    for &(&Returned { call, ty, bytes, home }, detour) in &detours {
        remarks.at(call, remark::result);
        let (cast, alignment) = (call.operand(0), call.promised_alignment(AttributeIndex::Parameter(0)).unwrap_or(1));
        let own = at_entry(module, call.function()).alloca(ty, alignment);
        let (before, mut after) = (Builder::before(module, call), Builder::after(module, call));
        call.clear_tail_call(false);
        if detour == Detour::UnlessOnStack {
            let is_private = Hardware::new(module).is_private(&before, home);
            call.set_operand(0, before.select(is_private, cast, own));
            // `openmp-opt` may guard the callee's stores, so that only the first thread has the result. Hardening leaves a
            // `memmove` to that thread.
            after.when(after.not(is_private), "result", |after| after.memmove(home, own, bytes, alignment));
        } else {
            call.set_operand(0, own);
            after.copy(home, own, bytes, alignment);
            // Placement would keep a variable with such a cast out of shared memory.
            (cast.is_instruction() && !cast.is_used()).then(|| cast.erase());
        }
    }
    !detours.is_empty()
}
