//! The memory that an instruction may read or write, with everything that it calls or launches.
//!
//! Slots, constants and the private variables of callees' frames are left out. Escaped objects that are reached other
//! than through a parameter count as `UNKNOWN`. Past `MAX_OBJECTS`, an instruction touches everything.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{
    Facts,
    access::Mode,
    actions::{Action, Actions},
    program::{EdgeKind, InstanceId, ObjectId, ObjectKind, Program, UNKNOWN},
};
use crate::{
    gpu::{callee::Traits, runtime::Runtime},
    llvm::Value,
};

const MAX_OBJECTS: usize = 256;

/// Sorted by object.
type Accessed = SmallVec<[(ObjectId, Mode); 1]>;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Touched {
    pub objects: Accessed,
    pub everything: bool,
    /// Whether running it twice differs from running it once, even if it writes nothing.
    pub once: bool,
    /// Whether all the team's accesses must be ordered against it.
    pub orders: bool,
}

fn add(set: &mut Accessed, object: ObjectId, mode: Mode) {
    match set.binary_search_by_key(&object, |entry| entry.0) {
        Ok(index) => set[index].1 = set[index].1.with(mode),
        Err(index) => set.insert(index, (object, mode)),
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Summary {
    /// Only touched by a call that passes the object.
    through_parameters: Accessed,
    rest: Touched,
}

pub struct Effects<'a> {
    program: &'a Program,
    actions: &'a Actions,
    /// The variables that each thread has its own copy of.
    private: &'a FixedBitSet,
    summaries: Vec<Summary>,
}

impl<'a> Effects<'a> {
    /// Summarizes the instances below `roots`.
    pub fn new(facts: &'a Facts, private: &'a FixedBitSet, roots: &[InstanceId]) -> Self {
        let Facts { program, actions, .. } = facts;
        let wanted = program.instance_set(program.below(roots.iter().copied()));
        let mut effects =
            Self { program, actions, private, summaries: vec![Summary::default(); program.instances.len()] };
        for members in program.components.members.iter().filter(|members| wanted.contains(members[0])) {
            let mut pending: indexmap::IndexSet<InstanceId, rustc_hash::FxBuildHasher> =
                members.iter().copied().collect();
            while let Some(instance) = pending.pop() {
                let mut summary = effects.summaries[instance].clone();
                actions.of(instance).iter().for_each(|action| effects.collect(instance, action, &mut summary));
                if summary.rest.everything || summary.rest.objects.len() > MAX_OBJECTS {
                    summary.rest = Touched { objects: Accessed::new(), everything: true, ..summary.rest };
                }
                if summary != effects.summaries[instance] {
                    effects.summaries[instance] = summary;
                    let callers = program.incoming(instance).map(|edge| edge.caller);
                    pending.extend(
                        callers.filter(|&caller| program.components.of[caller] == program.components.of[instance]),
                    );
                }
            }
        }
        effects
    }

    pub fn of(&self, instance: InstanceId, action: &Action) -> Touched {
        let mut summary = Summary::default();
        self.collect(instance, action, &mut summary);
        summary.through_parameters.into_iter().for_each(|(object, mode)| add(&mut summary.rest.objects, object, mode));
        summary.rest
    }

    fn note(&self, summary: &mut Summary, id: ObjectId, mode: Mode, from_parameter: bool) {
        let object = &self.program.objects[id];
        let is_constant = object.kind == ObjectKind::Global && object.value.is_some_and(Value::is_read_only);
        match object.kind {
            ObjectKind::ThreadIds | ObjectKind::Function => {}
            _ if is_constant => {}
            _ if from_parameter => add(&mut summary.through_parameters, id, mode),
            _ if object.escape.is_some() && !self.private.contains(id) => add(&mut summary.rest.objects, UNKNOWN, mode),
            _ => add(&mut summary.rest.objects, id, mode),
        }
    }

    fn collect(&self, instance: InstanceId, action: &Action, summary: &mut Summary) {
        let (program, actions, traits) = (self.program, self.actions, action.traits);
        actions.accesses(action).for_each(|(at, mode)| self.note(summary, at.object, mode, at.from_parameter));
        summary.rest.once |= traits.has(Traits::ONCE);
        summary.rest.orders |= traits.has(Traits::ORDERS);
        if traits.has(Traits::OPAQUE) {
            self.note(summary, UNKNOWN, Mode::BOTH, false);
        }
        // A variable that is not private may stay with the runtime, whose allocator hands the same bytes out again.
        summary.rest.once |= match action.runtime() {
            Some(Runtime::Alloc) => actions.results(action).any(|site| !self.private.contains(site)),
            Some(Runtime::Free) => actions.passed(action).any(|site| !self.private.contains(site.object)),
            _ => false,
        };

        for edge in actions.edges(program, action).filter(|edge| edge.kind != EdgeKind::Wrapper) {
            let Summary { through_parameters, rest } = &self.summaries[edge.callee];
            let component = program.components.of[edge.callee];
            let dies = |object: ObjectId| {
                self.private.contains(object)
                    && component != program.components.of[instance]
                    && program.objects[object].owner.is_some_and(|owner| program.components.of[owner] == component)
            };
            rest.objects
                .iter()
                .filter(|entry| !dies(entry.0))
                .for_each(|&(object, mode)| self.note(summary, object, mode, false));
            summary.rest.everything |= rest.everything;
            summary.rest.once |= rest.once;
            summary.rest.orders |= rest.orders;
            for passed in actions.passed(action) {
                if let Ok(index) = through_parameters.binary_search_by_key(&passed.object, |entry| entry.0) {
                    self.note(summary, passed.object, through_parameters[index].1, passed.from_parameter);
                }
            }
        }
    }
}
