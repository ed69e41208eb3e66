"""Draws a chart of bounds at the size and in the formats of a paper."""

from __future__ import annotations

import io
import textwrap
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symbound.errors import InputError
from symbound.export.greek import GREEK
from symbound.solve import digits
from symbound.solve.bound import SIZE
from symbound.solve.tracing import Chart, Marker

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Without dates, the same command gives the same file.
_METADATA = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Okabe and Ito's colours, and dashes as well, so that curves differ in grey and to every eye.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_INK = "#444444"
_INCHES = (6.0, 3.8)
_DECADES_SHOWN = 6


def file_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _METADATA:
        raise InputError(f"Cannot tell the format of {path}. End its name with .png, .svg or .pdf.")
    return suffix


def new_figure() -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError('Plots need matplotlib. Install it with: pip install "symbound[plot]"') from None
    return Figure(figsize=_INCHES, layout="constrained")


def image(figure: Figure, suffix: str) -> bytes:
    from matplotlib import rc_context

    buffer = io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "symbound"}):
        figure.savefig(buffer, format=suffix, dpi=200, metadata=_METADATA[suffix])
    return buffer.getvalue()


def draw(figure: Figure, chart: Chart, title: str | None) -> None:
    axes = figure.subplots()
    values = np.concatenate([y[np.isfinite(y)] for _, y in chart.curves])
    logarithmic = values.max() > 0 and values.min() >= 0 and (chart.target is None or chart.target > 0)
    axes.set(xscale="log" if chart.x[0] > 0 else "linear", yscale="log" if logarithmic else "linear")
    for index, ((label, y), colour, dashes) in enumerate(zip(chart.curves, cycle(_COLOURS), cycle(_DASHES))):
        marks = [marker for own, marker in chart.markers if own == index]
        text = textwrap.shorten(label, 60, placeholder=" …") if " " in label else label[:60]
        caption = "; ".join(_caption(marker, chart.over) for marker in marks)
        shown = np.where(y > 0, y, np.nan) if logarithmic else y
        axes.plot(
            chart.x,
            shown,
            color=colour,
            linestyle=dashes,
            linewidth=1.6,
            label=f"{_plain(text)}:  {caption}" if caption else _plain(text),
        )
        for marker in marks:
            shape = "o" if marker.kind == "target" else "D"
            axes.plot(
                float(marker.x),
                float(marker.y),
                shape,
                color=colour,
                markeredgecolor="white",
                markersize=6.5,
                zorder=3,
            )
    axes.set_xlim(chart.x[0], chart.x[-1])
    if logarithmic:
        _trim(axes, chart, values[values > 0])
    _levels(axes, chart)
    axes.set_xlabel(f"sample size {_symbol(SIZE)}" if chart.over == SIZE else _symbol(chart.over))
    axes.set_ylabel("bound")
    if title:
        axes.set_title(_plain(title), fontsize=11, wrap=True)
    axes.grid(which="major", color="#E4E4E4", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(fontsize=8.5, framealpha=0.9, edgecolor="none", handlelength=2.8)


def _trim(axes: Axes, chart: Chart, values: np.ndarray) -> None:
    """Keep a tail that falls or climbs exponentially from flattening all that matters."""
    anchors = [float(marker.y) for _, marker in chart.markers if marker.y > 0] or [float(np.median(values))]
    reach = 10.0**_DECADES_SHOWN
    low, high = max(values.min(), min(anchors) / reach), min(values.max(), max(anchors) * reach)
    low, high = min(low, chart.target or low), max(high, chart.target or high)
    margin = max((high / low) ** 0.05, 1.02)
    axes.set_ylim(low / margin, high * margin)


def _levels(axes: Axes, chart: Chart) -> None:
    across = axes.get_yaxis_transform()
    if chart.target is not None:
        axes.axhline(chart.target, color=_INK, linewidth=0.9, zorder=1.5)
        label = f"target {chart.target:g}"
        axes.annotate(
            label,
            (0, chart.target),
            (4, 3),
            xycoords=across,
            textcoords="offset points",
            color=_INK,
            fontsize=8.5,
        )
    low, high = axes.get_ylim()
    if chart.loss_range is not None and chart.loss_range < high:
        axes.axhspan(
            max(low, chart.loss_range),
            high,
            color="#F0F0F0",
            linewidth=0,
            zorder=0,
            label="vacuous: above the loss range",
        )
        axes.set_ylim(low, high)


def _caption(marker: Marker, over: str) -> str:
    whole = marker.x == marker.x.to_integral_value() and abs(marker.x) < 10**12
    place = f"{_symbol(over)} = {f'{int(marker.x):,}' if whole else digits.short(marker.x, digits=3)}"
    return place if marker.kind == "target" else f"minimum {digits.short(marker.y, 'up', 3)} at {place}"


def _symbol(name: str) -> str:
    if name in GREEK or (len(name) == 1 and name.isascii()):
        return f"${GREEK.get(name, name)}$"
    return _plain(name)


def _plain(text: str) -> str:
    """The user's text, which matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")
