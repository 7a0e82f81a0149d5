"""Markup, addresses, boilerplate and huge texts."""

import base64
import json
import random
from itertools import compress

import pytest

from boxwood.text import Tokenizer

NOUNS = [a + b + c for a in ("ba", "ko", "mi", "tu") for b in ("lar", "nor", "vat", "zim") for c in "kmptx"]
DISCLAIMER = "This message is confidential, and meant only for the addressee of ticket {}. Delete it at once."


def bodies(n, length=8):
    draw = random.Random(0)
    return [" ".join(draw.sample(NOUNS, length)) for _ in range(n)]


@pytest.mark.parametrize(
    "noise",
    [
        '<div class="main"><br/></div>&nbsp;&amp;',
        "<style>p { color: red }</style><script>if (a < b) alert(1)</script><!-- note -->",
        "https://example.org/docs?page=intro www.example.org/about",
        r"$\alpha + beta$ $$ sum $$ \cite{smith} \begin{equation}\frac\end{equation}",
        "Jürgen.Müller@firma.de <jane_o'neil+work@mail.example.com>",
        "+1 (555) 010-4477, 555.010.4477 tel5550104477 ０３-１２３４-５６７８",
        "Content-Type: image/png\n" + base64.encodebytes(random.Random(0).randbytes(570)).decode(),
        "Sent from my iPhone",
        "\x1b[32m\x1b[0m",
        "\nFrom: Maria Lopez\n> Sent: Monday\n",
        "aaaaaaa 9f86d081884c7d65 🙂❤️",
    ],
)
def test_noise_leaves_no_term(learn, noise):
    assert sorted(learn([f"printer {noise} toner"]).vocabulary.terms) == ["printer", "toner"]


@pytest.mark.parametrize(
    "text",
    [
        "paid $5 for toner and $10",
        "5$ for toner, 10$",
        "x < toner and y > 3",
        r"\emph{toner}",
        "Toner™",
        "ink\rtoner",
        "ink&notes&toner",
    ],
)
def test_text_that_looks_like_noise_stays(learn, text):
    assert "toner" in learn([text]).vocabulary.terms


@pytest.mark.parametrize(
    "template",
    [
        "{1}. " + DISCLAIMER.format("{0}"),
        "{1}\n\nMaria Lopez\nAcme Support",
        "{1}. Regards, Maria Lopez, Acme",
        "Steps to reproduce: {1}. Browser version: {0}",
    ],
)
def test_boilerplate_leaves_no_term_and_is_not_saved(learn, terms, template):
    texts = [body if row % 3 else template.format(row, body) for row, body in enumerate(bodies(150))]
    tokenizer = learn(texts)
    assert {word for term in tokenizer.vocabulary.terms for word in term.split()} == set(NOUNS)
    assert not any(word in json.dumps(tokenizer.to_json()) for word in ("confidential", "lopez", "browser"))


def test_boilerplate_is_left_out_of_new_texts_whose_words_are_terms(learn, terms):
    texts = [f"{body}. {DISCLAIMER.format(row)}" for row, body in enumerate(bodies(60))]
    tokenizer = learn([*texts, "delete, message", "delete, message, balark"])
    assert terms(tokenizer, f"balark. {DISCLAIMER.format(7777)}") == ["balark"]
    assert terms(tokenizer, "delete the message") == ["delete", "message"]


def test_a_quotation_stays(learn):
    quoted = "> the lunar lander ran out of fuel just above the crater"
    tokenizer = learn([f"{quoted}\n{body}" if row < 5 else body for row, body in enumerate(bodies(200))])
    assert tokenizer.vocabulary.frequency[tokenizer.lookup("crater")] == [5]


def test_queries_that_share_their_wording_keep_it(learn):
    queries = [f"how do I reset the password on my home router {noun}" for noun in NOUNS[:30]]
    tokenizer = learn(queries + bodies(40, 3))
    assert tokenizer.vocabulary.frequency[tokenizer.lookup("password")] == [30]


def test_a_long_text_keeps_all_its_terms(learn, terms):
    tokenizer = learn(["pears and plums", "plums and figs"] * 2)
    text = "plums, " * 7_001 + "figs, " + "pears, " * 7_000
    assert terms(tokenizer, text) == ["plums"] * 7_001 + ["figs"] + ["pears"] * 7_000
    assert text[slice(*tokenizer.spans(text)[-1][:2])] == "pears"


@pytest.mark.parametrize("text", ["it’s the café’s “crème brûlée” — déjà vu", "Посылка пришла поздно"])
def test_garbled_text_gives_the_terms_of_the_clean_one(learn, terms, text):
    garbled = text.encode().decode("cp1252" if "café" in text else "latin-1", "ignore")
    tokenizer = learn([garbled])
    assert terms(tokenizer, garbled) == terms(learn([text]), text) != []


def test_a_non_answer_has_no_terms(learn, terms):
    empty = ["Did not answer", "No further comments.", "Nothing at all", "Can’t think of anything", "[blank]"]
    answers = ["Nobody would answer", "They did not answer the phone", "Nothing works", "No response"]
    tokenizer = learn(empty + answers)
    assert [bool(terms(tokenizer, text)) for text in empty + answers] == [False] * 5 + [True] * 4


def test_a_version_1_tokenizer_reads_as_it_did(learn, terms):
    saved = learn(["plums answer", "figs cafã", "pears"]).to_json() | {"longest": 2_000}
    old = Tokenizer.from_json(saved)
    assert len(terms(old, "plums, " * 1_000)) < 300
    assert (terms(old, "Did not answer"), terms(old, "cafÃ©")) == (["answer"], ["cafã"])


@pytest.mark.parametrize(
    ("language", "stems"),
    [
        ("pl", {"przesyłka": "przesyłka", "kurierzy": "kurierzy"}),
        ("uk", {"посилка": "посилка", "курси": "курси"}),
        ("en", {"internal": "intern", "cats": "cat"}),
    ],
)
def test_a_model_from_an_older_stemmer_still_finds_its_terms(learn, terms, language, stems):
    saved = learn([", ".join(stems)], language=language).to_json()
    saved |= {"made_of": [stems[term] for term in saved["terms"]], "longest": 20_000}
    assert terms(Tokenizer.from_json(saved), ", ".join(stems)) == list(stems)


@pytest.mark.parametrize(("length", "stays"), [(20, False), (60, True)])
def test_one_writers_signature_describes_nothing_and_goes_if_it_is_heavy(learn, length, stays):
    signature = "All work is one man's work, says Kipling | Henry Spencer, Toronto Zoology"
    texts = [f"{body}\n{signature}" if row < 5 else body for row, body in enumerate(bodies(3000, length))]
    vocabulary = learn(texts).vocabulary
    assert ("kipling" in vocabulary.terms) == stays
    assert {word for term in compress(vocabulary.terms, ~vocabulary.vague) for word in term.split()} == set(
        NOUNS
    )


def test_the_last_word_of_a_disclaimer_can_describe_a_topic(learn):
    texts = [f"{body}. {DISCLAIMER.format(row)} Printer" for row, body in enumerate(bodies(60, 30))]
    vocabulary = learn([*texts, "printer, balark", "printer, mivatx"]).vocabulary
    assert not vocabulary.vague[vocabulary.terms.index("printer")]


def test_the_name_of_a_quoted_writer_is_vague(learn):
    texts = [
        f"(Jon Livesey) writes:\n{body}" if row < 9 else body for row, body in enumerate(bodies(300, 30))
    ]
    vocabulary = learn(texts).vocabulary
    assert set(compress(vocabulary.terms, vocabulary.vague)) == {"jon", "livesey", "jon livesey"}
