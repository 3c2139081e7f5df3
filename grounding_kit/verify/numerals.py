"""Numbers as they are spelt: in digits of several conventions, and in words."""

import re
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_ONES.split())} | {
    word: 20 + 10 * place for place, word in enumerate(_TENS.split())
}
_POWERS = {
    2: "hundred",
    3: "thousand k grand tsd",
    5: "lakh lakhs lac lacs",
    6: "million millions m mm mn mln mil mio millionen",
    7: "crore crores cr",
    9: "billion billions b bn bln mrd milliarden",
    12: "trillion trillions t tn trn",
}
SCALES = {word: Decimal(10) ** power for power, words in _POWERS.items() for word in words.split()}

DIGITS = r"""
    \d{1,3}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?(?!\d)
  | [1-9]\d{0,2}(?:(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d+)(?!\d)
  | [1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d|,\d)
  | (?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d{1,2}(?!\d))?
"""
_SMALL = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_LARGE = "hundred|thousand|lakhs?|million|crores?|billion|trillion|dozen"
WORDS = rf"""(?i:
    (?:(?:half\ |(?:a\ )?quarter\ of\ )?a[ -](?:{_LARGE})|{_SMALL})\b
    (?:(?:[ -]|(?<=hundred)\ and\ |(?<=thousand)(?:\ and|,)\ )(?:{_SMALL}|{_LARGE})\b
      |\ and\ a\ (?:half|quarter)\b|\ point(?=\ (?:{_SMALL})\b)){{0,24}}
)"""


def read_digits(written: str) -> tuple[Decimal, Decimal]:
    """The value, and the size of the last place shown."""
    plain = re.sub("[ ']", "", written)
    grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?", plain)
    if not grouped and ("," in plain or plain.count(".") > 1):
        whole, mark, fraction = plain.rpartition(",") if "," in plain else (plain, "", "")
        plain = re.sub("[.,]", "", whole) + (f".{fraction.replace('.', '')}" if mark else "")
    value = Decimal(plain.replace(",", ""))
    return value, Decimal(1).scaleb(int(value.as_tuple().exponent))


def read_words(written: str) -> tuple[Decimal, Decimal]:
    """As `read_digits`, for "seventy-three", "one point two million" or "half a million"."""
    total = part = Decimal(0)
    step, in_decimals = Decimal(1), False
    for word in re.findall("[a-z]+", written.lower()):
        if word == "point":
            in_decimals = True
        elif word in NUMBER_WORDS:
            step = step / 10 if in_decimals else Decimal(1)
            part += NUMBER_WORDS[word] * step
        elif word in ("half", "quarter"):
            part, step = part + Decimal("0.5" if word == "half" else "0.25"), Decimal("0.1")
        elif word in ("hundred", "dozen"):
            part = (part or Decimal(1)) * (100 if word == "hundred" else 12)
        elif word in SCALES:
            total, part = total + (part or Decimal(1)) * SCALES[word], Decimal(0)
            step, in_decimals = step * SCALES[word], False
    return total + part, step
