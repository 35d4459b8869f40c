//! A task as a direct call. A device runs every task at once, on the thread that meets it.
//!
//! ```text
//! %t = task_alloc(body); fill %t; task(%t)    =>    %t = local; fill %t; body(%t); destroy its private objects
//! ```
//!
//! The runtime takes the record and a thread's state from the heap, and serializes every region afterwards. It also runs
//! no destructor, never tells a `taskloop` that it has the last iteration, and frees an untied task's record once for each part.

use crate::decide::constructs::Editable;
use crate::decide::constructs::tasks::{ENVIRONMENT, ExplicitTask, HAS_LAST_ITERATION, callbacks, find};
use crate::llvm::{Builder, Module, Value};
use crate::openmp::calls::{TaskItem, TaskRun};
use crate::openmp::runtime::{Runtime, kind_of};
use crate::passes::functions::allow_synchronization;
use crate::passes::local::Local;
use crate::passes::variable::{load, store};
use crate::report::remarks::{Remarks, constructs as remark};

pub fn run(code: &Editable, remarks: Remarks) -> bool {
    let callbacks = callbacks(code);
    callbacks.iter().for_each(|&(call, function)| call_directly(code.task.module, call, function));
    let tasks = find(code);
    tasks.iter().for_each(|task| remarks.at(task.alloc, remark::task));
    tasks.iter().for_each(|task| expand(code.task.module, task));
    // Each task of a reduction can update the original, as no other task runs meanwhile.
    let others = code.calls(|kind| matches!(kind, Runtime::TaskIdle | Runtime::TaskItem));
    for &call in &others {
        match kind_of(call) {
            Some(Runtime::TaskItem) => call.replace_and_erase(TaskItem(call).original()),
            _ => remove(call),
        }
    }
    !(callbacks.is_empty() && tasks.is_empty() && others.is_empty())
}

fn call_directly(module: Module, call: Value, function: Value) {
    let builder = Builder::before(module, call);
    let cast = |(argument, parameter): (Value, Value)| builder.cast_pointer(argument, parameter.ty());
    builder.call(function, &Vec::from_iter(call.arguments().zip(function.parameters()).map(cast)));
    call.erase();
}

fn remove(call: Value) {
    if call.is_used() { call.replace_and_erase(call.ty().null()) } else { call.erase() }
}

/// An untied task returns after each part, and asks to be called again. Clang leaves its variables on the stack all the
/// same, so it goes on in the same frame instead.
fn tie(module: Module, next_part: Value, resumptions: &[Value]) {
    let dispatch = next_part.split_block("task.part");
    for &call in resumptions {
        Builder::before(module, call).jump_if(module.int(1).constant(1), dispatch, |_| {});
        remove(call);
    }
}

struct Expansion<'a> {
    task: &'a ExplicitTask,
    record: Local,
    destructor: Option<Value>,
}

impl Expansion<'_> {
    fn call(&self, builder: &Builder, function: Value) {
        allow_synchronization(builder.call(function, &[builder.i32(0), self.record.address]));
    }

    /// With no record, these calls only enter and leave an environment.
    fn switch_environment(&self, builder: &Builder, name: &str) {
        if self.task.needs_environment {
            let arguments = [self.task.alloc.operand(0), builder.i32(0), self.record.address.ty().null()];
            builder.call_named(name, builder.module.void(), &arguments);
        }
    }

    fn run_loop(&self, builder: &mut Builder, call: TaskRun) {
        let [lower, upper] = [call.lower(), call.upper()].map(|it| load(builder, builder.module.int(64), it));
        if self.task.record_bytes > HAS_LAST_ITERATION as u64 {
            store(builder, builder.i32(1), builder.offset(self.record.address, builder.i32(HAS_LAST_ITERATION)));
        }
        builder.when(builder.not(builder.less(upper, lower, false)), "taskloop", |builder| {
            self.call(builder, self.task.entry)
        });
    }

    fn finish(&self, builder: &Builder) {
        self.destructor.inspect(|&destructor| self.call(builder, destructor));
        self.switch_environment(builder, ENVIRONMENT[1]);
        self.record.free(builder);
    }
}

fn expand(module: Module, task: &ExplicitTask) {
    let (builder, shareds) = (Builder::before(module, task.alloc), task.record_bytes.next_multiple_of(8));
    let record = Local::new(&builder, "task", shareds + task.shared_bytes, 16);
    builder.store(builder.offset(record.address, builder.i32(shareds as i64)), record.address, 8);
    task.next_part.inspect(|&load| tie(module, load, &task.resumptions));
    let expansion = Expansion { task, record, destructor: task.destructor.map(|it| it.operand(0).strip_casts()) };
    task.destructor.into_iter().for_each(Value::erase);
    for &step in &task.steps {
        let (mut builder, kind) = (Builder::before(module, step), kind_of(step));
        (kind != Some(Runtime::TaskEnd)).then(|| expansion.switch_environment(&builder, ENVIRONMENT[0]));
        match kind {
            Some(Runtime::TaskRun) if TaskRun(step).is_loop() => expansion.run_loop(&mut builder, TaskRun(step)),
            Some(Runtime::TaskRun) => expansion.call(&builder, task.entry),
            _ => {}
        }
        (kind != Some(Runtime::TaskBegin)).then(|| expansion.finish(&builder));
        remove(step);
    }
    task.alloc.replace_and_erase(record.address);
}
