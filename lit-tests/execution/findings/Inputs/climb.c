#pragma omp declare target
unsigned turn_back(unsigned *outer, unsigned depth);
unsigned climb(unsigned *outer, unsigned depth) {
  unsigned own[4];
  for (unsigned i = 0; i < 4; i++) own[i] = 10 * depth + i;
  volatile unsigned long address = (unsigned long)own;
  unsigned below = depth ? turn_back(own, depth - 1) : 0;
  return below + own[depth] + outer[1] + address % 4;
}
#pragma omp end declare target
