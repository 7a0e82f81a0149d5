"""What was learned from one corpus about turning any text into terms."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from boxwood.arrays import Ints
from boxwood.parallel import imap
from boxwood.text import ragged
from boxwood.text.boilerplate import Boilerplate
from boxwood.text.cleaning import fold, locate, repaired
from boxwood.text.content import Content, content_of, roles_of
from boxwood.text.documents import Documents
from boxwood.text.phrases import Runs, pack
from boxwood.text.reading import as_words, read
from boxwood.text.settings import TextSettings
from boxwood.text.stems import Stems
from boxwood.text.vocabulary import Vocabulary
from boxwood.text.words import Words


def token_spellings(name: str) -> list[str]:
    """How a name might be written as one token, in texts that a user has tokenized."""
    return [spelling for words in (name, name.lower()) for spelling in (words, "_".join(words.split()))]


@dataclass(frozen=True, eq=False, repr=False)
class Tokenizer:
    settings: TextSettings
    vocabulary: Vocabulary
    stems: Stems
    word_ids: dict[str, int]
    """The term of each stem."""
    boilerplate: Boilerplate
    longest: int | None = None
    """Only the tokenizer of a version 1 model has this, and so still gives the terms that it was trained on.

    It abridges a text to so many characters, repairs no garbled text, and knows fewer non-answers.
    """

    def encode(self, texts: pl.Series) -> Documents:
        """Each text's terms, which do not depend on the other texts."""
        content = self.content(read(texts, self.settings.tokenized, self.longest))
        return self.documents(content.runs(self.word_ids))

    def lookup(self, phrase: str) -> list[int]:
        """The terms in a name or a seed: its words, each phrase after its last word."""
        if phrase not in self._looked_up:
            self._looked_up[phrase] = self._lookup(phrase)
        return list(self._looked_up[phrase])

    @cached_property
    def _looked_up(self) -> dict[str, list[int]]:
        return {}

    def _lookup(self, phrase: str) -> list[int]:
        if self.settings.tokenized and (whole := [t for t in token_spellings(phrase) if t in self.word_ids]):
            return [self.word_ids[whole[0]]]
        content = self.content([as_words([phrase], self.settings.tokenized)])
        return self.documents(content.runs(self.word_ids)).terms.tolist()

    def spans(self, text: str) -> list[tuple[int, int, int]]:
        """For highlighting: the start, end and id of each term in a text."""
        return self.spans_of([text])[0]

    def spans_of(self, texts: Sequence[str]) -> list[list[tuple[int, int, int]]]:
        """The `spans` of several texts, which are read much faster together."""
        if not texts:
            return []
        readable = texts if self.longest or self.settings.tokenized else list(map(repaired, texts))
        content = self.content([as_words(readable, self.settings.tokenized)])
        (runs,) = content.runs(self.word_ids)
        forms = [fold(content.forms[code]).split(" ") for code in runs.words.codes.tolist()]
        plain = [next((word for word in form if word not in self.stems.negators), form[0]) for form in forms]
        documents, found = self.documents([runs]), []
        for row, text in enumerate(texts):
            places, spans, seen = locate(text, plain[slice(*runs.words.offsets[row : row + 2])]), [], 0
            for term in documents.terms[slice(*documents.offsets[row : row + 2])].tolist():
                size = len(self.vocabulary.parts[term])
                seen += size == 1
                if (first := places[seen - size]) and (last := places[seen - 1]):
                    spans.append((first[0], last[1], term))
            found.append(spans)
        return found

    def content(self, blocks: Sequence[Words]) -> Content:
        stems = self.stems.of(blocks[0].forms)
        return content_of(blocks, stems, roles_of(blocks[0], stems), self.boilerplate, self.stems.negators)

    def documents(self, blocks: Iterable[Runs]) -> Documents:
        lookup, phrase_ids = self._phrases

        def with_phrases(runs: Runs) -> Documents:
            at, which = lookup.find(runs.keys)
            ends, offsets = runs.ends[at], runs.words.offsets
            terms = np.insert(runs.ids, ends + 1, phrase_ids[which]) if len(at) else runs.ids
            return Documents(terms, offsets + np.sort(ends).searchsorted(offsets), len(self.vocabulary))

        return Documents.joined(list(imap(with_phrases, blocks)))

    @cached_property
    def _phrases(self) -> tuple[ragged.Lookup, Ints]:
        ids = [term for term, parts in enumerate(self.vocabulary.parts) if len(parts) > 1]
        keys = [pack(self.vocabulary.parts[term]) for term in ids]
        return ragged.Lookup(np.array(keys, np.int64)), np.array(ids, np.int32)

    def to_json(self) -> dict[str, Any]:
        vocabulary, stem_of = self.vocabulary, {term: stem for stem, term in self.word_ids.items()}
        return {
            "settings": asdict(self.settings),
            "terms": vocabulary.terms,
            "made_of": [stem_of.get(term) or list(parts) for term, parts in enumerate(vocabulary.parts)],
            "frequency": vocabulary.frequency.tolist(),
            "documents": vocabulary.documents,
            "bylines": sorted(vocabulary.bylines),
            "language": self.stems.language,
            "exceptions": self.stems.exceptions,
            "negators": sorted(self.stems.negators),
            "boilerplate": self.boilerplate.hashes.astype("<u8").tobytes().hex(),
            "longest": self.longest,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Tokenizer:
        made_of = saved["made_of"]
        parts = [(term,) if isinstance(made, str) else tuple(made) for term, made in enumerate(made_of)]
        frequency = np.array(saved["frequency"], np.int64)
        stems = Stems(saved["language"], saved["exceptions"], frozenset(saved["negators"]))
        word_ids = {made: term for term, made in enumerate(made_of) if isinstance(made, str)}
        if saved["longest"]:
            stems = stems.as_when_saved({saved["terms"][term]: stem for stem, term in word_ids.items()})
        return cls(
            TextSettings(**saved["settings"] | {"stop_words": tuple(saved["settings"]["stop_words"])}),
            Vocabulary(saved["terms"], parts, frequency, saved["documents"], frozenset(saved["bylines"])),
            stems,
            word_ids,
            Boilerplate(np.frombuffer(bytes.fromhex(saved["boilerplate"]), "<u8")),
            saved["longest"],
        )
