//! The globalization pass's decision: a place for each variable that clang has globalized, or that other threads reach.

pub(super) mod atomics;
pub mod budget;
pub mod homes;
pub(super) mod interference;
pub mod leftovers;
pub(super) mod recursion;
pub mod shared;
mod stack;
mod untraceable;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use homes::{Home, Homes, Variable, VariableId};
use leftovers::{Fate, Precaution, Treater};
use rustc_hash::FxHashSet;
use shared::SharedPlan;

use super::Task;
use super::mode::Modes;
use crate::analysis::Facts;
use crate::analysis::alias_classes::AliasClasses;
use crate::analysis::names::{Names, Source};
use crate::analysis::points_to::{InstanceId, ObjectId, Program, UNKNOWN};
use crate::gpu::effects::Effects;
use crate::graph::OrderedMap;
use crate::llvm::Value;
use crate::openmp::runtime::Runtime;

/// What is done about one variable, besides moving it to its home.
pub struct Treatment {
    pub source: Source,
    pub fate: Fate,
    /// Whether it is an alloca that goes to the runtime.
    pub becomes_site: bool,
    /// Whether its address on the stack must be hidden from `openmp-opt`.
    pub is_obscured: bool,
    pub precautions: Vec<Precaution>,
}

pub struct Placement {
    pub homes: Homes,
    pub shared: SharedPlan,
    pub treatments: PrimaryMap<VariableId, Treatment>,
    /// The atomic updates that may reach the stack, each with whether it reaches nothing else.
    pub plain_updates: OrderedMap<Value, bool>,
    /// The objects that will lie on the stack, and those that will move to shared memory.
    pub on_stack: EntitySet<ObjectId>,
    pub in_shared: EntitySet<ObjectId>,
    /// The allocations and the frees that go away.
    pub vanishing: FxHashSet<Value>,
}

impl Placement {
    pub(super) fn new(task: &Task, facts: &Facts, modes: &Modes, homes: Homes, shared: SharedPlan) -> Self {
        let (names, treater) = (Names::new(task.module), Treater::new(task, facts, modes));
        let treat =
            |variable: &Variable| treater.treat(variable, names.of_local(facts, variable.value, &variable.objects));
        let treatments: PrimaryMap<_, _> = homes.variables.values().map(treat).collect();
        let (mut on_stack, mut in_shared, mut vanishing) =
            (facts.program.stack_objects(), EntitySet::new(), FxHashSet::default());
        for (id, Variable { value, objects, shape, home }) in &homes.variables {
            match home {
                Home::Stack => on_stack.extend(objects.iter().copied()),
                Home::Shared => in_shared.extend(objects.iter().copied()),
                _ if !treatments[id].becomes_site => continue,
                _ => {}
            }
            objects.iter().filter(|_| *home != Home::Stack).for_each(|&object| _ = on_stack.remove(object));
            vanishing.extend(shape.iter().flat_map(|shape| &shape.frees).chain([value]).filter(|it| it.is_call()));
        }
        let plain_updates = atomics::to_rewrite(facts, &homes, &on_stack, |id| treatments[id].fate == Fate::Visible);
        Self { homes, shared, treatments, plain_updates, on_stack, in_shared, vanishing }
    }

    /// For each instance, a call of the runtime's allocator that remains in it or below it, or an alloca that becomes one.
    pub(super) fn allocations(&self, facts: &Facts) -> SecondaryMap<InstanceId, Option<Value>> {
        let program = &facts.program;
        let calls =
            program.instances.keys().filter(|&it| facts.behaviour[it].own.intersects(Effects::ALLOCATES)).flat_map(
                |instance| {
                    facts
                        .runtime_calls(instance, |kind| matches!(kind, Runtime::Alloc | Runtime::Free))
                        .map(move |call| (instance, call))
                },
            );
        program.causes_below(calls.filter(|call| !self.vanishing.contains(&call.1)).chain(self.new_sites(program)))
    }

    pub(super) fn new_sites(&self, program: &Program) -> Vec<(InstanceId, Value)> {
        let allocas = self.homes.variables.iter().filter(|it| self.treatments[it.0].becomes_site);
        allocas.flat_map(|(_, it)| it.owners(program).map(|owner| (owner, it.value))).collect()
    }

    /// The alias classes once the variables have moved.
    pub(super) fn alias_classes<'a>(&self, program: &'a Program) -> AliasClasses<'a> {
        let (mut classes, variables) = (AliasClasses::new(program), &self.homes.variables);
        for (_, members) in self.shared.blocks() {
            classes.merge(members.iter().flat_map(|member| &variables[member.0].objects).copied());
        }
        // The runtime's allocator hands the same bytes to one variable after another.
        let left = variables.values().filter(|variable| matches!(variable.home, Home::Runtime(_) | Home::Untouched));
        classes.merge(left.flat_map(|variable| &variable.objects).copied().chain([UNKNOWN]));
        classes
    }
}
