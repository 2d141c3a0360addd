"""Sets of variables as the bits of one integer, which makes the rules' set algebra a few operations."""

from collections.abc import Iterable


def mask_of(variables: Iterable[int]) -> int:
    return sum(1 << variable for variable in set(variables))


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def variables_in(mask: int) -> list[int]:
    """In ascending order."""
    variables = []
    while mask:
        bit = mask & -mask
        variables.append(bit.bit_length() - 1)
        mask ^= bit
    return variables
