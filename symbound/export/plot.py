"""Draws a chart of bounds at the size and in the formats of a paper."""

from __future__ import annotations

import io
from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symbound.errors import InputError
from symbound.formula.greek import COMMAND_OF_NAME
from symbound.solve import digits
from symbound.solve.bound import SIZE
from symbound.solve.tracing import Chart, Trace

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
_DECADES_SHOWN = 4
# A legend past these limits goes below the axes.
_LONGEST_INSIDE, _MOST_INSIDE = 48, 5
_LONGEST_NAME = 64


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


def draw(figure: Figure, chart: Chart, title: str | None, names: Sequence[str] = ()) -> None:
    axes = figure.subplots()
    values = np.concatenate([trace.y[np.isfinite(trace.y)] for trace in chart.traces])
    logarithmic = values.max() > 0 and values.min() >= 0 and (chart.target is None or chart.target > 0)
    axes.set(xscale="log" if chart.x[0] > 0 else "linear", yscale="log" if logarithmic else "linear")
    if logarithmic:  # First, since scaling to values such as 1e300 overflows.
        _trim(axes, chart, values[values > 0])
    names = names or [_name(trace) for trace in chart.traces]
    labels = [_label(trace, name, chart.over) for trace, name in zip(chart.traces, names, strict=True)]
    for trace, label, colour, dashes in zip(chart.traces, labels, cycle(_COLOURS), cycle(_DASHES)):
        shown = np.where(trace.y > 0, trace.y, np.nan) if logarithmic else trace.y
        # A zero-width space, since matplotlib hides a label that begins with an underscore.
        label = "\u200b" * label.startswith("_") + label
        axes.plot(chart.x, shown, color=colour, linestyle=dashes, linewidth=1.6, label=label)
        for marker in trace.markers:
            shape = "o" if marker.kind == "target" else "D"
            axes.plot(
                float(marker.x), float(marker.y), shape, color=colour, markeredgecolor="white", zorder=3
            )
    axes.set_xlim(chart.x[0], chart.x[-1])
    if logarithmic:
        _plain_ticks(axes)
    _levels(axes, chart)
    axes.set_xlabel(f"sample size {_symbol(SIZE)}" if chart.over == SIZE else _symbol(chart.over))
    axes.set_ylabel(_plain(f"bound on {chart.quantity}") if chart.quantity else "bound", wrap=True)
    if title:
        axes.set_title(_plain(title), fontsize=11, wrap=True)
    axes.grid(which="major", color="#E4E4E4", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    if max(map(len, labels)) > _LONGEST_INSIDE or len(labels) > _MOST_INSIDE:
        figure.legend(loc="outside lower left", fontsize=8.5, frameon=False, handlelength=2.8)
    else:
        axes.legend(fontsize=8.5, framealpha=0.9, edgecolor="none", handlelength=2.8)


def _trim(axes: Axes, chart: Chart, values: np.ndarray) -> None:
    """Keep a tail that falls or climbs exponentially from flattening all that matters."""
    anchors = [float(m.y) for trace in chart.traces for m in trace.markers if m.y > 0] or [
        float(np.median(values))
    ]
    reach = 10.0**_DECADES_SHOWN
    low, high = max(values.min(), min(anchors) / reach), min(values.max(), max(anchors) * reach)
    low, high = min(low, chart.target or low), max(high, chart.target or high)
    margin = max((high / low) ** 0.05, 1.02)
    axes.set_ylim(low / margin, high * margin)


def _plain_ticks(axes: Axes) -> None:
    """Over less than two decades, powers of ten alone would leave the axis almost bare."""
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    low, high = axes.get_ylim()
    if high < 100 * low:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 8 * low else MaxNLocator(6))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())


def _levels(axes: Axes, chart: Chart) -> None:
    if chart.target is not None:
        axes.axhline(chart.target, color=_INK, linewidth=0.9, zorder=1.9)
        across = axes.get_yaxis_transform()
        axes.text(
            1.01,
            chart.target,
            f"target\n{chart.target:g}",
            transform=across,
            va="center",
            color=_INK,
            size=8.5,
        )
    low, high = axes.get_ylim()
    if chart.loss_range is not None and chart.loss_range < high:
        label = "vacuous: above the loss range"
        axes.axhspan(max(low, chart.loss_range), high, color="#F0F0F0", linewidth=0, zorder=0, label=label)
        axes.set_ylim(low, high)


def _name(trace: Trace) -> str:
    return trace.name if len(trace.name) <= _LONGEST_NAME else trace.name[:_LONGEST_NAME] + "…"


def _label(trace: Trace, name: str, over: str) -> str:
    name = _plain(name) + (f", best {_symbol(trace.tuned)}" if trace.tuned else "")
    crossings = " and ".join(_number(marker.x) for marker in trace.markers if marker.kind == "target")
    notes = [f"{_symbol(over)} = {crossings}"] * bool(crossings) + [
        f"minimum {digits.short(marker.y, 'up', 3)} at {_symbol(over)} = {_number(marker.x)}"
        for marker in trace.markers
        if marker.kind == "minimum"
    ]
    return f"{name}:  {'; '.join(notes)}" if notes else name


def _number(value: Decimal) -> str:
    whole = value == value.to_integral_value() and value.adjusted() < 12
    return f"{int(value):,}" if whole else digits.short(value, digits=3)


def _symbol(name: str) -> str:
    if name in COMMAND_OF_NAME or (len(name) == 1 and name.isascii()):
        return f"${COMMAND_OF_NAME.get(name, name)}$"
    return _plain(name)


def _plain(text: str) -> str:
    """The user's text, which matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")
