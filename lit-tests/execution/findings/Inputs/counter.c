#pragma omp declare target
int bump(int *counter) { return ++*counter; }
int cube(int x) { return x * x * x; }
#pragma omp end declare target
