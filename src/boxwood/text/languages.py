"""The languages that Boxwood knows, and what it knows of each."""
# ruff: noqa: SIM905 (long lists of words read best as text)

from functools import cache

from boxwood.errors import BoxwoodError, did_you_mean
from boxwood.text import english

NAMES = dict(
    entry.split(":")
    for entry in """
    en:English de:German fr:French es:Spanish it:Italian pt:Portuguese nl:Dutch ru:Russian zh:Chinese
    ja:Japanese ko:Korean th:Thai ar:Arabic hi:Hindi tr:Turkish pl:Polish sv:Swedish da:Danish no:Norwegian
    fi:Finnish cs:Czech el:Greek hu:Hungarian ro:Romanian id:Indonesian uk:Ukrainian vi:Vietnamese he:Hebrew
    fa:Persian bg:Bulgarian bn:Bengali ca:Catalan et:Estonian eu:Basque hr:Croatian hy:Armenian lt:Lithuanian
    lv:Latvian sk:Slovak sl:Slovenian ta:Tamil tl:Tagalog ur:Urdu
    """.split()
)

SCRIPTS = {
    "zh": "\u3400-\u9fff",
    "ja": "\u3040-\u30ff",
    "ko": "\uac00-\ud7af",
    "th": "\u0e00-\u0e7f",
    "he": "\u05d0-\u05ea",
    "hy": "\u0531-\u0587",
    "ta": "\u0b80-\u0bff",
}
"""Letters that give a language away."""

NEGATORS = {
    "en": "not no never cannot cant dont doesnt didnt isnt wasnt wont",
    "de": "nicht nie kein keine keinen keinem keiner",
    "fr": "pas jamais aucun aucune",
    "es": "no nunca",
    "it": "non mai",
    "pt": "não nao nunca",
    "nl": "niet geen nooit",
    "ru": "не нет",
    "uk": "не",
    "pl": "nie",
    "sv": "inte",
    "da": "ikke",
    "no": "ikke",
    "id": "tidak",
    "zh": "不 没 没有 无法 不能",
    "th": "ไม่",
}
TRAILING_NEGATORS = frozenset(["nicht", "nie", "pas", "jamais", "niet", "nooit", "inte", "ikke"])
"""Those that can follow their word, as in "funktioniert nicht"."""
TRANSPARENT = frozenset(
    """
    a an any at all be been being even ever longer much quite really so that too very yet always particularly
    mehr sehr so ganz immer wirklich de d du tout très toujours me se es está muy he ha è molto si é muito
    meer erg zo очень 很 太 是
    """.split()
)
"""Words that a negation passes through, as in "not at all helpful". It stops at "find" or "only"."""

CLOSINGS = frozenset(
    "regards sincerely cheers thanks grüße grüßen gruß cordialement saludos atentamente saluti groet".split()
)
"""Words that a signature follows."""
QUOTING = frozenset("writes wrote écrit escribió scritto escreveu пишет".split())
"""Words that stand between a writer's name and a colon."""

# The published stop lists hold these, though a text can be about them.
_CONTENT = {
    "de": "ehrlich ende ernst gott kurz mann mensch menschen mittel offen ordnung recht rechte schlecht "
    "startseite suche tag tage teil uhr zeit",
    "fr": "dos droite effet essai force mine mot naturel naturelle ouvert parole pièce retour sein sujet "
    "valeur état",
    "es": "acuerdo cuenta empleo horas largo lugar mal medio sal tarde tiempo trabajo trabajar valor verdad",
    "it": "anticipo attesa citta città consiglio cortesia forza gruppo male mondo nome paese piedi posto "
    "presa registrazione tempo titolo uomo vita",
    "pt": "apoio caminho conselho corrente custa desligado direita dúvida falta grupo local lugar mal nome "
    "número nível obra pessoas pontos povo relação sistema tarde tempo trabalhar trabalho valor viagem área",
    "ru": "вода война вопрос время глаз голова голос город дверь деньги дом дорога друг душа ждать жена "
    "женщина жизнь земля книга комната лицо мать машина место мир мира москва народ нога ночь окно отец "
    "плечо пол работа работать ребенок россия рука русский свет сила слово советский стол страна улица",
}
# They lack these greetings, particles and auxiliaries.
_MISSING = {
    "de": "bitte danke hallo leider geehrte geehrter damen herren herr frau freundlichen naja finde "
    "halt eigentlich",
    "fr": "bonjour madame monsieur qu",
    "es": "hola gracias favor",
    "it": "ciao buongiorno salve",
    "pt": "olá",
    "nl": "hallo graag bedankt",
    "uk": "а але без би бо був була були було бути вже ви від він вона вони все для до є же за і із його й "
    "коли ми може можна на не при про та так також те тому у це цей цього ця чи що щоб я як який які якщо",
    "zh": "中的 上的 下的 性 化",
    "ja": "とても まし ませ でし です ください てい しま っ って った かった どうか ありま あり 場合",
    "ko": "수 함 및 또는 모든 경우 있는 없는 있음 없음 않음 합니다 입니다 됩니다 있습니다 없습니다 "
    "않습니다 했습니다 않았습니다 너무 정말 있어요 없어요 같아요",
    "th": "สำหรับ ไม่มี คุณ ครับ ค่ะ คะ",
}


def codes(setting: str) -> list[str]:
    """The languages that a user named, such as "German", "pt-BR" or "de,en"."""
    known = {name.lower(): code for code, name in NAMES.items()} | {code: code for code in NAMES}
    named = [name.strip().lower().replace("_", "-").partition("-")[0] for name in setting.split(",")]
    for name in named:
        if name not in known:
            raise BoxwoodError(
                f"Boxwood does not know the language {name!r}.{did_you_mean(name, NAMES.values())} "
                f"It knows {', '.join(sorted(NAMES))}. For any other, leave the language out."
            )
    return list(dict.fromkeys(known[name] for name in named))


@cache
def stop_words(language: str) -> frozenset[str]:
    negators = NEGATORS.get(language, "").split()
    if language == "en":
        return english.GRAMMAR.union(english.FILLER, negators)
    import stopwordsiso

    listed = stopwordsiso.stopwords(language).union(negators, _MISSING.get(language, "").split())
    return frozenset(listed.difference(_CONTENT.get(language, "").split()))
