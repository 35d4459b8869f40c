"""Makes offload-plugin available to a lit suite. In its lit.cfg.py: `lit_config.load_config(config, THIS_FILE)`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # lit defines this before it executes the file.
    config: Any = None

directory = Path(__file__).resolve().parent

config.available_features.add("offload-plugin")
# Longer names come first, because lit substitutes in order.
config.substitutions[:0] = [
    ("%offload-plugin-clang", shlex.quote(f"--config={directory}/clang.cfg")),
    ("%offload-plugin-flang", shlex.quote(f"--config={directory}/flang.cfg")),
    ("%offload-plugin-opt", shlex.quote(f"-load-pass-plugin={directory}/liboffload.so")),
    ("%offload-plugin", shlex.quote(f"{directory}/liboffload.so")),
]
if "OFFLOAD_PLUGIN_OPTIONS" in os.environ:
    config.environment["OFFLOAD_PLUGIN_OPTIONS"] = os.environ["OFFLOAD_PLUGIN_OPTIONS"]
