//! Moves variables between the runtime's allocator, the stack and shared memory.

use super::hardware::Hardware;
use crate::{
    analysis::{
        casts,
        graph::reach,
        site::{RUNTIME_ALIGNMENT, Shape},
    },
    gpu::{
        callee::is_lifetime_marker,
        runtime::OPAQUE_SIZE_PREFIX,
        target::{SHARED_ADDRESS_SPACE, Vendor},
    },
    llvm::{Builder, Linkage, Module, Opcode, Slot, Value},
};

/// Metadata on the shared variables that we made, so that a later run counts them against `shared-limit`.
pub const SHARED_MARK: &str = "offload.slot";
/// Likewise on allocas, for `stack-limit`.
pub const STACK_MARK: &str = "offload.stack";

/// The size of the stack in shared memory from which the runtime serves small blocks.
const RUNTIME_STACK_BYTES: u64 = 512;

pub fn at_entry(module: Module, function: Value) -> Builder {
    Builder::before(module, function.instructions().next().expect("a function with a body"))
}

/// Makes all that a reversible cast leads to use the generic pointer instead.
fn reverse_cast(module: Module, cast: Value) {
    let (mut pending, mut intrinsics) = (vec![(cast, cast.operand(0))], Vec::new());
    while let Some((old, generic)) = pending.pop() {
        for (user, operand) in old.uses().collect::<Vec<_>>() {
            user.set_pointer_operand(operand, generic);
            match user.opcode() {
                Some(Opcode::LLVMAddrSpaceCast) => user.replace_and_erase(generic),
                Some(Opcode::LLVMGetElementPtr) => pending.push((user, user)),
                _ => intrinsics.extend(user.is_call().then_some(user)),
            }
        }
    }
    for call in reach(intrinsics, |_| None) {
        let arguments: Vec<Value> = call.arguments().collect();
        let stem: String = call.callee().name().split('.').take(2).collect::<Vec<_>>().join(".");
        let spaces: String =
            arguments.iter().filter_map(|argument| Some(format!(".p{}", argument.ty().address_space()?))).collect();
        let name = format!("{stem}{spaces}.i{}", arguments[2].ty().int_width().expect("a length"));
        Builder::before(module, call).call_named(&name, module.void(), &arguments);
        call.erase();
    }
    cast.erase();
}

fn remove(module: Module, site: Value, frees: &[Value], replacement: Value) {
    site.users()
        .filter(|&user| casts::is_reversible(user))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|cast| reverse_cast(module, cast));
    frees.iter().for_each(|free| free.erase());
    site.replace_and_erase(replacement);
}

/// Once any site of a function is on the stack, call `drop_tail_marks` on it.
pub fn to_stack(module: Module, site: Value, shape: &Shape, mark: bool) {
    let name = site.name().into_owned();
    let builder = at_entry(module, site.function());
    let alloca = builder.alloca(module.int(8).array(shape.size), shape.alignment);
    if mark {
        alloca.set_attachment(STACK_MARK, module.node(&[]));
    }
    let pointer = builder.cast_pointer(alloca, site.ty());
    remove(module, site, &shape.frees, pointer);
    alloca.set_name(&name);
}

pub fn drop_tail_marks(function: Value) {
    function.instructions().filter(|call| call.is_call()).for_each(|call| call.clear_tail_call(false));
}

pub fn add_shared(module: Module, name: &str, size: u64, alignment: u64) -> Value {
    // Names that start with `llvm.` belong to LLVM.
    let name = name.replace("llvm.", "llvm_");
    let undefined = module.int(8).array(size).undef();
    let variable = module.add_variable(&name, undefined, SHARED_ADDRESS_SPACE, Linkage::LLVMInternalLinkage);
    variable.set_alignment(alignment);
    variable
}

/// Replaces a site or an alloca by the bytes of a shared variable from `offset` on.
pub fn to_shared(module: Module, variable: Value, shape: &Shape, shared: Value, offset: u64) {
    let address = if offset == 0 { shared } else { shared.constant_offset(offset) };
    if variable.is_call() {
        remove(module, variable, &shape.frees, address.constant_cast(variable.ty()));
    } else {
        replace_alloca(variable, |ty| address.constant_cast(ty));
    }
}

/// The alloca is either generic, or only used through casts and lifetime markers.
fn replace_alloca(alloca: Value, address: impl Fn(crate::llvm::Type) -> Value) {
    let casts: Vec<Value> = alloca.users().filter(|user| user.is(Opcode::LLVMAddrSpaceCast)).collect();
    let users = casts.iter().chain([&alloca]).flat_map(|address| address.users());
    users.filter(|&user| is_lifetime_marker(user)).collect::<Vec<_>>().into_iter().for_each(Value::erase);
    casts.into_iter().for_each(|cast| cast.replace_and_erase(address(cast.ty())));
    if alloca.is_used() {
        alloca.replace_uses(address(alloca.ty()));
    }
    alloca.erase();
}

/// Turns an alloca of the entry block into a runtime allocation, and returns that.
pub fn to_runtime(module: Module, alloca: Value, size: u64) -> Value {
    let (function, name) = (alloca.function(), alloca.name().into_owned());
    let (pointer, size) =
        (module.pointer(Vendor::of(module).generic_address_space()), module.int(64).constant(size as i64));
    let builder = Builder::before(module, alloca);
    let site = builder.call_named("__kmpc_alloc_shared", pointer, &[size]);
    site.set_promised_alignment(Slot::Return, RUNTIME_ALIGNMENT);
    for exit in function.blocks().map(|block| block.terminator()).filter(|exit| exit.is(Opcode::LLVMRet)) {
        Builder::before(module, exit).call_named("__kmpc_free_shared", module.void(), &[site, size]);
    }
    replace_alloca(alloca, |ty| builder.cast_pointer(site, ty));
    site.set_name(&name);
    site
}

/// The runtime aligns to 16 bytes only. This asks for more bytes, and gives all uses but the frees an aligned address.
pub fn realign(module: Module, site: Value, shape: &Shape) {
    let size = site.operand(0).ty().constant((shape.size + shape.alignment - RUNTIME_ALIGNMENT) as i64);
    let uses: Vec<(Value, usize)> = site.uses().filter(|at| !shape.frees.contains(&at.0)).collect();
    let (builder, index) = (Builder::before(module, site.next().expect("a plain call")), module.int(64));
    let padding =
        builder.and(builder.sub(index.constant(0), builder.address(site)), index.constant(shape.alignment as i64 - 1));
    let aligned = builder.offset(site, padding);
    uses.into_iter().for_each(|(user, operand)| user.set_operand(operand, aligned));
    site.set_operand(0, size);
    for free in shape.frees.iter().filter(|free| free.argument_count() == 2) {
        free.set_operand(1, free.operand(1).ty().constant(size.as_int().expect("a constant")));
    }
}

pub fn is_shielded(site: Value) -> bool {
    site.has_attribute(Slot::Function, "nobuiltin") && site.operand(0).as_int().is_none()
}

/// Hides a site from `openmp-opt`. Its heap-to-stack skips `nobuiltin` calls, and its heap-to-shared needs a constant
/// size, which a weak and externally initialized variable is not, even at link time.
pub fn shield(module: Module, site: Value) {
    site.add_attribute(Slot::Function, "nobuiltin");
    let size = site.operand(0);
    let Some(bytes) = size.as_unsigned() else { return };
    let name = format!("{OPAQUE_SIZE_PREFIX}{bytes}");
    let existing = module.global(&name).filter(|known| known.is_global_variable() && known.initializer() == Some(size));
    let variable = existing.unwrap_or_else(|| {
        let variable =
            module.add_variable(&name, size, Vendor::of(module).global_address_space(), Linkage::LLVMWeakAnyLinkage);
        variable.set_externally_initialized(true);
        variable.set_alignment(8);
        variable.hide();
        variable
    });
    let builder = Builder::before(module, site);
    let mut hidden = builder.load(size.ty(), variable, 8);
    if bytes <= RUNTIME_STACK_BYTES && Vendor::of(module).has_intrinsics() {
        // In a small block a thread gets more of the allocator's stack than its one-byte counter can count, so that
        // allocations overlap. One that is too large for that stack goes to `malloc`, as it does in any larger block.
        let is_small = builder.less(Hardware::new(module).block_size(&builder), builder.i32(33), false);
        hidden = builder.select(is_small, size.ty().constant(RUNTIME_STACK_BYTES as i64 + 1), hidden);
    }
    site.set_operand(0, hidden);
}
