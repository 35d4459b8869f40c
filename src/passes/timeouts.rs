//! Keeps a generic kernel right if `openmp-opt` runs out of iterations while it converts it.
//!
//! On the compile step we take its mode back. A link may not load us, so the kernel checks for itself:
//!
//! ```text
//! if init() == -1: ...    =>    if init() == -1: if not (SPMD and __kmpc_parallel_level() == 0) or restart(): ...
//! ```
//!
//! The runtime answers 0 there, but a finished conversion folds that call to 1, and a refused one folds the mode. So
//! nothing remains of the check unless `openmp-opt` has given up.

use super::Job;
use super::functions::{define_like, helper};
use super::mend::sequential::keep_generic;
use crate::decide::timeouts::{Restart, abandoned, pending, restarts};
use crate::gpu::hardware::Hardware;
use crate::llvm::{AttributeIndex, Builder, Module, Phase, Value, set_option_default};
use crate::openmp::abi::Abi;
use crate::openmp::kernel::{Field, Kernel, Mode};
use crate::openmp::marks::RESTART_MARK;
use crate::openmp::runtime;
use crate::report::remarks::kernels as remark;

/// Twice LLVM's own number, as our edits cost it some.
const ITERATIONS: &str = "512";

/// Comes when all else is done, just before `openmp-opt`.
pub fn prepare(job: &mut Job) -> Result<(), String> {
    if job.phase != Phase::Named && pending(job).next().is_some() {
        set_option_default("openmp-opt-max-iterations", ITERATIONS);
    }
    (job.phase == Phase::Link).then(|| add_checks(job));
    Ok(())
}

/// Comes right after the compile step's `openmp-opt`.
pub fn take_back(job: &mut Job) -> Result<(), String> {
    for kernel in abandoned(job).collect::<Vec<_>>() {
        job.remarks.at(kernel.function, || remark::abandoned(&kernel.readable_name()));
        let environment = kernel.environment.expect("it has a mode");
        environment.set(Field::Mode, Mode::GENERIC_CODE);
        environment.set(Field::MayNest, 1);
        job.edited();
    }
    Ok(())
}

/// Comes last on the compile step, whose `openmp-opt` would fold the checks too early.
pub fn before_link(job: &mut Job) -> Result<(), String> {
    (!runtime::is_linked(job.module)).then(|| add_checks(job));
    Ok(())
}

/// Comes before all else, since a second call of `__kmpc_target_init` makes a kernel unusual.
pub fn remove_checks(job: &mut Job) {
    let is_ours = |it: &Value| it.is_local() && it.string_attribute(RESTART_MARK).is_some();
    let helpers: Vec<Value> = job.module.functions().filter(is_ours).collect();
    let is_check = |call: &Value| call.is_call() && !is_ours(&call.function());
    for call in helpers.iter().flat_map(|it| it.users()).filter(is_check).collect::<Vec<_>>() {
        match call.block().terminator().conditional_branch().filter(|branch| branch.0 == call) {
            Some((_, goes_on, _)) => Builder::before(job.module, call.block().terminator()).jump_instead(goes_on),
            None => call.replace_uses(call.ty().constant(1)),
        }
        call.erase();
    }
    let inits = runtime::calls(job.module, "__kmpc_target_init").into_iter().filter(|it| is_ours(&it.function()));
    let environments: Vec<Value> = inits.map(|init| init.operand(0).strip_casts()).collect();
    if !helpers.is_empty() {
        Value::erase_functions(&helpers);
        environments.into_iter().for_each(|it| {
            it.drop_dead_constant_users();
            it.erase_variable()
        });
        job.edited();
    }
}

fn add_checks(job: &mut Job) {
    for Restart { kernel, start, exit } in restarts(job) {
        let (mut builder, before) = (Builder::before(job.module, start), start.block());
        let launch = kernel.init.expect("it has a test").operand(1);
        let goes_on = builder.call(check(job.module, &kernel, launch), &[launch]);
        let rest = builder.split("checked");
        builder.branch_if(before, goes_on, rest, exit);
        job.edited();
    }
}

/// A function of the launch's environment that tells whether the thread is to run the sequential code.
fn define(
    module: Module,
    kernel: &Kernel,
    suffix: &str,
    launch: Value,
    fill: impl FnOnce(&mut Builder) -> Value,
) -> Value {
    let name = format!("{}.{suffix}", kernel.function.name());
    let function = module.add_function(&name, module.int(1).function(&[launch.ty()]));
    define_like(kernel.function, function, |body| Some(fill(body)));
    function.make_internal();
    function.set_string_attribute(RESTART_MARK, "");
    function
}

fn check(module: Module, kernel: &Kernel, launch: Value) -> Value {
    let (restart, yes) = (restart(module, kernel, launch), module.int(1).constant(1));
    define(module, kernel, "check", launch, |body| {
        let is_spmd =
            body.differs(body.call_named("__kmpc_is_spmd_exec_mode", module.int(8), &[]), module.int(8).null());
        let restarted = |body: &mut Builder| {
            let goes_on = body.forward(restart).expect("it has a result");
            // Should an option keep `openmp-opt` from folding the check, the kernel must not get guards.
            body.when(goes_on, "main", |body| keep_generic(body));
            goes_on
        };
        let if_spmd = |body: &mut Builder| {
            let level =
                body.call_named("__kmpc_parallel_level", module.int(16), &[module.pointer(0).null(), body.i32(0)]);
            body.when_or(body.equal(level, level.ty().null()), "abandoned", restarted, yes)
        };
        body.when_or(is_spmd, "spmd", if_spmd, yes)
    })
}

/// Starts the runtime again in generic mode. In a block with no room for workers the first thread goes on alone.
fn restart(module: Module, kernel: &Kernel, launch: Value) -> Value {
    let (hardware, init) = (Hardware::new(module), kernel.init.expect("it has a test"));
    let environment = kernel.environment.expect("it has a mode").copy(&format!("{}.generic", kernel.function.name()));
    let function = define(module, kernel, "restart", launch, |body| {
        // No thread may still be reading the state that the main thread is about to write.
        hardware.barrier(body, true);
        let generic = |body: &mut Builder| {
            let arguments =
                [environment.constant_cast(init.operand(0).ty()), body.function().parameter(0).expect("one")];
            body.equal(body.call(init.callee(), &arguments), body.i32(-1))
        };
        let alone = |body: &mut Builder| {
            let is_first = hardware.is_first_thread(body);
            body.when(is_first, "first", serialize_regions);
            is_first
        };
        let has_workers = body.less(body.i32(kernel.target.wave_size.into()), hardware.block_size(body), false);
        body.choose(has_workers, "generic", generic, alone)
    });
    function.add_attribute(AttributeIndex::Function, "noinline");
    // `openmp-opt` must not take the second initialization for the kernel's own.
    function.set_string_attribute("llvm.assume", "ompx_spmd_amenable");
    function
}

/// After one region with a false condition, the runtime runs every region on the thread that opens it.
fn serialize_regions(builder: &mut Builder) {
    let (module, (fork, has_strict)) = (builder.module, Abi::current().fork);
    let (null, zero, unset) = (module.pointer(0).null(), builder.i32(0), builder.i32(-1));
    let region = helper(builder.function(), "__offload_no_region", module.void().function(&[null.ty(); 2]), |_| None);
    region.set_string_attribute(RESTART_MARK, "");
    let mut arguments = vec![null, zero, zero, unset, unset, region, null, null, module.int(64).null()];
    arguments.extend(has_strict.then_some(zero));
    builder.call_named(fork, module.void(), &arguments);
}
