import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxwood.text.masking import mask, mask_with_spans

ADDRESSES = [
    "jane.doe@example.org",
    "O'Neil+shop@mail.example.co.uk",
    "jörg_müller@büro.example",
    "5550199@example.org",
    "jane%40example.org",
    "jane [at] example.org",
]
NUMBERS = [
    "+44 20 7946 0958",
    "+44 (0)20 7946\xa00958",
    "(202) 555-0199",
    "(+1) 202.555.0199",
    "1.202.555.0199",
    "555-0199",
    "2025550199",
    "06.12.34.56.78",
    "030 / 1234567",
    "612 345 678",
    "０３－１２３４－５６７８",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "3782 822463 10005",
]


@pytest.mark.parametrize(
    "form", ["Try {}.", "({})", "<{}>, since 2019", "请联系{}谢谢", "2024-03-07 {}", "to:{}\n1"]
)
def test_contacts_are_masked_and_nothing_else(form):
    assert {mask(form.format(address)) for address in ADDRESSES} == {form.format("[e-mail]")}
    assert {mask(form.format(number)) for number in NUMBERS} == {form.format("[number]")}


def test_dates_amounts_and_handles_stay():
    text = (
        "@airline on 2024-03-07 10:30, 7/3/2024 and 07.03.24 10:30, in 2019-2023, flight 1234 cost $1234567.50, "
        "1,250,000 or 1.250.000 or 25 000 000; 3.1415926 @ 5.30pm. Version 10.15.7 meet@noon"
    )
    assert mask(text) == text


def test_long_runs_are_no_trap():
    for text in ("a" * 100_000, "a." * 50_000, "a@" * 50_000, "a%40" * 25_000):
        assert mask(text) == text


@given(st.lists(st.sampled_from(["late", "parcel", "é", *ADDRESSES, *NUMBERS]), max_size=8))
def test_spans_follow_their_words(words):
    starts = [sum(len(word) + 2 for word in words[:n]) for n in range(len(words))]
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=True)]
    text, moved = mask_with_spans(", ".join(words), spans)
    assert [text[start:end] for start, end in moved] == [word for word in words if word.isalpha()]


def test_a_span_is_cut_at_a_contact_and_keeps_one_inside_it():
    text, spans = mask_with_spans("ring 555-0199 today", [(0, 8), (9, 19), (0, 19), (6, 8)])
    assert [text[start:end] for start, end in spans] == ["ring ", " today", "ring [number] today"]
