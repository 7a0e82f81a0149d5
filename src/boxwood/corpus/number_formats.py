"""The numbers of an .xlsx file whose format is a part of their meaning: percentages, and codes such as 02134.

Calamine knows nothing of formats, and openpyxl takes ten times as long over a sheet, so they are read here.
"""

import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

_BUILT_IN = {"9": "0%", "10": "0.00%"}


def masked_cells(content: IO[bytes], titles: Collection[str]) -> Iterator[tuple[str, int, int, str]]:
    """The sheet, row, column and mask of each such cell in these sheets, counting from 0."""
    if not zipfile.is_zipfile(content):
        return
    with zipfile.ZipFile(content) as archive:
        if "xl/styles.xml" not in archive.namelist() or not (masks := _masks(archive)):
            return
        for title, part in _sheets(archive):
            if title in titles:
                with archive.open(part) as sheet:
                    yield from ((title, *cell) for cell in _styled(sheet, masks))


def _masks(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the number of each style that has one."""
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {code.get("numFmtId"): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/*")}
    codes = ((_BUILT_IN | own).get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(style): mask for style, code in enumerate(codes) if (mask := _mask(code))}


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's title, and its member of the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        for key, id in sheet.items():
            if key.endswith("}id") and (target := targets.get(id)):
                yield sheet.attrib["name"], target[1:] if target.startswith("/") else f"xl/{target}"


def _styled(sheet: IO[bytes], masks: Mapping[str, str]) -> list[tuple[int, int, str]]:
    """A row or a cell that states no address follows the one before it."""
    found, row, column = [], 0, 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag.endswith(" c"):
            column = column_number(attributes["r"].rstrip("0123456789")) if "r" in attributes else column + 1
            if mask := masks.get(attributes.get("s", "0")):
                found.append((row - 1, column - 1, mask))
        elif tag.endswith(" row"):
            row, column = int(attributes.get("r", row + 1)), 0

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = opened
    parser.ParseFile(sheet)
    return found


@cache
def column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _mask(number_format: str) -> str | None:
    """ "%" for a percentage. For a format that pads with zeros, its text with a NUL for each digit."""
    parts = re.findall(r'"[^"]*"|\\.|\[[^]]*]|[_*].|.', number_format.partition(";")[0])
    parts = [part for part in parts if part[0] not in "[_*"]
    if "%" in parts:
        return "%"
    parts = parts[: parts.index(".")] if "." in parts else parts
    if parts.count("0") < 2 or not all(len(part) > 1 or part in "0-+() " for part in parts):
        return None
    return "".join(
        "\0" if part == "0" else part.strip('"').removeprefix("\\").replace("%", "%%") for part in parts
    )


def formatted(mask: str, value: Any) -> Any:
    """A number as text, with the mask's zeros or sign and all of its own digits. Any other value as it is."""
    if type(value) not in (int, float):
        return value
    if mask == "%":
        return f"{Decimal(f'{value:.15g}').scaleb(2):f}%"
    whole, point, fraction = f"{Decimal(repr(abs(value))):f}".removesuffix(".0").partition(".")
    places = mask.count("\0")
    digits = whole.zfill(places)
    first = len(digits) - places + 1
    padded = mask.replace("\0", "%s") % (digits[:first], *digits[first:])
    return "-" * (value < 0) + padded + point + fraction
