"""One choice of sizes and numbers. A number is drawn when it is first needed, from the seed and its name alone."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

from flint import arb, fmpq

from symbound.elaborate import spelling
from symbound.elaborate.table import Key
from symbound.instances.arrays import Identity, is_array
from symbound.instances.premises import Bounds
from symbound.instances.scalars import Unsupported, Varying
from symbound.instances.setting import Setting
from symbound.numeric.reals import Real, rational
from symbound.typed.types import UNKNOWN, Kind

T = TypeVar("T")
POSITIVE = Bounds(Fraction(0), is_low_open=True)
_PLAIN = tuple(map(Fraction, (1, 2, 3)))
_VARIED = tuple(map(Fraction, ("1", "2", "1/2", "3", "1/3", "3/2", "5", "1/4")))
_EXTREME = (*_VARIED, *map(Fraction, ("1/10", "10", "1/100", "30", "4/5", "7")))
_SHARES = tuple(map(Fraction, ("1/2", "1/4", "3/4", "1/3", "0", "1", "1/10", "9/10", "1/100", "99/100")))
_LEAST_COUNTS = (2, 1, 2, 2, 3, 1, 2, 3)
_PLAIN_SEEDS, _VARIED_SEEDS = 4, 10
_COMMON_DENOMINATOR = 3600
_BITS_THAT_FLOATS_TELL_APART = 10
_LARGEST_COUNT = Fraction(4)


class Leaf(NamedTuple):
    """One number of an instance."""

    key: Key
    slots: tuple[str, ...] = ()
    """The values of its indices and arguments."""
    part: str = ""
    """Which entry of an array it is, or which parameter of a law or a function."""


class Special(Enum):
    """A condition that an author may have in mind, and that the checker did not read."""

    SMALL = auto()
    LARGE = auto()
    NEGATIVE = auto()
    SIGNS = auto()
    BITS = auto()
    SUMS_TO_ONE = auto()
    CENTRED = auto()
    STANDARD = auto()
    NOT_RANDOM = auto()
    UNIT = auto()
    DEFINITE = auto()
    ORTHOGONAL = auto()
    PROJECTION = auto()
    DIAGONAL = auto()
    LINEAR = auto()
    EVEN = auto()
    CONVEX = auto()
    CONCAVE = auto()
    INCREASING = auto()
    DECREASING = auto()
    ONE_SIZE = auto()
    OTHER_CONVENTION = auto()
    """A law has its other usual parameters, and the norm of a matrix is that of Frobenius."""


class Excuse(NamedTuple):
    special: Special
    names: frozenset[str] = frozenset()


class Finite(tuple[Any, ...]):
    """A finite set."""


def spelt(value: Any) -> str:
    """Equal for equal values."""
    if type(value) is fmpq and (bits := value.height_bits()) < 64:
        if bits <= _BITS_THAT_FLOATS_TELL_APART:
            return _spelt_float(float(value))
        bottom = int(value.q)  # Python prints these in a third of Flint's time.
        return str(int(value.p)) if bottom == 1 else f"{int(value.p)}/{bottom}"
    if type(value) is fmpq or isinstance(value, bool):
        return str(value)
    if type(value) is arb:
        rough = float(value)
        if abs(rough) < 1e9 and abs(rough * _COMMON_DENOMINATOR - round(rough * _COMMON_DENOMINATOR)) < 1e-7:
            return str(fmpq(round(rough * _COMMON_DENOMINATOR), _COMMON_DENOMINATOR))
        return f"{rough:.12g}"
    if is_array(value) or isinstance(value, tuple):
        return f"({', '.join(map(spelt, value.flat if is_array(value) else value))})"
    if isinstance(value, Identity):
        return f"{spelt(value.scale)} I"
    assert type(value) is Varying
    raise Unsupported


@lru_cache(maxsize=4096)
def _spelt_float(value: float) -> str:
    return str(Fraction(value).limit_denominator(1 << _BITS_THAT_FLOATS_TELL_APART))


@lru_cache(maxsize=1024)
def candidates(bounds: Bounds, variety: int) -> tuple[Real, ...]:
    """Simple numbers in the range. More variety adds fractions, and then very small and large numbers."""
    sizes = (_PLAIN, _VARIED, _EXTREME)[variety]
    low, high = bounds.low, bounds.high
    if bounds.is_whole:
        start = low if low is not None else high if high is not None else Fraction(0)
        steps = (0, 1, 2, 3, *(5, 9, 30, 100)[: 2 * variety])
        found = [Fraction(int(start) + sign * step) for step in steps for sign in (1, -1)]
    elif low is not None and high is not None:
        found = [low + (high - low) * share for share in _SHARES[: 3 + 4 * variety]]
    elif low is not None:
        found = [low + size for size in sizes] + [low] * (low != 0 or variety > 0)
    elif high is not None:
        found = [high - size for size in sizes] + [high]
        found += [high * share for share in _SHARES[:4] * 2 if high > 0]
    else:
        found = [*sizes, *(-size for size in sizes), *[Fraction(0)] * variety]
    return tuple(rational(each) for each in found if each in bounds)


@lru_cache(maxsize=1024)
def ascending_candidates(bounds: Bounds, variety: int) -> list[Real]:
    return sorted(set(candidates(bounds, variety)))


@lru_cache(maxsize=4096)
def _drawn(seed: int, what: tuple[Hashable, ...]) -> int:
    return int.from_bytes(blake2b(repr((seed, what)).encode(), digest_size=4).digest())


class Instance:
    def __init__(
        self, setting: Setting, seed: int, excuse: Excuse | None = None, *, is_abstract: bool = False
    ) -> None:
        self.setting, self.seed, self.excuse = setting, seed, excuse
        self.is_abstract = is_abstract
        """Means, norms and the like take any values that the premises allow."""
        self.values: dict[Leaf, Real] = {}
        self.ranges: dict[Leaf, Bounds] = {}
        """Those within which a search may move a number. One that has none here stays as it is."""
        self.touched: dict[Leaf, None] = {}
        self._ranges_by_symbol: dict[tuple[Key, bool], Bounds] = {}
        self.variety = (seed >= _PLAIN_SEEDS) + (seed >= _VARIED_SEEDS)
        self.least = _LEAST_COUNTS[seed % len(_LEAST_COUNTS)]
        self.dimension = 3 if seed % 8 == 7 else 2
        self._has_one_size = setting.has_one_size or any(
            map(self.is_special, (Special.ONE_SIZE, Special.SUMS_TO_ONE))
        )
        if self._has_one_size and (setting.has_entries or setting.sizes or excuse):
            self.least = self.dimension

    def is_special(self, special: Special, name: str | None = None) -> bool:
        excuse = self.excuse
        return excuse is not None and excuse.special is special and (name is None or name in excuse.names)

    def pick(self, options: Sequence[T], *what: Hashable) -> T:
        if not options:
            raise Unsupported
        return options[_drawn(self.seed, what) % len(options)]

    @property
    def set_size(self) -> int:
        return self.least if self._has_one_size else max(self.least, 2)

    def number(self, leaf: Leaf, bounds: Bounds, default: Real | None = None) -> Real:
        self.touched[leaf] = None
        if leaf not in self.values:
            self.ranges[leaf] = bounds
            self.values[leaf] = (
                self.pick(candidates(bounds, self.variety), leaf) if default is None else default
            )
        return self.values[leaf]

    def pinned(self, leaf: Leaf, value: Real) -> Real:
        self.touched[leaf] = None
        return self.values.setdefault(leaf, value)

    def scalar(self, leaf: Leaf, *, is_signed: bool = False) -> Real:
        """A symbol's value, in the range that its role and the premises give it."""
        if leaf in self.values:
            self.touched[leaf] = None
            return self.values[leaf]
        name, setting = leaf.key.name, self.setting
        bounds = self.range_of(leaf.key, is_signed=is_signed)
        if name in setting.counts or name in setting.indices:
            return self._count(leaf, bounds)
        if self.is_special(Special.SIGNS, name) or self.is_special(Special.BITS, name):
            low = Fraction(-1 if self.is_special(Special.SIGNS) else 0)
            allowed = [rational(each) for each in (low, Fraction(1)) if each in setting.bounds(leaf.key)]
            return self.pinned(leaf, self.pick(allowed, leaf))
        if self.is_special(Special.SUMS_TO_ONE, name):
            return self.pinned(leaf, fmpq(1, self.least))
        return self.number(leaf, bounds)

    def range_of(self, key: Key, *, is_signed: bool = False) -> Bounds:
        if (key, is_signed) not in self._ranges_by_symbol:
            self._ranges_by_symbol[key, is_signed] = self._range(key, is_signed=is_signed)
        return self._ranges_by_symbol[key, is_signed]

    def _range(self, key: Key, *, is_signed: bool) -> Bounds:
        name, setting = key.name, self.setting
        bounds, is_complete = setting.bounds(key), setting.descriptions.is_complete
        is_counting = not key.is_called and (
            name in setting.wholes
            or (spelling.usually_counts(name) and bounds.high is None and not is_complete)
        )
        if is_counting or setting.types.get(key, UNKNOWN).kind is Kind.INTEGER:
            bounds = replace(bounds, is_whole=True)
            return (
                bounds
                if bounds.low is not None or (is_complete and not is_counting)
                else bounds.above(Fraction(1))
            )
        if self.is_special(Special.SMALL, name):
            return bounds.above(Fraction(0), is_open=True).below(Fraction(1, 4))
        if self.is_special(Special.LARGE, name):
            return bounds.above(Fraction(8))
        if self.is_special(Special.NEGATIVE, name):
            return bounds.below(Fraction(0), is_open=True)
        is_any = is_signed or is_complete or name in setting.descriptions.any_real
        if is_any or bounds.low is not None or (bounds.high is not None and bounds.high <= 0):
            return bounds
        return bounds.above(Fraction(0), is_open=True)

    def _count(self, leaf: Leaf, bounds: Bounds) -> Real:
        """An index with no range is at most every count, so that it lies in whichever range is meant."""
        name, setting = leaf.key.name, self.setting
        if name in setting.sizes:
            is_shared = setting.has_one_dimension or self._has_one_size or self.seed % 2 == 0
            wanted = (
                self.dimension if is_shared else 2 + (sorted(setting.sizes).index(name) + self.seed // 2) % 2
            )
        elif name in setting.counts:
            wanted = self.least + (0 if self._has_one_size or self.seed < 2 else self.pick((0, 0, 1), leaf))
        else:
            wanted = self.pick(range(1, self.least + 1), leaf)
        bounds = replace(bounds, is_whole=True).above(Fraction(1))
        small = bounds.below(max(_LARGEST_COUNT, (bounds.low or Fraction(0)) + 1))
        if not (options := candidates(small, 0)):
            raise Unsupported
        value = min(options, key=lambda option: abs(option - wanted))
        return (
            self.pinned(leaf, value)
            if name in setting.sizes or self._has_one_size
            else self.number(leaf, small, value)
        )
