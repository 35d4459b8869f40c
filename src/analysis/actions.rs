//! The objects that the calls and memory accesses of each instance act on, in flat arrays.
//!
//! Several analyses walk the whole program, some of them repeatedly. A large module does not fit the cache, so they
//! walk these arrays and read the IR only for the few instructions that turn out to matter.

use super::{
    access::{self, Mode},
    contacts::Contact,
    pool::{List, Pool, narrow},
    program::{CallTarget, Edge, Instance, InstanceId, ObjectId, Operation, Program},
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
    pub target: Option<CallTarget>,
    /// Whether it is a call other than an `invoke` or a `callbr`.
    pub is_plain_call: bool,
    details: List,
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
    all: Pool<Action>,
    of_instance: Vec<List>,
    details: Pool<Detail>,
}

fn add_details(program: &Program, instance: InstanceId, operation: &Operation, details: &mut Vec<Detail>) {
    let edges = if operation.target.is_some() { program.edge_ids_at(instance, operation.at) } else { &[] };
    details.extend(edges.iter().map(|&edge| Detail::Runs(narrow(edge))));
    for &(pointer, contact) in program.instances[instance].body.contacts(operation) {
        let reached = |deeply| {
            access::reached(program, instance, pointer, deeply).map(|it| (narrow(it.object), it.from_parameter))
        };
        match contact {
            Contact::Access { mode, deeply, .. } => {
                details.extend(reached(deeply).map(|(object, from_parameter)| Detail::Accessed {
                    object,
                    from_parameter,
                    mode,
                }));
            }
            Contact::Passed if edges.is_empty() => {}
            Contact::Passed | Contact::Freed => {
                details
                    .extend(reached(false).map(|(object, from_parameter)| Detail::Passed { object, from_parameter }));
            }
            Contact::Produced => details.extend(reached(false).map(|(object, _)| Detail::Produced(object))),
            _ => {}
        }
    }
}

impl Actions {
    pub fn with_room_for(program: &Program) -> Self {
        let (mut operations, mut details) = (0, program.edges.len());
        for Instance { body, .. } in &program.instances {
            operations += body.operations.len();
            details += body.contact_count();
        }
        let of_instance = Vec::with_capacity(program.instances.len());
        Self { all: Pool::with_capacity(operations), of_instance, details: Pool::with_capacity(details) }
    }

    /// Instances must be added in order.
    pub fn add(&mut self, program: &Program, instance: InstanceId) {
        assert_eq!(instance, self.of_instance.len());
        let action = |operation: &Operation| {
            let &Operation { at, block, target, is_plain_call, .. } = operation;
            let details = self.details.add(|details| add_details(program, instance, operation, details));
            let traits = operation.traits | access::unresolved_traits(program, instance, at);
            let accesses = self.details[details].iter().any(|detail| matches!(detail, Detail::Accessed { .. }));
            (target.is_some() || accesses || traits != Traits::NONE).then_some(Action {
                at,
                block,
                traits,
                target,
                is_plain_call,
                details,
            })
        };
        let actions = program.instances[instance].body.operations.iter().filter_map(action);
        self.of_instance.push(self.all.add(|all| all.extend(actions)));
    }

    /// In the order of the function.
    pub fn of(&self, instance: InstanceId) -> &[Action] {
        &self.all[self.of_instance[instance]]
    }

    /// The instance's calls of runtime functions of the wanted kinds.
    pub fn runtime_calls(&self, instance: InstanceId, wanted: impl Fn(Runtime) -> bool) -> impl Iterator<Item = Value> {
        self.of(instance).iter().filter(move |action| action.runtime().is_some_and(&wanted)).map(|action| action.at)
    }

    /// The memory that its operands lead it to access.
    pub fn accesses(&self, action: &Action) -> impl Iterator<Item = (Reached, Mode)> {
        self.details[action.details].iter().filter_map(|&detail| match detail {
            Detail::Accessed { object, from_parameter, mode } => {
                Some((Reached { object: object as usize, from_parameter }, mode))
            }
            _ => None,
        })
    }

    /// What it hands to the bodies that it runs, or what it frees.
    pub fn passed(&self, action: &Action) -> impl Iterator<Item = Reached> {
        self.details[action.details].iter().filter_map(|&detail| match detail {
            Detail::Passed { object, from_parameter } => Some(Reached { object: object as usize, from_parameter }),
            _ => None,
        })
    }

    /// What its result may point to.
    pub fn results(&self, action: &Action) -> impl Iterator<Item = ObjectId> {
        self.details[action.details].iter().filter_map(|&detail| match detail {
            Detail::Produced(object) => Some(object as usize),
            _ => None,
        })
    }

    /// To the bodies that it runs, directly or through the runtime.
    pub fn edges<'a>(&self, program: &'a Program, action: &Action) -> impl Iterator<Item = &'a Edge> {
        self.details[action.details].iter().filter_map(|&detail| match detail {
            Detail::Runs(edge) => Some(&program.edges[edge as usize]),
            _ => None,
        })
    }
}
