"""A user's strategy or placement, as a value that can travel to any worker."""

from dataclasses import dataclass, field

PAST = "past"
"""The argument by which such code asks for the earlier games of its series."""


@dataclass(frozen=True)
class OwnCode:
    name: str
    """What messages call it: its file's path, or the name of an object from a notebook."""
    source: str = field(repr=False)
    """The file's text. For an object, a digest of it and of all that it refers to."""
    compiled: bool | None = None
    """What its YAML says, if anything."""
    pickle: str | None = None
    """For an object: the path of its pickle, on this machine."""
    debug: bool = False
    time_limit: float = 30.0
    """The seconds that one move, or one layout, may take."""
    folder: str = ""
    """The user's working folder. The code runs in it, on machines that have it."""
    visit: str = ""
    """Differs for each command, so that the code is loaded and prepared afresh."""
    copy: int = 0
    """Tells apart several loadings in one visit."""

    def wrote(self, filename: str) -> bool:
        return filename == ("<dynamic-code>" if self.pickle else self.name)  # So cloudpickle names it.
