//! Turns the variables that want shared memory into a problem for the planner, and its plan into homes.
//!
//! The back ends charge a kernel in full for each shared global that any function it may reach names. So variables
//! share bytes only with others that exactly the same kernels reach, and no kernel pays for another's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    conflicts::ConflictFinder,
    homes::{Home, Homes, Variable},
};
use crate::{
    analysis::{
        Facts,
        graph::reach,
        program::{InstanceId, Object, ObjectKind, OrderedMap},
    },
    gpu::{
        callee::Traits,
        runtime,
        target::{RUNTIME_SHARED_BYTES, Target, Vendor},
    },
    llvm::{Phase, Value},
    passes::{Job, spmd::Modes},
    plan::{self, Conflicts, Group, Item, Plan, Problem},
    remark::variables::Refusal,
    rewrite::variables::SHARED_MARK,
};

/// Following each kernel's calls may take this many steps, plus `STEPS_PER_EDGE` for each call in the module. A kernel
/// that comes later gets no shared variables.
const BASE_STEPS: usize = 4_000_000;
const STEPS_PER_EDGE: usize = 100;

pub struct SharedPlan {
    /// The users of a group are the kernels that reach it.
    pub problem: Problem,
    pub plan: Plan,
    /// For each group and item, the index of its variable.
    pub variables: Vec<Vec<usize>>,
    /// The variables of kernels past the work limit.
    unaccounted: Vec<usize>,
}

/// What a shared global costs, padding included.
pub fn bytes_of(facts: &Facts, global: Value) -> u64 {
    let size = facts.program.module.size_of(global.value_type()).unwrap_or(0);
    size.checked_next_multiple_of(global.alignment()).unwrap_or(u64::MAX)
}

/// What a kernel that calls into other files leaves for their variables, and so what one file may leave for
/// `openmp-opt` to place at link time.
pub fn other_files_share(target: &Target) -> u64 {
    target.shared_limit / 4
}

/// What the variables of this run may take, beside the shared globals that the kernel reaches already.
fn budget(job: &Job, facts: &Facts, kernel: usize, reached: &[InstanceId]) -> u64 {
    let named = reached.iter().flat_map(|&instance| facts.program.instances[instance].shared_globals.iter().copied());
    let is_counted = |global: &Value| {
        global.is_global_variable()
            && !runtime::owns_variable(&global.name())
            && !global.name().starts_with(runtime::SCRATCH_PREFIX)
    };
    let existing = reach(named.filter(is_counted), |_| None);
    let total = |globals: &mut dyn Iterator<Item = &Value>| {
        globals.fold(0, |sum: u64, &global| sum.saturating_add(bytes_of(facts, global)))
    };
    let (target, behaviour) = (&facts.program.kernels[kernel].target, facts.behaviour[facts.program.roots[kernel]]);
    let is_open = job.phase == Phase::Compile && (behaviour.own | behaviour.regions).has(Traits::UNKNOWN);
    let room = target.shared_limit - RUNTIME_SHARED_BYTES - if is_open { other_files_share(target) } else { 0 };
    let allowed = job.options.shared_limit.map_or(u64::MAX, |limit| {
        limit.saturating_sub(total(&mut existing.iter().filter(|global| global.attachment(SHARED_MARK).is_some())))
    });
    room.saturating_sub(total(&mut existing.iter())).min(allowed)
}

/// Each access counts eight times more for each loop around it, in its function or along the calls that lead there.
fn weights(facts: &Facts, variables: &[&Variable]) -> Vec<u64> {
    let program = &facts.program;
    let mut depths: FxHashMap<Value, Vec<u32>> = FxHashMap::default();
    let mut depth_of = |at: Value| {
        let cfg = program.cfg(at.function());
        depths.entry(at.function()).or_insert_with(|| cfg.loop_depths())[cfg.block_of(at)]
    };
    let mut outer = vec![0; program.instances.len()];
    for &instance in program.components.members.iter().rev().flatten() {
        program
            .outgoing(instance)
            .for_each(|edge| outer[edge.callee] = outer[edge.callee].max(outer[instance] + depth_of(edge.call)));
    }
    let mut weight = |variable: &&Variable| {
        let accesses = variable.objects.iter().flat_map(|&object| facts.accessors(object));
        accesses.fold(1, |sum: u64, by| sum.saturating_add(8u64.pow((outer[by.instance] + depth_of(by.at)).min(12))))
    };
    variables.iter().map(&mut weight).collect()
}

/// AMD's back end may pack the globals that several kernels reach through calls into one block, which kernels that
/// reach only some of them allocate whole.
pub fn is_charged_widely(facts: &Facts, kernels: &[usize]) -> bool {
    kernels.len() > 1 && facts.program.kernels[kernels[0]].target.vendor == Vendor::Amd
}

pub fn item(variable: &Variable, weight: u64) -> Item {
    let shape = variable.shape.as_ref().expect("a shared variable has a shape");
    Item { size: shape.size, align: shape.alignment, weight }
}

impl SharedPlan {
    pub fn new(job: &Job, facts: &Facts, modes: &Modes, homes: &Homes) -> Result<Self, String> {
        let program = &facts.program;
        let wanting: Vec<usize> =
            (0..homes.variables.len()).filter(|&index| homes.variables[index].home == Home::Shared).collect();
        let variables: Vec<&Variable> = wanting.iter().map(|&index| &homes.variables[index]).collect();
        let mut users: FxHashMap<Value, Vec<usize>> =
            variables.iter().map(|variable| (variable.value.function(), Vec::new())).collect();

        // An indirect call is charged for every function whose address is taken.
        let is_escaped = |object: &&Object| object.kind == ObjectKind::Function && object.escape.is_some();
        let escaped = program
            .objects
            .iter()
            .filter(is_escaped)
            .filter_map(|object| object.value)
            .filter(|function| function.is_local());
        let called = program
            .edges
            .iter()
            .filter(|edge| edge.operand.is_none())
            .map(|edge| program.instances[edge.callee].function);
        let functions = reach(escaped.chain(called), |_| None);
        let address_taken: Vec<InstanceId> =
            functions.iter().filter_map(|function| program.instances_of.get(function)).flatten().copied().collect();

        let mut steps = BASE_STEPS + STEPS_PER_EDGE * program.edges.len();
        let (mut budgets, mut past_limit) = (Vec::new(), Vec::new());
        for (kernel, &root) in program.roots.iter().enumerate() {
            let mut reached = if steps == 0 { Vec::new() } else { program.below([root]) };
            if reached.iter().any(|&instance| program.instances[instance].calls_indirectly) {
                reached = program.below(reached.into_iter().chain(address_taken.iter().copied()));
            }
            past_limit.extend((steps == 0).then_some(root));
            steps = steps
                .saturating_sub(reached.iter().map(|&instance| 1 + program.instances[instance].outgoing.len()).sum());
            for &instance in &reached {
                if let Some(users) =
                    users.get_mut(&program.instances[instance].function).filter(|users| users.last() != Some(&kernel))
                {
                    users.push(kernel);
                }
            }
            budgets.push(budget(job, facts, kernel, &reached));
        }
        let unaccounted: FxHashSet<Value> =
            program.below(past_limit).into_iter().map(|at| program.instances[at].function).collect();

        let mut groups: OrderedMap<&[usize], Vec<usize>> = OrderedMap::default();
        for (position, variable) in
            variables.iter().enumerate().filter(|entry| !unaccounted.contains(&entry.1.value.function()))
        {
            groups.entry(&users[&variable.value.function()]).or_default().push(position);
        }
        let (mut demand, mut common) = (vec![0u64; budgets.len()], 0u64);
        for (kernels, members) in &groups {
            let bytes = members.iter().fold(0, |sum: u64, &at| {
                let Item { size, align, .. } = item(variables[at], 0);
                sum.saturating_add(size.checked_next_multiple_of(align).unwrap_or(u64::MAX))
            });
            if is_charged_widely(facts, kernels) {
                common = common.saturating_add(bytes);
            } else {
                kernels.iter().for_each(|&kernel| demand[kernel] = demand[kernel].saturating_add(bytes));
            }
        }
        let is_tight = demand.iter().zip(&budgets).any(|(&demand, &budget)| demand.saturating_add(common) > budget);
        let weights = if is_tight { weights(facts, &variables) } else { vec![1; variables.len()] };

        let mut finder = ConflictFinder::new(facts, &variables);
        let group = |(kernels, members): (&&[usize], &Vec<usize>)| {
            let may_reuse = job.options.reuse && kernels.iter().all(|&kernel| modes.may_reuse(job, facts, kernel));
            let (users, charges_everyone) = (kernels.to_vec(), is_tight && is_charged_widely(facts, kernels));
            let own: Vec<&Variable> = members.iter().map(|&at| variables[at]).collect();
            let conflicts = if may_reuse { finder.among(&own) } else { Conflicts::all(own.len()) };
            Group {
                items: members.iter().map(|&at| item(variables[at], weights[at])).collect(),
                conflicts,
                users,
                charges_everyone,
            }
        };
        let problem = Problem { groups: groups.iter().map(group).collect(), budgets };
        let plan = plan::solve(&problem);
        plan::check(&problem, &plan)
            .map_err(|violation| format!("internal error: the shared memory plan is wrong: {violation}"))?;
        Ok(Self {
            problem,
            plan,
            variables: groups.values().map(|members| members.iter().map(|&at| wanting[at]).collect()).collect(),
            unaccounted: wanting
                .into_iter()
                .filter(|&at| unaccounted.contains(&homes.variables[at].value.function()))
                .collect(),
        })
    }

    /// The bytes that the plan gives each kernel.
    pub fn used(&self) -> Vec<u64> {
        let charges = || self.problem.groups.iter().zip(&self.plan.layouts);
        let by_everyone = charges().filter(|charge| charge.0.charges_everyone).map(|charge| charge.1.bytes).sum();
        let mut used = vec![by_everyone; self.problem.budgets.len()];
        for (group, layout) in charges().filter(|charge| !charge.0.charges_everyone) {
            group.users.iter().for_each(|&kernel| used[kernel] += layout.bytes);
        }
        used
    }

    /// Each block of bytes that becomes a global, with the index and the offset of each variable in it.
    pub fn blocks(&self) -> impl Iterator<Item = (&plan::Block, Vec<(usize, u64)>)> {
        self.plan.layouts.iter().zip(&self.variables).flat_map(|(layout, variables)| {
            layout.blocks.iter().map(|block| {
                (block, block.members.iter().map(|member| (variables[member.item], member.offset)).collect())
            })
        })
    }

    /// Sends the variables that the plan left out back to the runtime.
    pub fn evict(&self, homes: &mut Homes) {
        let placed: FxHashSet<usize> = self.blocks().flat_map(|(_, members)| members).map(|member| member.0).collect();
        let used = self.used();
        let spare = |&kernel: &usize| self.problem.budgets[kernel] - used[kernel];
        let tightest_of_all = (0..used.len()).min_by_key(spare);
        for (group, variables) in self.problem.groups.iter().zip(&self.variables) {
            let tightest =
                if group.charges_everyone { tightest_of_all } else { group.users.iter().copied().min_by_key(spare) };
            let (budget, used) = tightest.map_or((0, 0), |kernel| (self.problem.budgets[kernel], used[kernel]));
            for &index in variables.iter().filter(|index| !placed.contains(index)) {
                let size = homes.variables[index].size();
                homes.variables[index].home = Home::Runtime(Refusal::OverBudget { size, budget, used });
            }
        }
        self.unaccounted.iter().for_each(|&index| homes.variables[index].home = Home::Runtime(Refusal::TooComplex));
    }
}
