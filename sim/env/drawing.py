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
    kinds = _kinds(observation)
    return _image(kinds) if mode == "rgb_array" else _shown(_text(kinds), mode)


def render_duel(observations: dict[str, np.ndarray], mode: str | None) -> str | np.ndarray | None:
    """Draws what each agent knows of its target. In an image, the first agent's is on the left."""
    boards = {agent: _kinds(observation) for agent, observation in observations.items()}
    if mode == "rgb_array":
        left, right = map(_image, boards.values())
        return np.hstack([left, np.full((len(left), _PIXELS, 3), 255, np.uint8), right])
    return _shown("\n".join(f"The shots of {agent}\n{_text(kinds)}" for agent, kinds in boards.items()), mode)


def _kinds(observation: np.ndarray) -> np.ndarray:
    return np.tensordot(np.arange(1, SUNK_PLANE + 2), observation[: SUNK_PLANE + 1], 1)


def _shown(text: str, mode: str | None) -> str | None:
    if mode == "human":
        print(text)
    return text if mode == "ansi" else None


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
