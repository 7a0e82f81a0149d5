"""Letters come back as they were written, or the file is refused with the option that settles it."""

import pytest

from boxwood.corpus import decoding, open_corpus
from boxwood.errors import BoxwoodError

WESTERN = ["I don’t like it", "café", "Mr Müller was rude", "£5 is too much", "Très déçu\xa0!", "São Paulo"]
OTHERS = {
    "cp1250": "Przesyłka nie dotarła na czas, a obsługa była niemiła",
    "cp1251": "Посылка пришла слишком поздно и была разбита",
    "cp1253": "Το δέμα έφτασε πολύ αργά και ήταν σπασμένο",
    "cp932": "荷物の到着がとても遅く、壊れていました。",
    "gb18030": "包裹来得太晚了，而且已经损坏，客服没有回应",
}


@pytest.mark.parametrize(("encoding", "text"), [*(("cp1252", text) for text in WESTERN), *OTHERS.items()])
def test_a_short_document(save, read, encoding, text):
    assert read(save("letter.md", text.encode(encoding)))["text"].to_list() == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("start", ["a\x7fb", "\x1b[0m", "a\x00b", "\x1a"])
def test_a_control_byte_and_a_late_accent(save, read, monkeypatch, start, encoding):
    monkeypatch.setattr(decoding, "_BLOCK", 1_000)
    texts = [start, *["plain words"] * 2_000, "at the café"]
    assert read(save("late.txt", "\n".join(texts).encode(encoding)))["text"].to_list() == texts


@pytest.mark.parametrize("stray", [b"cut \xe2\x80", b"M\xfcller"])
@pytest.mark.parametrize("text", ["at the café", "it’s late", *OTHERS.values()])
def test_a_stray_byte_garbles_no_other_row(save, read, caplog, text, stray):
    file = save("mixed.csv", f"text\n{text}\n{text}\n".encode() + stray + b"\n")
    with pytest.raises(BoxwoodError, match="--encoding utf-8"):
        open_corpus(file)
    *clean, damaged = read(file, encoding="UTF8")["text"]
    assert clean == [text] * 2
    assert "\ufffd" in damaged
    assert "are not UTF8" in caplog.text


def test_a_mixed_document_is_refused_and_not_left_blank(save):
    with pytest.raises(BoxwoodError, match="--encoding"):
        open_corpus(save("letter.md", "it’s at the café, Mr ".encode() + b"M\xfcller"))


def test_text_that_arrives_garbled_keeps_its_cell(save, read):
    assert read(save("garbled.csv", "text\nitâ€™s broken\n"))["text"].to_list() == ["itâ€™s broken"]


def test_an_encoding_can_be_given(save, read):
    file = save("mac.csv", "text\ncafé\n".encode("mac-roman"))
    assert read(file, encoding="mac-roman")["text"].to_list() == ["café"]
    for unknown in ("klingon", "base64"):
        with pytest.raises(BoxwoodError, match="--encoding takes a name"):
            open_corpus(file, encoding=unknown)
