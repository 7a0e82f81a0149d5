import logging
import unicodedata

import pytest

from boxwood.errors import BoxwoodError

# A language's name, two sentences, some of their terms, and some words of theirs that are no terms.
SAMPLES = [
    (
        "English",
        "The delivery was very slow. I could not find the invoice in my account.",
        "delivery invoice",
        "the my",
    ),
    (
        "German",
        "Die Lieferung war sehr langsam. Ich habe die Rechnung für das Gerät verloren.",
        "lieferung gerät",
        "die für",
    ),
    (
        "French",
        "La livraison était très lente. Nous avons perdu la facture de l'appareil.",
        "livraison appareil",
        "la nous",
    ),
    (
        "Spanish",
        "La entrega fue muy lenta. Hemos perdido la factura de la cuenta y el trabajo.",
        "entrega cuenta",
        "muy el",
    ),
    (
        "Russian",
        "Доставка была очень медленной. Мы потеряли деньги и счёт за это.",
        "доставка деньги",
        "была мы",
    ),
    ("Chinese", "我们的订单已经取消了。这个电池的质量很差。", "订单 电池", "的 我们"),
    ("Japanese", "配送がとても遅いです。バッテリーの交換をお願いします。", "配送 バッテリー", "が です"),
    ("Thai", "การจัดส่งช้ามาก และราคาของสินค้าแพง น้ำไม่สะอาด", "ราคา น้ำ", "และ ของ"),
    ("Hindi", "डिलीवरी बहुत धीमी थी और किताब का मूल्य भी अधिक है।", "डिलीवरी किताब", "और का"),
    (
        "Korean",
        "배송이 너무 느립니다. 그리고 배송 배터리 교환을 원합니다. 배송",
        "배송 배터리",
        "그리고 배송이",
    ),
]


@pytest.mark.parametrize(("language", "text", "wanted", "unwanted"), SAMPLES, ids=[s[0] for s in SAMPLES])
def test_the_language_is_detected_and_named(learn, caplog, language, text, wanted, unwanted):
    with caplog.at_level(logging.INFO, "boxwood"):
        tokenizer = learn([text])
    assert caplog.messages == [f"Language: {language}."]
    assert set(wanted.split()) <= set(tokenizer.vocabulary.terms)
    assert set(unwanted.split()).isdisjoint(tokenizer.vocabulary.terms)
    word = wanted.split()[0]
    assert word in [text[start:end].lower()[: len(word)] for start, end, _ in tokenizer.spans(text)]


def test_a_mixed_corpus_has_no_function_words_of_any_language(learn):
    found = set(learn([text for _, text, _, _ in SAMPLES]).vocabulary.terms)
    for _, _, wanted, unwanted in SAMPLES:
        assert set(wanted.split()) <= found
        assert found.isdisjoint(unwanted.split())


def test_another_languages_stop_word_stays_where_it_is_a_word(learn):
    english = [f"The war was long, and the {noun} of it was great." for noun in ("cost", "toll", "fear")]
    assert "war" in learn([*english, SAMPLES[1][1]]).vocabulary.terms


def test_a_word_is_spared_only_in_its_own_language(learn):
    assert [len(learn(["sein"], language=language).vocabulary) for language in ("fr", "de")] == [1, 0]


def test_inflections_and_negations_follow_the_language(learn, terms):
    tokenizer = learn(["Rechnung", "Rechnung, Rechnungen", "App funktioniert nicht"], language="German")
    assert terms(tokenizer, "die Rechnungen") == ["rechnung"]
    assert terms(tokenizer, "hat nicht funktioniert") == ["funktioniert nicht"]


def test_a_long_chinese_name_finds_the_words_in_it(learn):
    tokenizer = learn(["畜牧业的发展与问题", "动物医学研究"], keep=["畜牧学、兽医学", "科学与技术"])
    assert tokenizer.lookup("与") == []
    assert [tokenizer.vocabulary.terms[id] for id in tokenizer.lookup("畜牧学、兽医学")] == ["畜牧", "医学"]


def test_composed_and_decomposed_letters_are_the_same(learn, terms):
    text = "Größe Café İstanbul 한국어 Việt"
    tokenizer = learn([text])
    assert terms(tokenizer, unicodedata.normalize("NFD", text)) == terms(tokenizer, text)
    assert terms(tokenizer, text) == ["größe", "café", "istanbul", "한국어", "việt"]


def test_a_language_can_be_named_in_several_ways(learn):
    assert [learn(["x"], language=name).stems.language for name in ("DE", "german", "pt_BR", "fr, en")] == [
        "de",
        "de",
        "pt",
        "fr",
    ]
    with pytest.raises(BoxwoodError, match="Did you mean 'German'"):
        learn(["x"], language="germna")
