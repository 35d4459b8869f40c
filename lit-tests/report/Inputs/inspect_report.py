"""Checks each report in a folder against itself and its picture, and prints which variables are live together."""

import json
import sys
from itertools import combinations
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
ROUNDING = 0.05


def overlap(a: tuple[float, float], b: tuple[float, float], slack: float = 0) -> bool:
    return max(a[0], b[0]) + slack < min(a[1], b[1])


def check_kernel(kernel: dict[str, Any]) -> None:
    shared = kernel["shared"]
    assert shared["total"] == sum(shared[part] for part in ("placed", "user", "scratch", "runtime_reserve"))
    assert shared["lower_bound"] <= shared["placed"]
    slots = [variable for variable in kernel["variables"] if variable["offset"] is not None]
    assert all(slot["offset"] + slot["size"] <= shared["placed"] for slot in slots)
    timed = [slot for slot in slots if slot["live"] is not None]
    assert all(slot["live"] and slot["live"][-1][1] <= kernel["steps"] for slot in timed)
    together = []
    for a, b in combinations(timed, 2):
        if any(overlap(first, second) for first in a["live"] for second in b["live"]):
            assert not overlap((a["offset"], a["offset"] + a["size"]), (b["offset"], b["offset"] + b["size"])), (a, b)
            together.append("+".join(sorted(str(slot["name"]) for slot in (a, b))))
    print(f"{kernel['name']!a}: {len(slots)} placed; together: {ascii(' '.join(sorted(together)))[:200]}")


def check_picture(path: Path) -> int:
    root = ElementTree.parse(path).getroot()
    assert {element.tag.removeprefix(SVG) for element in root.iter()} <= {"svg", "rect", "text", "title"}
    boxes = []
    for box in root.iterfind(f"{SVG}rect[@class='slot']"):
        x, y, width, height = (float(box.attrib[key]) for key in ("x", "y", "width", "height"))
        assert x + width <= float(root.attrib["width"]) and y + height <= float(root.attrib["height"])
        boxes.append(((x, x + width), (y, y + height)))
    for a, b in combinations(boxes, 2):
        assert not (overlap(a[0], b[0], ROUNDING) and overlap(a[1], b[1], ROUNDING)), (a, b)
    return len(boxes)


def main() -> None:
    folder = Path(sys.argv[1])
    reports = sorted(folder.glob("*.json"))
    expected = {report.with_suffix(suffix) for report in reports for suffix in (".json", ".svg", ".txt")}
    assert set(folder.iterdir()) == expected
    for path in reports:
        report = json.loads(path.read_bytes())
        print(f"{path.name}: version {report['version']}, {check_picture(path.with_suffix('.svg'))} boxes")
        for kernel in report["kernels"]:
            check_kernel(kernel)
    print(f"reports: {len(reports)}")


if __name__ == "__main__":
    main()
