#include <omp.h>
#pragma omp declare target
void mirror(int *row, int *out) {
  int id = omp_get_thread_num(), size = omp_get_num_threads();
  row[id] = id + 1;
#pragma omp barrier
  out[id] = row[size - 1 - id];
#pragma omp barrier
  row[id] = 0;
#pragma omp barrier
}
int is_active(void) { return omp_in_parallel(); }
#pragma omp end declare target
