"""What the game raises. Each message gives the cause and the remedy."""


class SettingError(ValueError):
    """Rules or settings that no game can be played with."""


class PlayerError(Exception):
    """A strategy's or a placement's own code failed, or broke the rules."""


def in_seconds(seconds: float) -> str:
    """Words a limit on time for a message.

    >>> in_seconds(1.0), in_seconds(0.5)
    ('1 second', '0.5 seconds')
    """
    return "1 second" if seconds == 1 else f"{seconds:g} seconds"
