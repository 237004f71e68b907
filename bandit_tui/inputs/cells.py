"""The cells of one column of a table, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence

from bandit_tui.inputs import typed

MISSING = ("", "na", "n/a", "#n/a", "nan", "null")
WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
# A mark is a decimal one unless it could be setting off thousands.
DECIMAL_COMMA = re.compile(r",(\d{1,2}|\d{4,})\b|(\b0|\d{4}|\.\d{3}),\d")
DECIMAL_POINT = re.compile(r"\.(\d{1,2}|\d{4,})\b|(\b0|\d{4}|,\d{3})\.\d")
PLAIN_COMMA = re.compile(r"-?[0-9]+,[0-9]+")
THOUSANDS = {mark: re.compile(rf"(?<=\d)[{mark}\s'](?=\d{{3}}(\D|$))") for mark in ",."}


def tidy(text: str) -> str:
    """A name without stray spaces, and with one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def decimal_marks(text: str) -> tuple[bool, bool]:
    """Whether it has a decimal comma, and whether it has a decimal point."""
    return bool("," in text and DECIMAL_COMMA.search(text)), bool("." in text and DECIMAL_POINT.search(text))


def number_reader(texts: Sequence[str], *, whole: bool = False) -> Callable[[str], float]:
    """How to read the numbers of a column with these cells, which show its decimal mark. A missing one is NaN."""
    commas, points = decimal_marks("\n".join(texts))
    thousands = THOUSANDS["." if commas else ","] if commas != points else None

    def read(text: str) -> float:
        if not (commas or whole) and typed.DECIMAL.fullmatch(text):
            return float(text)
        if commas and not (points or whole) and PLAIN_COMMA.fullmatch(text):
            return float(text.replace(",", "."))
        if is_missing(text):
            return math.nan
        if (word := text.strip().lower()) in WORDS:
            return WORDS[word]
        digits = re.sub(r"[$€£¥]", "", text)
        digits = thousands.sub("", digits) if thousands else digits
        if commas and typed.AMBIGUOUS.fullmatch(digits.strip()) and not (points or whole):
            digits = digits.replace(",", ".")
        return typed.whole_number(digits) if whole else typed.number(digits)

    return read
