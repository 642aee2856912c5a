"""What the shooter knows, as text or as an image."""

from string import ascii_uppercase

import numpy as np

from sim.engine.observing import SUNK_PLANE
from sim.errors import SettingError

RENDER_MODES = ["ansi", "human", "rgb_array"]
# Ruled out by the touching rule, and then the planes: open, miss, hit and sunk.
_MARKS = " .ox#"
_COLOURS = np.array([(226, 232, 238), (186, 214, 235), (255, 255, 255), (213, 94, 0), (60, 60, 60)], np.uint8)
_PIXELS = 24


def check_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise SettingError(f"render_mode is {mode!r}. Choose from {', '.join(RENDER_MODES)}.")
    return mode


def render(observation: np.ndarray, mode: str | None) -> str | np.ndarray | None:
    kinds = np.tensordot(np.arange(1, SUNK_PLANE + 2), observation[: SUNK_PLANE + 1], 1)
    if mode == "rgb_array":
        return _image(kinds)
    if mode == "human":
        print(_text(kinds))
    return _text(kinds) if mode == "ansi" else None


def _text(kinds: np.ndarray) -> str:
    heading = " " + "".join(f"{column + 1:>3}" for column in range(kinds.shape[1]))
    rows = (
        name + "".join(f"{_MARKS[kind]:>3}" for kind in row) for name, row in zip(ascii_uppercase, kinds, strict=False)
    )
    return "\n".join([heading, *rows, ""])


def _image(kinds: np.ndarray) -> np.ndarray:
    """A miss is a dot, a hit a cross and a sunk ship a block, so that nothing rests on colour."""
    down, across = np.abs(np.mgrid[:_PIXELS, :_PIXELS] - (_PIXELS - 1) / 2)
    inside = np.maximum(down, across) < _PIXELS / 2 - 1
    shapes = np.array([inside, inside, np.hypot(down, across) < 4, inside & (abs(down - across) < 3), inside])
    tiles = np.where(shapes[..., None], _COLOURS[:, None, None], _COLOURS[1])
    tiles[:, ~inside] = 255
    return tiles[kinds].swapaxes(1, 2).reshape(kinds.shape[0] * _PIXELS, -1, 3)
