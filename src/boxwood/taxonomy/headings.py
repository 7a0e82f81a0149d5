"""What each column of a codebook holds: a level of the tree, a field of a topic, or something else."""

import re
from collections.abc import Sequence

type Row = dict[str, str]
"""A row's cells, by their headings."""

_ROLES = {
    "path": r"(full |topic |category )?path",
    "id": r"(topic |node )?id",
    "parent": r"parent( (id|code|name|topic|category|theme))?",
    "code": r"(?!sub ?code|colou?r )(\w+ (\d+ )?)?code|(code )?(no|nr|number)",
    "seeds": r"key ?words?|seeds?( words)?|synonyms"
    r"|(stich|schlag|schlüssel)w[oö]rte?r?|mots cl[ée]s|palabras clave|关键词",
    "excluded": r"(exclude[sd]?|exclusions?|excluding)( (key ?words?|words|terms))?|negative (key ?words?|terms)"
    r"|not|ausschlussw[oö]rte?r?|mots exclus|excluir|排除词",
    "terms": r"terms",
    "description": r"(\w+ (\d+ )?)?(descriptions?|d[eé]finitions?)|beschreibung|descripción|描述",
    "depth": r"level|depth",
    "aside": r"size|count|frequency|(.* )?(notes?|comments?|memos?|examples?|quotes?|criteria)|",
}
_KIND = r"categor(?:y|ie|ía)|catégorie|theme|thème|t?h?ema|themen|topic|intent|domain|类别|分类|主题"
_STEP = r"level|tier|ebene|niveau|nivel|l"
_SUB = r"(?:sub|unter|sous|子) ?"
_PLACE = (
    r"(?:main|top|primary|secondary|tertiary|broad|major|minor|high|mid|low|first|second|third|1st|2nd|3rd"
    r"|overarching|global|organi[sz]ing|basic|specific|detailed|grandparent|child|haupt|ober|[一二三四]级) ?"
)
_LEVEL = re.compile(
    rf"(?:(?:{_STEP}) ?\d+ )?(?:{_PLACE})?(?:level )?(?:{_SUB})*(?:{_KIND})s?(?: (?:{_STEP}))? ?\d*(?: name| label)?"
    rf"|(?:{_STEP}) ?\d+(?: name| label)?|(?:{_PLACE}|{_SUB})level"
)
"""A heading that says it is a level. "Priority level" and "Coder name" do not."""
_GROUP = re.compile(rf"(?:{_PLACE})?(?:group|class|net)(?:e?s)? ?\d*|code groups?(?: 1)?")
_NAME = re.compile(rf"(?:code |node )?(?:name|label|title)s? ?\d*|(?:grand)?child|codes|.*(?:{_KIND})s? ?\d*")
"""A heading that may be a level's, or a second name's or an attribute's."""


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names any of the columns that a codebook can have."""
    return any(
        role_of(name) or any(pattern.fullmatch(_plain(name)) for pattern in (_LEVEL, _GROUP, _NAME))
        for name in cells
        if _plain(name)
    ) or bool(_with_subcolumns(cells))


def role_of(heading: str) -> str | None:
    """The field of a topic that a column holds, such as "seeds" or "description"."""
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, _plain(heading))), None)


def level_columns(columns: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """The columns that are levels, from the top down.

    They are those whose headings say so, and then as few of the others as it takes to tell the rows apart.
    """
    paired = _with_subcolumns(columns)
    free = [name for name in columns if name in paired or not role_of(name)]
    levels = [name for name in free if name in paired or _LEVEL.fullmatch(_plain(name))]
    before_levels = free[: free.index(levels[0])] if levels else free
    levels += [name for name in before_levels if _GROUP.fullmatch(_plain(name))]
    candidates = [name for name in free if _NAME.fullmatch(_plain(name)) or _GROUP.fullmatch(_plain(name))]
    codes = [name for name in columns if role_of(name) == "code"]
    # In qualitative research a code is a name, and the lowest level: Theme, Code, Definition.
    candidates += [name for name in codes if _are_words([row[name] for row in rows])]
    # Codes such as "ADM" are no names, so the names must be in a column with an unknown heading.
    only_initials = all(row[name].isupper() for name in candidates for row in rows if name in codes)
    if not levels and set(candidates) <= set(codes) and only_initials:
        candidates = free + candidates
    for name in candidates or ([] if levels else codes):
        if not levels or tells_apart(name, levels, rows):
            levels.append(name)
    return _top_down([name for name in columns if name in levels], rows)


def tells_apart(column: str, levels: Sequence[str], rows: Sequence[Row]) -> bool:
    """Whether two rows of one topic differ in a column. A row that is blank in all the levels continues a topic."""
    places = [*(name for name in (rows[0] if rows else ()) if role_of(name) == "parent"), *levels]
    first: dict[tuple[str, ...], str] = {}
    path: tuple[str, ...] = ()
    for row in rows:
        blanks = next((depth for depth, name in enumerate(places) if row[name]), len(places))
        path = (*path[:blanks], *(row[name] for name in places[blanks:]))
        if first.setdefault(path, row[column]) != row[column] and row[column]:
            return True
    return False


def _are_words(cells: list[str]) -> bool:
    """Whether most of the cells have no digit. "24h service" may stand among names."""
    return 2 * sum(bool(re.search(r"\d", cell)) for cell in cells) < sum(map(bool, cells))


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def _family(heading: str) -> str:
    """What "Level 1" and "Level 2" share, or "Main product" and "Sub-product"."""
    return re.sub(rf"\b(?:{_SUB}|{_PLACE})+|\d+|s\b| ", "", _plain(heading))


def _with_subcolumns(columns: Sequence[str]) -> set[str]:
    """Each pair of columns such as "Product" and "Sub-product", or "Ticket type" and "Subtype"."""
    subs = [name for name in columns if re.search(rf"\b{_SUB}\w", _plain(name))]
    tops = [name for name in columns if name not in subs and role_of(name) in (None, "code")]
    by_family = {_family(_plain(name).rpartition(" ")[2]): name for name in tops}
    by_family |= {_family(name): name for name in tops}
    families = {_family(sub) for sub in subs} & by_family.keys()
    # "Category id" and "Subcategory id" only say more of "Category" and "Subcategory".
    own = {family for family in families if not family.startswith(tuple(families - {family}))}
    return {one for sub in subs if _family(sub) in own for one in (by_family[_family(sub)], sub)}


def _rank(heading: str) -> int:
    """How deep a heading says that its level is: "level 2" and "subtheme" are both the second."""
    number = re.search(r"\d{1,3}", heading)
    return int(number[0]) if number else 1 + len(re.findall(_SUB, _plain(heading)))


def _top_down(levels: list[str], rows: Sequence[Row]) -> list[str]:
    """Columns of one family go by their ranks. Others stay as they stand, unless a later one groups an earlier."""
    families: dict[str, list[str]] = {}
    for name in levels:
        families.setdefault(_family(name), []).append(name)
    ordered: list[str] = []
    for family in families.values():
        family.sort(key=_rank)
        is_above = ordered and _groups(family[0], ordered[0], rows)
        ordered = family + ordered if is_above else ordered + family
    return ordered


def _groups(upper: str, lower: str, rows: Sequence[Row]) -> bool:
    """Whether each name in the lower column stands beside one in the upper, which has fewer."""
    pairs = {(row[upper], row[lower]) for row in rows}
    uppers, lowers = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    return "" not in uppers | lowers and len(uppers) < len(lowers) == len(pairs)
