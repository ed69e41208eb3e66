"""Patterns and VC dimension of a table with one row a member and one column a point."""

import numpy as np

from symbound.models.arithmetic import Array, OutOfReach, require_room

_MOST_TRIES = 1_000_000


def first_of_each_pattern(table: Array, allowed: Array, drawn: Array) -> Array:
    """The allowed members that differ from every earlier one at some point that was drawn."""
    rows, others, drawn = table[..., :, None, :], table[..., None, :, :], drawn[..., None, None, :]
    require_room(rows.shape, others.shape, drawn.shape)
    is_same = ((rows == others) | ~drawn).all(axis=-1)
    is_earlier = np.tri(table.shape[-2], k=-1, dtype=bool)
    return np.asarray(allowed & ~(is_same & is_earlier & allowed[..., None, :]).any(axis=-1))


def vc_dimension(table: Array) -> int:
    """The most points on which the rows take every pattern of 0 and 1."""

    def bits(mask: Array) -> int:
        return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")

    best = tries = 0

    def grow(groups: list[int], points: list[tuple[int, int]], depth: int) -> None:
        """Each group is the members that have one pattern on the points chosen so far."""
        nonlocal best, tries
        best, tries = max(best, depth), tries + len(points)
        if tries > _MOST_TRIES:
            raise OutOfReach(
                f"The VC dimension is not found within {_MOST_TRIES:,} sets of points, the limit."
            )
        splitting = [sides for sides in points if all(group & side for group in groups for side in sides)]
        most = depth + min(group.bit_count() for group in groups).bit_length() - 1
        for index, sides in enumerate(splitting):
            if best < most:
                grow([group & side for group in groups for side in sides], splitting[index + 1 :], depth + 1)

    grow([2 ** len(table) - 1], sorted({(bits(own == 0), bits(own == 1)) for own in table.T}), 0)
    return best
