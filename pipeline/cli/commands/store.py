"""`store`: what the store holds, with every shard checked."""

from contextlib import suppress
from typing import Any

from pipeline.cells import show
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, warn


def run(request: Request) -> None:
    from pipeline.store import ranges
    from pipeline.store.store import Store
    from pipeline.store.surveying import MOST_DAMAGE_NAMED

    store = Store(request.settings.store, request.settings.cluster.patience)
    with busy("Reading the store's records"):
        records, folders, total = store.records(), store.folders(), 0
    damage = [f"{store.record_path(each)} is missing, unreadable or altered" for each in folders if each not in records]
    if records:
        print(f"{'games':>14}  {'code':<11}  {'version':<18}  cell")
    for folder, record in counting(
        sorted(records.items(), key=lambda entry: _order(entry[1].identity)), "Checking cells"
    ):
        survey = store.survey(folder, MAX_GAMES, verify=True)
        games = ranges.size(ranges.union([*record.completed, *survey.held]))
        total += games
        damage += survey.damage
        print(f"{games:>14,}  {record.code:<11}  {record.provenance['version']:<18}  {_describe(record.identity)}")
    held = f"{counted(total, 'game')} in {counted(len(records), 'cell')}"
    print(f"{store.location} should hold {held}, or more." if damage else f"{store.location} holds {held}.")
    for fault in damage[:MOST_DAMAGE_NAMED]:
        warn(fault)
    if damage:
        raise RunFailed(
            f"The store has {counted(len(damage), 'damaged file')}. Sweep those cells with verify=true to mend them."
        )


def _order(identity: dict[str, Any]) -> tuple[object, ...]:
    cell = identity.get("a", identity)
    exponent = 0.0
    with suppress(ValueError):  # A user's strategy may have a setting of that name that is no number.
        exponent = float(cell["strategy"]["settings"].get("exponent", 0))
    return "a" in identity, cell["strategy"]["name"], cell["placement"]["name"], cell["seed"], exponent


def _describe(identity: dict[str, Any]) -> str:
    def part(of: dict[str, Any]) -> str:
        short = [f"{key}={value}" for key, value in of["settings"].items() if len(value) < 50 and "\n" not in value]
        return of["name"] + (f"({' '.join(short)})" if short else "")

    if "a" in identity:
        a, b = identity["a"], identity["b"]
        turns = "Salvo" if identity["salvo"] else "duel"
        players = (f"{part(own['strategy'])} in {part(other['placement'])}" for own, other in ((a, b), (b, a)))
        who = f"{turns} of {' and '.join(players)}"
    else:
        who = f"{part(identity['strategy'])} against {part(identity['placement'])}" + ", paired" * identity["paired"]
    cell = identity.get("a", identity)
    rules = cell["rules"]
    board = f"{rules['rows']}x{rules['columns']} {show(rules['fleet'])} {rules['touching']} {rules['feedback']}"
    return f"{who}, {board}, seed {cell['seed']}"
