"""The README's chart: each summed count as a share of stock's, one panel per GPU."""

from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from .counts import METRICS, Counts, summed
from .toolchain import AMD, NVIDIA, PLUGIN, STOCK

SHOWN = ("barriers", "shared_accesses", "shared_bytes", "registers")
VENDORS = {AMD: "AMD", NVIDIA: "NVIDIA"}
STOCK_COLOUR, PLUGIN_COLOUR, INK, FAINT_INK = "#b4bcc6", "#1769c2", "#1f2328", "#59636e"
MARGIN, LABEL_WIDTH, PANEL_WIDTH, LONGEST_BAR = 20, 190, 320, 195
TOP, ROW_HEIGHT, BAR_HEIGHT = 104, 46, 16


def _text(
    parent: Element, x: float, y: float, text: str, size: int = 13, colour: str = INK, bold: bool = False
) -> None:
    style = {"font-size": str(size), "fill": colour, "font-weight": "bold" if bold else "normal"}
    SubElement(parent, "text", style, x=f"{x:.1f}", y=f"{y:.1f}").text = text


def _box(parent: Element, x: float, y: float, width: float, height: float, colour: str) -> None:
    SubElement(parent, "rect", x=f"{x:.1f}", y=f"{y:.1f}", width=f"{width:.1f}", height=f"{height:.1f}", fill=colour)


def _pairs(counts: Counts) -> list[tuple[int, int]]:
    stock, plugin = summed(counts, STOCK), summed(counts, PLUGIN)
    return [(getattr(stock, metric), getattr(plugin, metric)) for metric in SHOWN]


def _panel(svg: Element, x: float, title: str, pairs: list[tuple[int, int]], stock_width: float) -> None:
    _text(svg, x, TOP - 12, title, size=14, bold=True)
    for row, (stock, plugin) in enumerate(pairs):
        y, share = TOP + row * ROW_HEIGHT, plugin / stock
        _box(svg, x, y, stock_width, BAR_HEIGHT, STOCK_COLOUR)
        _text(svg, x + stock_width + 6, y + 12.5, f"{stock:,}", size=12, colour=FAINT_INK)
        y += BAR_HEIGHT + 2
        _box(svg, x, y, stock_width * share, BAR_HEIGHT, PLUGIN_COLOUR)
        _text(svg, x + stock_width * share + 6, y + 12.5, f"{plugin:,} ({share:.0%})", size=12, bold=True)


def draw(counts: Mapping[str, Counts], llvm_version: str, path: Path) -> None:
    panels = {f"{VENDORS[architecture]} {architecture}": _pairs(each) for architecture, each in counts.items()}
    largest_share = max(1, *(plugin / stock for pairs in panels.values() for stock, plugin in pairs))
    width, height = MARGIN + LABEL_WIDTH + PANEL_WIDTH * len(panels), TOP + ROW_HEIGHT * len(SHOWN) + 36
    frame = {"viewBox": f"0 0 {width} {height}", "font-family": "Helvetica, Arial, sans-serif", "role": "img"}
    svg = Element("svg", frame, xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height))
    title = f"What {len(counts[AMD])} OpenMP workloads use, with and without the plugin"
    SubElement(svg, "title").text = title
    _box(svg, 0, 0, width, height, "#ffffff")  # keeps the ink readable on a dark page
    _text(svg, MARGIN, 32, title, size=17, bold=True)
    subtitle = "Static counts from the linked GPU images, summed. Lower is better. These are not timings."
    _text(svg, MARGIN, 54, subtitle, colour=FAINT_INK)
    for row, metric in enumerate(SHOWN):
        _text(svg, MARGIN, TOP + row * ROW_HEIGHT + BAR_HEIGHT + 5, METRICS[metric])
    for column, (name, pairs) in enumerate(panels.items()):
        _panel(svg, MARGIN + LABEL_WIDTH + column * PANEL_WIDTH, name, pairs, LONGEST_BAR / largest_share)
    legend = {f"clang {llvm_version} -O2": STOCK_COLOUR, "with the plugin": PLUGIN_COLOUR}
    for column, (label, colour) in enumerate(legend.items()):
        x = MARGIN + LABEL_WIDTH + column * 160
        _box(svg, x, height - 28, 12, 12, colour)
        _text(svg, x + 18, height - 17.5, label)
    ElementTree.indent(svg)
    path.write_text(ElementTree.tostring(svg, encoding="unicode") + "\n")
