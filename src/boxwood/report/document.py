"""The files in `page/` and a model's data, put together as one HTML document.

There is no library or build step. The modules are joined into one script, so no two may declare the same name.
Elements are made in `dom.js` and never from markup, which keeps a user's text as text.
"""

import hashlib
import json
import re
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from pathlib import Path, PurePath
from string import Template
from typing import Any, Self

from boxwood.analysis.findings import Findings
from boxwood.errors import BoxwoodError
from boxwood.files import Location, writing

ASSETS = Path(__file__).with_name("page")
"""The page's scripts and styles. A server can serve the folder as it is: the scripts are ES modules."""
STYLES = ("base.css", "layout.css", "outline.css", "panel.css", "pictures.css", "findings.css")
"""The files in `ASSETS` that a page with the explorer or the findings in it needs, in order."""
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_OTHER_FORMATS = (
    ".pdf",
    ".docx",
    ".pptx",
    ".xls",
    ".csv",
    ".tsv",
    ".json",
    ".jsonl",
    ".parquet",
    ".png",
    ".svg",
)
_SANDBOX = "allow-scripts allow-downloads allow-modals"


@dataclass(frozen=True)
class Page:
    """A report. Save it, or leave it as the last line of a notebook's cell.

    >>> page = model.report(survey, by="hotel", mean="rating")
    """

    html: str = field(repr=False)
    texts: int
    """How many passages of the corpus it holds."""
    findings: Findings | None
    """The tables behind its first view, if it was made with a corpus."""

    @classmethod
    def of(cls, data: dict[str, Any], findings: Findings | None) -> Self:
        script = "\n".join(_modules("main.js", {}).values())
        html = Template(_source("page.html")).substitute(
            title=escape(data["title"]),
            style="\n".join(map(_source, [*STYLES, "report.css"])),
            script=script,
            # The page's security policy lets this script run, and no other.
            digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            # Without a `<`, no text can end the element that holds it.
            data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        )
        return cls(
            html, len({"".join(text) for topic in data["topics"] for text in topic["texts"]}), findings
        )

    def save(self, location: Location) -> None:
        """Write the page or, to a name that ends in `.xlsx`, the findings' tables as a workbook.

        location: The file.

        >>> model.report(survey).save("report.html")
        """
        if not is_workbook(location):
            with writing(location) as file:
                file.write(self.html.encode())
        elif self.findings:
            self.findings.save(location)
        else:
            raise BoxwoodError(
                "A workbook of findings is counted from the texts. Give the corpus after the model."
            )

    def _repr_html_(self) -> str:
        style = "width:100%;height:720px;border:1px solid #8884;border-radius:8px;box-sizing:border-box"
        attributes = f'title="Topics" sandbox="{_SANDBOX}" style="{style}" srcdoc="{escape(self.html)}"'
        return f"<iframe {attributes}></iframe>"


def is_workbook(location: Location) -> bool:
    """Whether a name asks for the workbook, and not the page. One that asks for neither is refused."""
    suffix = PurePath(str(location)).suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise BoxwoodError(
            f"A report is a page (.html) or a workbook (.xlsx), not a {suffix} file. Print the page for a PDF; "
            "`count --findings` gives one table in any format."
        )
    return suffix == ".xlsx"


def _source(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after all that it imports. They become one script, so no two may declare the same name."""
    if name not in found:
        source = _source(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = _IMPORT.sub("", source)
    return found
