"""Prints a kernel with COUNT arrays, each of which lives on while the next three are filled."""

import sys

count = int(sys.argv[1])
print("void many(int *out) {\n#pragma omp target teams map(out[0:1])\n{")
for index in range(count):
    print(f"int array_{index}[{1 + index * 7 % 23}];\n#pragma omp parallel\narray_{index}[0] = {index};")
    if index >= 3:
        print(f"out[0] += array_{index - 3}[0];")
print("}\n}")
