"""A C program of any size: kernels over a layered, acyclic call graph full of globalized variables.

Each function has a team array that a parallel region captures and a scalar whose address a callee takes, and calls
two functions of the next layer. Each kernel has a team array and calls two functions of the first layer.
"""

from collections.abc import Iterator

LAYERS = 4
FANOUT = 2


def generate(kernels: int) -> Iterator[str]:
    width = max(1, kernels // LAYERS)

    def calls(layer: int, caller: int, value: str) -> str:
        if layer == LAYERS:
            return "0"
        return " + ".join(f"f{layer}_{(caller * FANOUT + callee) % width}({value})" for callee in range(FANOUT))

    yield "#pragma omp declare target\n"
    yield "__attribute__((noinline)) static void bump(unsigned *p) { *p = *p * 3 + 1; }\n"
    for layer in reversed(range(LAYERS)):
        for n in range(width):
            size = 8 << (n % 3)
            yield f"""__attribute__((noinline)) static unsigned f{layer}_{n}(unsigned seed) {{
  unsigned team[{size}], own = seed;
  bump(&own);
#pragma omp parallel for firstprivate(seed)
  for (int i = 0; i < {size}; i++) team[i] = seed * i + {n};
  unsigned below = {calls(layer + 1, n, "own")};
  return below + team[seed % {size}];
}}
"""
    yield "#pragma omp end declare target\n"
    for k in range(kernels):
        yield f"""void kernel{k}(unsigned *out) {{
#pragma omp target teams distribute num_teams(4) thread_limit(128) map(out[0:4])
  for (int t = 0; t < 4; t++) {{
    unsigned tile[32];
#pragma omp parallel for
    for (int i = 0; i < 32; i++) tile[i] = i * {k + 1} + t;
    out[t] = {calls(0, k, "tile[t]")};
  }}
}}
"""
