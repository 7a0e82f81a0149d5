"""The report: one page, which needs no server, with a corpus's findings and an explorer of the tree."""

from boxwood.report.building import page_data, report
from boxwood.report.document import ASSETS, STYLES, Page, is_workbook

__all__ = ["ASSETS", "STYLES", "Page", "is_workbook", "page_data", "report"]
