"""`store`: what the store holds, with every shard and tape checked; and the deleting of cells."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pipeline.cli.streams import read_line
from pipeline.config.keys.effects import warn_if_given
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.config.request import Request
from pipeline.config.selecting import selection
from pipeline.errors import BadInput, RunFailed
from pipeline.store.settings import keys_of_sides, listing_order
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, warn
from pipeline.support.spelling import digest, show
from sim.rules import BLIND

if TYPE_CHECKING:
    from pipeline.store.cell_record import CellRecord
    from pipeline.store.store import Store

_HEADING = f"{'games':>14}  {'code':<11}  {'version':<18}  cell"


def run(request: Request) -> None:
    settings, picks = request.settings, selection(request)
    is_choosy = bool(picks or settings.cell or settings.code)
    if settings.delete and not is_choosy:
        raise BadInput("Say which cells to delete, with keys such as strategy=random, or 'strategy=glob(*)' for all.")
    if not settings.delete:
        warn_if_given(request.given, ["yes"], "without delete=true")
    from pipeline.store.store import Store

    def is_picked(record: "CellRecord") -> bool:
        codes = settings.codes if settings.code else [record.code]
        has_id = not settings.cell or f"c{digest(record.identity)}" in settings.cell
        has_keys = not picks or any(map(picks, keys_of_sides(record.identity)))
        return has_id and has_keys and not {record.code, *record.provenance.values()}.isdisjoint(codes)

    store = Store(settings.store, settings.cluster.patience)
    with busy("Reading the store's records"):
        records = store.records()
        unrecorded = [] if is_choosy else [each for each in store.folders() if each not in records]
    picked = dict(
        sorted(
            (each for each in records.items() if is_picked(each[1])), key=lambda each: listing_order(each[1].identity)
        )
    )
    if is_choosy and not picked:
        raise BadInput(f"No cell in {store.location} has those keys. `store` alone lists what it holds.")
    _delete(store, picked, is_sure=settings.yes) if settings.delete else _check(store, picked, unrecorded, is_choosy)


def _line(games: int, record: "CellRecord") -> str:
    return f"{games:>14,}  {record.code:<11}  {record.provenance['version']:<18}  {_describe(record.identity)}"


def _check(store: "Store", records: Mapping[str, "CellRecord"], unrecorded: list[str], is_choosy: bool) -> None:
    from pipeline.store import ranges
    from pipeline.store.surveying import MOST_DAMAGE_NAMED

    damage, total = [f"{store.record_path(each)} is missing, unreadable or altered" for each in unrecorded], 0
    tapes: list[str] = []
    if records:
        print(_HEADING)
    for folder, record in counting(records.items(), "Checking cells"):
        survey = store.survey(folder, MAX_GAMES, verify=True)
        games = ranges.size(ranges.union([*record.completed, *survey.held]))
        total += games
        damage += survey.damage
        tapes += store.damaged_tapes(folder)
        print(_line(games, record))
    remedies = ["Sweep those cells with verify=true to mend them."] if damage else []
    remedies += ["A tape can't be made again: put back a copy, or delete its cell and play it anew."] if tapes else []
    damage = [*(f"{path} is truncated or altered" for path in tapes), *damage]
    held = f"{counted(total, 'game')} in {counted(len(records), 'cell')}" + (" with those keys" if is_choosy else "")
    print(f"{store.location} should hold {held}, or more." if damage else f"{store.location} holds {held}.")
    for fault in damage[:MOST_DAMAGE_NAMED]:
        warn(fault)
    if damage:
        raise RunFailed(f"The store has {counted(len(damage), 'damaged file')}. {' '.join(remedies)}")


def _delete(store: "Store", records: Mapping[str, "CellRecord"], *, is_sure: bool) -> None:
    from pipeline.store import ranges
    from pipeline.support.waiting import in_threads

    games = [ranges.size(record.completed) for record in records.values()]
    print("\n".join([_HEADING, *map(_line, games, records.values())]), flush=True)
    what = f"{counted(sum(games), 'game')} in {counted(len(records), 'cell')}"
    if not is_sure and not _agrees(f"Delete these {what} for good? [y/N] "):
        return print(f"Nothing was deleted. To delete these {what} for good, add yes=true.")
    in_threads(store.delete, records, store.threads, "Deleting cells")
    print(f"Deleted {what} from {store.location}.")


def _agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print(question, end="", flush=True)
    with busy(lambda: None):
        return read_line().strip().lower() in ("y", "yes")


def _describe(identity: dict[str, Any]) -> str:
    def part(of: dict[str, Any]) -> str:
        short = [f"{key}={value}" for key, value in of["settings"].items() if len(value) < 50 and "\n" not in value]
        return of["name"] + (f"({' '.join(short)})" if short else "")

    if "a" in identity:
        a, b = identity["a"], identity["b"]
        turns = {False: "duel", True: "Salvo", BLIND: "blind Salvo"}[identity["salvo"]]
        turns += " with another shot for a hit," if "again" in identity else ""
        players = (f"{part(own['strategy'])} in {part(other['placement'])}" for own, other in ((a, b), (b, a)))
        who = f"{turns} of {' and '.join(players)}"
    else:
        who = f"{part(identity['strategy'])} against {part(identity['placement'])}"
        if identity["paired"]:
            who += ", paired"
        if identity["role"] == "confirmation":
            who += ", to confirm it"
    cell = identity.get("a", identity)
    rules = cell["rules"]
    board = f"{rules['rows']}x{rules['columns']} {show(rules['fleet'])} {rules['touching']} {rules['feedback']}"
    board += "".join(f" {key}={rules[key]}" for key in ("shot_limit", "bad_shots") if key in rules)
    return f"{who}, {board}, seed {cell['seed']}" + (f", in series of {cell['series']}" if "series" in cell else "")
