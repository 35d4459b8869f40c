//! The objects that the calls and memory accesses of each instance act on, in flat arrays.
//!
//! Several analyses walk the whole program, some of them repeatedly. A large module does not fit the cache, so they
//! walk these arrays and read the IR only for the few instructions that turn out to matter.

use std::ops::Range;

use super::{
    access::{self, Mode},
    contacts::Contact,
    program::{Edge, InstanceId, ObjectId, Operation, Program, Target},
};
use crate::{
    gpu::{callee::Traits, runtime::Runtime},
    llvm::{Block, Value},
};

/// A call, or an instruction that touches memory other than slots.
pub struct Action {
    pub at: Value,
    pub block: Block,
    pub traits: Traits,
    /// Present if it is a call.
    pub target: Option<Target>,
    /// Whether it is a call other than an `invoke` or a `callbr`.
    pub is_plain_call: bool,
    details: Range<u32>,
}

impl Action {
    pub fn runtime(&self) -> Option<Runtime> {
        self.target?.runtime()
    }
}

/// An object as an action reaches it.
#[derive(Clone, Copy)]
pub struct Reached {
    pub object: ObjectId,
    /// As for a `Pointee`.
    pub from_parameter: bool,
}

/// The numbers are those of objects and edges.
#[derive(Clone, Copy)]
enum Detail {
    Accessed { object: u32, from_parameter: bool, mode: Mode },
    Passed { object: u32, from_parameter: bool },
    Produced(u32),
    Runs(u32),
}

pub struct Actions {
    all: Vec<Action>,
    of_instance: Vec<Range<u32>>,
    details: Vec<Detail>,
}

fn narrow(number: usize) -> u32 {
    u32::try_from(number).expect("the work limit allows far fewer")
}

fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl Actions {
    pub fn with_room_for(program: &Program) -> Self {
        let bodies = || program.instances.iter().map(|instance| &instance.body);
        Self {
            all: Vec::with_capacity(bodies().map(|body| body.operations.len()).sum()),
            of_instance: Vec::with_capacity(program.instances.len()),
            details: Vec::with_capacity(bodies().map(|body| body.contact_count()).sum::<usize>() + program.edges.len()),
        }
    }

    /// Instances must be added in order.
    pub fn add(&mut self, program: &Program, instance: InstanceId) {
        assert_eq!(instance, self.of_instance.len());
        let start = narrow(self.all.len());
        program.instances[instance].body.operations.iter().for_each(|it| self.add_operation(program, instance, it));
        self.of_instance.push(start..narrow(self.all.len()));
    }

    fn add_operation(&mut self, program: &Program, instance: InstanceId, operation: &Operation) {
        let &Operation { at, block, target, is_plain_call, .. } = operation;
        let (start, contacts) = (self.details.len(), program.instances[instance].body.contacts(operation));
        let edges = if target.is_some() { program.edge_ids_at(instance, at) } else { &[] };
        for &(pointer, contact) in contacts {
            if let Contact::Access { mode, deeply, .. } = contact {
                self.details.extend(access::reached(program, instance, pointer, deeply).map(|pointee| {
                    Detail::Accessed { object: narrow(pointee.object), from_parameter: pointee.from_parameter, mode }
                }));
            }
        }
        let traits = operation.traits | access::unresolved_traits(program, instance, at);
        if target.is_none() && self.details.len() == start && traits == Traits::NONE {
            return;
        }
        self.details.extend(edges.iter().map(|&edge| Detail::Runs(narrow(edge))));
        for &(pointer, contact) in contacts {
            let pointees = || program.pointees(instance, pointer).iter();
            match contact {
                Contact::Passed if edges.is_empty() => {}
                Contact::Passed | Contact::Freed => self.details.extend(
                    pointees()
                        .map(|it| Detail::Passed { object: narrow(it.object), from_parameter: it.from_parameter }),
                ),
                Contact::Produced => self.details.extend(pointees().map(|it| Detail::Produced(narrow(it.object)))),
                _ => {}
            }
        }
        let details = narrow(start)..narrow(self.details.len());
        self.all.push(Action { at, block, traits, target, is_plain_call, details });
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
    pub fn accesses(&self, action: &Action) -> impl Iterator<Item = (Reached, Mode)> {
        part(&self.details, &action.details).iter().filter_map(|&detail| match detail {
            Detail::Accessed { object, from_parameter, mode } => {
                Some((Reached { object: object as usize, from_parameter }, mode))
            }
            _ => None,
        })
    }

    /// What it hands to the bodies that it runs, or what it frees.
    pub fn passed(&self, action: &Action) -> impl Iterator<Item = Reached> {
        part(&self.details, &action.details).iter().filter_map(|&detail| match detail {
            Detail::Passed { object, from_parameter } => Some(Reached { object: object as usize, from_parameter }),
            _ => None,
        })
    }

    /// What its result may point to.
    pub fn results(&self, action: &Action) -> impl Iterator<Item = ObjectId> {
        part(&self.details, &action.details).iter().filter_map(|&detail| match detail {
            Detail::Produced(object) => Some(object as usize),
            _ => None,
        })
    }

    /// To the bodies that it runs, directly or through the runtime.
    pub fn edges<'a>(&self, program: &'a Program, action: &Action) -> impl Iterator<Item = &'a Edge> {
        part(&self.details, &action.details).iter().filter_map(|&detail| match detail {
            Detail::Runs(edge) => Some(&program.edges[edge as usize]),
            _ => None,
        })
    }
}
