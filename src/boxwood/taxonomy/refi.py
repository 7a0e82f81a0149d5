"""A codebook in REFI-QDA's exchange format, which NVivo, MAXQDA and ATLAS.ti write as a `.qdc` file."""

from xml.etree import ElementTree

from boxwood.files import reading
from boxwood.taxonomy.draft import Draft, Fields


def read_refi(location: str, draft: Draft) -> None:
    """Codes and folders of codes are topics. Sets, which may overlap, are not."""
    with reading(location) as file:
        try:
            root = ElementTree.parse(file).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            draft.refuse(f"this is not valid XML ({error}). Export the codebook again.")
    codes = root.find(".//{*}Codes")
    if codes is None or codes.find("{*}Code") is None:
        draft.refuse("there are no codes in it. Give a codebook that was exported as REFI-QDA.")
    _add_codes(codes, None, draft)


def _add_codes(holder: ElementTree.Element, parent: int | None, draft: Draft) -> None:
    for code in holder.iterfind("{*}Code"):
        name = " ".join(code.get("name", "").split())
        draft.place = f"at the code {name or code.get('guid')!r}"
        fields = Fields(name, description=code.findtext("{*}Description", "").strip())
        _add_codes(code, draft.add(parent, fields), draft)
