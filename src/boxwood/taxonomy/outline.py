"""The indented outline: a topic on each line, as `name` or `name: seed, seed, -excluded  [#id]`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from boxwood.progress import log
from boxwood.taxonomy.draft import MINUS, SEED_SEPARATORS, TERMS_AS_SEEDS, Draft, Fields, split_ids
from boxwood.taxonomy.paths import add_paths, split_paths
from boxwood.taxonomy.tree import Taxonomy

_BULLET = re.compile(r"(?:[-*+–—]|\d{1,3}[.)]|[a-zA-Z]\))\s+|o\t|[•◦▪■□●○‣·\uf0b7\uf0a7]\s*")
_LETTER = re.compile(r"(?:[a-z]|[ivx]+)\.\s+", re.IGNORECASE)
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)\.?\s+")
_HEADING = re.compile(r"(#+)\s+")
_RULE = re.compile(r"[-=*_]{3,}|```\w*")
_BRANCH = re.compile(r"^[\s│├└─]*[├└]─*")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_QUOTED = r'"(?:[^"\\]|\\.)*"|“[^”]*”'
_IDS = re.compile(r"\[ *#[ #]*\d[\d\s#,;+&]*\]")
"""A bare #3 may be part of a name, as in "Ward #3"."""
_NAME = re.compile(rf'({_QUOTED})\s*(?:[:：]|$)|([^:："][^:：]*|)(?:[:：]|$)')
_SEED = re.compile(
    rf"\s*(?P<minus>{MINUS.pattern})?(?:({_QUOTED})\s*|([^{SEED_SEPARATORS}]*))(?:[{SEED_SEPARATORS}]|$)"
)


class _Line(NamedTuple):
    """The line of one topic."""

    number: int
    indent: str
    """A child's starts with its parent's. Markdown's headings and numbers such as 2.1 count as indents."""
    code: str
    words: str
    """What follows the indent and any bullet or code."""


def to_outline(taxonomy: Taxonomy) -> str:
    """The tree with each topic's id and its seeds, or else its best terms as seeds, ready to be edited and mined."""
    # Without indents, names that hold these could pass for paths.
    lines, marks = [], ":：" if taxonomy.depth > 1 else ":：/>%"
    for topic in taxonomy:
        seeds = topic.seeds or topic.terms[:TERMS_AS_SEEDS]
        excluded = (f"-{_seed(word, quoted=not word[0].isalpha())}" for word in topic.excluded)
        listed = ", ".join([*map(_seed, seeds), *excluded])
        name = _written(topic.name, marks)
        lines.append(f"{'  ' * (topic.level - 1)}{name}{listed and ': '}{listed}  [#{topic.id}]\n")
    return "".join(lines)


def _seed(word: str, quoted: bool = False) -> str:
    return _written(word, SEED_SEPARATORS, quoted or bool(MINUS.match(word)))


def _written(text: str, separators: str, quoted: bool = False) -> str:
    """The text as it is or, if it would then be read as something else, in double quotes."""
    marks = (_BULLET, _LETTER, _NUMBER, _HEADING, _RULE, _BRANCH)
    starts_with_mark = any(mark.match(f"{text} ") for mark in marks)
    is_plain = text.isprintable() and text == text.strip() and set(text).isdisjoint(f'{separators}"“*[')
    return text if is_plain and not (quoted or starts_with_mark) else json.dumps(text, ensure_ascii=False)


def read_outline(text: str, draft: Draft) -> None:
    draft.check_length(text.count("\n"))
    lines = list(_lines(text))
    if _are_paths(lines):
        log.info("Each line of %s is read as a path.", draft.source)
        _add_as_paths(lines, draft)
    else:
        _add_by_indent(lines, draft)


def _add_as_paths(lines: list[_Line], draft: Draft) -> None:
    places = [f"line {line.number}" for line in lines]
    fields = [_parsed(line, draft) for line in lines]
    add_paths(zip(places, split_paths([own.name for own in fields]), fields, strict=True), draft)


def _add_by_indent(lines: list[_Line], draft: Draft) -> None:
    # The indent and the id of each topic from the top level down to the last line's.
    above: list[tuple[str, int]] = []
    for line in lines:
        fields, indent, sibling = _parsed(line, draft), line.indent, None
        while above and not (indent.startswith(above[-1][0]) and indent != above[-1][0]):
            sibling, _ = above.pop()
        if sibling is not None and sibling.count("#") == indent.count("#") and sibling != indent:
            draft.refuse(
                "the indent matches no line above. Line it up with its siblings, in tabs or in spaces."
            )
        above.append((indent, draft.add(above[-1][1] if above else None, fields)))


def _are_paths(lines: list[_Line]) -> bool:
    """Whether lines without indents or quotes share a parent. "AI/ML" and "I/O errors" are names."""
    if len({line.indent for line in lines}) != 1 or any(line.words.startswith(('"', "“")) for line in lines):
        return False
    names = [_without_ids(line.words)[0].partition(":")[0] for line in lines]
    tops = Counter(path[0] for path in set(split_paths(names)))
    return any(count > 1 and (len(top) > 2 or not top.isascii()) for top, count in tops.items())


def _parsed(line: _Line, draft: Draft) -> Fields:
    draft.place = f"line {line.number}"
    text, ids = _without_ids(line.words)
    if bold := _BOLD.match(text):
        text = bold[1] + text[bold.end() :]
    name = _NAME.match(text) or draft.refuse("a double quote must close at the end of the name.")
    words = list(_SEED.finditer(text, name.end()))
    seeds = [_unquoted(word, draft) for word in words if not word["minus"]]
    excluded = [_unquoted(word, draft) for word in words if word["minus"]]
    return Fields(_unquoted(name, draft), seeds, line.code, excluded=excluded, ids=ids)


def _without_ids(line: str) -> tuple[str, list[int]]:
    """The line without its ids, which editing may have left anywhere outside quotes; and the ids."""
    kept: list[str] = []
    ids, is_past_name = [], False
    for number, piece in enumerate(re.split(f"({_QUOTED}|{_IDS.pattern})", line)):
        if _IDS.fullmatch(piece):
            ids += split_ids(piece)
            # Among the seeds, an id parts two of them, as where two lines were joined.
            kept[-1:] = [kept[-1].rstrip(), "," if is_past_name else ""]
        else:
            is_quoted = number % 2 == 1
            is_past_name |= not is_quoted and bool(re.search("[:：]", piece))
            kept.append(piece)
    return "".join(kept).strip(), ids


def _unquoted(match: re.Match[str], draft: Draft) -> str:
    quoted, bare = match.groups()[-2:]
    if quoted is None:
        return bare.strip().replace("\xa0", " ")
    try:
        return quoted[1:-1] if quoted[0] == "“" else json.loads(quoted, strict=False)
    except ValueError:
        draft.refuse("inside double quotes, write a backslash as \\\\.")


def _lines(text: str) -> Iterator[_Line]:
    """The lines that hold topics: not blank ones, rules or comments."""
    lines = {
        number: _BRANCH.sub(lambda drawn: " " * len(drawn[0]), line.rstrip())
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if line.strip() and not _RULE.fullmatch(line.strip())
    }
    bullets = _bullets(lines)
    ranks = _headings(lines, bullets)
    codes = _codes(lines)
    # Where only some of the lines at the margin have bullets, those stand under the others.
    kinds = {number in bullets for number, line in lines.items() if not re.match(r"\s|#", line)}
    margin = " " * (len(kinds) == 2)
    section = ""
    for number, line in lines.items():
        words = line.lstrip()
        if number in ranks:
            section = "#" * ranks[number] + " "
            yield _Line(number, section[:-1], "", words.lstrip("#").strip())
        elif number in codes:
            code = codes[number]
            yield _Line(number, section + " " * code.count("."), code, words.split(None, 1)[1])
        elif not _HEADING.match(f"{words} "):
            indent = margin * (number in bullets) + re.sub(r"[^\t]", " ", line[: -len(words)])
            yield _Line(number, section + indent, "", words[bullets.get(number, 0) :])


def _bullets(lines: dict[int, str]) -> dict[int, int]:
    """The length of each bullet. "E. coli" has one only in a list that also has an A or an I."""
    lettered = any(re.match(r"\s*[aAiI]\.\s", line) for line in lines.values())
    return {
        number: found.end()
        for number, line in lines.items()
        if (found := _BULLET.match(line.lstrip()) or (lettered and _LETTER.match(line.lstrip())))
    }


def _headings(lines: dict[int, str], bullets: dict[int, int]) -> dict[int, int]:
    """The ranks of Markdown's headings, without the title. In any other outline such lines are comments."""
    ranks = {number: len(found[1]) for number, line in lines.items() if (found := _HEADING.match(line))}
    others = [number for number in lines if number not in ranks]
    if not ranks or bullets.keys() != set(others) or (others and max(ranks) < others[0]):
        return {}
    first, *rest = ranks
    if first == min(lines) and rest and all(ranks[number] > ranks[first] for number in rest):
        del ranks[first]
    return ranks


def _codes(lines: dict[int, str]) -> dict[int, str]:
    """The numbers of a list that goes 1, 1.1, 1.2, 2. Elsewhere "802.11 networks" is a name."""
    codes = {number: found[1] for number, line in lines.items() if (found := _NUMBER.match(line.lstrip()))}
    parents = {code.rpartition(".")[0] for code in codes.values()} - {""}
    return codes if parents & set(codes.values()) else {}
