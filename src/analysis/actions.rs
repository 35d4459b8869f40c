//! What the notable instructions of each instance do, decoded once into flat arrays.
//!
//! Several analyses walk the whole program, some of them repeatedly. A large module does not fit the cache, so they
//! walk these arrays and read the IR only for the few instructions that turn out to matter.

use std::ops::Range;

use super::{
    access::{self, Mode},
    program::{Edge, InstanceId, Pointee, Program},
};
use crate::{
    gpu::{
        callee::{Callee, Traits},
        runtime::Runtime,
    },
    llvm::{Block, Value},
};

/// A call, or an instruction that touches memory other than slots.
pub struct Action {
    pub at: Value,
    pub block: Block,
    pub traits: Traits,
    /// Present if it is a call.
    pub callee: Option<Callee>,
    /// Whether it runs a body that we know, directly or through the runtime.
    has_edges: bool,
    accesses: Range<u32>,
    passed: Range<u32>,
    results: Range<u32>,
}

impl Action {
    pub fn runtime(&self) -> Option<Runtime> {
        self.callee?.runtime()
    }

    pub fn edges<'a>(&self, program: &'a Program, instance: InstanceId) -> impl Iterator<Item = &'a Edge> + use<'a> {
        self.has_edges.then(|| program.edges_at(instance, self.at)).into_iter().flatten()
    }
}

#[derive(Default)]
pub struct Actions {
    all: Vec<Action>,
    of_instance: Vec<Range<u32>>,
    accesses: Vec<(Pointee, Mode)>,
    pointees: Vec<Pointee>,
}

/// The positions of what `fill` adds to the list.
fn appended<T>(list: &mut Vec<T>, fill: impl FnOnce(&mut Vec<T>)) -> Range<u32> {
    let length = |list: &Vec<T>| u32::try_from(list.len()).expect("the work limit allows far fewer");
    let start = length(list);
    fill(list);
    start..length(list)
}

fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl Actions {
    pub fn new(program: &Program) -> Self {
        let mut actions = Self::default();
        let mut all = Vec::with_capacity(program.instances.iter().map(|instance| instance.body.notable.len()).sum());
        for instance in 0..program.instances.len() {
            let decoded = program.notable(instance).filter_map(|at| actions.decode(program, instance, at));
            let range = appended(&mut all, |all| all.extend(decoded));
            actions.of_instance.push(range);
        }
        Self { all, ..actions }
    }

    fn decode(&mut self, program: &Program, instance: InstanceId, at: Value) -> Option<Action> {
        let (callee, traits) = (at.is_call().then(|| program.callees.of(at)), access::traits(program, instance, at));
        let accesses = appended(&mut self.accesses, |list| {
            access::for_each(program, instance, at, |pointee, mode| list.push((pointee, mode)));
        });
        if callee.is_none() && accesses.is_empty() && traits == Traits::NONE {
            return None;
        }
        let has_edges = callee.is_some() && program.edges_at(instance, at).next().is_some();
        let is_free = callee.and_then(Callee::runtime) == Some(Runtime::Free);
        let arguments = if has_edges { at.argument_count() } else { usize::from(is_free) };
        let passed = appended(&mut self.pointees, |list| {
            list.extend(at.operands().take(arguments).flat_map(|argument| program.pointees(instance, argument)));
        });
        let results = appended(&mut self.pointees, |list| list.extend(program.pointees(instance, at)));
        Some(Action { at, block: at.block(), traits, callee, has_edges, accesses, passed, results })
    }

    /// In the order of the function.
    pub fn of(&self, instance: InstanceId) -> &[Action] {
        part(&self.all, &self.of_instance[instance])
    }

    /// The instance's calls of runtime functions of the wanted kinds.
    pub fn runtime_calls(&self, instance: InstanceId, wanted: impl Fn(Runtime) -> bool) -> impl Iterator<Item = Value> {
        self.of(instance).iter().filter(move |action| action.runtime().is_some_and(&wanted)).map(|action| action.at)
    }

    /// The memory that its operands lead it to access.
    pub fn accesses(&self, action: &Action) -> &[(Pointee, Mode)] {
        part(&self.accesses, &action.accesses)
    }

    /// What it hands to the bodies that it runs, or what it frees.
    pub fn passed(&self, action: &Action) -> &[Pointee] {
        part(&self.pointees, &action.passed)
    }

    /// What its result may point to.
    pub fn results(&self, action: &Action) -> &[Pointee] {
        part(&self.pointees, &action.results)
    }
}
