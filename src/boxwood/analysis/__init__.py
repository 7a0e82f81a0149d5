"""Questions put to a fitted model: labels, counts, audits and look-ups."""

from boxwood.analysis.answer_sheets import write_for_labelling
from boxwood.analysis.audit import Audit, draw_audit, read_audit
from boxwood.analysis.classify import Labeller, paths, proportions
from boxwood.analysis.counts import Breakdown
from boxwood.analysis.excerpts import KINDS, Excerpt
from boxwood.analysis.intervals import wilson
from boxwood.analysis.predictions import Predictions, Predictor
from boxwood.analysis.search import find
from boxwood.analysis.summary import Summary, count, summarise

__all__ = [
    "KINDS",
    "Audit",
    "Breakdown",
    "Excerpt",
    "Labeller",
    "Predictions",
    "Predictor",
    "Summary",
    "count",
    "draw_audit",
    "find",
    "paths",
    "proportions",
    "read_audit",
    "summarise",
    "wilson",
    "write_for_labelling",
]
