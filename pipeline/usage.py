"""The commands and their keys: all that `--help` needs, and what arguments are checked against."""

from dataclasses import dataclass

_MODEL = ("strategy", "exponent", "placement", "rules", "seed")
_CODE = ("conf", "debug")
_OUTPUT = ("out", "figures", "tracking")
_RUN = ("games", "store", "cluster", "preview", *_CODE, *_OUTPUT)
_TESTS = ("baseline", "compare", "redraws", "paired", "precision")
_SWEEP = (*_MODEL, *_RUN, *_TESTS, "experiment", "narrow")


@dataclass(frozen=True)
class Command:
    summary: str
    example: str
    keys: tuple[str, ...]
    defaults: tuple[str, ...] = ()
    """Overrides that apply unless the user gives the key."""


COMMANDS = {
    "sweep": Command(
        "Play a grid's missing games, analyse them, write the report and log to MLflow.",
        "'exponent=range(1,101)'",
        _SWEEP,
        ("placement=random,avoid",),
    ),
    "analyze": Command(
        "The same as sweep, from stored games alone and with no Ray.",
        "exponent=1..100 baseline.exponent=23",
        (*_SWEEP, "code"),
        ("placement=random,avoid",),
    ),
    "ui": Command("Open the MLflow UI on this project's runs, on loopback.", "port=5000", ("tracking", "port")),
    "reproduce": Command(
        "Run the whole paper, and judge each of its claims.", "games=20000", ("seed", "redraws", *_RUN)
    ),
    "duel": Command(
        "Play two players head to head, in classic or Salvo turns.",
        "a=weighted a.exponent=23 b=density b.placement=ring salvo=true",
        ("a", "b", "salvo", "rules", "seed", "experiment", "code", *_RUN),
    ),
    "regress": Command(
        "Play fresh games on the nightly grid, and judge them against the baseline.",
        "games=50000",
        ("seed", "experiment", "regress", *_RUN),
        ("experiment=nightly",),
    ),
    "exploit": Command(
        "Search for the layout that a strategy finds hardest.",
        "strategy=weighted exponent=23",
        (*_MODEL, *_RUN, "effort", "experiment"),
        ("placement=hardest",),
    ),
    "solve": Command(
        "Work out the least possible mean on a small board, and how far any named strategy is from it.",
        "rules.rows=4 rules.columns=4 'rules.fleet=[3,2]' strategy=density,posterior",
        ("strategy", "exponent", "rules", "seed", "experiment", *_RUN),
    ),
    "replay": Command(
        "Show one stored game, shot by shot, with the shooter's heat map.",
        "exponent=23 placement=avoid game=longest",
        (*_MODEL, *_CODE, "paired", "games", "store", "game", "shot"),
    ),
    "play": Command("Play a strategy in the terminal.", "strategy=density salvo=true", (*_MODEL, *_CODE, "salvo")),
    "list": Command("List the strategies, placements, rule sets and experiments.", "", ("conf",)),
    "store": Command("Show what the store holds, and check every shard.", "store=results/games", ("store",)),
    "check": Command("Run the contract suite on a strategy or a placement.", "strategy=density", (*_MODEL, *_CODE)),
    "fit": Command(
        "Fit the weights of posterior or robust again.",
        "strategy=robust effort=1",
        ("strategy", "seed", "effort", "cluster", "out"),
    ),
}

KEY_HELP = {
    "strategy": "who shoots (weighted); its settings are strategy.NAME",
    "exponent": "for the strategies that have one (23); any number from 0 up, or inf",
    "placement": "who hides; its settings are placement.NAME",
    "rules": "a rule set (hasbro), or rules.rows, .columns, .fleet, .touching and .feedback",
    "seed": "which games are played",
    "a": "the first player's strategy; its settings are a.NAME, and its placement a.placement",
    "b": "the second player, likewise",
    "salvo": "true for one shot a turn for each of your own ships afloat",
    "games": "for each cell; 1e6 and 1_000_000 work too",
    "store": "where games are kept: a folder (results/games) or s3://bucket/prefix",
    "cluster": "local, remote or inline; also cluster.workers, .address, .patience and .task_games",
    "preview": "true to list the cells and their cost, and play nothing",
    "conf": "the folder of your own strategies, placements and experiments (conf)",
    "debug": "true to run your own files as plain Python, in this process",
    "out": "where tables and the report go (a new folder under results/)",
    "figures": "the formats in which figures are saved: png, svg, pdf",
    "tracking": "MLflow: tracking.uri, .experiment and .enabled",
    "baseline": "what cells are tested against, as baseline.strategy or baseline.exponent (the first listed)",
    "compare": "which pairs are tested: baseline, neighbours, all or none",
    "redraws": "of each randomization test (10000)",
    "paired": "true to share boards and random draws between cells",
    "precision": "play each cell until its standard error is this small; games, if given, is then a cap",
    "experiment": "a named grid; see the list command",
    "narrow": "narrow.rounds and .scoutings, to close in on the best exponent",
    "code": "read games that other code played: newest, a fingerprint, a version or a commit",
    "regress": "regress.baseline, .false_alarm_rate, and regress.update=true to write a new baseline",
    "effort": "scales the games that the search or the fit plays (1)",
    "game": "a game's number, counted from 0, or longest or shortest",
    "shot": "show this shot alone",
    "port": "where the UI listens (5000)",
}
