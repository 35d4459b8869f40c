// Times a program's kernels without their data transfers. Link it with -Wl,--wrap=__tgt_target_kernel.
//
// Each launch is repeated. Its data is mapped afresh before the clock starts, so the launch finds it present and
// copies nothing. Only the last repeat copies results back: all start from the same input, and the program's own
// check still applies. Data that an enclosing `target data` keeps on the device would not be reset.
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { WARM_UPS = 2, REPEATS = 11, MAP_FROM = 0x2 };

// The leading fields of libomptarget's KernelArgsTy.
typedef struct {
  uint32_t version, count;
  void **bases, **pointers;
  int64_t *sizes, *types;
  void **names, **mappers;
} Arguments;

typedef void Mapping(void *location, int64_t device, int32_t count, void **bases, void **pointers, int64_t *sizes,
                     int64_t *types, void **names, void **mappers);
Mapping __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper;
int __real___tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *, Arguments *);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void map(Mapping *step, void *location, int64_t device, const Arguments *arguments, int64_t without) {
  int64_t types[arguments->count + 1];
  for (uint32_t i = 0; i < arguments->count; i++) types[i] = arguments->types[i] & ~without;
  step(location, device, arguments->count, arguments->bases, arguments->pointers, arguments->sizes, types,
       arguments->names, arguments->mappers);
}

int __wrap___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads, void *kernel,
                               Arguments *arguments) {
  // The runtime edits a launch's arguments in place.
  const Arguments original = *arguments;
  double seconds[WARM_UPS + REPEATS];
  for (int repeat = 0; repeat < WARM_UPS + REPEATS; repeat++) {
    map(__tgt_target_data_begin_mapper, location, device, &original, 0);
    double start = now();
    int status = __real___tgt_target_kernel(location, device, teams, threads, kernel, arguments);
    seconds[repeat] = now() - start;
    *arguments = original;
    int last = repeat == WARM_UPS + REPEATS - 1;
    map(__tgt_target_data_end_mapper, location, device, &original, last ? 0 : MAP_FROM);
    if (status) return status;
  }
  fputs("launch seconds:", stderr);
  for (int repeat = WARM_UPS; repeat < WARM_UPS + REPEATS; repeat++) fprintf(stderr, " %.9f", seconds[repeat]);
  fputs("\n", stderr);
  return 0;
}
