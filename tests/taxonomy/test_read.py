"""One tree, in each of the ways that people write it."""

import json
import re

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxwood.corpus import write_table
from boxwood.errors import BoxwoodError
from boxwood.export.formats import export_tree
from boxwood.taxonomy import Taxonomy, Topic, read_tree, to_outline
from boxwood.taxonomy.nested import to_json

OUTLINE = "science\n  space: nasa, orbit\n  AI/ML\nsale\n"
NESTED = {"science": [{"space": "nasa, orbit"}, "AI/ML"], "sale": []}
RECORDS = [
    {"name": "science", "children": [{"name": "space", "keywords": ["nasa", "orbit"]}, {"name": "AI/ML"}]},
    {"name": "sale"},
]
FILES = {
    "tabs.txt": "science\r\n\tspace : nasa; orbit\r\n\tAI/ML\r\n\r\nsale:",
    "comments.txt": "# My tree\nscience\n    space: nasa, orbit,\n    # so far\n    AI/ML\nsale",
    "bullets.txt": "• science\n\u00a0 o\tspace: nasa, orbit\n  ◦ AI/ML\n• sale",
    "lists.md": "# Title\n\n- science\n  1. space: nasa, orbit\n  2. AI/ML\n- sale",
    "under-names.txt": "science\n- space: nasa, orbit\n- AI/ML\nsale",
    "headings.md": "# Title\n## science\n- space: nasa, orbit\n- AI/ML\n## sale",
    "letters.txt": "1) science\n\ta. space: nasa, orbit\n\tb. AI/ML\n2) sale",
    "pasted.txt": "```\n- **science**\n  - **space:** nasa, orbit\n  - AI/ML\n- **sale**\n```",
    "numbers.txt": "1. science\n1.1 space: nasa, orbit\n1.2 AI/ML\n2. sale",
    "drawn.txt": "science\n├── space: nasa, orbit\n└── AI/ML\nsale",
    "arrows.txt": "science > space: nasa, orbit\nscience > AI/ML\nsale",
    "slashes.txt": "science/space: nasa, orbit\nscience/AI%2FML\nsale",
    "unicode.txt": "Level 1\tLevel 2\tSeeds\nscience\tspace\tnasa, orbit\nscience\tAI/ML\t\nsale\t\t\n",
    "wrapped.json": json.dumps({"categories": RECORDS}).replace("children", "subcategories"),
    "fenced.json": f"```json\r\n{json.dumps(NESTED)}\r\n```",
    "nested.json": json.dumps(NESTED),
    "records.JSON": json.dumps({"name": "root", "children": RECORDS}),
    "tree.yaml": "science:\n  space:\n    seeds: [nasa, orbit]\n  AI/ML:\nsale: ~\n",
    "paths.csv": "Path,Keywords\nscience/space,nasa; orbit\nscience/AI%2FML,\nsale,\n",
    "arrows.csv": 'path,seeds\nscience > space,"nasa, orbit"\nscience > AI/ML,\nsale,\n',
    "levels.csv": "Level 1;Level 2;Seeds;By\nscience;space;nasa, orbit;A\nscience;AI/ML;;B\nsale;;;C\n",
    "merged.csv": "Book\n\nTheme,Sub-theme,Seeds\nscience,,\n,space,nasa\n,space,orbit\n,AI/ML,\nsale,,\n",
    "qualitative.csv": "Theme,Code,Keywords\nscience,space,nasa|orbit\nscience,AI/ML,\nsale,,\n",
    "typed.csv": "Seeds,Level 2,Level 1\nnasa;orbit,space,science\n,AI/ML,Science \n,,sale\n",
    "german.csv": "Unterthema;Thema;Stichwörter\nspace;science;nasa, orbit\nAI/ML;Science.;\n;sale;\n",
    "depths.csv": "Level,Name,Seeds\n1,science,\n2,space,nasa;orbit\n2,AI/ML,\n1,sale,\n",
    "dotted.csv": "Code,Label,Seeds\n1,science,\n2,sale,\n1.1,space,nasa;orbit\n1.2,AI/ML,\n",
    "parents.csv": "name,parent,seeds\nspace,science,nasa;orbit\nAI/ML,science,\nsale,,\n",
    "ids.csv": "id,parent_id,name,seeds\n7,1,space,nasa;orbit\n1,,science,\n8,1,AI/ML,\n2,,sale,\n",
}


def outline(tree):
    return re.sub(r"  \[#\d+\]", "", to_outline(tree))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_files(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert outline(read_tree(tmp_path / name)) == OUTLINE


@pytest.mark.parametrize("source", [OUTLINE, NESTED, RECORDS, read_tree(OUTLINE)])
def test_python_objects(source):
    assert read_tree(source) == read_tree(OUTLINE)
    assert all(topic.named_by_user for topic in read_tree(source))


def test_the_files_of_josh_and_weshclass(tmp_path):
    for folder, files in {
        "josh": {
            "category_names.txt": "0 ROOT\n1 science\n2 sale\n3 space nasa orbit\n4 AI/ML\n",
            "taxonomy.txt": "0 1\n0 2\n1 3\n1 4\n",
        },
        "weshclass": {
            "label_hier.txt": "ROOT\tscience\tsale\nscience\tspace\tAI/ML\n",
            "keywords.txt": "space\tnasa orbit\n",
        },
    }.items():
        (tmp_path / folder).mkdir()
        for name, text in files.items():
            (tmp_path / folder / name).write_text(text)
        for name in ["", *files]:
            assert outline(read_tree(tmp_path / folder / name)) == OUTLINE


def test_a_codebook_keeps_codes_and_descriptions(tmp_path):
    table = pl.DataFrame(
        {"Code": ["01", "01.10"], "Category": "no", "Subcategory": [None, "+1"], "Definition": "Why"}
    )
    for name in ("book.xlsx", "book.csv"):
        write_table([table], tmp_path / name)
        found = [(topic.path, topic.code, topic.description) for topic in read_tree(tmp_path / name)]
        assert found == [("no", "01", "Why"), ("no/+1", "01.10", "Why")]
    assert read_tree(table) == read_tree(tmp_path / "book.xlsx")
    assert [t.code for t in read_tree(pl.DataFrame({"Code": [7.0, None], "Theme": ["a", "b"]}))] == ["7", ""]


@pytest.mark.parametrize(
    ("upper", "lower"),
    [
        ("Theme", "Sub-theme"),
        ("Theme", "Code"),
        ("Code", "Subcode"),
        ("Product", "Sub-product"),
        ("Ticket category", "Subcategory"),
        ("Category", "Name"),
        ("Group", "Label"),
        ("Domain", "Intent"),
        ("Level 1 name", "Level 2 name"),
        ("Hauptkategorie", "Unterkategorie"),
        ("Parent", "Child"),
    ],
)
def test_only_level_columns_are_levels_wherever_they_stand(upper, lower):
    levels = {upper: ["orders", "orders", "account"], lower: ["delivery", "billing", "login"]}
    others = {
        "Coder name": ["Ann", "Bob", "Ann"],
        "Priority level": ["high", "low", "low"],
        "Age group": "all",
        "Owner": ["post", "finance", "web"],
        "Colour code": ["red", "blue", "green"],
        "Inclusion criteria": ["Late parcels", "Any invoice", "Passwords"],
    }
    for columns in (levels | others, others | levels, dict(reversed((levels | others).items()))):
        tree = read_tree(pl.DataFrame(columns))
        assert [topic.path for topic in tree.leaves] == ["orders/delivery", "orders/billing", "account/login"]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Code,Definition,Owner\npost,Why,Ann\nbills,Why,Bob", "post bills"),
        ("Code,Issue,Owner\nPO,post,Ann\nBI,bills,Bob", "post bills"),
        ("Code,Issue,Owner\n1,post,Ann\n2,bills,Bob", "post bills"),
        ("Code,Keywords\n1,post\n2,bills", "1 2"),
        ("Topic,Label,Risk category\npost,Post,low\nbills,Bills,low", "post bills"),
        ("Area,Issue,Owner,Keywords\na,post,Ann,\na,bills,Bob,", "a/post a/bills"),
        ("Category,Subcategory,Topic\na,b,post\na,b,bills", "a/b/post a/b/bills"),
        ("Theme,Keyword,Added by\npost,van,Ann\npost,late,Bob", "post"),
        ("category_id,category,subcategory_id,subcategory\n1,a,11,post", "a/post"),
        ("Code,Comment,Code Group 1,Code Group 2\npost,,a,\n24h,,a,b\nbills,,b,", "a/post a/24h b/bills"),
        ("seeds,Keywords,Theme\nvan,late,post", "post"),
        ("Code,Memo\na > post,Why\na > bills,", "a/post a/bills"),
    ],
)
def test_the_levels_of_other_codebooks(tmp_path, text, paths):
    (tmp_path / "book.csv").write_text(text)
    assert [topic.path for topic in read_tree(tmp_path / "book.csv").leaves] == paths.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("namespace", ['xmlns="urn:QDA-XML:codebook:1.0"', ""])
def test_a_refi_qda_codebook(tmp_path, encoding, namespace):
    text = f"""<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>
    <CodeBook {namespace}><Codes>
      <Code guid="1" name="Food &amp; drink" isCodable="false">
        <Code guid="2" name="café/bar" isCodable="true" color="#FF0000"><Description> Drinks </Description></Code>
      </Code>
      <Code guid="3" name="staff" isCodable="true"><Description/></Code>
    </Codes><Sets><Set guid="4" name="urgent"><MemberCode guid="3"/></Set></Sets></CodeBook>"""
    (tmp_path / "codes.QDC").write_bytes(text.encode(encoding))
    found = [(topic.path, topic.description) for topic in read_tree(tmp_path / "codes.QDC")]
    assert found == [("Food & drink", ""), ("Food & drink/café%2Fbar", "Drinks"), ("staff", "")]


def test_an_exported_tree_offers_its_best_terms_as_seeds(tmp_path):
    found = Taxonomy([Topic(4, None, "top"), Topic(9, 4, "low", terms=tuple("abcdefg"))])
    (tmp_path / "tree.json").write_text(to_json(found))
    assert to_outline(read_tree(tmp_path / "tree.json")) == to_outline(found)
    assert to_outline(found) == "top  [#4]\n  low: a, b, c, d, e  [#9]\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", 'food: meal, -5 degrees, -food court, -"bank"'),
        ("a.yaml", "food: meal, -5 degrees, -food court, -bank"),
        ("a.yaml", "food:\n  seeds: [meal, -5 degrees]\n  exclude: [food court, bank]"),
        ("a.csv", "Theme,Keywords,Exclude\nfood,meal; -5 degrees; -food court,bank"),
        ("a.csv", 'Theme,Keywords,Excluded words\nfood,meal|-5 degrees,"-food court\n-bank"'),
        ("a.csv", 'Theme,Keywords,Not\nfood,"-meal\n- -5 degrees",food court;bank'),
    ],
)
def test_excluded_words_are_read_and_exported(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    tree = read_tree(tmp_path / name)
    assert (tree["food"].seeds, tree["food"].excluded) == (("meal", "-5 degrees"), ("food court", "bank"))
    for format, file in {"outline": "b.txt", "json": "b.json", "csv": "b.csv"}.items():
        export_tree(tree, format, tmp_path / file)
        assert read_tree(tmp_path / file)["food"].excluded == ("food court", "bank")


def test_names_that_only_look_like_marks():
    names = [
        "802.11 networks",
        "3 day delivery",
        "C#",
        "-ve reviews",
        "E. coli",
        "#metoo",
        "Ward #3",
        "notes [2]",
        '5" disks',
        "e. coli",
        "I/O errors",
        "I/O speed",
    ]
    assert [topic.name for topic in read_tree("\n".join(names))] == names


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "a\n    b\n  c", "line 3: the indent matches no line"),
        ("a.txt", "a\n  b\n\tc", "line 3: the indent matches no line"),
        ("a.txt", "a\n  b\n\n  b", "line 4: 'b' stands twice"),
        ("a.txt", "a\n: seed", "line 2: a topic has no name"),
        ("a.txt", 'a\n"b: c', "line 2: a double quote must close"),
        ("a.txt", "\n", "no topics"),
        ("a.txt", "a [#1]\nb [#2 #1]", "line 2: the id #1 stands twice"),
        ("a.txt", "a\nb [#12345678901]", "line 2: #12345678901 is no topic's id"),
        ("a.txt", "".join(f"{' ' * depth}a\n" for depth in range(40)), "line 33: a tree can have 32 levels"),
        ("a.txt", "".join(f"t{number}\n" for number in range(10_001)), "can have 10,000 topics"),
        ("a.json", '{"a": [],\n"b" []}', "line 2: this is not valid JSON"),
        ("a.json", '{"a": ["x"], "a": ["y"]}', "'a' stands twice"),
        ("a.json", "[" * 100_000, "32 levels"),
        ("a.yaml", "a:\n  - b\n c: d", "line 3: this is not valid YAML"),
        ("a.yaml", "a:\n  b:\n  b:\n", "line 2: 'b' stands twice"),
        ("a.csv", "billing,refunds\nbilling,invoices\n", "needs a header"),
        ("a.csv", "Category,Issue\na,b\na,c\n", "differ in the column 'Issue'. If it is a level"),
        ("a.qdc", "<CodeBook><Codes>", "not valid XML .*line 1"),
        ("a.qdc", "<CodeBook><Codes/></CodeBook>", "no codes"),
        ("a.qdc", '<a><Codes><Code name="b"/><Code name="b"/></Codes></a>', "'b' stands twice"),
        ("a.qdc", "<a><Codes>" + '<Code name="b">' * 40 + "</Code>" * 40 + "</Codes></a>", "32 levels"),
        ("a.csv", "level,name\n1,a\n1,b\n2,c\n", "sorted by level"),
        ("a.txt", "a\n" * 100_001, "100,001 lines"),
        ("a.csv", "level 1,level 2\n,b\n", "row 1 below the header: the column 'level 1' is empty"),
        (
            "a.csv",
            "id,parent,name\n1,,a\n2,1,b\n3,9,c\n",
            "row 3 below the header: the parent '9' is not one",
        ),
        ("a.csv", "name,parent\na,b\nb,a\n", "among its own descendants"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_tree_gets_its_place_and_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(BoxwoodError, match=message):
        read_tree(tmp_path / name)


PIECES = st.lists(st.sampled_from([*'ao1. -#:,"“”\\\t•)[]', "[#1]"]), max_size=5).map("".join)
WORDS = (st.text(max_size=6) | PIECES).filter(str.strip)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.tuples(WORDS, st.lists(WORDS, max_size=4, unique=True), st.integers(0)),
        min_size=1,
        max_size=6,
        unique_by=lambda row: row[0],
    )
)
def test_any_tree_survives_its_outline(rows):
    tree = Taxonomy(
        Topic(id, parent % id or None, name, seeds=tuple(seeds[:2]), excluded=tuple(seeds[2:]))
        for id, (name, seeds, parent) in enumerate(rows, 1)
    )
    again = read_tree(to_outline(tree))
    assert [(t.id, t.path, t.seeds, t.excluded) for t in again] == [
        (t.id, t.path, t.seeds, t.excluded) for t in tree
    ]
