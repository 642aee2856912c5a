"""The commands and the keys that each takes: what `--help` shows, and what arguments are checked against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pipeline.config.keys.declaring import Topic
from pipeline.config.keys.settings import KEYS

_MODEL, _CODE = (Topic.MODEL,), (Topic.OWN_WORK,)
_ONE_GAME = ("strategy", "exponent", "placement", "rules", "seed")
_TURNS = ("salvo", "again")
_RUN = (Topic.RUN, Topic.OUTPUT, Topic.OWN_WORK)
_SWEEP = (*_MODEL, *_RUN, Topic.TESTS, "experiment", "adjust", "until", "narrow", "habits")


@dataclass(frozen=True)
class Command:
    summary: str
    example: str
    takes: tuple[Topic | str, ...]
    """Whole topics, and single keys. A key brings those that are dotted under it."""
    defaults: Mapping[str, list[Any]] = field(default_factory=dict)
    """Values that apply unless the user gives the key."""

    @property
    def keys(self) -> list[str]:
        return [
            name
            for name, key in KEYS.items()
            if key.topic in self.takes or {name, name.partition(".")[0]} & {*self.takes}
        ]


COMMANDS = {
    "sweep": Command(
        "Play a grid's missing games, analyse them, write the report and log to MLflow.",
        "'exponent=range(1,101)'",
        _SWEEP,
        {"placement": ["random", "avoid"]},
    ),
    "analyze": Command(
        "The same as sweep, from stored games alone and with no Ray.",
        "exponent=1..100 baseline.exponent=23",
        (*_SWEEP, "code"),
        {"placement": ["random", "avoid"]},
    ),
    "explain": Command(
        "Say why: split each mean, and each difference, into hunting and finishing misses, and show where shots go.",
        "strategy=density,posterior placement=uniform",
        (*_MODEL, *_RUN, Topic.TESTS, "experiment"),
        {"placement": ["random", "avoid"]},
    ),
    "rerun": Command(
        "Do again what an output folder records, running the Python in it, and say if the results are the same. "
        "The games are played afresh, and kept only if you give store.",
        "from=results/sweep-20260101-120000",
        ("from", "store", "cluster", "time_limit", Topic.OUTPUT),
    ),
    "ui": Command(
        "Open the MLflow UI on this project's runs, on loopback.",
        "port=5000",
        ("tracking.uri", "tracking.experiment", "tracking.enabled", "port"),
    ),
    "reproduce": Command(
        "Run the whole paper, and judge each of its claims.", "games=20000", ("seed", "redraws", *_RUN)
    ),
    "duel": Command(
        "Play two players head to head, in classic turns, Salvo or blind Salvo.",
        "a=weighted a.exponent=23 b=density b.placement=ring salvo=blind",
        (
            "a",
            "b",
            *_TURNS,
            "rules",
            "seed",
            "series",
            "experiment",
            "code",
            *_RUN,
            "paired",
            "precision",
            "until",
            "margin",
        ),
        {"margin": ["0.01"]},
    ),
    "tournament": Command(
        "Play a folder of entrants against one another, each in a sandbox. Any strategy given joins as a yardstick, "
        "and placement hides for those who have no placer.",
        "entrants=class strategy=random,density games=1000",
        (
            *("entrants", "clock", "time_limit", "memory", "sandbox", "tools", *_MODEL, *_TURNS),
            *("games", "store", "verify", "cluster", "conf", Topic.OUTPUT),
        ),
        {"placement": ["uniform"], "games": ["200"]},
    ),
    "regress": Command(
        "Play fresh games on the nightly grid, and judge them against the baseline.",
        "games=50000",
        ("seed", "experiment", "regress", *_RUN),
        {"experiment": ["nightly"]},
    ),
    "exploit": Command(
        "Search for the layout that a strategy finds hardest.",
        "strategy=weighted exponent=23",
        (*_ONE_GAME, *_RUN, "effort", "experiment"),
        {"placement": ["hardest"]},
    ),
    "tune": Command(
        "Search for the best settings of a strategy or a placement, each given as interval(LOW,HIGH), a range or a "
        "choice; or, given a and b, for the settings of a that win most duels.",
        "'exponent=interval(0,100)' 'strategy.finish=choice(axis,room)' trials=50",
        ("trials", "batch", "aim", "effort", *_MODEL, "a", "b", *_TURNS, "experiment", "adjust", *_RUN),
        {"games": ["50000"]},
    ),
    "nash": Command(
        "Find the mix of some strategies whose hardest layout is the least hard.",
        "strategy=density,posterior,robust",
        ("strategy", "exponent", "rules", "seed", "rounds", "responses", "effort", "experiment", *_RUN),
        {"games": ["20000"]},
    ),
    "solve": Command(
        "Work out the least possible mean on a small board, or the game's value, and how far any strategy is from it. "
        "Under rules.shot_limit, work out the best chance of finishing in time.",
        "rules.rows=4 rules.columns=4 'rules.fleet=[3,2]' strategy=density,posterior",
        ("strategy", "exponent", "rules", "seed", "experiment", "minimax", "effort", "adjust", *_RUN),
    ),
    "advise": Command(
        "Give each square's exact chance and a strategy's next shot, at a real board or from a file; or grade a game.",
        "position=game.csv rules=house strategy=posterior,density",
        (
            "position",
            "count_from",
            "x",
            "letters",
            "grade",
            *_TURNS,
            "volley",
            "strategy",
            "exponent",
            "rules",
            "seed",
            "effort",
            Topic.OUTPUT,
            *_CODE,
        ),
        {"strategy": ["posterior"]},
    ),
    "replay": Command(
        "Show one stored game, shot by shot, with the shooter's heat map; or, given a and b, one stored duel. A "
        "tournament's duel is named by its cell.",
        "exponent=23 placement=avoid game=longest",
        (*_MODEL, *_CODE, "a", "b", *_TURNS, "paired", "games", "store", "game", "shot", "cell"),
    ),
    "play": Command(
        "Play a strategy in the terminal, with hints, and save the game.",
        "strategy=density salvo=true",
        (*_MODEL, *_CODE, *_TURNS, "out"),
    ),
    "web": Command(
        "Play, get advice, replay stored games and try layouts in a browser, on loopback; and collect people's games.",
        "port=8000",
        ("port", "collection", "store", "effort", "conf", "time_limit"),
        {"port": ["8000"]},
    ),
    "list": Command("List the strategies, placements, rule sets and experiments.", "", ("conf",)),
    "store": Command(
        "Show what the store holds, and check every shard; or delete some of its cells.",
        "strategy=random delete=true",
        ("store", *_MODEL, "conf", "code", "cell", "delete", "yes"),
    ),
    "check": Command("Run the contract suite on a strategy or a placement.", "strategy=density", (*_ONE_GAME, *_CODE)),
    "fit": Command(
        "Fit the weights of posterior, lookahead or robust to some rules and a placement, and say what that gains. "
        "Given placement=human or equilibrium alone, fit that placement again.",
        "strategy=posterior rules.size=8 out=small",
        ("strategy", "placement", "rules", "seed", "effort", "adjust", *_RUN),
        {"placement": ["uniform"], "games": ["50000"]},
    ),
}

GROUPS = {
    "Which strategy is better?": {
        "sweep": "Play a grid of strategies, exponents and placements; test, fit and report.",
        "analyze": "The same, from stored games alone.",
        "duel": "Play strategies head to head.",
        "tournament": "Rank a class's or a contest's entries, and give each its feedback.",
        "ui": "Compare runs in MLflow.",
        "list": "Name the strategies, placements, rule sets and experiments.",
    },
    "Why, and how far from the best?": {
        "explain": "Split a difference into hunting and finishing misses.",
        "replay": "Step through a stored game.",
        "exploit": "Search for a strategy's hardest layout.",
        "solve": "Work out perfect play on a small board.",
    },
    "Find a better one": {
        "tune": "Search a strategy's or a placement's settings, where a grid would be too large.",
        "fit": "Fit a strategy's weights to your board, rules or opponent.",
        "nash": "Find the mix of strategies that is hardest to exploit.",
    },
    "Play": {
        "web": "Play, get advice and replay games in a browser.",
        "play": "Play in the terminal.",
        "advise": "Get each square's chance at a real board, or grade a game.",
    },
    "Check a result": {
        "reproduce": "Judge each claim of Bennage's paper.",
        "rerun": "Do again what an output folder records.",
        "regress": "Judge fresh games against the nightly baseline.",
    },
    "Upkeep": {
        "check": "Test a strategy or a placement of your own.",
        "store": "Show, check or delete stored games.",
    },
}
"""The commands as the first `--help` lists them, the main job first."""
