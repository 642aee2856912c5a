"""The keys that say how a command runs, as opposed to what it plays.

Each is declared once, as a field below. Its type, its default, its check, its line of `--help` and the commands that
take it all follow from that. A strategy's or a placement's settings are declared in its YAML file.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pipeline.config.keys.declaring import Key, Topic, build, keys_of, section, setting
from pipeline.config.keys.tracking_uri import tracking_uri
from pipeline.support.paths import user_path

MAX_GAMES = 10_000_000_000
SEEDS = {"min": 0, "max": 2**63 - 1}


@dataclass(frozen=True)
class Cluster:
    kind: str = setting("local", "what `cluster` sets", ["local", "remote", "inline"])
    workers: int | None = setting(None, "of a local Ray; by default one for each core", {"min": 1, "max": 1024})
    address: str | None = setting(None, "of a remote Ray; by default RAY_ADDRESS", verbatim=True)
    patience: float = setting(300.0, "seconds to wait for a CPU or for an S3 server", {"min": 1, "max": 604_800})
    task_games: int | None = setting(None, "in a task; by default some seconds' worth", {"min": 1, "max": MAX_GAMES})
    writers: str = setting("auto", "of the store: workers where they can reach it, or the driver", ["auto", "driver"])


@dataclass(frozen=True)
class Tracking:
    uri: str = setting(None, "of MLflow; by default MLFLOW_TRACKING_URI, or sqlite:///results/mlflow.db", verbatim=True)
    experiment: str | None = setting(None, "MLflow's experiment; by default battleship", verbatim=True)
    name: str | None = setting(None, "the run's name; by default the report's title", verbatim=True)
    tags: dict[str, str] = setting(None, "the run's tags, each as tracking.tags.NAME=TEXT", verbatim=True)
    enabled: bool = setting(True, "false to log nothing to MLflow")


@dataclass(frozen=True)
class Narrow:
    rounds: int = setting(0, "of closing in on the best exponent", {"min": 0, "max": 20})
    scoutings: int = setting(40, "for each exponent in each round", {"min": 4, "max": 1000})


@dataclass(frozen=True)
class Regress:
    baseline: str | None = setting(None, "the baseline's file; by default the one that is shipped", verbatim=True)
    update: bool = setting(False, "true to write a new baseline")
    false_alarm_rate: float = setting(0.001, "for the whole grid", {"min": 0.000001, "max": 0.5})


@dataclass(frozen=True)
class Settings:
    games: int = setting(200_000, "for each cell; 1e6 works too", {"min": 1, "max": MAX_GAMES}, Topic.RUN)
    store: str = setting("results/games", "a folder, or s3://bucket/prefix", topic=Topic.RUN, verbatim=True)
    preview: bool = setting(False, "true to list the cells and their cost, and play nothing", topic=Topic.RUN)
    verify: bool = setting(False, "true to check every stored byte, not just files that have changed", topic=Topic.RUN)
    cluster: Cluster = section(Topic.RUN)

    compare: str = setting("baseline", "which pairs are tested", ["baseline", "neighbours", "all", "none"], Topic.TESTS)
    redraws: int = setting(10_000, "of each randomization test", {"min": 100, "max": 10_000_000}, Topic.TESTS)
    paired: bool = setting(False, "true to share boards and random draws between cells", topic=Topic.TESTS)
    precision: float | None = setting(
        None,
        "play each cell until its standard error is this small; games, if given, is then a cap",
        {"min": 0.0001, "max": 100},
        Topic.TESTS,
    )
    margin: float = setting(
        0.1, "in shots: a value this near the best counts as being as good", {"min": 0.001, "max": 100}, Topic.TESTS
    )
    plot: dict[str, str] = setting(
        None, "what figures show, each as 'plot.LABEL=KEY=VALUE KEY=VALUE'", topic=Topic.TESTS, verbatim=True
    )

    out: str | None = setting(
        None, "where tables and the report go; by default a new folder in results", topic=Topic.OUTPUT, verbatim=True
    )
    figures: tuple[str, ...] = setting(("png",), "the formats of figures", ["png", "svg", "pdf"], Topic.OUTPUT)
    tables: tuple[str, ...] = setting((), "formats for the report's tables", ["latex", "markdown"], Topic.OUTPUT)
    tracking: Tracking = section(Topic.OUTPUT)

    debug: bool = setting(False, "true to run your own files as plain Python, in this process", topic=Topic.OWN_WORK)
    time_limit: float = setting(
        30.0, "seconds that your own code may take over one move", {"min": 0.1, "max": 604_800}, Topic.OWN_WORK
    )

    code: str | None = setting(
        None, "read games that other code played: newest, a fingerprint, a version or a commit", verbatim=True
    )
    from_: str | None = setting(None, "the output folder whose run is to be done again", verbatim=True)
    habits: bool | None = setting(
        None, "true to say where any placement's ships lie, and draw its hardest layouts; by default for people's"
    )
    narrow: Narrow = section()
    regress: Regress = section()
    effort: float = setting(
        1.0, "scales the work of a search, a fit, a solution or a count", {"min": 0.001, "max": 1000}
    )
    minimax: bool = setting(False, "true to find the value of the game, the hider's best mix and each worst case")
    position: str | None = setting(
        None, "a file of shots, of one game or several; without it you are asked", verbatim=True
    )
    count_from: int | None = setting(None, "whether the file's first row and column are 0 or 1", {"min": 0, "max": 1})
    x: str | None = setting(None, "what the file's x, or first number, counts", ["column", "row"])
    letters: str | None = setting(None, "what the file's letters count", ["rows", "columns"])
    grade: bool = setting(False, "true to grade the shots of an unfinished game too")
    game: str = setting("0", "a game's number, counted from 0, or longest or shortest")
    shot: int | None = setting(None, "show this shot alone", {"min": 1, "max": 676})
    cell: tuple[str, ...] = setting((), "the ids of cells, as summary.csv gives them")
    delete: bool = setting(False, "true to show the cells that would be deleted: those that have the other keys given")
    yes: bool = setting(False, "true to delete them too, without asking")
    port: int = setting(5000, "on which the pages are served", {"min": 1, "max": 65535})
    collection: str = setting("results/web", "the folder that keeps the games played in the browser", verbatim=True)

    @property
    def codes(self) -> list[str]:
        return [name.strip() for name in (self.code or "").strip("[]").split(",") if name.strip()]


SETTINGS = keys_of(Settings)

KEYS = {
    "strategy": Key("who shoots (weighted); its settings are strategy.NAME", Topic.MODEL),
    "exponent": Key("for the strategies that have one (23); any number from 0 up, or inf", Topic.MODEL),
    "placement": Key("who hides; its settings are placement.NAME", Topic.MODEL),
    "rules": Key("a rule set (hasbro), or rules.rows, .columns, .fleet, .touching and .feedback", Topic.MODEL),
    "seed": Key("which games are played", Topic.MODEL, default=0),
    "series": Key(
        "games in a series, within which either side may remember; placement.keep=3 keeps a fleet for three",
        Topic.MODEL,
        default=1,
    ),
    "a": Key("the first player's strategy; its settings are a.NAME, and its placement a.placement"),
    "b": Key("the second player, likewise"),
    "salvo": Key("true for one shot a turn for each of your own ships afloat", default=False),
    "experiment": Key("a named grid; see the list command"),
    "cluster": Key("local, remote or inline", Topic.RUN),
    "baseline": Key(
        "what cells are tested against, as baseline.strategy or baseline.exponent (the first listed)", Topic.TESTS
    ),
    "conf": Key("the folder of your strategies, placements and experiments", Topic.OWN_WORK, "conf", verbatim=True),
} | SETTINGS
"""Every key. Those that are not settings pick YAML files or are swept, and `request` and `grid` read them."""


def setting_of(key: str) -> str | None:
    """The setting that a key gives a value to, if any: `tracking.tags` for `tracking.tags.paper`."""
    return next((name for name, each in SETTINGS.items() if each.answers_to(name, key)), None)


def build_settings(from_yaml: Mapping[str, Any], given: Mapping[str, list[Any]]) -> Settings:
    settings = build(Settings, from_yaml, given)
    if settings.regress.baseline:
        user_path(settings.regress.baseline, "regress.baseline")
    uri = tracking_uri(settings.tracking.uri)
    cluster = replace(settings.cluster, kind="inline") if settings.debug else settings.cluster
    return replace(settings, cluster=cluster, tracking=replace(settings.tracking, uri=uri))
