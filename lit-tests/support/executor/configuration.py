"""The ways in which device code is built. Each has a name such as `O2+lto+no-spmd`."""

from dataclasses import dataclass, replace

LEVELS = ("O0", "O1", "O2", "O3")
OPTIMIZER_FLAGS = {
    "no-openmp-opt": "-openmp-opt-disable",
    "no-stock-spmd": "-openmp-opt-disable-spmdization",
    "no-stock-deglobalization": "-openmp-opt-disable-deglobalization",
    "no-stock-state-machine": "-openmp-opt-disable-state-machine-rewrite",
    "few-iterations": "-openmp-opt-max-iterations=4",
}
SWITCHES = ("stock", "lto", "plugin-at-link", "early-runtime", *OPTIMIZER_FLAGS)


@dataclass(frozen=True)
class Configuration:
    name: str
    level: str
    plugin_at_compile: bool
    plugin_at_link: bool
    lto: bool
    """The runtime is linked in and the whole is optimized at -O2, as for AMDGPU and with -foffload-lto."""
    early_runtime: bool
    """The runtime is linked into each file before any pass, as for NVPTX without LTO."""
    optimizer_flags: tuple[str, ...]
    plugin_options: str

    @classmethod
    def parse(cls, name: str) -> "Configuration":
        """A level, then words joined by `+`. A word that is not in SWITCHES is an option of the plugin."""
        level, *words = name.split("+")
        options = [word for word in words if word not in SWITCHES]
        if level not in LEVELS:
            raise ValueError(f"configuration {name!r} must start with one of {', '.join(LEVELS)}")
        if "stock" in words and options and "plugin-at-link" not in words:
            raise ValueError(f"configuration {name!r} loads no plugin, so {options[0]!r} means nothing")
        lto = "lto" in words or "plugin-at-link" in words
        if lto and "early-runtime" in words:
            raise ValueError(f"configuration {name!r} links the runtime both early and at link time")
        return cls(
            name=name,
            level=level,
            plugin_at_compile="stock" not in words,
            plugin_at_link="plugin-at-link" in words,
            lto=lto,
            early_runtime="early-runtime" in words,
            optimizer_flags=tuple(flag for word, flag in OPTIMIZER_FLAGS.items() if word in words),
            plugin_options=";".join(options),
        )

    @property
    def optimized(self) -> bool:
        return self.level != "O0" or self.lto

    @property
    def loads_plugin(self) -> bool:
        return self.plugin_at_compile or self.plugin_at_link

    @property
    def option_names(self) -> frozenset[str]:
        """The plugin's options without their values, spelled as its manual spells them."""
        options = filter(None, self.plugin_options.split(";"))
        return frozenset(option.partition("=")[0].strip().lower().replace("_", "-") for option in options)

    @property
    def real_build(self) -> "Configuration":
        """Equal for two that clang's driver builds alike: it always links with LTO, unless the runtime comes early."""
        return replace(self, name="", lto=not self.early_runtime)


DEFAULT_MATRIX = tuple(
    map(
        Configuration.parse,
        (
            "O0",
            "O0+no-spmd+no-lower-runtime",
            "O0+lto",
            "O2",
            "O2+no-openmp-opt",
            "O2+no-lower-runtime",
            "O2+shared-limit=256",
            "O2+lto",
            "O2+plugin-at-link",
            "O2+early-runtime",
        ),
    )
)

DEFAULT_ORDERS = ("ascending", "descending", "1", "2")
"""The two fixed orders find races; a number seeds an order that switches threads at memory accesses."""


def parse_order(name: str) -> str:
    if name not in ("ascending", "descending") and not (name.isascii() and name.isdigit()):
        raise ValueError(f"thread order {name!r} is not `ascending`, `descending` or a seed")
    return name
