"""Reads the names of squares, in Latin letters or in the Cyrillic ones of Sea Battle."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_uppercase

from sim.errors import SettingError
from sim.rules import Rules, Square

CYRILLIC = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЭЮЯ"
_SHORT_I = "Й"
CYRILLIC_WITH_SHORT_I = CYRILLIC[:9] + _SHORT_I + CYRILLIC[9:]
ALPHABETS = (ascii_uppercase, CYRILLIC, CYRILLIC_WITH_SHORT_I)
_LETTER = r"[^\W\d_]"
SQUARE = re.compile(rf"({_LETTER})\s*[-\u2010-\u2015]?\s*([0-9]{{1,3}})")


def capitals(text: str) -> str:
    return unicodedata.normalize("NFC", text).upper()


def alphabet_of(texts: Iterable[str]) -> str:
    """The one in which a layout's squares are named. Letters that look alike differ in rank, so none may be mixed."""
    letters = set(capitals("".join(texts)))
    if letters.isdisjoint(CYRILLIC_WITH_SHORT_I):
        return ascii_uppercase
    if not letters.isdisjoint(ascii_uppercase):
        raise SettingError("Its squares mix Latin and Cyrillic letters, some of which look alike. Keep to one kind.")
    return CYRILLIC_WITH_SHORT_I if _SHORT_I in letters else CYRILLIC


def square_of(text: str, alphabet: str, rules: Rules, *, letter_is_column: bool) -> Square:
    """
    >>> square_of("д-7", CYRILLIC, Rules(), letter_is_column=False)
    (4, 6)
    """
    match = SQUARE.fullmatch(capitals(text))
    lettered, numbered = (rules.columns, rules.rows) if letter_is_column else (rules.rows, rules.columns)
    span = f"from {alphabet[0]}1 to {alphabet[lettered - 1]}{numbered}"
    if not match or match[1] not in alphabet:
        encoding = "" if text.isascii() else " If that is not what was typed, save the file as UTF-8."
        raise SettingError(f"{text[:40]!r} is not a cell. Give a letter and a number, {span}.{encoding}")
    letter, number = alphabet.index(match[1]), int(match[2]) - 1
    if letter >= lettered or not 0 <= number < numbered:
        raise SettingError(f"{text} is off the board, which runs {span}.")
    return (number, letter) if letter_is_column else (letter, number)
