// Smooths each row of an image, then takes its slope. One team works on a row, and each stage has a scratch row that
// the whole team uses. Stock LLVM gives every scratch row and every captured scalar shared memory of its own.
#include <stdio.h>

enum { HEIGHT = 8, WIDTH = 4096 };

#pragma omp declare target
static int clamp(int x) { return x < 0 ? 0 : x >= WIDTH ? WIDTH - 1 : x; }

static void smooth(float *row, float weight) {
  float copy[WIDTH];
#pragma omp parallel for
  for (int x = 0; x < WIDTH; x++) copy[x] = row[x];
#pragma omp parallel for
  for (int x = 0; x < WIDTH; x++) row[x] = weight * (copy[clamp(x - 1)] + 2 * copy[x] + copy[clamp(x + 1)]);
}

static void slope(float *row, float gain) {
  float scaled[WIDTH];
#pragma omp parallel for
  for (int x = 0; x < WIDTH; x++) scaled[x] = gain * row[x];
#pragma omp parallel for
  for (int x = 0; x < WIDTH; x++) row[x] = scaled[clamp(x + 1)] - scaled[clamp(x - 1)];
}
#pragma omp end declare target

int main(void) {
  static float image[HEIGHT][WIDTH];
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) image[y][x] = x * y;

#pragma omp target teams distribute num_teams(4) thread_limit(128) map(image)
  for (int y = 0; y < HEIGHT; y++) {
    smooth(image[y], 0.25f);
    slope(image[y], 0.5f);
  }

  // Row y is a ramp, so away from its ends the slope is exactly y.
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 2; x < WIDTH - 2; x++)
      if (image[y][x] != y) {
        printf("wrong: image[%d][%d] = %g\n", y, x, image[y][x]);
        return 1;
      }
  puts("ok");
  return 0;
}
