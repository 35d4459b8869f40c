struct Parts { int first; short second; long third; };
#pragma omp declare target
int total(struct Parts parts, int *calls) { return ++*calls, parts.first + parts.second + parts.third; }
#pragma omp end declare target
