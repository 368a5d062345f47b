"""Small multiples of bars, as an SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from benchmarks.report import amount

_MARGIN, _PANEL_WIDTH, _LABEL_WIDTH, _BAR_WIDTH, _ROW = 24, 420, 140, 190, 21
_COLOURS = ("#2f7de1", "#85b5f2", "#8c959f", "#8c959f")
# It has a background of its own, because a site's theme need not be the one that the system reports.
_STYLE = """
text { font: 12px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #59636e }
.title { font-size: 14px } .title, .lead { font-weight: 600; fill: #1f2328 } .card { fill: #fff; stroke: #d1d9e0 }
@media (prefers-color-scheme: dark) {
  text { fill: #9ea7b3 } .title, .lead { fill: #f0f6fc } .card { fill: #0d1117; stroke: #3d444d }
}
"""


@dataclass(frozen=True)
class Panel:
    title: str
    unit: str
    bars: Mapping[str, float | str]
    """The first is the one to stand out. Text stands where there is no figure."""


def draw(panels: Sequence[Panel], caption: str) -> str:
    panel_height = 42 + _ROW * len(panels[0].bars)
    width, height = 2 * (_MARGIN + _PANEL_WIDTH), 2 * _MARGIN + panel_height * math.ceil(len(panels) / 2) + 8
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">',
        f"<title>{escape(', '.join(panel.title for panel in panels))}</title>",
        f"<style>{_STYLE}</style>",
        f'<rect class="card" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8"/>',
    ]
    for n, panel in enumerate(panels):
        x, y = _MARGIN + n % 2 * (_PANEL_WIDTH + 12), _MARGIN + n // 2 * panel_height
        lines += [f'<g transform="translate({x} {y})">', *_panel(panel), "</g>"]
    return "\n".join([*lines, f'<text x="{_MARGIN}" y="{height - _MARGIN + 2}">{escape(caption)}</text>', "</svg>\n"])


def _panel(panel: Panel) -> Iterator[str]:
    yield f'<text class="title" y="12">{escape(panel.title)}</text>'
    longest = max((value for value in panel.bars.values() if not isinstance(value, str)), default=0) or 1
    for n, ((name, value), colour) in enumerate(zip(panel.bars.items(), _COLOURS, strict=True)):
        top, lead = 24 + n * _ROW, ' class="lead"' if n == 0 else ""
        yield f'<text{lead} y="{top + 11}">{escape(name)}</text>'
        end = float(_LABEL_WIDTH)
        if not isinstance(value, str):
            length = max(2, value / longest * _BAR_WIDTH)
            yield f'<rect x="{_LABEL_WIDTH}" y="{top}" width="{length:.1f}" height="14" rx="2" fill="{colour}"/>'
            end += length + 6
        label = escape(value) if isinstance(value, str) else amount(value, panel.unit)
        yield f'<text{lead} x="{end:.1f}" y="{top + 11}">{label}</text>'
