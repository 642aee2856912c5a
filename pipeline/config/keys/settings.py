"""Every key that a command can take, apart from the settings that a YAML file declares.

Each is declared once, as a field below. Its check, its line of `--help` and the commands that take it follow from that.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from pipeline.config.keys.declaring import VERBATIM, Section, Setting, Topic, settings_of
from pipeline.config.keys.tracking_uri import tracking_uri
from pipeline.config.keys.values import plain
from pipeline.errors import BadInput
from pipeline.support.paths import user_path
from pipeline.support.spelling import show
from sim.rules import MAX_SHIPS, Rules
from sim.units import LONGEST_SERIES

MAX_GAMES = 10_000_000_000
GAMES_UNTIL_DECIDED = 10_000_000
MAX_SEED = 2**63 - 1
RULE_KEYS = (*Rules.__dataclass_fields__, "size")
_WEEK = 604_800

Text = Annotated[str, VERBATIM]
OptionalText = Annotated[str | None, VERBATIM]
NamedTexts = Annotated[dict[str, str], VERBATIM]


class Cluster(Section):
    kind: Literal["local", "remote", "inline"] = Field(default="local", description="what `cluster` sets")
    workers: int | None = Field(default=None, ge=1, le=1024, description="of a local Ray; by default one for each core")
    address: OptionalText = Field(default=None, description="of a remote Ray; by default RAY_ADDRESS")
    patience: float = Field(default=300.0, ge=1, le=_WEEK, description="seconds to wait for a CPU or for an S3 server")
    task_games: int | None = Field(
        default=None, ge=1, le=MAX_GAMES, description="in a task; by default some seconds' worth"
    )
    writers: Literal["auto", "driver"] = Field(
        default="auto", description="of the store: workers where they can reach it, or the driver"
    )


class Tracking(Section):
    uri: Text = Field(
        default="", description="of MLflow; by default MLFLOW_TRACKING_URI, or sqlite:///results/mlflow.db"
    )
    experiment: OptionalText = Field(default=None, description="MLflow's experiment; by default battleship")
    name: OptionalText = Field(
        default=None, description="the run's name; by default the start of its id, and the report's title"
    )
    tags: NamedTexts = Field(default={}, description="the run's tags, each as tracking.tags.NAME=TEXT")
    enabled: bool = Field(default=True, description="false to log nothing to MLflow")


class Narrow(Section):
    rounds: int = Field(default=0, ge=0, le=20, description="of closing in on the best exponent")
    scoutings: int = Field(default=40, ge=4, le=1000, description="for each exponent in each round")


class Regress(Section):
    baseline: OptionalText = Field(default=None, description="the baseline's file; by default the one that is shipped")
    update: bool = Field(default=False, description="true to write a new baseline")
    false_alarm_rate: float = Field(default=0.001, ge=0.000001, le=0.5, description="for the whole grid")


class Playing(Section):
    topic = Topic.RUN
    games: int = Field(default=200_000, ge=1, le=MAX_GAMES, description="for each cell; 1e6 works too")
    store: Text = Field(default="results/games", description="a folder, or s3://bucket/prefix")
    preview: bool = Field(default=False, description="true to list the cells and their cost, and play nothing")
    verify: bool = Field(default=False, description="true to check every stored byte, not just files that have changed")
    cluster: Cluster = Cluster()


class Comparing(Section):
    topic = Topic.TESTS
    compare: Literal["baseline", "neighbours", "all", "none"] = Field(
        default="baseline", description="which pairs are tested"
    )
    redraws: int = Field(default=10_000, ge=100, le=10_000_000, description="of each randomization test")
    paired: bool = Field(
        default=False, description="true to share boards and random draws between cells, or between a duel's players"
    )
    precision: float | None = Field(
        default=None,
        ge=0.0001,
        le=100,
        description="play each cell until its reported standard error is this small; games, if given, is then a cap",
    )
    margin: float = Field(
        default=0.1,
        ge=0.001,
        le=100,
        description="means that are this near, in shots, count as being as good as each other; for duels, a "
        "share (0.01)",
    )
    plot: NamedTexts = Field(default={}, description="what figures show, each as 'plot.LABEL=KEY=VALUE KEY=VALUE'")


class Output(Section):
    topic = Topic.OUTPUT
    out: OptionalText = Field(
        default=None, description="where tables and the report go; by default a new folder in results"
    )
    figures: tuple[Literal["png", "svg", "pdf"], ...] = Field(default=("png",), description="the formats of figures")
    tables: tuple[Literal["latex", "markdown"], ...] = Field(default=(), description="formats for the report's tables")
    tracking: Tracking = Tracking()


class OwnWork(Section):
    topic = Topic.OWN_WORK
    debug: bool = Field(default=False, description="true to run your own files as plain Python, in this process")
    time_limit: float = Field(
        default=30.0, ge=0.1, le=_WEEK, description="seconds that your own code may take over one move"
    )
    at_once: int = Field(
        default=100, ge=1, le=200, description="games that a recorded player plays at once, if it waits for a server"
    )


class OfSomeCommands(Section):
    code: OptionalText = Field(
        default=None, description="read games that other code played: newest, a fingerprint, a version or a commit"
    )
    from_: OptionalText = Field(
        default=None, alias="from", description="the output folder whose run is to be done again"
    )
    habits: bool | None = Field(
        default=None,
        description="true to show where any placement's ships lie, and its hardest layouts; by default for people's",
    )
    adjust: bool = Field(default=True, description="false for the means as played, without taking the luck out")
    until: Literal["decided"] | None = Field(
        default=None,
        description="play on only where a comparison or an optimum is still open, with games as a cap for each cell",
    )
    narrow: Narrow = Narrow()
    regress: Regress = Regress()
    effort: float = Field(
        default=1.0, ge=0.001, le=1000, description="scales the work of a search, a fit, a solution or a count"
    )
    trials: int = Field(default=200, ge=1, le=5000, description="sets of values that are tried")
    batch: int = Field(default=10, ge=1, le=1000, description="trials that are played at once")
    aim: Literal["mean", "worst"] = Field(
        default="mean", description="what counts, where there are several opponents; worst alone searches for one"
    )
    rounds: int = Field(default=12, ge=1, le=200, description="of searching for layouts that hurt the mix, at most")
    responses: int = Field(default=3, ge=0, le=10, description="strategies that may be fitted against those layouts")
    minimax: bool = Field(
        default=False, description="true to find the value of the game, the hider's best mix and each worst case"
    )
    position: OptionalText = Field(
        default=None, description="a file of shots, of one game or several; without it you are asked"
    )
    count_from: int | None = Field(
        default=None, ge=0, le=1, description="whether the file's first row and column are 0 or 1"
    )
    x: Literal["column", "row"] | None = Field(default=None, description="what the file's x, or first number, counts")
    letters: Literal["rows", "columns"] | None = Field(default=None, description="what the file's letters count")
    grade: bool = Field(default=False, description="true to grade the shots of an unfinished game too")
    volley: int | None = Field(
        default=None,
        ge=1,
        le=MAX_SHIPS,
        description="shots in this turn, all called before any is answered; under salvo=blind, one for each ship",
    )
    game: str = Field(default="0", description="a game's number, counted from 0, or longest or shortest")
    shot: int | None = Field(default=None, ge=1, le=676, description="show this shot alone")
    cell: tuple[str, ...] = Field(default=(), description="the ids of cells, as summary.csv gives them")
    delete: bool = Field(
        default=False, description="true to show the cells that would be deleted: those that have the other keys given"
    )
    yes: bool = Field(default=False, description="true to delete them too, without asking")
    entrants: OptionalText = Field(default=None, description="the folder that holds a folder for each entrant")
    clock: float = Field(
        default=2.0,
        ge=0.1,
        le=_WEEK,
        description="seconds that an entrant has for a game; time_limit alone replaces it",
    )
    memory: int = Field(default=1000, ge=400, le=1_000_000, description="megabytes that an entrant may use")
    sandbox: bool = Field(default=True, description="false to run entrants with all your rights, and no sandbox")
    tools: tuple[str, ...] = Field(
        default=(), description="more folders that entrants may read, each with programs in bin/"
    )
    port: int = Field(default=5000, ge=1, le=65535, description="on which the pages are served")
    collection: Text = Field(default="results/web", description="the folder that keeps the games played in the browser")


class Settings(OfSomeCommands, OwnWork, Output, Comparing, Playing):
    """Says how a command runs, as opposed to what it plays."""

    @property
    def codes(self) -> list[str]:
        return [name.strip() for name in (self.code or "").strip("[]").split(",") if name.strip()]


# The keys below choose YAML files, or can be swept. They are no part of `Settings`, and `request` and `grid` read them.


class Model(Section):
    topic = Topic.MODEL
    strategy: str | None = Field(default=None, description="who shoots (weighted); its settings are strategy.NAME")
    exponent: float | None = Field(
        default=None, description="for the strategies that have one (23); any number from 0 up, or inf"
    )
    placement: str | None = Field(default=None, description="who hides; its settings are placement.NAME")
    rules: str | None = Field(
        default=None,
        description="a rule set (hasbro), or rules.size, .rows, .columns, .fleet, .touching, .feedback, .shot_limit "
        "and .bad_shots",
    )
    seed: int = Field(default=0, ge=0, le=MAX_SEED, description="which games are played")
    series: int = Field(
        default=1,
        ge=1,
        le=LONGEST_SERIES,
        description="games in a series, within which either side may remember; placement.keep=3 keeps a fleet for 3",
    )


class Duels(Section):
    a: str | None = Field(
        default=None, description="the first player's strategy; its settings are a.NAME, and its placement a.placement"
    )
    b: str | None = Field(default=None, description="the second player, likewise")
    salvo: bool = Field(
        default=False,
        description="true for a shot a turn for each of your own ships afloat; blind to call them all "
        "before any answer",
    )
    again: bool = Field(default=False, description="true if a hit earns another shot")
    experiment: str | None = Field(default=None, description="a named grid; see the list command")


class WhichCluster(Section):
    topic = Topic.RUN
    cluster: str | None = Field(default=None, description="local, remote or inline")


class WhichBaseline(Section):
    topic = Topic.TESTS
    baseline: str | None = Field(
        default=None,
        description="what cells are tested against, as baseline.strategy or baseline.exponent (the first listed)",
    )


class WhichFolder(Section):
    topic = Topic.OWN_WORK
    conf: Text = Field(default="conf", description="the folder of your strategies, placements and experiments")


SETTINGS = settings_of(Playing, Comparing, Output, OwnWork, OfSomeCommands)
KEYS = settings_of(Model, Duels, WhichCluster, WhichBaseline, WhichFolder) | SETTINGS


def setting_of(key: str) -> str | None:
    """Returns the setting that a key gives a value to, if any: `tracking.tags` for `tracking.tags.paper`."""
    return next((name for name, each in SETTINGS.items() if each.answers_to(name, key)), None)


def build_settings(given: Mapping[str, list[Any]]) -> Settings:
    """`given` has the values of some dotted keys. The other keys keep their defaults."""
    tree: dict[str, Any] = {"cluster": {}, "tracking": {}}
    for name, setting in SETTINGS.items():
        section, _, field = name.rpartition(".")
        for key in (key for key in given if setting.answers_to(name, key)):
            place = tree.setdefault(section, {}) if section else tree
            if setting.is_open:
                place.setdefault(field, {})[key.removeprefix(f"{name}.")] = _read(key, setting, given[key])
            else:
                place[field] = _read(key, setting, given[key])
    tree["tracking"]["uri"] = tracking_uri(tree["tracking"].get("uri"))
    if tree.get("debug"):
        tree["cluster"]["kind"] = "inline"
    settings = Settings.model_validate(tree)
    if settings.regress.baseline:
        user_path(settings.regress.baseline, "regress.baseline")
    return settings


def _read(key: str, setting: Setting, values: list[Any]) -> Any:
    if setting.is_many:
        items = [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
        return tuple(setting.read(key, item) for item in items)
    if len(values) > 1:
        raise BadInput(f"{key} takes one value, and can't be swept. Write thousands as 10000, 10_000 or 1e4.")
    value = values[0]
    if value is None and setting.default in (None, ""):
        return None
    if key == "game" and isinstance(value, int | float):
        value = show(plain(value))  # It is a word or a number, and 1e3 is game 1000.
    return setting.read(key, value)
