"""What the game raises. Each message gives the cause and the remedy."""


class SettingError(ValueError):
    """Rules or settings that no game can be played with."""


class PlayerError(Exception):
    """A strategy's or a placement's own code failed, or broke the rules."""
