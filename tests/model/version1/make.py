"""Writes the files beside it. Run it with the first release, commit 38b2d9f, and from this folder."""

import json
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

SUBJECTS = {
    "pets": "pets cat dog hamster kitten puppy leash kennel",
    "farm": "farm cow sheep goat barn tractor pasture hay",
    "tennis": "tennis racket serve volley deuce backhand umpire baseline",
    "baking": "baking flour yeast oven dough butter pastry crust",
    "birds": "birds parrot feather beak canary perch finch nest",
}
TREE = {"animals": ["pets", "farm"], "tennis": [], "baking": []}
ODD = [
    "Did not answer",
    "n/a",
    "",
    "unheard words",
    "cat racket",
    "flour cow dog",
    "cow " * 6000 + "racket " * 9000,
]


def texts(subjects, seed):
    rng = np.random.default_rng(seed)
    return [" ".join(rng.choice(SUBJECTS[subject].split(), 5)) for subject in subjects * 40]


def write_encoder(folder):
    """A tiny sentence-transformers model, in which each subject's words lie together."""
    import sentence_transformers as library

    words = " ".join(SUBJECTS.values()).split()
    tokenizer = Tokenizer(
        models.WordLevel({word: at for at, word in enumerate([*words, "?"])}, unk_token="?")
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.eye(8)[np.arange(len(words) + 1) // 8] + 0.2 * np.sin(np.arange(8 * len(words) + 8)).reshape(
        -1, 8
    )
    module = library.sentence_transformer.modules.StaticEmbedding(tokenizer, weights.astype(np.float32))
    library.SentenceTransformer(modules=[module]).save(str(folder), create_model_card=False)


if __name__ == "__main__":
    import shutil
    import zipfile

    import boxwood

    known, labels = texts(list(SUBJECTS)[:4], 0), {}
    write_encoder("encoder")
    for name, estimator in {
        "discovered": boxwood.BoxTM(levels=[2, 4]),
        "mined": boxwood.JoSH(TREE),
        "encoded": boxwood.JoSH(TREE, encoder="encoder"),
    }.items():
        estimator.fit(known).save("made.zip")
        # The encoder's folder is recorded by its whole path, which would be this machine's.
        with zipfile.ZipFile("made.zip") as made, zipfile.ZipFile(f"{name}.zip", "w") as kept:
            for member in made.infolist():
                kept.writestr(
                    member, made.read(member).replace(str(Path("encoder").resolve()).encode(), b"encoder")
                )
        found = estimator.classify([*texts(list(SUBJECTS), 1)[:20], *ODD])
        labels[name] = found.select("path", "confidence").rows()
    Path("labels.json").write_text(json.dumps(labels) + "\n")
    Path("made.zip").unlink()
    shutil.rmtree("encoder")
