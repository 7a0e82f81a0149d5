"""Files and Python objects as texts, and results as files."""

from boxwood.corpus.columns import UnclearColumn
from boxwood.corpus.corpus import Corpus
from boxwood.corpus.decoding import read_text
from boxwood.corpus.output import beside, write_batches
from boxwood.corpus.partition import Batch
from boxwood.corpus.sample import Sample
from boxwood.corpus.sources import open_corpus, read_table
from boxwood.corpus.writers import write_table, write_workbook

__all__ = [
    "Batch",
    "Corpus",
    "Sample",
    "UnclearColumn",
    "beside",
    "open_corpus",
    "read_table",
    "read_text",
    "write_batches",
    "write_table",
    "write_workbook",
]
