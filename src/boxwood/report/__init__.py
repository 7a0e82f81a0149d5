"""The explorer: one page, which needs no server, for looking through a tree and editing it."""

from boxwood.report.building import report
from boxwood.report.document import Page

__all__ = ["Page", "report"]
