"""One shot and its answer, as people type them and as we write them.

>>> parse_shot("3. d-7: You sank my sub!", Rules(), [])
((3, 6), Answer(hit=True, sunk=True, ship=3, wreck=None, wasted=False))
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count, takewhile

from pipeline.config.reader.ships import number_of
from pipeline.config.reader.squares import SQUARE, Naming
from pipeline.config.reader.wrecks import has_span, ships_afloat, sunk_ship, take_wreck
from sim.errors import SettingError
from sim.rules import NOWHERE, Answer, AnsweredShot, Rules, Square, square_name

_NUMBERED_SQUARE = re.compile(rf"(?i)\W*(?:(?:shot|turn|move)?\W*\d+\W+)?(?P<square>{SQUARE.pattern})(?![0-9])")
_ANSWERS = {
    "miss": {"miss", "missed", "m", "o", "water", "splash", "мимо"},
    "hit": {"hit", "h", "x", "ранил", "попал"},
    "sunk": {"sunk", "sank", "sink", "s", "destroyed", "убил", "потопил"},
}
_NAMED_SQUARE = re.compile(rf"(?<![^\W_]){SQUARE.pattern}(?![0-9]|:\s*{SQUARE.pattern})")
_NO_PART_OF_A_NAME = re.compile(r"(?i)^\W*((shot|turn|move)?\W*\d+\W+)?|\b(fires|shoots|calls|guesses|at)\b|\W+$")
ANSWER_WORDS = frozenset().union(*_ANSWERS.values())
_FILLERS = {"a", "and", "my", "on", "the", "you"}
_NO_NAME = ("", "n", "na", "nan", "none", "null")  # N/A loses its A as a filler.
_SHORTEST_NAME = 3
WASTED = "wasted"


def log_text(rules: Rules, shots: Sequence[AnsweredShot]) -> str:
    rows = [(call_name(square), answer_text(rules, each), answer_fields(rules, each)[1]) for square, each in shots]
    return "".join(",".join(row) + "\n" for row in [("shot", "answer", "ship"), *rows])


def call_name(square: Square) -> str:
    """A wasted shot may have called no square."""
    return "?" if square == NOWHERE else square_name(square)


def answer_text(rules: Rules, answer: Answer) -> str:
    """Returns the answer as a log has it, apart from the ship's name."""
    word = WASTED if answer.wasted else answer_fields(rules, answer)[0]
    return f"{word} {answer.wreck}" if answer.wreck else word


def answer_fields(rules: Rules, answer: Answer) -> tuple[str, str]:
    word = "sunk" if answer.sunk else "hit" if answer.hit else "miss"
    return word, "" if answer.ship is None else rules.ship_names[answer.ship]


def spoken(rules: Rules, answer: Answer) -> str:
    """Hasbro's calls."""
    if answer.wasted:
        return "Wasted."
    words = ["Hit." if answer.hit else "Miss."]
    words += [] if answer.ship is None else [f"{rules.ship_names[answer.ship]}."]
    words += ["Sunk!"] if answer.sunk else []
    return " ".join([*words, f"It lay at {answer.wreck}."] if answer.wreck else words)


def words_of(text: str) -> list[str]:
    """Returns the words that come before any remark."""
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", _without_remark(text).casefold())


def _without_remark(text: str) -> str:
    return re.sub(r"\s#(?!\d).*", "", unicodedata.normalize("NFKC", text))


def gives_wreck(text: str) -> bool:
    """Whether an answer says where a sunk ship lay."""
    return has_span(_without_remark(text)) and not _ANSWERS["sunk"].isdisjoint(words_of(text))


def parse_shot(text: str, rules: Rules, earlier: Sequence[AnsweredShot], aim: Square | None = None) -> AnsweredShot:
    """An answer that comes with no square is for the `aim`, if there is one."""
    # "h 2" is a square, and so it can't be a hit on ship 2.
    if found := _NUMBERED_SQUARE.match(text := unicodedata.normalize("NFKC", text)):
        return answered(Naming(rules).named(found["square"]), text[found.end() :], rules, earlier)
    if rules.wastes and words_of(text) == [WASTED]:
        return NOWHERE, Answer(hit=False, wasted=True)
    if aim is None:
        raise SettingError(f"{text.strip()[:40]!r} does not start with a square. Write a shot as D7,miss or D7 hit.")
    return answered(aim, text, rules, earlier)


def shot_by_content(cells: list[str]) -> dict[str, str]:
    """The roles in a line under no header, such as `3. Ada: D7 hit`, if it could be a shot."""
    text = " ".join(cells)[:1000]
    said = {*ANSWER_WORDS, WASTED}.intersection(words_of(text))
    says_answer = any(len(word) > 1 for word in said)
    found = _NAMED_SQUARE.search(text)
    if found and (says_answer or (said and len(cells) < 6) or _NUMBERED_SQUARE.match(text)):
        fields = {"squares": found[0]}
    elif (says_answer or (said and len(cells) < 5)) and (found := re.search(r"(\d+)\W+(\d+)\W+(?=[^\W\d])", text)):
        fields = {"x": found[1], "y": found[2]}
    else:
        return {"squares": text} if says_answer and (len(cells) < 4 or re.search(r"\d", text)) else {}
    before, after = _NO_PART_OF_A_NAME.sub("", text[: found.start()]).strip(), text[found.end() :]
    if not before or said.isdisjoint(words_of(after)):  # The answer may come first, as in "Hit at E5".
        return fields | {"answer": f"{before} {after}"}
    return fields | {"answer": after, "owner": before}


def answered(
    square: Square, text: str, rules: Rules, earlier: Sequence[AnsweredShot], naming: Naming | None = None
) -> AnsweredShot:
    """The shot at this square, with the answer in `text`. `naming` is for the squares of a sunk ship."""
    if _is_wasted(square, text, rules, earlier):
        return square, Answer(hit=False, wasted=True)
    said = {answer for answer, spellings in _ANSWERS.items() if spellings & set(words_of(text))}
    if not said or ("miss" in said and len(said) > 1):
        raise SettingError(
            f"The shot at {square_name(square)} needs one answer: miss, hit or sunk. It has {text.strip()[:40]!r}."
        )
    wreck = None
    if "sunk" in said and rules.feedback == "shown":
        wreck, text = take_wreck(_without_remark(text), naming or Naming(rules))
    elif gives_wreck(text):
        raise SettingError(
            f"A sunk ship's squares are not told under rules.feedback={rules.feedback}. Take them out, or give "
            "rules.feedback=shown."
        )
    name = "".join(word for word in words_of(text) if word not in _FILLERS | ANSWER_WORDS)
    answer = Answer("miss" not in said, "sunk" in said, _ship(name, rules) if name not in _NO_NAME else None, wreck)
    return square, _as_the_rules_give_it(rules, square, answer, earlier)


def _is_wasted(square: Square, text: str, rules: Rules, earlier: Sequence[AnsweredShot]) -> bool:
    """A repeated square is wasted, whatever was said to it. Raises SettingError if the rules waste no shots."""
    number = next((number for number, (other, _) in enumerate(earlier, 1) if other == square), None)
    says_so = WASTED in words_of(text)
    if says_so and not rules.wastes:
        raise SettingError("No shot is wasted under these rules. Take it out, or give rules.bad_shots=wasted.")
    if number and not rules.wastes:
        raise SettingError(f"{square_name(square)} was called before, as shot {number}. Take out one of the two.")
    if says_so and not number and square != NOWHERE:
        raise SettingError(f"{square_name(square)} was not called before, so it is not wasted. Give its answer.")
    return bool(number or says_so)


def _ship(name: str, rules: Rules) -> int:
    if (number := number_of(name.removesuffix(".0"), rules)) is not None:
        return number
    for ship, known in enumerate(rules.ship_names):
        if len(name) >= _SHORTEST_NAME and "".join(words_of(known)).startswith(name) and not known.startswith("Ship"):
            return ship
    raise SettingError(f"{name[:40]!r} is no ship. {_ships(rules)}")


def fleet_in_words(rules: Rules) -> str:
    return ", ".join(f"{name} (length {length})" for name, length in zip(rules.ship_names, rules.fleet, strict=True))


def _ships(rules: Rules) -> str:
    return f"Give a name, or its number in this list: {fleet_in_words(rules)}."


def _as_the_rules_give_it(rules: Rules, square: Square, answer: Answer, earlier: Sequence[AnsweredShot]) -> Answer:
    under = f"under rules.feedback={rules.feedback}"
    if answer.sunk and rules.feedback == "silent":
        raise SettingError(f"No sinking is announced {under}. Write hit, or give rules.feedback=sunk.")
    if answer.hit and answer.ship is not None and rules.feedback == "unnamed":
        raise SettingError(f"No ship is named {under}. Take out the name, or give rules.feedback=sunk.")
    if answer.sunk and rules.feedback == "unnamed":
        return answer
    if answer.sunk and rules.feedback == "shown":
        sunk, wreck = sunk_ship(rules, square, earlier, answer.ship, answer.wreck)
        return answer._replace(ship=sunk, wreck=wreck)
    if not (answer.sunk or (answer.hit and rules.feedback == "named")):
        if answer.ship is None:
            return answer
        if not answer.hit:
            raise SettingError("A miss has no ship. Take out the name, or write hit.")
        raise SettingError(f"This hit names no ship {under}. Take out the name, or give rules.feedback=named.")
    ship = _evident_ship(rules, square, earlier) if answer.ship is None else answer.ship
    if ship is None:
        what, other = ("sinking", "") if answer.sunk else ("hit", " If hits were not named, give rules.feedback=sunk.")
        raise SettingError(f"A {what} names its ship {under}. {_ships(rules)}{other}")
    afloat = ships_afloat(rules, earlier)
    if rules.feedback == "sunk" and rules.touching != "allowed" and ship not in afloat:
        # Its name may have been taken by a guess, so another ship of its length stands in.
        ship = next((each for each in afloat if rules.fleet[each] == rules.fleet[ship]), ship)
    return answer._replace(ship=ship)


def _evident_ship(rules: Rules, square: Square, earlier: Sequence[AnsweredShot]) -> int | None:
    """The last ship afloat; or where only a sinking is named, the first of the one length that its hits allow.

    Any ship of that length would give the same chances.
    """
    if len(afloat := ships_afloat(rules, earlier)) == 1:
        return afloat[0]
    if rules.feedback != "sunk":
        return None
    hits = {other for other, answer in earlier if answer.hit}

    def hits_beyond(down: int, across: int) -> int:
        beyond = ((square[0] + down * step, square[1] + across * step) for step in count(1))
        return len(list(takewhile(hits.__contains__, beyond)))

    length = 1 + max(hits_beyond(0, 1) + hits_beyond(0, -1), hits_beyond(1, 0) + hits_beyond(-1, 0))
    lengths = range(1, length + 1) if rules.touching == "allowed" else [length]  # A row may be of ships that touch.
    if not (fitting := [ship for ship in afloat if rules.fleet[ship] in lengths]):
        raise SettingError(f"No ship afloat has length {length}, as the hits at {square_name(square)} do. Check them.")
    return fitting[0] if len({rules.fleet[ship] for ship in fitting}) == 1 else None
