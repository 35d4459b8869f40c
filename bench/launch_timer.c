// Times a program's kernels without their data transfers. Link it with -Wl,--wrap=__tgt_target_kernel.
//
// Each launch is repeated. Its data is mapped before the first repeat, so the launches find it present and copy
// nothing. What is mapped `tofrom` is sent again before each, and only the last copies results back: all start from the
// same input, and the program's own check still applies. A kernel must not write what is mapped `to`.
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { WARM_UPS = 10, REPEATS = 41, MAP_TO = 0x1, MAP_FROM = 0x2 };

// The leading fields of libomptarget's KernelArgsTy.
typedef struct {
  uint32_t version, count;
  void **bases, **pointers;
  int64_t *sizes, *types;
  void **names, **mappers;
} Arguments;

typedef void Mapping(void *location, int64_t device, int32_t count, void **bases, void **pointers, int64_t *sizes,
                     int64_t *types, void **names, void **mappers);
Mapping __tgt_target_data_begin_mapper, __tgt_target_data_update_mapper, __tgt_target_data_end_mapper;
int __real___tgt_target_kernel(void *, int64_t, int32_t, int32_t, void *, Arguments *);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void map(Mapping *step, void *location, int64_t device, const Arguments *arguments, int64_t *types) {
  step(location, device, arguments->count, arguments->bases, arguments->pointers, arguments->sizes, types,
       arguments->names, arguments->mappers);
}

int __wrap___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads, void *kernel,
                               Arguments *arguments) {
  // The runtime edits a launch's arguments in place.
  const Arguments original = *arguments;
  int64_t resets[original.count + 1];
  for (uint32_t i = 0; i < original.count; i++)
    resets[i] = original.types[i] & ~(original.types[i] & MAP_FROM ? MAP_FROM : MAP_TO);

  double seconds[WARM_UPS + REPEATS];
  map(__tgt_target_data_begin_mapper, location, device, &original, original.types);
  for (int repeat = 0; repeat < WARM_UPS + REPEATS; repeat++) {
    map(__tgt_target_data_update_mapper, location, device, &original, resets);
    double start = now();
    int status = __real___tgt_target_kernel(location, device, teams, threads, kernel, arguments);
    seconds[repeat] = now() - start;
    *arguments = original;
    if (status) return status;
  }
  map(__tgt_target_data_end_mapper, location, device, &original, original.types);

  fputs("launch seconds:", stderr);
  for (int repeat = WARM_UPS; repeat < WARM_UPS + REPEATS; repeat++) fprintf(stderr, " %.9f", seconds[repeat]);
  fputs("\n", stderr);
  return 0;
}
