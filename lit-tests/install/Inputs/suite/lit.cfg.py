"""Another project's lit suite, which loads the installed snippet."""

from typing import TYPE_CHECKING, Any

import lit.formats  # type: ignore[import-untyped]

if TYPE_CHECKING:
    config: Any = None
    lit_config: Any = None

config.name = "another-project"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.test_exec_root = lit_config.params["output"]
lit_config.load_config(config, lit_config.params["snippet"])
