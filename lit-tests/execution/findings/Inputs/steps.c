#pragma omp declare target
static int count(int *cells) { return ++cells[0]; }
static int spread(int *cells) {
#pragma omp parallel for
  for (int i = 0; i < 8; i++) cells[i] += 2;
  return cells[7];
}
int (*const steps[2])(int *) = {count, spread};
#pragma omp end declare target
