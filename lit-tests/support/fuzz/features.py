"""What a random program may contain, and the drawing of subsets.

One recursive call or nested region keeps a whole kernel in generic mode and on the runtime, so a generator that used
everything everywhere would never test conversion or lowering. Each kernel therefore draws its own subset.
"""

from enum import Enum
from random import Random


class Feature(Enum):
    """A name for the command line, and the chance that a kernel may use it."""

    BRANCHES = ("branches", 0.6)
    LOOPS = ("loops", 0.6)
    EARLY_EXITS = ("early-exits", 0.3)
    READ_THEN_WRITE = ("read-then-write", 0.4)
    MIXED_TYPES = ("mixed-types", 0.5)
    STRUCTS = ("structs", 0.35)
    VOLATILE = ("volatile", 0.2)
    MEMORY_INTRINSICS = ("memory-intrinsics", 0.35)
    ATOMICS = ("atomics", 0.4)
    THREAD_QUERIES = ("thread-queries", 0.35)
    DEVICE_GLOBALS = ("device-globals", 0.2)

    ARRAYS = ("arrays", 0.75)
    CONSECUTIVE_SCOPES = ("consecutive-scopes", 0.45)
    CARRIED_ARRAYS = ("carried-arrays", 0.25)
    ALIGNED_ARRAYS = ("aligned-arrays", 0.15)
    POINTERS = ("pointers", 0.35)
    SWAPPED_POINTERS = ("swapped-pointers", 0.25)
    PUBLISHED_LOCALS = ("published-locals", 0.1)

    CALLS = ("calls", 0.6)
    REGIONS_IN_CALLEES = ("regions-in-callees", 0.5)
    OTHER_FILE = ("other-file", 0.06)
    RECURSION = ("recursion", 0.25)
    FUNCTION_POINTERS = ("function-pointers", 0.15)

    REGIONS = ("regions", 0.95)
    PHASES = ("phases", 0.5)
    SECTIONS = ("sections", 0.4)
    NESTED_REGIONS = ("nested-regions", 0.12)
    IF_CLAUSES = ("if-clauses", 0.2)
    NUM_THREADS = ("num-threads", 0.35)
    PRIVATE_COPIES = ("private-copies", 0.35)
    ONE_WRITER = ("one-writer", 0.35)
    LASTPRIVATE = ("lastprivate", 0.3)
    REDUCTIONS = ("reductions", 0.5)
    ARRAY_REDUCTIONS = ("array-reductions", 0.5)
    TEAMS_REDUCTIONS = ("teams-reductions", 0.2)

    SCHEDULES = ("schedules", 0.5)
    LOOP_SHAPES = ("loop-shapes", 0.5)
    COLLAPSE = ("collapse", 0.3)
    THREAD_LIMITS = ("thread-limits", 0.7)
    SMALL_THREAD_LIMITS = ("small-thread-limits", 0.06)

    def __init__(self, label: str, chance: float) -> None:
        self.label = label
        self.chance = chance


Features = frozenset[Feature]
ALL: Features = frozenset(Feature)

# Wrong in LLVM's own runtime even unoptimized: a generic kernel of 32 threads or fewer has no room for a main warp.
NEED_THE_PLUGIN: Features = frozenset({Feature.SMALL_THREAD_LIMITS})

# A kernel that lacks one of these must not inherit it from a helper that another kernel made.
CONTAGIOUS: Features = frozenset(
    {
        Feature.RECURSION,
        Feature.FUNCTION_POINTERS,
        Feature.NESTED_REGIONS,
        Feature.OTHER_FILE,
    }
)


def draw_for_program(rng: Random) -> Features:
    """The features that a program's kernels choose from: all, or all but a random quarter."""
    kept = rng.choice((1.0, 0.75))
    return frozenset(feature for feature in Feature if rng.random() < kept) | {Feature.REGIONS}


def draw_for_kernel(rng: Random, offered: Features) -> Features:
    return frozenset(feature for feature in Feature if rng.random() < feature.chance) & offered
