"""Reads a device module's text and prints a line for each kernel: `<parent> mode=<code> bound=<threads>`.

The bound is `none` if no carrier has one. It is an error if the carriers of a kernel differ, or if only some are there.
"""

import re
import sys

KERNEL = re.compile(r"^define [^@]*@(__omp_offloading_\w+?_\w+?_(\w+?)_*_l\d+)\(.*\) [^#]*(#\d+)", re.MULTILINE)


def find(pattern: str, text: str) -> list[str]:
    return re.findall(pattern, text, re.MULTILINE)


def summary(module: str, symbol: str, group: str) -> str:
    (attributes,) = find(rf"^attributes {group} = (.*)", module)
    environment = find(rf"^@{symbol}_kernel_environment = .*?{{ (i8 [^}}]*)", module)
    fields = find(r"i\d+ (-?\d+)", environment[0]) if environment else ["0"] * 5
    carriers = [
        [fields[4]] if int(fields[4]) > 0 else [],
        find(r'"omp_target_thread_limit"="(\d+)"', attributes),
        find(r'"(?:amdgpu-flat-work-group-size"="1,|nvvm.maxntid"=")(\d+)"', attributes)
        + find(rf'@{symbol}, !"maxntidx", i32 (\d+)', module),
    ]
    if any(carrier != carriers[0] for carrier in carriers):
        sys.exit(f"{symbol}: the environment, the thread limit and the vendor's carrier differ: {carriers}")
    return f"mode={fields[2]} bound={carriers[0][0] if carriers[0] else 'none'}"


if __name__ == "__main__":
    text = sys.stdin.read()
    for kernel, parent, attribute_group in KERNEL.findall(text):
        print(parent, summary(text, kernel, attribute_group))
