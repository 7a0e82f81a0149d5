"""The model file: a zip of JSON and NumPy arrays, with no pickle. `docs/model-file.md` describes it."""

import json
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from boxwood.encoders import Encoder
from boxwood.files import Location, writing
from boxwood.model.features import Space
from boxwood.model.fingerprints import Fingerprints
from boxwood.model.geometry import Boxes, Sphere
from boxwood.model.labels import Labels
from boxwood.model.model import Model
from boxwood.model.scorer import UNFILED, Scorer
from boxwood.model.tally import Tally
from boxwood.taxonomy.stored import FORMAT_VERSION, read_archive, taxonomy_in
from boxwood.text import Tokenizer

GEOMETRIES = {geometry.kind: geometry for geometry in (Boxes, Sphere)}
Members = dict[str, Any]
"""A file's contents by name: each JSON document, and each folder as a mapping of its arrays."""


def save_model(model: Model, location: Location) -> None:
    scorer, held = model.scorer, model.tally.terms
    documents = {
        "model": {
            "format": "boxwood",
            "version": FORMAT_VERSION,
            "engine": model.engine,
            "geometry": model.geometry.kind,
            "encoder": model.encoder and {k: v for k, v in asdict(model.encoder).items() if k != "device"},
            "own_weight": scorer.space.own_weight,
            "margin": scorer.margin,
            "accuracy": model.accuracy,
            "settings": dict(model.settings),
            "blank": model.tally.blank,
            "loss_curve": model.loss_curve,
        },
        "taxonomy": {"next_id": model.taxonomy.next_id, "topics": [asdict(t) for t in model.taxonomy]},
        "tokenizer": model.tokenizer.to_json(),
        "labels": {
            name: {
                "topics": dict(sorted(labels.topics.items())),
                "by_model": sorted(labels.by_model),
                "horizons": dict(sorted(labels.horizons.items())),
            }
            for name, labels in (("labels", model.labels), ("non_answers", model.non_answers))
        },
    }
    tally = {
        "documents": model.tally.documents,
        "data": held.data,
        "indices": held.indices,
        "indptr": held.indptr,
    }
    folders = {
        "space": vars(scorer.space),
        "scorer": vars(scorer),
        "geometry": vars(model.geometry),
        "tally": tally,
        "fingerprints": vars(model.fingerprints),
    }
    # A bare ZipInfo has a fixed date, so one model is always the same bytes.
    with writing(location) as file, zipfile.ZipFile(file, "w") as archive:
        for name, document in documents.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), json.dumps(document))
        for folder, members in folders.items():
            for name, array in members.items():
                if isinstance(array, np.ndarray):
                    with archive.open(
                        zipfile.ZipInfo(f"{folder}/{name}.npy"), "w", force_zip64=True
                    ) as member:
                        np.save(member, np.ascontiguousarray(array), allow_pickle=False)


def load_model(location: Location) -> Model:
    return read_archive(location, lambda archive, header: _checked(_read(archive, header)))


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> Model:
    members: Members = {"model": header}
    for path in archive.namelist():
        if path.endswith(".npy"):
            folder, _, name = path[:-4].partition("/")
            members.setdefault(folder, {})[name] = np.load(archive.open(path), allow_pickle=False)
        elif path in ("tokenizer.json", "labels.json"):
            members[path[:-5]] = json.loads(archive.read(path))
    if header["version"] == 1:
        members = _from_version_1(members)
    header, tally = members["model"], members["tally"]
    space = Space(**members["space"], own_weight=float(header["own_weight"]))
    scorer = Scorer(space, **members["scorer"], margin=header["margin"])
    held = csr_array((tally["data"], tally["indices"], tally["indptr"]), shape=scorer.weights.shape[::-1])
    labels = {
        name: Labels(
            {key: tuple(ids) for key, ids in saved["topics"].items()},
            frozenset(saved["by_model"]),
            saved.get("horizons", {}),
        )
        for name, saved in members["labels"].items()
    }
    return Model(
        engine=header["engine"],
        tokenizer=Tokenizer.from_json(members["tokenizer"]),
        taxonomy=taxonomy_in(archive),
        scorer=scorer,
        tally=Tally(tally["documents"], held, header["blank"]),
        geometry=GEOMETRIES[header["geometry"]](**members["geometry"]),
        encoder=header["encoder"] and Encoder(**header["encoder"] | {"device": "cpu"}),
        settings=header["settings"],
        loss_curve=tuple(header["loss_curve"]),
        labels=labels.get("labels", Labels()),
        non_answers=labels.get("non_answers", Labels()),
        accuracy=header["accuracy"],
        fingerprints=Fingerprints(**members.get("fingerprints", {})),
    )


def _from_version_1(members: Members) -> Members:
    """Version 1 had the corpus's own vectors or else plain embeddings, an encoder's name alone, and no labels."""
    header, old = members["model"], members["scorer"]
    space = {name: old[name] for name in ("idf", "projection") if name in old}
    if "vector_weights" in old and "projection" not in old:
        space["centre"] = np.zeros(len(old["vector_weights"]), np.float32)
    parts = [old[name] for name in ("weights", "vector_weights", "bias") if name in old]
    encoder = header["encoder"] and {"name": header["encoder"], "tokens": None}
    return members | {
        "model": header | {"encoder": encoder, "own_weight": 1, "margin": None, "accuracy": None},
        "space": space,
        "scorer": {"targets": old["targets"], "coefficients": np.vstack(parts, dtype=np.float32)},
        "labels": {},
    }


def _checked(model: Model) -> Model:
    scorer, ids, n_terms = model.scorer, set(model.taxonomy.ids), len(model.tokenizer.vocabulary)
    model.tally.terms.check_format()
    labelled = {
        id for labels in (model.labels, model.non_answers) for own in labels.topics.values() for id in own
    }
    if not (
        n_terms == len(scorer.idf) == len(model.geometry.terms)
        and scorer.coefficients.shape == scorer.untaught.shape
        and scorer.coefficients.shape == (n_terms + scorer.space.dimensions + 1, len(scorer.targets))
        and len(scorer.targets) == len(model.tally.documents)
        and (set(scorer.targets.tolist()) - {UNFILED}) | labelled <= ids <= set(model.geometry.ids)
    ):
        raise ValueError("its parts do not fit together")
    return model
