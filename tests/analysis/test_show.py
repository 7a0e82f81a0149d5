import json
import subprocess
import sys
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.analysis import KINDS, Excerpt, find, summarise
from boxwood.analysis.top_texts import best_texts
from boxwood.errors import BoxwoodError
from boxwood.model import save_model

TEXTS = [
    "A tabby, a kitten, a whisker",
    "A tabby, a kitten, a whisker",
    "kitten, tabby, soup",
    "purr",
    "bark",
]


def test_each_topic_gets_distinct_texts_of_each_kind(model, corpus):
    found = summarise(model, corpus([*TEXTS, None]), kinds=KINDS, each=3).texts
    assert set(found["typical"]) == {1, 2, 3}
    assert {excerpt.text for excerpt in found["random"][2]} == set(TEXTS[:4])
    best = found["typical"][2][0]
    assert [best.text[start:end] for start, end in best.spans] == ["tabby", "kitten", "whisker"]
    doubts = [excerpt.confidence for excerpt in found["doubtful"][2]]
    assert doubts == sorted(doubts)
    assert [excerpt.topic for excerpt in found["typical"][1]] == [2, 3, 2]


def test_a_corpus_with_nothing_to_go_on_has_no_texts(model, corpus):
    assert summarise(model, corpus(["unheard", None])).texts == {"typical": {}}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 40), min_size=1), st.integers(1, 8), st.integers(1, 6))
def test_the_best_of_the_batches_are_the_best_of_all(hashes, batch, n):
    texts = pl.DataFrame({"hash": hashes}).with_columns(
        merit=pl.col("hash") * 7 % 11, strand=pl.col("hash") % 3
    )
    in_batches = pl.concat(best_texts(part, n) for part in texts.iter_slices(batch))
    assert best_texts(in_batches, n).equals(best_texts(texts, n))


def test_a_long_text_is_clipped_around_its_deciding_terms():
    text = "so on " * 100 + "kitten" + " and on" * 100
    clipped = Excerpt(text, 2, 1, ("kitten",), ((600, 606),)).clipped(80)
    assert len(clipped.text) <= 82
    assert clipped.text[0] == clipped.text[-1] == "…"
    assert [clipped.text[start:end] for start, end in clipped.spans] == ["kitten"]


def test_the_deciding_terms_are_found_deep_in_a_long_text(model, corpus):
    (excerpt,) = summarise(model, corpus(["so on " * 2000 + "Kitten" + " and on" * 500])).texts["typical"][2]
    assert excerpt.spans == ((12000, 12006),)


def test_topics_are_found_by_their_texts_and_names(model):
    assert [topic.path for topic, _ in find(model, "Puppies")] == ["pets/dogs", "pets"]
    assert [topic.path for topic, _ in find(model, "food")] == ["food"]
    with pytest.raises(BoxwoodError, match="Did you mean 'banana'"):
        find(model, "bananna")


def test_the_command(boxwood):
    pl.DataFrame({"text": [*TEXTS, "kitten \x1b[31m [bold]purr"]}).write_csv("a.csv")
    assert [line.split()[0] for line in boxwood("show", "--depth", "1")[1].splitlines()] == ["pets", "food"]
    assert "pets/dogs #3 (40)" in boxwood("show", "--find", "leash")[1].splitlines()[0]
    _, printed = boxwood("show", "pets", "a.csv", "--texts", "9")
    assert all(part in printed for part in ("cats #2", "Doubtful texts", "[bold]purr"))
    assert "\x1b" not in printed
    assert "No text" in boxwood("show", "food", "a.csv")[1]
    assert json.loads(boxwood("show", "dogs", "a.csv", "--json")[1])["typical"][0]["text"] == "bark"
    status, message = boxwood("show", "other")
    assert status == 2
    assert "'pets/other' (id 4)" in message


def test_looking_and_plain_edits_import_nothing_that_trains():
    script = "import sys, boxwood.analysis, boxwood.revision; print({'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_masked_excerpt_keeps_its_deciding_terms_marked():
    masked = Excerpt("jo@example.org has a kitten", 2, 1, ("kitten",), ((21, 27),)).masked()
    assert masked.text == "[e-mail] has a kitten"
    assert [masked.text[start:end] for start, end in masked.spans] == ["kitten"]


def test_a_shaky_topic_is_marked(model, boxwood):
    tree = model.taxonomy.changed({2: {"stability": 0.2}, 3: {"stability": 0.9}})
    save_model(replace(model, taxonomy=tree), "pets.boxwood")
    assert "shaky" in boxwood("show", "cats")[1] and "shaky" not in boxwood("show", "dogs")[1]
