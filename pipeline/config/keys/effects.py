"""Warns of keys that are valid, but that do nothing beside the others that were given."""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

from pipeline.cells import Cell, parts_of
from pipeline.config.keys.settings import Settings
from pipeline.support.messages import warn

_TRACKING = ("tracking.uri", "tracking.experiment", "tracking.name", "tracking.tags.*")
_TESTS = ("baseline.*", "redraws")


def warn_if_given(given: Collection[str], keys: Iterable[str], reason: str) -> None:
    """`keys` may hold patterns, such as `baseline.*`."""
    for name in _matching(given, keys):
        warn(f"{name} has no effect {reason}.")


def _matching(given: Collection[str], keys: Iterable[str]) -> list[str]:
    return [name for key in keys for name in sorted(given) if fnmatchcase(name, key)]


def warn_of_idle_settings(command: str, settings: Settings, given: Collection[str], cluster: str) -> None:
    """`cluster` is the kind that was chosen, which `debug` overrules."""
    in_file = [key for key in ("workers", "address") if getattr(settings.cluster, key) is not None]
    unsaid = {*given, *(f"cluster.{key}" for key in in_file)}
    for keys, reason in _idle(command, settings, cluster):
        warn_if_given(unsaid, keys, reason)
        unsaid -= set(_matching(unsaid, keys))


def _idle(command: str, settings: Settings, cluster: str) -> Iterator[tuple[Collection[str], str]]:
    kind = settings.cluster.kind
    if command == "analyze":
        yield (
            ("cluster.workers", "cluster.address", "cluster.task_games", "cluster.writers"),
            "on `analyze`, which plays nothing",
        )
    if kind != cluster:
        yield (
            ("cluster", "cluster.kind", "cluster.workers", "cluster.address"),
            "with debug=true, which plays in this process",
        )
    if settings.debug:
        yield ("time_limit",), "with debug=true, which gives your code all the time that it needs"
    if kind != "local":
        yield ("cluster.workers",), f"with cluster={kind}. It is for cluster=local"
    if kind == "inline":
        yield ("cluster.address",), "with cluster=inline. It is for cluster=remote"
        yield ("cluster.writers",), "with cluster=inline, which has no workers"
        if "://" not in settings.store:
            yield (
                ("cluster.patience",),
                "with cluster=inline and a store in a folder, where there is nothing to wait for",
            )
    if command == "ui":
        yield ("tracking.name", "tracking.tags.*", "tracking.enabled"), "on `ui`, which logs nothing"
    elif not settings.tracking.enabled:
        yield ("tracking.uri", "tracking.experiment"), "with tracking.enabled=false"  # The report shows the others.
    if settings.narrow.rounds:
        yield (*_TESTS, "compare"), "with narrow.rounds, which tests no pairs"
        yield ("habits",), "with narrow.rounds, which reports on one curve"
    else:
        yield ("narrow.scoutings",), "without narrow.rounds"
    if settings.compare == "none":
        yield _TESTS, "with compare=none"
    if settings.regress.update:
        yield (
            ("regress.false_alarm_rate", "out", "figures", *_TRACKING),
            "with regress.update=true, which judges nothing",
        )


def warn_of_stood_in(cells: Iterable[Cell], given: Collection[str], prefix: str = "") -> None:
    """Warns of an adversary's settings when every cell that has them is told what it would have decided."""
    placements = list(dict.fromkeys(cell.placement for cell in cells))
    for module in dict.fromkeys(each.module for each in placements if each.traits.studied):
        alike = [each for each in placements if each.module == module]
        decision = str(alike[0].traits.studied)
        if all(each.options.get(decision) is not None for each in alike):
            others = {*alike[0].options, *dict(alike[0].traits.if_absent)} - {decision}
            keys = [f"{prefix}placement.{setting}" for setting in sorted(others)]
            warn_if_given(given, keys, f"on where the ships go, since {prefix}placement.{decision} is given")


def warn_of_no_series(cells: Iterable[Cell], given: Collection[str]) -> None:
    """`given` is checked, so that `series=1` says that this is meant."""
    parts = [part for cell in cells for part in parts_of(cell)] if "series" not in given else []
    for name in dict.fromkeys(part.name for part in parts if part.traits.learns and not part.layouts):
        warn(f"{name} has nothing to learn from, since each game stands alone. Add series=20, say.")
