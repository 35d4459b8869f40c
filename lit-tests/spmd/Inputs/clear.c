#pragma omp declare target
void clear(int *flag) { *flag = 0; }
#pragma omp end declare target
