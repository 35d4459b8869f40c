#pragma omp declare target
int store_then_load(int *to, const int *from) { return *to = 1, *from; }
__attribute__((noinline)) int store_then_load_apart(int *to, const int *from) { return *to = 1, *from; }
unsigned scale(unsigned *value, unsigned by) { return *value = *value * 19 + by, by; }
unsigned peek(unsigned *cells, unsigned at) { return *(volatile unsigned *)&cells[at % 4]; }
#pragma omp end declare target
