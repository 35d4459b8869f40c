//! Keeps a generic kernel right if `openmp-opt` runs out of iterations while it converts it.
//!
//! On the compile step we take its mode back. A link may not load us, so the kernel checks for itself:
//!
//! ```text
//! if init() == -1: ...    =>    if init() == -1: if mode is generic or state machine is off or restart(): ...
//! ```
//!
//! Both are fields of the kernel's environment, and a finished conversion turns the state machine off. So nothing remains of
//! the check unless `openmp-opt` has given up.

use super::Job;
use super::functions::{define_like, helper, mark_amenable};
use super::globalization::variables::add_shared;
use crate::decide::timeouts::{Restart, abandoned, pending, restarts};
use crate::gpu::hardware::Hardware;
use crate::graph::unique;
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
        kernel.environment.expect("it has a mode").make_generic();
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
    let named = helpers.iter().flat_map(|it| it.instructions()).flat_map(Value::operands).map(Value::strip_casts);
    let variables = unique(named.filter(|it| it.is_global_variable() && it.is_local()));
    Value::erase_functions(&helpers);
    variables.iter().for_each(|it| it.drop_dead_constant_users());
    variables.into_iter().filter(|it| !it.is_used()).for_each(Value::erase_variable);
    (!helpers.is_empty()).then(|| job.edited());
}

fn add_checks(job: &mut Job) {
    for Restart { kernel, start, exit } in restarts(job) {
        let (mut builder, before) = (Builder::before(job.module, start), start.block());
        let launch = kernel.init.expect("it has a test").operand(1);
        let goes_on = builder.call(check(job.module, &kernel), &[launch]);
        let rest = builder.split("checked");
        builder.branch_if(before, goes_on, rest, exit);
        job.edited();
    }
}

/// A function of the launch's environment that tells whether the thread is to run the sequential code.
fn define(kernel: &Kernel, suffix: &str, fill: impl FnOnce(&mut Builder) -> Value) -> Value {
    let (module, launch) = (kernel.function.module(), kernel.init.expect("it has a test").operand(1));
    let name = format!("{}.{suffix}", kernel.function.name());
    let function = module.add_function(&name, module.int(1).function(&[launch.ty()]));
    define_like(kernel.function, function, |body| Some(fill(body)));
    function.make_internal();
    function.set_string_attribute(RESTART_MARK, "");
    function
}

/// An option of LLVM's leaves the state machine on in a converted kernel too. So the threads count themselves, which
/// behind a guard only one would.
fn check(module: Module, kernel: &Kernel) -> Value {
    let (hardware, environment) = (Hardware::new(module), kernel.init.expect("it has a test").operand(0));
    let (count, yes) =
        (add_shared(module, &format!("{}.count", kernel.function.name()), 4, 4), module.int(1).constant(1));
    let restart = restart(module, kernel);
    define(kernel, "check", |body| {
        let byte = module.int(8);
        let field = |field: Field| body.load(byte, body.offset(environment, body.i32(field as i64)), 1);
        let is_spmd = body.equal(field(Field::Mode), byte.constant(Mode::GENERIC_SPMD_CODE));
        let is_suspect = body.and(is_spmd, body.differs(field(Field::UsesStateMachine), byte.null()));
        let counted = |body: &mut Builder| {
            body.store(body.i32(0), count, 4);
            hardware.barrier(body, true);
            body.atomic_add(count, body.i32(1), hardware.block_scope());
            hardware.barrier(body, true);
            let is_unguarded = body.differs(body.load(module.int(32), count, 4), body.i32(1));
            body.when_or(is_unguarded, "unguarded", |body| body.forward(restart).expect("it has a result"), yes)
        };
        body.when_or(is_suspect, "suspect", counted, yes)
    })
}

/// Starts the runtime again in generic mode. In a block with no room for workers the first thread goes on alone.
fn restart(module: Module, kernel: &Kernel) -> Value {
    let (hardware, init) = (Hardware::new(module), kernel.init.expect("it has a test"));
    let environment =
        kernel.environment.expect("it has a mode").generic_copy(&format!("{}.generic", kernel.function.name()));
    let function = define(kernel, "restart", |body| {
        let generic = |body: &mut Builder| {
            let launch = body.function().parameter(0).expect("it has one");
            let role = body.call(init.callee(), &[environment.constant_cast(init.operand(0).ty()), launch]);
            body.equal(role, body.i32(-1))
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
    mark_amenable(function);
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
