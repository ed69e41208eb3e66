"""What a simulation found, and how it reads."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context, Decimal
from pathlib import Path

import numpy as np

from symbound.kernel.terms import plain, unfold
from symbound.kernel.theorem import Theorem
from symbound.models import statistics
from symbound.models.arithmetic import Array
from symbound.models.populations import Population
from symbound.models.trials import Trials, gap_and_bound

CONDITION = (
    "the columns were fixed before the rows were seen, the rows are i.i.d., and no loss can leave [0, l]"
)


@dataclass(frozen=True)
class DataBound:
    """Except with probability `delta`, |R − R̂| ≤ `value` for every column of a loss matrix at once.

    `rademacher` is estimated from `draws` sign vectors. It is below `rademacher_upper` except with
    probability `delta_for_draws`, which is part of `delta`. The bound and the upper end are rounded up.
    """

    value: Decimal
    delta: Decimal
    vacuous: bool
    rademacher: float
    rademacher_upper: Decimal
    draws: int
    delta_for_draws: Decimal
    rows: int
    columns: int
    header: bool
    status: str = "conditional"
    condition: str = CONDITION

    def __str__(self) -> str:
        shape = f"{_counted(self.rows, 'example')} and {_counted(self.columns, 'column')}"
        return "\n".join(
            [
                f"Your data: {shape}{', under a header' * self.header}",
                f"  Rad_S         {self.rademacher:.4g} from {_counted(self.draws, 'draw')} of signs; at most "
                f"{_up(self.rademacher_upper)}, except with probability {float(self.delta_for_draws):g}",
                f"  bound         |R - R_hat| <= {_up(self.value)} for every column, except with probability "
                f"{float(self.delta):g} in all{' (vacuous: above l)' * self.vacuous}",
                f"  {self.status}   by empirical-rademacher, if {self.condition}",
            ]
        )


@dataclass(frozen=True)
class Simulation:
    """A bound beside what happens on a finite model, in floating point. It is evidence, never a proof.

    `quantile` is that of the `gap` at `level`, which is 1 − `failure_bound`. If the bound depends on the
    sample, `bound` is its median and `bound_range` its least and largest value. Both are over the share
    `applicable` of samples on which the result says something. The intervals have 95% confidence; they and
    `trials` are None if every sample was listed. `exact` says that no term was estimated either.
    """

    name: str
    model: str
    model_description: str
    statement: str
    values: Mapping[str, float]
    symbols: Mapping[str, str]
    trials: int | None
    exact: bool
    gap: str
    bound: float
    bound_range: tuple[float, float] | None
    level: float
    quantile: float
    quantile_interval: tuple[float | None, float | None] | None
    failure_bound: float | None
    failure_rate: float
    failure_interval: tuple[float, float] | None
    applicable: float
    exceeded: bool
    notes: tuple[str, ...]
    _distribution: tuple[Array, Array] = field(repr=False, compare=False)
    data_bound: DataBound | None = None
    path: Path | None = None

    def __str__(self) -> str:
        is_random = self.trials is not None or len(self._distribution[0]) > 1
        true, bound = f"{self.quantile:.4g}", f"{self.bound:.4g}"
        if self.level < 1:
            true += f", its {self.level:.10g} quantile{_confidence(self.quantile_interval)}"
        elif is_random:
            true += ", its largest"
        if self.bound_range:
            bound += f" (median; {_between(self.bound_range)})"
        if min(self.bound, self.quantile) > 1e-9 and (self.level < 1 or not self.bound_range):
            bound += f", {self.bound / self.quantile:.3g} times the true value"
        allowed = "none" if self.failure_bound is None else f"{self.failure_bound:.4g}"
        rows = {
            "statement": self.statement,
            "values": ", ".join(f"{name} = {value:.10g}" for name, value in self.values.items()),
            "symbols": "; ".join(f"{name}: {role}" for name, role in self.symbols.items()),
            "samples": f"{self.trials:,} drawn" if self.trials else "all, listed" * is_random,
            "gap": self.gap,
            "true value": true,
            "bound": bound,
            "failure rate": f"{self.failure_rate:.4g}{_confidence(self.failure_interval)}; allowed: {allowed}"
            * is_random,
        }
        lines = [f"{self.name} on {self.model}: {self.model_description}"]
        lines += [f"  {label:<12}  {text}" for label, text in rows.items() if text]
        return "\n".join([*lines, *self.notes, *([str(self.data_bound)] if self.data_bound else [])])


def summarise(name: str, theorem: Theorem, population: Population, trials: Trials) -> Simulation:
    applies = ~np.isnan(trials.gaps) & (trials.weights > 0)
    gaps, bounds, weights = trials.gaps[applies], trials.bounds[applies], trials.weights[applies]
    level = min(max(1 - (trials.failure or 0), 0), 1)
    count, hits = len(trials.weights), int(trials.failed.sum())
    rate = float(trials.weights[trials.failed].sum()) if trials.is_listed else hits / count
    interval = None if trials.is_listed else statistics.rate_interval(hits, count)
    exceeded = (interval[0] if interval else rate) > (trials.failure or 0) * (1 + 1e-9)
    applicable = 1 - float(trials.weights[~applies].sum())
    exact = trials.is_listed and trials.inner_draws is None
    notes = []
    if applicable < 1 - 1e-9:
        notes.append(
            f"The conditions of the result hold on {applicable:.2%} of samples; the gap is taken on those."
        )
    if trials.inner_draws:
        notes.append(
            "Expectations over signs or samples are estimated, and the intervals leave out that error."
        )
    if exceeded:
        advice = " Check the facts that it cites." * bool(theorem.citations)
        notes.append(f"The result {'fails' if exact else 'seems to fail'} more often than it allows.{advice}")
    gap, _ = gap_and_bound(unfold(theorem.statement)[1])
    low, high = float(bounds.min()), float(bounds.max())
    return Simulation(
        name=name,
        model=population.name,
        model_description=population.description,
        statement=str(theorem),
        values=dict(trials.parameters),
        symbols=dict(sorted(trials.roles.items())),
        trials=None if trials.is_listed else count,
        exact=exact,
        # Only a statement prints an infimum as one.
        gap=str(plain(gap <= 0)).removesuffix(" <= 0"),
        bound=statistics.quantile(bounds, weights, 0.5),
        bound_range=None if math.isclose(low, high) else (low, high),
        level=level,
        quantile=statistics.quantile(gaps, weights, level),
        quantile_interval=None if trials.is_listed else statistics.quantile_interval(gaps, level),
        failure_bound=trials.failure,
        failure_rate=rate,
        failure_interval=interval,
        applicable=applicable,
        exceeded=exceeded,
        notes=tuple(notes),
        _distribution=(gaps, weights),
    )


def _up(value: Decimal) -> str:
    return f"{Context(prec=4, rounding=ROUND_CEILING).normalize(value):f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _between(ends: tuple[float | None, float | None]) -> str:
    match ends:
        case None, None:
            return "too few trials to tell"
        case low, None:
            return f"at least {low:.4g}; raise --trials for an upper end"
        case None, high:
            return f"at most {high:.4g}"
    return f"{ends[0]:.4g} to {ends[1]:.4g}"


def _confidence(interval: tuple[float | None, float | None] | None) -> str:
    return f" ({statistics.CONFIDENCE:.0%}: {_between(interval)})" if interval else ""
