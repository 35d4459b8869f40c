//! Mod/ref summaries: the memory that an operation may write or read, with everything that it calls or forks.
//!
//! Slots, constants and the private variables of callees' frames are left out. Escaped objects that are reached other
//! than through a parameter count as `UNKNOWN`. Past `MAX_OBJECTS`, an operation touches everything.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::Facts;
use super::access::{AccessKind, Operation};
use super::points_to::{EdgeKind, InstanceId, ObjectId, ObjectKind, Program, UNKNOWN};
use crate::gpu::effects::Effects;
use crate::graph::set_of;
use crate::llvm::Opcode;
use crate::openmp::marks::is_link_time_constant;
use crate::openmp::runtime::Runtime;

const MAX_OBJECTS: usize = 256;

/// Sorted by object.
type Accessed = SmallVec<[(ObjectId, AccessKind); 1]>;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct ModRef {
    pub objects: Accessed,
    pub everything: bool,
    /// Whether running it twice differs from running it once, even if it writes nothing.
    pub once: bool,
    /// Whether all the team's accesses must be ordered against it.
    pub orders: bool,
}

fn add(set: &mut Accessed, object: ObjectId, kind: AccessKind) {
    match set.binary_search_by_key(&object, |entry| entry.0) {
        Ok(index) => set[index].1 = set[index].1.with(kind),
        Err(index) => set.insert(index, (object, kind)),
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Summary {
    /// Only touched by a call that passes the object.
    through_parameters: Accessed,
    rest: ModRef,
}

pub struct ModRefs<'a> {
    program: &'a Program,

    /// The variables that each thread has its own copy of.
    private: &'a EntitySet<ObjectId>,
    summaries: SecondaryMap<InstanceId, Summary>,
}

impl<'a> ModRefs<'a> {
    /// Summarizes the instances below `roots`.
    pub fn new(facts: &'a Facts, private: &'a EntitySet<ObjectId>, roots: &[InstanceId]) -> Self {
        let program = &facts.program;
        let wanted = set_of(program.below(roots.iter().copied()));
        let mut all = Self { program, private, summaries: SecondaryMap::new() };
        program.bottom_up(|instance| {
            if !wanted.contains(instance) {
                return false;
            }
            let mut summary = all.summaries[instance].clone();
            facts.operations(instance).iter().for_each(|operation| all.collect(operation, &mut summary));
            if summary.rest.everything || summary.rest.objects.len() > MAX_OBJECTS {
                summary.rest = ModRef { objects: Accessed::new(), everything: true, ..summary.rest };
            }
            std::mem::replace(&mut all.summaries[instance], summary) != all.summaries[instance]
        });
        all
    }

    pub fn of(&self, operation: &Operation) -> ModRef {
        let mut summary = Summary::default();
        self.collect(operation, &mut summary);
        summary.through_parameters.into_iter().for_each(|(object, kind)| add(&mut summary.rest.objects, object, kind));
        summary.rest
    }

    fn note(&self, summary: &mut Summary, id: ObjectId, kind: AccessKind, from_parameter: bool) {
        let object = &self.program.objects[id];
        let is_constant = object.kind == ObjectKind::Global
            && object.value.is_some_and(|it| it.is_read_only() || is_link_time_constant(it));
        match object.kind {
            ObjectKind::ThreadIds | ObjectKind::Function => {}
            _ if is_constant => {}
            _ if from_parameter => add(&mut summary.through_parameters, id, kind),
            _ if object.escape.is_some() && !self.private.contains(id) => add(&mut summary.rest.objects, UNKNOWN, kind),
            _ => add(&mut summary.rest.objects, id, kind),
        }
    }

    fn collect(&self, operation: &Operation, summary: &mut Summary) {
        let (program, instance, effects) = (self.program, operation.instance, operation.effects);
        // Nothing writes what such a load reads, as the size of AMD's blocks, so no barrier need wait for it.
        if operation.at.is(Opcode::LLVMLoad)
            && effects.is_empty()
            && operation.at.attachment("invariant.load").is_some()
        {
            return;
        }
        operation.accesses.iter().for_each(|&(at, kind)| self.note(summary, at.object, kind, at.from_parameter));
        summary.rest.once |= effects.intersects(Effects::ONCE);
        summary.rest.orders |= effects.intersects(Effects::ORDERS);
        if effects.intersects(Effects::OPAQUE) {
            self.note(summary, UNKNOWN, AccessKind::BOTH, false);
        }
        // A variable that is not private may stay with the runtime, whose allocator hands the same bytes out again.
        summary.rest.once |= match operation.runtime() {
            Some(Runtime::Alloc) => operation.results(program).any(|site| !self.private.contains(site)),
            Some(Runtime::Free) => operation.freed(program).iter().any(|site| !self.private.contains(site.object)),
            _ => false,
        };

        for edge in operation.edges(program).filter(|edge| edge.kind != EdgeKind::Wrapper) {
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
                .for_each(|&(object, kind)| self.note(summary, object, kind, false));
            summary.rest.everything |= rest.everything;
            summary.rest.once |= rest.once;
            summary.rest.orders |= rest.orders;
            for passed in operation.passed(program) {
                if let Ok(index) = through_parameters.binary_search_by_key(&passed.object, |entry| entry.0) {
                    self.note(summary, passed.object, through_parameters[index].1, passed.from_parameter);
                }
            }
        }
    }
}
