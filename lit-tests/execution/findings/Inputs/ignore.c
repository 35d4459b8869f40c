#pragma omp declare target
int ignore(int *cells, int x) { return x; }
#pragma omp end declare target
