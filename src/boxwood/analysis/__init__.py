"""Questions put to a fitted model: labels, counts and look-ups."""

from boxwood.analysis.classify import Labeller
from boxwood.analysis.counts import Breakdown
from boxwood.analysis.dates import find_date_column
from boxwood.analysis.excerpts import KINDS, Excerpt
from boxwood.analysis.review import for_review
from boxwood.analysis.search import find
from boxwood.analysis.surveying import Survey, count, survey

__all__ = [
    "KINDS",
    "Breakdown",
    "Excerpt",
    "Labeller",
    "Survey",
    "count",
    "find",
    "find_date_column",
    "for_review",
    "survey",
]
