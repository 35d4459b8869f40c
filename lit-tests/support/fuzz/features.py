"""What a random program may contain, and the drawing of subsets.

One recursive call or nested region keeps a whole kernel in generic mode and on the runtime, so a generator that used
everything everywhere would never test conversion or lowering. Each kernel therefore draws its own subset.
"""

from enum import Enum
from random import Random


class Drawn(Enum):
    """The features of one family. Each has a name for the command line, and a chance."""

    def __init__(self, label: str, chance: float) -> None:
        self.label = label
        self.chance = chance


class Feature(Drawn):
    """A name for the command line, and the chance that a kernel may use it."""

    # These are drawn for the whole program. A kernel draws again whether it calls other files.
    CPLUSPLUS = ("c++", 0.5)
    OTHER_FILE = ("other-file", 0.7)
    STOCK_FILES = ("stock-files", 0.25)
    ONE_TEAM = ("one-team", 0.15)

    BRANCHES = ("branches", 0.6)
    LOOPS = ("loops", 0.6)
    EARLY_EXITS = ("early-exits", 0.3)
    READ_THEN_WRITE = ("read-then-write", 0.4)
    MIXED_TYPES = ("mixed-types", 0.5)
    STRUCTS = ("structs", 0.35)
    VOLATILE = ("volatile", 0.2)
    MEMORY_INTRINSICS = ("memory-intrinsics", 0.35)
    ATOMICS = ("atomics", 0.4)
    ATOMIC_LOCALS = ("atomic-locals", 0.2)
    THREAD_QUERIES = ("thread-queries", 0.35)
    DEVICE_GLOBALS = ("device-globals", 0.2)

    TASKS = ("tasks", 0.2)
    CRITICAL = ("critical", 0.12)
    CONTROL_ROUTINES = ("control-routines", 0.12)
    ALLOCATORS = ("allocators", 0.12)

    ARRAYS = ("arrays", 0.75)
    CONSECUTIVE_SCOPES = ("consecutive-scopes", 0.45)
    CARRIED_ARRAYS = ("carried-arrays", 0.25)
    ALIGNED_ARRAYS = ("aligned-arrays", 0.15)
    CONSTANT_TABLES = ("constant-tables", 0.15)
    POINTERS = ("pointers", 0.35)
    SWAPPED_POINTERS = ("swapped-pointers", 0.25)
    PUBLISHED_LOCALS = ("published-locals", 0.1)

    CALLS = ("calls", 0.6)
    REGIONS_IN_CALLEES = ("regions-in-callees", 0.5)
    RECURSION = ("recursion", 0.25)
    FUNCTION_POINTERS = ("function-pointers", 0.2)
    INLINE_FUNCTIONS = ("inline-functions", 0.6)
    VIRTUAL_CALLS = ("virtual-calls", 0.35)
    ASSUMPTIONS = ("assumptions", 0.3)
    LIBRARY_NAMES = ("library-names", 0.2)

    REGIONS = ("regions", 0.95)
    PHASES = ("phases", 0.5)
    SECTIONS = ("sections", 0.4)
    NESTED_REGIONS = ("nested-regions", 0.12)
    NESTED_BARRIERS = ("nested-barriers", 0.5)
    EXACT_TEAM_SIZES = ("exact-team-sizes", 0.25)
    IF_CLAUSES = ("if-clauses", 0.2)
    NUM_THREADS = ("num-threads", 0.35)
    PRIVATE_COPIES = ("private-copies", 0.35)
    COPY_PRIVATE = ("copy-private", 0.15)
    ONE_WRITER = ("one-writer", 0.35)
    LASTPRIVATE = ("lastprivate", 0.3)
    REDUCTIONS = ("reductions", 0.5)
    ARRAY_REDUCTIONS = ("array-reductions", 0.5)
    TEAMS_REDUCTIONS = ("teams-reductions", 0.2)
    MENDED_SHAPES = ("mended-shapes", 0.7)

    SCHEDULES = ("schedules", 0.5)
    DYNAMIC_SCHEDULES = ("dynamic-schedules", 0.3)
    GENERIC_DYNAMIC_SCHEDULES = ("generic-dynamic-schedules", 0.25)
    LOOP_SHAPES = ("loop-shapes", 0.5)
    COLLAPSE = ("collapse", 0.3)
    THREAD_LIMITS = ("thread-limits", 0.7)
    SMALL_THREAD_LIMITS = ("small-thread-limits", 0.06)


Features = frozenset[Feature]
ALL: Features = frozenset(Feature)

# Wrong in LLVM itself even unoptimized, and mended by the plugin. `MENDED_SHAPES` lets other features take the forms that
# LLVM gets wrong.
NEED_THE_PLUGIN: Features = frozenset(
    {
        Feature.SMALL_THREAD_LIMITS,
        Feature.GENERIC_DYNAMIC_SCHEDULES,
        Feature.NESTED_BARRIERS,
        Feature.TASKS,
        Feature.CRITICAL,
        Feature.CONTROL_ROUTINES,
        Feature.ALLOCATORS,
        Feature.COPY_PRIVATE,
        Feature.CONSTANT_TABLES,
        Feature.MENDED_SHAPES,
    }
)

# All that brings an OpenMP construct or routine into a helper. Without these it may be declared `no_openmp`.
USE_OPENMP: Features = frozenset(
    {
        Feature.REGIONS,
        Feature.ATOMICS,
        Feature.ATOMIC_LOCALS,
        Feature.THREAD_QUERIES,
        Feature.TASKS,
        Feature.CRITICAL,
        Feature.CONTROL_ROUTINES,
        Feature.ALLOCATORS,
    }
)

# A kernel that lacks one of these must not inherit it from a helper that another kernel made.
CONTAGIOUS: Features = frozenset(
    {
        Feature.RECURSION,
        Feature.FUNCTION_POINTERS,
        Feature.NESTED_REGIONS,
        Feature.OTHER_FILE,
        Feature.VIRTUAL_CALLS,
        Feature.NESTED_BARRIERS,
        Feature.GENERIC_DYNAMIC_SCHEDULES,
    }
)


def draw_for_program(rng: Random) -> Features:
    """The features that a program's kernels choose from: all, or all but a random quarter."""
    kept = rng.choice((1.0, 0.75))
    return frozenset(feature for feature in Feature if rng.random() < kept) | {Feature.REGIONS, Feature.OTHER_FILE}


def draw_for_kernel(rng: Random, offered: Features, *, several_files: bool) -> Features:
    drawn = {feature for feature in Feature if rng.random() < feature.chance}
    if not several_files:
        drawn.discard(Feature.OTHER_FILE)
    if Feature.OTHER_FILE in drawn:
        drawn.add(Feature.CALLS)
    if Feature.NESTED_REGIONS not in drawn:
        drawn.discard(Feature.NESTED_BARRIERS)
    return offered & drawn
