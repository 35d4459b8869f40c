//! Decides all that happens to the kernels of a module, before any edit. Nothing here changes IR.
//!
//! The decisions depend on each other. A captured scalar may stay private only in a converted kernel, and a kernel
//! converts only if the variables that must be the team's get a place. It is lowered only if no allocation remains, and
//! its barriers depend on which variables share bytes. So a kernel that fails a later check drops out of conversion, and
//! everything is decided again. The same happens after a `Preparation`, which is an edit that is right by itself.

pub mod aggregates;
pub mod cloning;
pub mod constructs;
pub mod decoys;
pub mod events;
pub mod forwarding;
pub mod fusion;
pub mod globalization;
pub mod guards;
pub mod hardening;
pub mod kernel_metadata;
pub mod loops;
pub mod lowering;
pub mod mending;
pub mod mode;
pub mod reasons;
mod regions;
mod resets;
pub mod shared_arrays;
pub mod shared_use;
mod spans;
pub mod spreading;
pub mod synchronization;
pub mod teams_reduction;
pub mod timeouts;
mod unrolling;

use std::rc::Rc;

use cloning::{Cloner, Specialization};
use cranelift_entity::PrimaryMap;
use events::Barriers;
use globalization::homes::Homes;
use globalization::shared::SharedPlan;
use globalization::{Placement, recursion};
use guards::Guard;
use hardening::Hardening;
use kernel_metadata::MetadataPlan;
use loops::Loops;
use lowering::Lowerings;
use mending::Mend;
use mode::{Conversion, Dropouts, Modes};
use reasons::{NotConverted, NotLowered};
use spreading::Spreading;
use teams_reduction::TeamsReduction;

use crate::analysis::Facts;
use crate::analysis::behaviour::Behaviour;
use crate::analysis::points_to::{InstanceId, KernelId};
use crate::analysis::site::Shape;
use crate::gpu::target::{MAX_THREADS, Vendor};
use crate::llvm::{Module, Phase, Value};
use crate::openmp::kernel::{Kernel, Mode};
use crate::openmp::launch_bound::Carriers;
use crate::openmp::reduction::Detour;
use crate::openmp::runtime;
use crate::options::Options;

bitflags::bitflags! {
    /// What a pass may decide on.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Scope: u8 {
        /// The places of all variables.
        const PLACE = 1;
        /// Modes, the places of the converted kernels' variables, and the repair of what is left to LLVM.
        const CONVERT = 1 << 1;
        const METADATA = 1 << 2;
        const LOOPS = 1 << 3;
        const LOWER = 1 << 4;
    }
}

/// One run of a pass over one module.
pub struct Task {
    pub module: Module,
    pub options: Options,
    pub phase: Phase,
    pub scope: Scope,
    pub wants_report: bool,
}

impl Task {
    /// Whether we know the kernel's runtime, and `only=` and `skip=` let us touch it.
    pub fn selects(&self, kernel: &Kernel) -> bool {
        kernel.mismatch.is_none() && self.options.selects(&[&kernel.function.name(), &kernel.readable_name()])
    }

    pub fn is_device_module(&self) -> bool {
        self.module.flag("openmp-device").is_some()
    }

    /// Whether `openmp-opt` may yet see this module together with others. Once the runtime is linked in, it will not.
    pub fn may_meet_other_files(&self) -> bool {
        self.phase != Phase::Link
            && self.options.keep_generic
            && self.is_device_module()
            && Vendor::of(self.module).has_intrinsics()
            && !runtime::is_linked(self.module)
    }
}

/// All that becomes of one kernel. Kernels share functions, so what concerns their code stands once in the `CodePlan`.
pub struct KernelPlan {
    /// The kernel as it is before the edits.
    pub kernel: Kernel,
    pub is_selected: bool,
    pub conversion: Conversion,
    pub metadata: MetadataPlan,
    /// `None` if it does not start the runtime.
    pub lowering: Option<Result<(), NotLowered>>,
    /// What `openmp-opt` would get wrong, if we forbid it to convert the kernel.
    pub hazard: Option<Value>,
}

impl KernelPlan {
    pub fn mode(&self) -> Mode {
        if self.conversion.is_converted() { Mode::GenericSpmd } else { self.kernel.mode }
    }

    /// The largest block that the host will launch.
    pub fn bound(&self) -> Option<u32> {
        self.metadata
            .bound
            .filter(|_| self.kernel.environment.is_some())
            .map(|it| it.threads)
            .or(self.kernel.max_threads())
    }

    /// The most threads that a block may have, and the lanes that shuffles connect.
    pub fn block_shape(&self) -> (u32, u32) {
        (self.bound().unwrap_or(MAX_THREADS).min(MAX_THREADS), self.kernel.target.shuffle_width())
    }

    pub fn is_lowered(&self) -> bool {
        self.lowering == Some(Ok(()))
    }
}

pub type KernelPlans = PrimaryMap<KernelId, KernelPlan>;

/// The places, guards, barriers and lowerings in the code of all kernels.
pub struct CodePlan {
    pub facts: Rc<Facts>,
    pub placement: Placement,
    pub guards: Vec<Guard>,
    pub barriers: Barriers,
    pub loops: Loops,
    /// The latches of the loops that only LLVM may unroll.
    pub unrolled_once: Vec<Value>,
    pub teams_reductions: Vec<TeamsReduction>,
    pub lowerings: Lowerings,
    pub hardenings: Vec<(InstanceId, Value, Hardening)>,
    pub mends: Vec<(Value, Mend)>,
}

pub struct ModulePlan {
    pub kernels: KernelPlans,
    /// `None` if the module is past the work limit. Only metadata then changes.
    pub code: Option<CodePlan>,
}

impl ModulePlan {
    pub fn has_edits(&self) -> bool {
        let edits_kernel = |it: &KernelPlan| {
            it.conversion.is_converted()
                || it.is_lowered()
                || it.hazard.is_some()
                || it.metadata.bound.is_some()
                || it.metadata.descriptor.is_some()
        };
        let edits_code = |it: &CodePlan| {
            !(it.loops.is_empty()
                && it.teams_reductions.is_empty()
                && it.hardenings.is_empty()
                && it.mends.is_empty()
                && it.placement.homes.variables.is_empty())
        };
        self.kernels.values().any(edits_kernel) || self.code.as_ref().is_some_and(edits_code)
    }
}

pub enum Preparation {
    /// Each specialization, with the kernel that it is for.
    Clone(Vec<(Option<Value>, Specialization)>),
    /// Each site, with how many of its frames get a slot.
    AddFrames(Vec<(Value, Shape, u64)>),
    Spread(Vec<Spreading>),
    Bypass(Vec<Detour>),
    /// Gives these forks the size that `omp_get_max_threads` returns.
    NameSizes(Vec<Value>),
    CopyParameters(Vec<Value>),
    /// Each alloca, with its size.
    Globalize(Vec<(Value, u64)>),
    /// Lets these forks pass all their captures behind one pointer.
    PackCaptures(Vec<Value>),
}

pub enum Outcome {
    Plan(Box<ModulePlan>),
    /// The caller must make this edit, analyse the module again and ask again.
    Prepare(Preparation),
}

/// `code` holds how the kernel uses OpenMP, and whether a call of the runtime's allocator remains in it.
fn kernel_plan(
    task: &Task,
    carriers: &Carriers,
    kernel: &Kernel,
    conversion: Conversion,
    code: Option<(Behaviour, bool)>,
) -> KernelPlan {
    let (is_selected, has_sequential_code) =
        (task.selects(kernel), kernel.has_sequential_code() && !conversion.is_converted());
    let lowering =
        kernel.init.map(|_| Err(if has_sequential_code { NotLowered::NotSpmd } else { NotLowered::NotTried }));
    let mut plan = KernelPlan {
        kernel: kernel.clone(),
        is_selected,
        conversion,
        metadata: MetadataPlan::default(),
        lowering,
        hazard: None,
    };
    if is_selected && task.scope.contains(Scope::METADATA) {
        plan.metadata = kernel_metadata::decide(task, carriers, &Kernel { mode: plan.mode(), ..kernel.clone() }, code);
    }
    plan
}

pub fn past_work_limit(task: &Task) -> ModulePlan {
    let kernels = Kernel::all(task.module);
    let (carriers, converts) = (Carriers::new(task.module, &kernels), task.scope.contains(Scope::CONVERT));
    let conversion = |kernel: &Kernel| {
        if converts && kernel.mode == Mode::Generic {
            Conversion::Blocked(NotConverted::TooComplex)
        } else {
            Conversion::AsItIs
        }
    };
    ModulePlan {
        kernels: kernels.iter().map(|kernel| kernel_plan(task, &carriers, kernel, conversion(kernel), None)).collect(),
        code: None,
    }
}

/// An error is a plan that one of the checkers rejects.
pub fn decide(task: &Task, shared_facts: &Rc<Facts>, cloner: &mut Cloner) -> Result<Outcome, String> {
    let (facts, program) = (&**shared_facts, &shared_facts.program);
    let unsized_forks = regions::sized_by_routine(task, facts);
    if !unsized_forks.is_empty() {
        return Ok(Outcome::Prepare(Preparation::NameSizes(unsized_forks)));
    }
    let (lowerings, carriers) =
        (Lowerings::find(task, facts), Carriers::new(task.module, program.kernels.values().as_slice()));
    let mut dropouts = Dropouts::default();
    loop {
        let modes = Modes::choose(task, facts, &lowerings, &dropouts);
        let mut homes = Homes::choose(task, facts, &modes);
        let parameters = regions::captured_parameters(task, &homes);
        if !parameters.is_empty() {
            return Ok(Outcome::Prepare(Preparation::CopyParameters(parameters)));
        }
        if dropouts.add(facts, &modes, mode::unguardable(&homes)) {
            continue;
        }
        if let Some(clones) = cloner.for_contexts(facts, &modes, &homes) {
            return Ok(Outcome::Prepare(clones));
        }
        if dropouts.add(facts, &modes, mode::shared_code(facts, &homes)) {
            continue;
        }
        if let Some(frames) = recursion::frames(task, facts, &homes) {
            return Ok(Outcome::Prepare(frames));
        }
        let shared = SharedPlan::new(task, facts, &modes, &homes, &lowerings)?;
        if let Some(clones) = cloner.for_kernels(task, facts, &modes, &homes, &shared) {
            return Ok(Outcome::Prepare(clones));
        }
        shared.evict(&mut homes);
        let oversized = regions::oversized(facts, &homes);
        if !oversized.is_empty() {
            return Ok(Outcome::Prepare(Preparation::Globalize(oversized)));
        }
        let placement = Placement::new(task, facts, &modes, homes, shared);
        let (allocations, (guards, failures)) = (placement.allocations(facts), guards::decide(facts, &placement));
        let plan_of = |(id, kernel): (KernelId, &Kernel)| {
            let (root, conversion) = (program.roots[id], modes.conversions[id]);
            let mut plan = kernel_plan(
                task,
                &carriers,
                kernel,
                conversion,
                Some((facts.behaviour[root], allocations[root].is_some())),
            );
            if plan.lowering == Some(Err(NotLowered::NotTried)) && plan.is_selected && plan.mode() != Mode::Bare {
                let obstacle =
                    lowerings.obstacle(facts, id, plan.bound()).or(allocations[root].map(NotLowered::NeedsState));
                plan.lowering = Some(obstacle.map_or(Ok(()), Err));
            }
            plan
        };
        let mut kernels: KernelPlans = program.kernels.iter().map(plan_of).collect();
        let failures = failures
            .into_iter()
            .chain(mode::unplaced(facts, &placement.homes))
            .chain(mode::serialized(facts, &kernels));
        if dropouts.add(facts, &modes, failures) {
            continue;
        }
        let crowded = regions::crowded(task, facts, &kernels);
        if !crowded.is_empty() {
            return Ok(Outcome::Prepare(Preparation::PackCaptures(crowded)));
        }
        let detours = teams_reduction::needless_detours(task, facts, &kernels);
        if !detours.is_empty() {
            return Ok(Outcome::Prepare(Preparation::Bypass(detours)));
        }
        let spreadings = spreading::decide(task, facts, &kernels, &placement);
        if !spreadings.is_empty() {
            return Ok(Outcome::Prepare(Preparation::Spread(spreadings)));
        }
        let hardened = hardening::decide(task, facts, &kernels, &placement)?;
        let mended = mending::decide(task, facts, &kernels, &placement);
        if let Some(clones) = cloner.for_repairs(facts, [&hardened.isolation, &mended.isolation]) {
            return Ok(Outcome::Prepare(clones));
        }
        hardened.hazards.into_iter().for_each(|(kernel, hazard)| kernels[kernel].hazard = Some(hazard));
        let barriers = synchronization::decide(task, facts, &kernels, &placement, &guards, &lowerings)?;
        let (loops, teams_reductions) =
            (loops::decide(task, facts, &kernels), teams_reduction::decide(task, facts, &kernels));
        let code = CodePlan {
            facts: shared_facts.clone(),
            placement,
            guards,
            barriers,
            loops,
            unrolled_once: unrolling::decide(task, facts, &kernels),
            teams_reductions,
            lowerings,
            hardenings: hardened.edits,
            mends: mended.mends,
        };
        return Ok(Outcome::Plan(Box::new(ModulePlan { kernels, code: Some(code) })));
    }
}

/// The instances of the kernels that pass a test.
fn roots_where(facts: &Facts, kernels: &KernelPlans, test: impl Fn(&KernelPlan) -> bool) -> Vec<InstanceId> {
    kernels.iter().filter(|entry| test(entry.1)).map(|entry| facts.program.roots[entry.0]).collect()
}
