"""What users of Hydra type out of habit, and what does the same here."""

import re

from pipeline.errors import BadInput

MULTIRUN = ("-m", "--multirun")
"""These change nothing, since every run is a multirun."""

_EQUIVALENTS = {
    r"-c|--cfg|-i|--info|--resolve|-p|--package": (
        "Use preview=true to list the cells without playing. A run writes its resolved settings to config.json."
    ),
    r"-cn|--config-name": "Put the file in conf/experiment/, and use experiment=NAME.",
    r"-cd|--config-dir|-cp|--config-path|hydra\.searchpath": "Use conf=FOLDER.",
    r"-r|--run|hydra\.mode": "Leave it out: a key with several values is always swept.",
    r"hydra[./]launcher.*": (
        "Games run on Ray already. Use cluster=local with cluster.workers=N, cluster=remote with cluster.address=, "
        "or cluster=inline."
    ),
    r"hydra\.(run|sweep)\.(sub)?dir|hydra\.output_subdir": "Use out=FOLDER.",
    r"hydra[./]sweeper.*": "Give the values to the key itself, as in exponent=1,2,3. The command `tune` searches.",
    r"hydra\.job\.name": "Use tracking.name=NAME.",
    r"--hydra-help|hydra([./].*)?": "Leave it out. COMMAND --help lists the keys.",
}


def equivalent(name: str) -> str | None:
    """What to do in place of one of Hydra's own switches or keys."""
    return next((remedy for pattern, remedy in _EQUIVALENTS.items() if re.fullmatch(pattern, name)), None)


def check_habit(argument: str) -> None:
    name = argument.partition("=")[0].strip().lstrip("+")
    if remedy := equivalent(name):
        raise BadInput(f"Hydra's {name} is not used here. {remedy}")
