#include "rows.h"
#pragma omp declare target
Row make_row(long x) { return {{x, 2 * x}}; }
Span make_span(long *first) { return {first}; }
Buffer make_buffer(long x) { return Buffer(x); }
#pragma omp end declare target
