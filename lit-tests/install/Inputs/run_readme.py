"""Usage: run_readme.py README PLUGIN SCRATCH. Runs the commands in the README's `sh` and `console` blocks.

Each runs in SCRATCH, a mirror of the checkout with PLUGIN as target/release/liboffload.so. In a `console` block, a
command starts with "$ ", and each line shown after it must be printed, in order; spacing is ignored and "..." stands
for any text.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# These fetch, build or test the plugin, so they are what has led up to this test.
ALREADY_RUNNING = re.compile(
    r"git clone |cd offload-plugin\b|cargo |scripts/(setup|build|test|lint)\b|(bash )?\.ci/run"
)


@dataclass
class Command:
    text: str
    shown: list[str] = field(default_factory=list)


def commands(markdown: str) -> Iterator[Command]:
    for language, block in re.findall(r"^```(sh|console)\n(.*?)^```", markdown, re.MULTILINE | re.DOTALL):
        found: list[Command] = []
        for line in filter(str.strip, block.replace("\\\n", "").splitlines()):
            if language == "sh" or line.startswith("$ "):
                found.append(Command(line.removeprefix("$ ")))
            else:
                found[-1].shown.append(line)
        yield from found


def mirror(checkout: Path, plugin: Path, scratch: Path) -> None:
    (scratch / "target/release").mkdir(parents=True)
    (scratch / "target/release/liboffload.so").symlink_to(plugin)
    for entry in checkout.iterdir():
        if entry.is_dir() and entry.name not in ("target", "build", ".git"):
            (scratch / entry.name).symlink_to(entry)


def run(command: Command, scratch: Path) -> None:
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command.text],
        cwd=scratch,
        env=os.environ | {"OFFLOAD_PLUGIN": "target/release/liboffload.so"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"{result.stdout}exited with {result.returncode}: {command.text}")
    printed = (" ".join(line.split()) for line in result.stdout.splitlines())
    for shown in (" ".join(line.split()) for line in command.shown):
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        if shown != "..." and not any(re.fullmatch(pattern, line) for line in printed):
            sys.exit(f"{result.stdout}did not print {shown!r}: {command.text}")


def main() -> None:
    readme, plugin, scratch = (Path(argument).absolute() for argument in sys.argv[1:])
    mirror(readme.parent, plugin, scratch)
    for command in commands(readme.read_text(encoding="utf-8")):
        if not ALREADY_RUNNING.match(command.text):
            run(command, scratch)
            print("ok:", command.text)


if __name__ == "__main__":
    main()
