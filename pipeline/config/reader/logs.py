"""The games in a log of shots, each player's apart. A log is a table, a line for each shot, or a drawn position."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pipeline.config.reader.boards import Board, take_boards
from pipeline.config.reader.columns import ANSWERS, SURPLUS, TRUTHS, form_of
from pipeline.config.reader.drawings import WATER
from pipeline.config.reader.opening import sheets_of
from pipeline.config.reader.sheet import Sheet, folded, is_remark, plain
from pipeline.config.reader.ships import named_as
from pipeline.config.reader.shots import WASTED, answered, gives_wreck, shot_by_content, words_of
from pipeline.config.reader.squares import Naming, alphabet_of, in_the_one_way
from pipeline.config.reader.tables import Group, Row, Table, take_tables
from sim.errors import SettingError
from sim.rules import NOWHERE, AnsweredShot, Rules, Square, square_name
from sim.settling import LayoutReading

MOST_GAMES = 1_000
_OF_A_GAME = re.compile(r"(?i)(game|match|round)\b|\d")


class Game(NamedTuple):
    player: str
    name: str
    shots: Sequence[AnsweredShot] = ()
    places: Sequence[str] = ()
    """Where each shot is written. A drawn position has none, and its shots are in no order."""


def read_games(name: str, content: bytes, rules: Rules, keys: LayoutReading) -> list[Game]:
    """A file with no shots has one game, which has not begun."""
    sheets = [sheet for sheet in sheets_of(name, content, rules) if not sheet.is_hidden]
    games, numbers = [], Counter[tuple[str, str]]()
    for sheet in sheets:
        for game in _games_on(sheet, rules, keys):
            player = game.player or (str(sheet.name) if len(sheets) > 1 else "")
            numbers[player, game.name] += 1
            number = numbers[player, game.name]
            name = f"{game.name} ({number})" if game.name and number > 1 else game.name or str(number)
            games.append(game._replace(player=player, name=name))
    if len(games) > MOST_GAMES:
        raise SettingError(f"it has {len(games):,} games, and the limit is {MOST_GAMES:,}. Split it.")
    has_header = any(sheet.is_taken(row) for sheet in sheets for row in range(len(sheet.rows)))
    if not (games or has_header) and any(any(row) and not is_remark(row) for sheet in sheets for row in sheet.rows):
        raise SettingError("no shot can be found in it. Write each on a line of its own, as D7,miss or D7 hit.")
    return games or [Game("", "1")]


def _games_on(sheet: Sheet, rules: Rules, keys: LayoutReading) -> Iterator[Game]:
    tables = [table for table in take_tables(sheet, shot_by_content) if form_of(table.header.roles).is_one_place]
    if not tables:
        yield from (_drawn(sheet, board, rules, keys) for board in take_boards(sheet, rules, None))
    for table in (table for table in tables if table.rows):
        _check(sheet, table, is_first=table is tables[0])
        title, groups = table.title(sheet), [each for group in table.groups() for each in _by_turn(group)]
        texts = {text for row in table.rows for text in row.square_texts}

        def read(naming: Naming, groups: list[Group] = groups) -> list[list[AnsweredShot] | SettingError]:
            return [_shots(sheet, group.rows, naming) for group in groups]

        found = in_the_one_way(read, texts, rules, keys, bool(table.header.columns))
        for group, shots in zip(groups, found, strict=True):
            if isinstance(shots, SettingError):
                raise shots
            player = table.header.player or group.owner or ("" if _OF_A_GAME.match(title) else title)
            name = group.name or (title if _OF_A_GAME.match(title) else "")
            yield Game(player, name, shots, [sheet.place(row.number) for row in group.rows])


def _check(sheet: Sheet, table: Table, *, is_first: bool) -> None:
    """Refuses what could pool two games, or cut one in two."""
    header, title, fault = table.header, table.title(sheet), ""
    if header.columns and not header.is_of_shots:
        fault = f"The header has no column of answers. Call one `answer`.{header.unknown_words}"
    for word in (role for role in header.roles if not role[0].isalpha() and "owner" not in header.roles):
        values = [row.get(word) for row in table.rows]
        if len(values) > 3 and len(set(values)) == 2 and all(a != b for a, b in pairwise(values)):
            fault = f"The column {word} seems to say whose turn it is. Call it `player`, or take it out."
    is_one_form = bool(header.columns) and len({row.roles for row in table.rows}) == 1
    if not is_one_form and len({bool(row.get("owner")) for row in table.rows}) > 1:
        fault = "Some shots name their player and some don't. Name the player of each, or of none."
    follows_shots = table.top == table.rows[0].number and sheet.is_taken(table.top - 2, header.left, header.right)
    if not is_first and follows_shots and not re.match(r"(?i)game|match|round|player", title):
        fault = f"Above this, {title[:40]!r} may be a remark or a title. Start a remark with #, or leave a line empty."
    if fault:
        raise SettingError(f"{sheet.place(table.top)}: {fault}")


def _by_turn(group: Group) -> list[Group]:
    """Rows are put in the order of their turns. Where those are counted anew, another game begins."""
    if not all(re.fullmatch(r"\d{1,99}", folded(row.get("turn"))) for row in group.rows):
        return [group]
    turns = [int(folded(row.get("turn"))) for row in group.rows]
    if len(set(turns)) == len(turns):
        return [group._replace(rows=[row for _, row in sorted(zip(turns, group.rows, strict=True))])]
    starts = [0, *(at for at in range(1, len(turns)) if turns[at] < turns[at - 1]), len(turns)]
    return [group._replace(rows=group.rows[start:stop]) for start, stop in pairwise(starts)]


def _shots(sheet: Sheet, rows: list[Row], naming: Naming) -> list[AnsweredShot] | SettingError:
    shots: list[AnsweredShot] = []
    answers = list(map(_answer, rows))
    rules = named_as([word for answer in answers for word in words_of(answer)], naming.rules)
    try:
        naming = naming._replace(alphabet=alphabet_of(text[:1] for row in rows for text in row.square_texts))
        for row, answer in zip(rows, answers, strict=True):
            shots.append(answered(_square(row, answer, naming), answer, rules, shots, naming))
    except SettingError as error:
        has_more = re.search(r"\b[^\W\d_]\d+\b", answers[len(shots)]) and not gives_wreck(answers[len(shots)])
        cause = "It has more than one shot. Write each on a line of its own." if has_more else error
        return SettingError(f"{sheet.place(rows[len(shots)].number)}: {cause}")
    return shots


def _square(row: Row, answer: str, naming: Naming) -> Square:
    """A call that can't be read is a slip in the log, unless its answer says that it was wasted."""
    try:
        return naming.square(row.get, form_of(row.roles).start)
    except SettingError:
        if WASTED in words_of(answer):
            return NOWHERE
        raise


def _answer(row: Row) -> str:
    """Returns the answer in words, also where columns say true or false, or where `sunk` names a ship."""
    answer, hit, sunk = (TRUTHS.get(plain(row.get(role)), row.get(role)) for role in ANSWERS)
    words = ["hit" if each is True else "miss" if each is False else each for each in (answer, hit)]
    ship = sunk if isinstance(sunk, str) and plain(sunk) not in WATER else row.get("ship")
    return " ".join([*words, "sunk" if sunk is True or (sunk and ship == sunk) else "", ship, row.get(SURPLUS)])


def _drawn(sheet: Sheet, board: Board, rules: Rules, keys: LayoutReading) -> Game:
    """It is turned if its letters run across the top, so that advice names the squares as the drawing does."""
    is_turned = board.has_letters_across and keys.letters != "columns" and rules.rows == rules.columns
    shots: list[AnsweredShot] = []
    try:
        _, _, texts, fills, fault, _ = board.turned() if is_turned else board
        if fault:
            raise SettingError(fault)
        for square, mark in sorted(texts.items()):
            if mark not in WATER | {"x", "h", "o", "m"} or (not mark and square in fills and len(fills) < len(texts)):
                raise SettingError(
                    f"{square_name(square)} is not o for a miss, x for a hit or . for a square not called. A drawing "
                    "can't show when a ship sank, which matters, so then list the shots in order."
                )
            shots += [] if mark in WATER else [answered(square, mark, rules, shots)]
    except SettingError as error:
        raise SettingError(f"{sheet.place(board.top, board.left)}: {error}") from None
    return Game(sheet.title_over(board.top, board.left, board.left + rules.columns), "", shots)
