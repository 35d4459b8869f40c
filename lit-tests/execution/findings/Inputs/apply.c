#pragma omp declare target
int apply(int (*function)(int), int x) { return function(x); }
#pragma omp end declare target
