import json
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, SKOS, Graph, Literal, URIRef
from typer.testing import CliRunner

from boxwood import josh
from boxwood.cli.app import build_app
from boxwood.corpus import open_corpus
from boxwood.errors import BoxwoodError
from boxwood.export import export
from boxwood.export.formats import FORMATS
from boxwood.export.trees import to_mermaid, to_skos
from boxwood.model import save_model
from boxwood.taxonomy import Taxonomy, Topic, read_tree
from boxwood.text import TextSettings

TREE = Taxonomy(
    [
        Topic(1, None, "deep space", description="Beyond the air.", code="A"),
        Topic(2, 1, "other", seeds=("rocket",)),
        Topic(3, None, "food"),
        Topic(4, 3, "other", seeds=("olive oil", "bread")),
    ]
)
names = st.text(st.sampled_from("\"'\\<>&#;`*_$[]\n\r%/: a中") | st.characters(codec="utf-8")).filter(
    str.strip
)


@pytest.fixture(scope="module")
def model():
    themes = ("deep space rocket launch orbit", "food bread olive oil butter")
    texts = [f"{theme} {word}" for theme in themes for word in ("today", "again", "soon", "later", "twice")]
    return josh.mine(open_corpus(texts), TREE, josh.Settings(epochs=0), TextSettings(language="English"))


def test_json_goes_to_standard_output_by_default(model, tmp_path):
    save_model(model, tmp_path / "model")
    nodes = json.loads(CliRunner().invoke(build_app(), ["export", str(tmp_path / "model")]).stdout)["nodes"]
    assert [node["path"] for node in nodes] == [topic.path for topic in TREE]


def test_the_command_writes_a_tree_without_any_numerical_library(model, tmp_path):
    save_model(model, tmp_path / "model")
    barred = "import sys; sys.modules.update(dict.fromkeys(['numpy', 'polars', 'rdflib']))"
    command = [sys.executable, "-c", f"{barred}; from boxwood.cli import main; main()", "export", "model"]
    written = subprocess.check_output([*command, "--format", "outline"], cwd=tmp_path)
    assert written.startswith(b"deep space")


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_can_write_over_its_last_export(model, tmp_path, monkeypatch, format):
    monkeypatch.chdir(tmp_path)
    save_model(model, "model")
    command = f"export model --format {format} -o out{''.join(FORMATS[format][:1])}"
    assert [CliRunner().invoke(build_app(), command).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["tree.json", "tree.TXT"])
def test_the_tree_can_be_read_back(model, tmp_path, name):
    export(model, None, tmp_path / name)
    assert [topic.path for topic in read_tree(tmp_path / name)] == [topic.path for topic in TREE]


def test_the_table_has_a_row_for_each_topic(model, tmp_path):
    export(model, None, tmp_path / "tree.csv")
    table = pl.read_csv(tmp_path / "tree.csv")
    assert table.select("topic_id", "parent_id", "level", "size").rows() == [
        (topic.id, topic.parent, topic.level, topic.size) for topic in model.taxonomy
    ]


def test_weshclass_gets_distinct_names_without_spaces(model, tmp_path):
    export(model, "weshclass", tmp_path / "wesh")
    tree = read_tree(tmp_path / "wesh")
    assert [leaf.path for leaf in tree.leaves] == ["deep_space/other_2", "food/other_4"]
    assert tree["other_4"].seeds == ("olive_oil", "bread")


def test_word2vec_has_a_unit_vector_for_each_term_and_topic(model, tmp_path):
    export(model, None, tmp_path / "model.vec")
    header, *lines = (tmp_path / "model.vec").read_text(encoding="utf-8").splitlines()
    vectors = {key: np.array(values, float) for key, *values in map(str.split, lines)}
    assert header == f"{len(model.tokenizer.vocabulary) + 4} {model.geometry.terms.shape[1]}"
    assert vectors["/food/other"] == pytest.approx(model.geometry.of([4])[0], abs=1e-5)
    assert np.linalg.norm(vectors["rocket"]) == pytest.approx(1, abs=1e-3)


def test_skos_has_a_concept_for_each_topic(model, tmp_path):
    export(model, None, tmp_path / "tree.ttl", base="https://example.org/t/")
    graph = Graph().parse(tmp_path / "tree.ttl")
    one, two, three, four = (URIRef(f"https://example.org/t/{id}") for id in TREE.ids)
    assert set(graph.subjects(RDF.type, SKOS.Concept)) == {one, two, three, four}
    assert set(graph.subject_objects(SKOS.broader)) == {(two, one), (four, three)}
    assert set(graph.objects(None, SKOS.hasTopConcept)) == {one, three}
    assert graph.value(one, SKOS.definition) == Literal("Beyond the air.", lang="en")


@settings(derandomize=True, deadline=None)
@given(names)
def test_any_name_stays_text_in_skos(name):
    graph = Graph().parse(data=to_skos(Taxonomy([Topic(1, None, name)]), base="urn:x:"), format="turtle")
    assert str(graph.value(URIRef("urn:x:1"), SKOS.prefLabel)) == name


@settings(derandomize=True, deadline=None)
@given(names)
def test_any_name_stays_text_in_mermaid(name):
    chart = to_mermaid(Taxonomy([Topic(1, None, "top"), Topic(2, 1, name, size=1200)]))
    label = re.fullmatch(r'    t1 --> t2\["([^"<>&`*_$%:\\]+) \(1,200\)"\]', chart.splitlines()[2])[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == name


@pytest.mark.parametrize(
    ("format", "name", "base", "message"),
    [
        ("mermiad", "tree", None, "Did you mean 'mermaid'"),
        (None, "tree.dat", None, "does not say which format"),
        ("weshclass", "-", None, "Name a folder"),
        ("skos", "tree", "my topics", "is not an address"),
        ("json", "tree", "urn:x:", "for the skos format"),
    ],
)
def test_mistakes_are_explained(model, tmp_path, monkeypatch, format, name, base, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BoxwoodError, match=message):
        export(model, format, name, base)
    assert not list(tmp_path.iterdir())
