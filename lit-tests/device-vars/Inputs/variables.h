// One variable of each kind, all used by the host.
#include "gpu.h"

__device__ int plain = 1;
__constant__ int table = 2;
inline __device__ int inlined = 3;
template <class T> __device__ T instance = 4;
template <> __device__ long instance<long> = 5;
static __device__ int file = 6;
extern __device__ int elsewhere;
namespace space {
__device__ int member = 7;
static __device__ int file = 8;
} // namespace space
namespace {
__device__ int unnamed = 9;
}
int host = 10;
static int host_file = 11;

#ifdef __HIP__
__managed__ int managed = 12;
inline __managed__ int managed_inlined = 13;
static __managed__ int managed_file = 14;
extern __managed__ int managed_elsewhere;
__device__ int read_managed() { return managed_inlined; }
void use_managed() { use(&managed, &managed_inlined, &managed_file, &managed_elsewhere); }
#endif

__global__ void kernel(int *out) { *out = file + space::file + unnamed; }

void use_all() {
  struct Local {
    constexpr Local(int) {}
  };
  use(&plain, &table, &inlined, &instance<int>, &instance<Local>, &file, &elsewhere, &space::file, &unnamed, &host_file);
}
