//! Moves variables between the runtime's allocator, the stack and shared memory.
//!
//! ```text
//! %p = alloc(8)    =>    %p = alloca [8 x i8]                            to the stack
//!                  =>    %p = @shared + offset                           to shared memory
//!                  =>    %p = nobuiltin alloc(load @opaque_size)         shielded from `openmp-opt`
//! ```

use crate::analysis::casts;
use crate::analysis::site::{RUNTIME_ALIGNMENT, Shape};
use crate::decide::shared_use::Scratch;
use crate::gpu::hardware::Hardware;
use crate::gpu::target::{SHARED_ADDRESS_SPACE, Vendor};
use crate::graph::unique;
use crate::llvm::{AttributeIndex, Builder, Linkage, Module, Opcode, Value};
use crate::openmp::marks::{OBSCURE_MARK, OPAQUE_SIZE_PREFIX, PADDED_MARK};
use crate::passes::functions::helper;

/// The size of the stack in shared memory from which the runtime serves small blocks.
const RUNTIME_STACK_BYTES: u64 = 512;

pub fn at_entry(module: Module, function: Value) -> Builder {
    Builder::before(module, function.instructions().next().expect("a function with a body"))
}

/// Makes all that a pointer to the stack leads to use a generic pointer instead, and erases it.
fn widen(module: Module, narrow: Value, generic: Value) {
    let (mut pending, mut intrinsics) = (vec![(narrow, generic)], Vec::new());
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
    for call in unique(intrinsics) {
        let arguments: Vec<Value> = call.arguments().collect();
        let stem: String = call.callee().name().split('.').take(2).collect::<Vec<_>>().join(".");
        let spaces: String =
            arguments.iter().filter_map(|argument| Some(format!(".p{}", argument.ty().address_space()?))).collect();
        let name = format!("{stem}{spaces}.i{}", arguments[2].ty().int_width().expect("a length"));
        Builder::before(module, call).call_named(&name, module.void(), &arguments);
        call.erase();
    }
    narrow.erase();
}

fn remove(module: Module, site: Value, frees: &[Value], replacement: Value) {
    site.users()
        .filter(|&user| casts::is_reversible(user))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|cast| widen(module, cast, cast.operand(0)));
    frees.iter().for_each(|free| free.erase());
    site.replace_and_erase(replacement);
}

/// The same address, by way of an intrinsic that costs nothing. `openmp-opt` does not tell the frames of a recursion
/// apart, and drops the stores that only a deeper one reads. It also overlooks a callee's store to a variable that the
/// caller has set once and then again on every path. It makes no such claim about what it cannot follow.
pub fn obscure(builder: &Builder, pointer: Value) -> Value {
    let space = pointer.ty().address_space().expect("a pointer");
    let call = builder.call_named(&format!("llvm.launder.invariant.group.p{space}"), pointer.ty(), &[pointer]);
    call.set_attachment(OBSCURE_MARK, builder.module.node(&[]));
    call
}

/// Once any site of a function is on the stack, call `drop_tail_marks` on it.
pub fn to_stack(
    module: Module,
    site: Value,
    shape: &Shape,
    is_obscured: bool,
    marks: impl Iterator<Item = &'static str>,
) {
    let name = site.name().into_owned();
    let builder = at_entry(module, site.function());
    let alloca = builder.alloca(module.int(8).array(shape.size), shape.alignment);
    marks.for_each(|mark| alloca.set_attachment(mark, module.node(&[])));
    let pointer = builder.cast_pointer(alloca, site.ty());
    remove(module, site, &shape.frees, if is_obscured { obscure(&builder, pointer) } else { pointer });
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
        replace_alloca(
            module,
            variable,
            address.constant_cast(module.pointer(Vendor::of(module).generic_address_space())),
        );
    }
}

fn replace_alloca(module: Module, alloca: Value, generic: Value) {
    let views = alloca.users().filter(|user| user.is(Opcode::LLVMAddrSpaceCast)).chain([alloca]);
    let markers: Vec<Value> = views.flat_map(Value::users).filter(|user| user.is_lifetime_marker()).collect();
    markers.into_iter().for_each(Value::erase);
    if alloca.ty() == generic.ty() { alloca.replace_and_erase(generic) } else { widen(module, alloca, generic) }
}

/// Turns an alloca that runs at most once in each call into a runtime allocation, and returns that.
pub fn to_runtime(module: Module, alloca: Value, size: u64) -> Value {
    let (function, name) = (alloca.function(), alloca.name().into_owned());
    let (pointer, size) =
        (module.pointer(Vendor::of(module).generic_address_space()), module.int(64).constant(size as i64));
    (alloca.block() != function.entry_block()).then(|| at_entry(module, function).take(alloca));
    let builder = Builder::before(module, alloca);
    let site = builder.call_named("__kmpc_alloc_shared", pointer, &[size]);
    site.set_promised_alignment(AttributeIndex::Return, RUNTIME_ALIGNMENT);
    for exit in function.blocks().map(|block| block.terminator()).filter(|exit| exit.is(Opcode::LLVMRet)) {
        Builder::before(module, exit).call_named("__kmpc_free_shared", module.void(), &[site, size]);
    }
    replace_alloca(module, alloca, site);
    site.set_name(&name);
    site
}

/// Sets the size operand of an allocation or of a free. Old IR's frees have none.
pub fn set_size(call: Value, bytes: u64) {
    let operand = usize::from(call.ty().is_void());
    if operand < call.argument_count() {
        call.set_operand(operand, call.operand(operand).ty().constant(bytes as i64));
    }
}

fn padding(builder: &Builder, pointer: Value, alignment: Value) -> Value {
    let negated = builder.sub(alignment.ty().constant(0), builder.address(pointer));
    builder.and(negated, builder.sub(alignment, alignment.ty().constant(1)))
}

pub fn align_up(builder: &Builder, pointer: Value, alignment: u64) -> Value {
    builder.offset(pointer, padding(builder, pointer, builder.module.int(64).constant(alignment as i64)))
}

/// Likewise, in a way that leaves `openmp-opt` free to move the allocation to the stack: it would take the conversion
/// of the address to a number for an escape.
fn align_up_unseen(builder: &Builder, pointer: Value, alignment: u64) -> Value {
    let long = builder.module.int(64);
    let function = helper(builder.function(), "__offload_padding", long.function(&[pointer.ty(), long]), |body| {
        let [pointer, alignment] = [0, 1].map(|index| body.function().parameter(index).expect("it has two"));
        body.function().add_attribute(AttributeIndex::Function, "noinline");
        body.function().promise_no_capture(0);
        Some(padding(body, pointer, alignment))
    });
    builder.offset(pointer, builder.call(function, &[pointer, long.constant(alignment as i64)]))
}

/// Asks for more bytes, and gives all uses but the frees an address with the `wanted` alignment.
fn pad(module: Module, site: Value, shape: &Shape, wanted: u64, given: u64, align: fn(&Builder, Value, u64) -> Value) {
    let uses: Vec<(Value, usize)> = site.uses().filter(|at| !shape.frees.contains(&at.0)).collect();
    let aligned = align(&Builder::after(module, site), site, wanted);
    uses.into_iter().for_each(|(user, operand)| user.set_operand(operand, aligned));
    shape.frees.iter().chain([&site]).for_each(|&call| set_size(call, shape.size + wanted - given));
    site.set_string_attribute(PADDED_MARK, "");
}

/// The runtime aligns to 16 bytes only.
pub fn realign(module: Module, site: Value, shape: &Shape, is_shielded: bool) {
    pad(module, site, shape, shape.alignment, RUNTIME_ALIGNMENT, if is_shielded { align_up } else { align_up_unseen });
}

/// Likewise for a visible site that counts on no alignment at all.
pub fn align_from_scratch(module: Module, site: Value, shape: &Shape) {
    site.set_promised_alignment(AttributeIndex::Return, 1);
    pad(module, site, shape, shape.least_alignment, 1, align_up_unseen);
}

/// Replaces a site by `malloc`, where the runtime would send it in any block of more than 32 threads. `nobuiltin` keeps
/// `openmp-opt` from moving it to one thread's stack.
pub fn to_heap(module: Module, site: Value, frees: &[Value]) {
    let call = |before: Value, name, result, argument: &dyn Fn(&Builder) -> Value| {
        let builder = Builder::before(module, before);
        let call = builder.call_named(name, result, &[argument(&builder)]);
        call.add_attribute(AttributeIndex::Function, "nobuiltin");
        call
    };
    for &free in frees {
        call(free, "free", module.void(), &|_| free.operand(0));
        free.erase();
    }
    site.replace_and_erase(call(site, "malloc", site.ty(), &|builder| builder.resize(site.operand(0), 64)));
}

/// Hides a site from `openmp-opt`. Its heap-to-stack skips `nobuiltin` calls, and from LLVM 23 on those of another family
/// of allocators. Its heap-to-shared needs a constant size, which a weak and externally initialized variable is not, even at
/// link time.
pub fn shield(module: Module, site: Value) {
    site.add_attribute(AttributeIndex::Function, "nobuiltin");
    site.set_string_attribute("alloc-family", "offload.shielded");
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

/// The variable of these scratch bytes, which is added on first use.
pub fn scratch(module: Module, scratch: Scratch) -> Value {
    let (name, size) = (scratch.symbol(), scratch.size());
    let is_ours = |known: &Value| {
        known.is_global_variable()
            && known.value_type() == module.int(8).array(size)
            && known.ty().address_space() == Some(SHARED_ADDRESS_SPACE)
    };
    module
        .global(&name)
        .filter(is_ours)
        .unwrap_or_else(|| add_shared(module, &name, size, 1 << size.trailing_zeros().min(4)))
}
