"""Which words count, and which of them are forms of one word."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import Stemmer

from boxwood.text import english
from boxwood.text.detection import homes
from boxwood.text.languages import CLOSINGS, NAMES, NEGATORS, stop_words
from boxwood.text.words import Words

SNOWBALL = {code: name.lower() for code, name in NAMES.items() if name.lower() in Stemmer.algorithms()}
KOREAN_PARTICLE = "(?<=..)(?:에서|으로|에게|[은는이가에의도로과와])$|(?<=.)[을를]$"


def _stemmer(language: str | None) -> Callable[[Sequence[str]], list[str]]:
    if language in SNOWBALL:
        # A stemmer cannot be shared between threads, and without a cache it is cheap to make.
        return Stemmer.Stemmer(SNOWBALL[language], 0).stemWords
    if language == "ko":
        return lambda forms: list(map(partial(re.compile(KOREAN_PARTICLE).sub, ""), forms))
    return list


@dataclass(frozen=True)
class Stems:
    language: str | None
    """Whose stemmer to use. None takes every word as it is."""
    exceptions: dict[str, str]
    """Stop words, whose stem is "", irregular forms, and the words of the corpus's other languages."""
    negators: frozenset[str] = frozenset()
    is_stemmed: bool = True
    """False where the model was made before Snowball had its language."""

    def of(self, forms: Sequence[str]) -> list[str]:
        return list(map(self.exceptions.get, forms, self._usual(forms), strict=True))

    def _usual(self, forms: Sequence[str]) -> list[str]:
        return _stemmer(self.language if self.is_stemmed else None)(forms)

    def as_when_saved(self, saved: Mapping[str, str]) -> Stems:
        """The rules that gave these words these stems, in a file that may be from an older PyStemmer.

        A language may have had no stemmer then, and a word that was stemmed otherwise becomes an exception.
        """
        words = {
            form: stem
            for form, stem in saved.items()
            if " " not in form and " " not in stem and form not in self.exceptions
        }
        changed = {
            form: stem
            for (form, stem), now in zip(words.items(), self.of(list(words)), strict=True)
            if stem != now
        }
        if changed and all(form == stem for form, stem in words.items()):
            return replace(self, is_stemmed=False)
        return replace(self, exceptions=self.exceptions | changed)

    @classmethod
    def for_language(cls, language: str, short: bool) -> Stems:
        stopped = stop_words(language) | CLOSINGS
        if language != "en":
            exceptions = {}
        else:
            exceptions = english.exceptions(_stemmer("en"))
            stopped -= english.TELLING if short else set()
        negators = frozenset(NEGATORS.get(language, "").split())
        return cls(language, exceptions | dict.fromkeys(sorted(stopped), ""), negators)

    @classmethod
    def for_corpus(cls, blocks: Sequence[Words], languages: Sequence[str], short: bool) -> Stems:
        """Each word by the rules of the language that uses it most. A new word goes by the first's."""
        main = cls.for_language(languages[0], short)
        if len(languages) == 1:
            return main
        home, exceptions, negators = homes(blocks, languages), main.exceptions, main.negators
        for place, language in enumerate(languages[1:], 1):
            own, forms = cls.for_language(language, short), list(compress(blocks[0].forms, home == place))
            exceptions.update(zip(forms, own.of(forms), strict=True))
            negators |= own.negators.intersection(forms)
        return cls(main.language, exceptions, negators)

    def under(self, old: Stems, known: Collection[str]) -> Stems:
        """These rules, except that older ones hold, and so does any word that has a `known` stem by those."""
        old_stems = zip(self.exceptions.items(), old.of(list(self.exceptions)), strict=True)
        new = {form: stem for (form, stem), old_stem in old_stems if old_stem not in known}
        return replace(
            old,
            language=self.language,
            exceptions=new | old.exceptions,
            negators=self.negators | old.negators,
        )

    def counting(self, forms: Collection[str]) -> Stems:
        """The rules with none of these forms as a stop word."""
        return replace(self, exceptions={f: s for f, s in self.exceptions.items() if s or f not in forms})

    def reduced_to(self, known: Collection[str]) -> Stems:
        """The rules without the exceptions that bear on no `known` stem, which would give away rare words."""
        usual = zip(self.exceptions.items(), self._usual(list(self.exceptions)), strict=True)
        needed = {
            form: stem
            for (form, stem), usual_stem in usual
            if stem != usual_stem and (not stem or stem in known or usual_stem in known)
        }
        return replace(self, exceptions=needed)
