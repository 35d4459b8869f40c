#pragma omp declare target
void visit(void (*function)(int *), int *cells) { function(cells); }
#pragma omp end declare target
