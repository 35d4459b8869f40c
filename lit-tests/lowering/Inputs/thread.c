#include <omp.h>
#pragma omp declare target
int thread(void) { return omp_get_thread_num(); }
#pragma omp end declare target
