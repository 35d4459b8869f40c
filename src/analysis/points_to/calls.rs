//! Call edges, and the pointers that cross them: arguments, results, captures and the runtime's callbacks.

use super::memory::{ByteRange, Sink};
use super::solver::{Solver, Work};
use super::*;
use crate::gpu::effects::Pointers;
use crate::openmp::callee::{Callee, has_readable_body, unknown_effects};
use crate::openmp::calls::{Fork, TaskAlloc, TaskRun};
use crate::openmp::marks::{ARGUMENT_MARK, PROMOTED_MARK};
use crate::openmp::runtime;
use crate::openmp::runtime::Runtime;

/// Matches returned pointers with the calls that passed them, so that a function like `std::min` mixes up nothing.
#[derive(Default)]
pub(super) struct Returns {
    returned: FxHashMap<InstanceId, Pointees>,
    /// The edges that pass an object to an instance, and whether the caller had it from a parameter in turn.
    passed: FxHashMap<(InstanceId, ObjectId), Vec<(EdgeId, bool)>>,
}

/// How a call runs the function that this operand names, if it names one.
fn edge_kind(callee: Callee, call: Value, operand: usize) -> Option<EdgeKind> {
    match (callee, callee.runtime(), operand) {
        (Callee::Body(_) | Callee::Indirect, ..) => (operand + 1 == call.operand_count()).then_some(EdgeKind::Call),
        (_, Some(Runtime::Parallel), Fork::REGION) => Some(EdgeKind::Region),
        (_, Some(Runtime::Parallel), Fork::WRAPPER) => Some(EdgeKind::Wrapper),
        (_, kind, _) => {
            kind?.callbacks(call).iter().any(|callback| callback.function == operand).then_some(EdgeKind::Callback)
        }
    }
}

impl Solver {
    pub fn pass_unknown_arguments(&mut self, instance: InstanceId) {
        let function = self.program.instances[instance].function;
        (0..function.parameters().count()).for_each(|index| self.pass(instance, index, Pointee::UNKNOWN, function));
    }

    pub fn scan_call(&mut self, instance: InstanceId, call: Value) {
        match self.program.callees.of(call) {
            Callee::Body(function) => self.connect(instance, call, function, EdgeKind::Call, call.operand_count() - 1),
            Callee::Indirect => self.program.instances[instance].calls_indirectly = true,
            Callee::Opaque { runtime: Some(Runtime::Alloc), .. } => {
                self.allocate(instance, call, ObjectKind::Site);
            }
            Callee::Opaque { runtime: Some(Runtime::TaskAlloc), .. } => {
                // The record starts with a pointer to the shared variables' addresses, which lie behind it.
                let record = self.allocate(instance, call, ObjectKind::Task);
                self.write(record, ByteRange::new(Some(0), Some(8)), Pointee::start_of(record).moved(None), call);
            }
            Callee::Opaque { pointers, effects, .. } => {
                self.program.instances[instance].calls_outside |= effects.may_call_back();
                if pointers != Pointers::Forwarded || !call.arguments().any(|argument| argument.ty().is_pointer()) {
                    self.flow(instance, call, Pointee::UNKNOWN);
                }
            }
        }
    }

    pub fn apply_call(&mut self, instance: InstanceId, call: Value, operand: usize, pointee: Pointee) {
        let callee = self.program.callees.of(call);
        if let Some(kind) = edge_kind(callee, call, operand) {
            return self.resolve(instance, call, kind, operand, pointee.object);
        }
        if self.program.is_unresolved(instance, call) || (operand >= call.argument_count() && !is_assume(call)) {
            self.work.push(Work::Escape(pointee.object, call));
        }
        if operand >= call.argument_count() {
            return;
        }
        for edge in self.program.instances[instance].edges_at.get(&call).cloned().unwrap_or_default() {
            self.bind(edge, operand, pointee);
        }
        if let Callee::Opaque { runtime, pointers, .. } = callee {
            self.apply_opaque(instance, call, operand, pointee, runtime, pointers);
        }
    }

    fn apply_opaque(
        &mut self,
        instance: InstanceId,
        call: Value,
        operand: usize,
        pointee: Pointee,
        runtime: Option<Runtime>,
        pointers: Pointers,
    ) {
        let is_pointer = call.operand(operand).ty().is_pointer();
        match (runtime, pointers) {
            (Some(Runtime::TaskAlloc), _)
                if operand == TaskAlloc::BODY && !call.operand(operand).strip_casts().is_function() =>
            {
                self.work.push(Work::Escape(pointee.object, call));
            }
            (Some(Runtime::TaskRun), _) if operand == TaskRun::RECORD => self.run_task(instance, call, pointee),
            (Some(Runtime::SharedVariables), _) if self.is_wrapper(instance) => {
                self.fetch_captures(instance, call, pointee)
            }

            (_, Pointers::Kept)
                if is_pointer && (call.argument_is_not_captured(operand) || call.copied_type(operand).is_some()) =>
            {
                self.expose(pointee.object, call);
            }
            (_, Pointers::Kept) => self.work.push(Work::Escape(pointee.object, call)),
            (_, Pointers::Written) if is_pointer => {
                self.write(pointee.object, ByteRange::ANYWHERE, Pointee::UNKNOWN, call)
            }
            (_, Pointers::Forwarded) if call.attachment(ARGUMENT_MARK).is_some() => self.flow(instance, call, pointee),
            (_, Pointers::Written | Pointers::Forwarded) => self.flow(instance, call, pointee.moved(None)),
            (_, Pointers::Copy) if operand < 2 => {
                for other in self.known(instance, call.operand(1 - operand)) {
                    let (to, from) = if operand == 0 { (pointee, other) } else { (other, pointee) };
                    self.copy(to, from, call.operand(2).as_unsigned(), call);
                }
            }
            _ => {}
        }
    }

    fn is_wrapper(&self, instance: InstanceId) -> bool {
        self.program.incoming(instance).next().is_some_and(|edge| edge.kind == EdgeKind::Wrapper)
    }

    /// `__kmpc_get_shared_variables` stores the address of the captures of the region that the wrapper serves.
    fn fetch_captures(&mut self, wrapper: InstanceId, fetch: Value, target: Pointee) {
        for captures in self.captures.get(&(wrapper, fetch)).cloned().unwrap_or_default() {
            self.write(target.object, ByteRange::new(target.offset(), Some(8)), captures, fetch);
        }
    }

    fn run_task(&mut self, instance: InstanceId, call: Value, record: Pointee) {
        let object = &self.program.objects[record.object];
        let allocation = object.value.filter(|_| object.kind == ObjectKind::Task);
        match allocation.map(|allocation| TaskAlloc(allocation).body().strip_casts()) {
            Some(body) if body.is_function() && has_readable_body(body) => {
                self.connect(instance, call, body, EdgeKind::Callback, TaskRun::RECORD);
            }
            _ => self.give_up_on(instance, call),
        }
    }

    /// Handles one of the things that a function operand may point to.
    fn resolve(&mut self, instance: InstanceId, call: Value, kind: EdgeKind, operand: usize, object: ObjectId) {
        let value = self.program.objects[object].value;
        if value.is_some() && call.attachment(PROMOTED_MARK).is_some_and(|node| node.node_operands().contains(&value)) {
            return;
        }
        let function = value.filter(|value| value.is_function() && has_readable_body(*value));
        match function.filter(|function| kind != EdgeKind::Call || function.value_type() == call.called_type()) {
            Some(function) => self.connect(instance, call, function, kind, operand),
            // `openmp-opt` replaces a wrapper by a variable that only serves as its id.
            None if kind == EdgeKind::Wrapper && self.program.objects[object].kind == ObjectKind::Global => {}
            None => {
                self.work.push(Work::Escape(object, call));
                self.give_up_on(instance, call);
            }
        }
    }

    fn give_up_on(&mut self, instance: InstanceId, call: Value) {
        if self.program.unresolved.insert((instance, call)) {
            self.program.instances[instance].calls_outside |= unknown_effects(call).may_call_back();
            self.flow(instance, call, Pointee::UNKNOWN);
            let callee = self.program.callees.of(call);
            for (index, argument) in call.arguments().enumerate() {
                if edge_kind(callee, call, index).is_none() {
                    let escaping =
                        self.known(instance, argument).into_iter().map(|pointee| Work::Escape(pointee.object, call));
                    self.work.extend(escaping);
                }
            }
        }
    }

    fn connect(&mut self, caller: InstanceId, call: Value, function: Value, kind: EdgeKind, operand: usize) {
        let context = self.program.context_of(caller, call.block());
        let context = if matches!(kind, EdgeKind::Region | EdgeKind::Wrapper) { context.of_region() } else { context };
        let callee = self.instance(function, context, false);
        let operand = (call.operand(operand).strip_casts() == function).then_some(operand);
        self.steps += self.program.edges_at(caller, call).count() as u64;
        if self
            .program
            .edges_at(caller, call)
            .any(|edge| (edge.callee, edge.kind, edge.operand) == (callee, kind, operand))
        {
            return;
        }
        let edge = self.program.edges.push(Edge { caller, call, block: call.block(), callee, kind, operand });
        self.program.instances[caller].edges_at.entry(call).or_default().push(edge);
        self.program.instances[caller].outgoing.push(edge);
        self.program.instances[callee].incoming.push(edge);

        match kind {
            EdgeKind::Call => {
                let returned = self.returns.returned.get(&callee).cloned().unwrap_or_default();
                self.steps += returned.len() as u64;
                returned
                    .into_iter()
                    .filter(|known| !known.from_parameter)
                    .for_each(|known| self.flow(caller, call, known));
            }
            EdgeKind::Region => {
                (0..Fork::LEADING_PARAMETERS)
                    .for_each(|index| self.pass(callee, index, Pointee::start_of(THREAD_IDS), call));
            }
            // Only the teams reduction's callbacks get a pointer that is not an operand: its buffer.
            EdgeKind::Callback if function.parameter(2).is_some_and(|list| list.ty().is_pointer()) => {
                self.pass(callee, 0, Pointee::UNKNOWN, call);
            }
            EdgeKind::Callback | EdgeKind::Wrapper => {}
        }
        for (index, argument) in call.arguments().enumerate() {
            self.known(caller, argument).into_iter().for_each(|pointee| self.bind(edge, index, pointee));
        }
    }

    /// Carries what an operand points to across an edge.
    fn bind(&mut self, edge_id: EdgeId, operand: usize, pointee: Pointee) {
        let Edge { caller, call, callee, kind, operand: named, .. } = self.program.edges[edge_id];
        let function = self.program.instances[callee].function;
        match (kind, self.program.callees.of(call).runtime()) {
            (EdgeKind::Call, _) => {
                self.pass(callee, operand, pointee, call);
                if !call.ty().is_void() {
                    self.returns
                        .passed
                        .entry((callee, pointee.object))
                        .or_default()
                        .push((edge_id, pointee.from_parameter));
                    let returned = self.returns.returned.get(&callee).map_or(&[][..], Pointees::as_slice);
                    if let Ok(index) = returned.binary_search_by_key(&pointee.object, |known| known.object) {
                        let from_parameter = returned[index].from_parameter && pointee.from_parameter;
                        self.flow(caller, call, returned[index].via_parameter(from_parameter));
                    }
                }
            }
            (EdgeKind::Region, _) if operand == Fork::CAPTURES => {
                let size = self.program.module.store_size(call.operand(operand).ty());
                for (slot, parameter) in function.parameters().skip(Fork::LEADING_PARAMETERS).enumerate() {
                    self.read(
                        pointee.moved(size.map(|size| size as i64 * slot as i64)),
                        size,
                        Sink::Value(callee, parameter),
                    );
                }
            }
            (EdgeKind::Wrapper, _) if operand == Fork::CAPTURES => {
                let is_fetch = |at: &Value| self.program.callees.runtime(*at) == Some(Runtime::SharedVariables);
                for fetch in self.program.notable(callee).filter(is_fetch).collect::<Vec<_>>() {
                    self.captures.entry((callee, fetch)).or_default().push(pointee);
                    self.known(callee, fetch.operand(0))
                        .into_iter()
                        .for_each(|target| self.fetch_captures(callee, fetch, target));
                }
            }
            (EdgeKind::Callback, Some(Runtime::TaskRun)) if operand == TaskRun::RECORD => {
                self.pass(callee, 1, pointee, call)
            }
            (EdgeKind::Callback, Some(kind)) => {
                let applies = |callback: &&runtime::Callback| named.is_none_or(|named| named == callback.function);
                for callback in kind.callbacks(call).iter().filter(applies).filter(|callback| callback.data == operand)
                {
                    self.pass(callee, callback.parameter, pointee, call);
                }
            }
            _ => {}
        }
    }

    fn pass(&mut self, callee: InstanceId, index: usize, pointee: Pointee, at: Value) {
        let function = self.program.instances[callee].function;
        match function.parameter(index) {
            // A variadic argument.
            None => self.work.push(Work::Escape(pointee.object, at)),
            Some(parameter) => match parameter.ty().is_pointer().then(|| function.copied_type(index)).flatten() {
                Some(copied) => {
                    let copy = self.program.pointees(callee, parameter)[0];
                    self.copy(copy, pointee, self.program.module.size_of(copied), at);
                }
                None => self.flow(callee, parameter, pointee.via_parameter(true)),
            },
        }
    }

    pub fn apply_return(&mut self, instance: InstanceId, at: Value, pointee: Pointee) {
        if self.program.instances[instance].is_entry {
            self.work.push(Work::Escape(pointee.object, at));
        }
        let Some(returned) = merge(self.returns.returned.entry(instance).or_default(), pointee) else { return };
        let receivers: Vec<(EdgeId, bool)> = if returned.from_parameter {
            self.returns.passed.get(&(instance, returned.object)).cloned().unwrap_or_default()
        } else {
            self.program.instances[instance].incoming.iter().map(|&edge| (edge, false)).collect()
        };
        for (edge, from_parameter) in receivers {
            if let Edge { caller, call, kind: EdgeKind::Call, .. } = self.program.edges[edge] {
                self.flow(caller, call, returned.via_parameter(from_parameter));
            }
        }
    }
}

/// The operand bundles of `llvm.assume` only state facts.
fn is_assume(call: Value) -> bool {
    call.direct_callee().is_some_and(|callee| callee.name() == "llvm.assume")
}
