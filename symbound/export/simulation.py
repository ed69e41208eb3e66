"""Draws how often a gap exceeds each value, beside its bound."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from symbound.models.summary import Simulation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GAP, _BOUND, _INK = "#0072B2", "#D55E00", "#444444"
_SMALLEST_SHOWN = 1e-6
_LONGEST_LABEL = 70


def draw_simulation(figure: Figure, result: Simulation) -> None:
    gaps, weights = result._distribution
    order = np.argsort(gaps)
    gaps, at_least = gaps[order], np.cumsum(weights[order][::-1])[::-1] / weights.sum()
    lowest = min(max(at_least[-1], _SMALLEST_SHOWN), result.failure_bound or 1, 0.1) / 2
    axes = figure.subplots()
    axes.set(yscale="log", ylim=(lowest, 1.3), ylabel="probability of a gap this large")
    label = "every sample" if result.trials is None else f"{result.trials:,} samples"
    x, y = np.r_[min(gaps[0], 0), gaps, gaps[-1]], np.r_[1, at_least, lowest]
    axes.step(x, y, where="pre", color=_GAP, linewidth=1.6, label=f"the gap, on {label}")
    if result.failure_bound and result.failure_bound < 1:
        axes.axhline(result.failure_bound, color=_INK, linewidth=0.9, zorder=1.9)
        across, text = axes.get_yaxis_transform(), f"allowed\n{result.failure_bound:.3g}"
        axes.text(1.01, result.failure_bound, text, transform=across, va="center", color=_INK, size=8.5)
        label = f"its {result.level:.6g} quantile: {result.quantile:.3g}"
        axes.plot(
            result.quantile, result.failure_bound, "o", color=_GAP, markeredgecolor="white", label=label
        )
    label = f"the bound{', median' if result.bound_range else ''}: {result.bound:.3g}"
    axes.axvline(result.bound, color=_BOUND, linestyle="--", linewidth=1.6, label=label)
    if result.bound_range:
        axes.axvspan(
            *result.bound_range, color=_BOUND, alpha=0.12, linewidth=0, label="its range over the samples"
        )
    axes.set_xlim(left=x[0])
    axes.set_xlabel(result.gap if len(result.gap) <= _LONGEST_LABEL else "gap", parse_math=False)
    size = f", n = {result.values['n']:,.0f}" if "n" in result.values else ""
    axes.set_title(f"{result.name} on {result.model}{size}", fontsize=11, parse_math=False)
    axes.grid(which="major", color="#E4E4E4", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, fontsize=8.5, frameon=False, handlelength=2.8)
