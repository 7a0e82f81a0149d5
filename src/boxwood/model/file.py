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
type Members = dict[str, Any]
"""A file's contents by name: each JSON document, and each folder as a mapping of its arrays."""


def save_model(model: Model, location: Location) -> None:
    # A bare ZipInfo has a fixed date, so one model is always the same bytes.
    with writing(location) as file, zipfile.ZipFile(file, "w") as archive:
        for name, document in _documents(model).items():
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), json.dumps(document))
        for name, array in _arrays(model).items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, np.ascontiguousarray(array), allow_pickle=False)


def _documents(model: Model) -> dict[str, Any]:
    encoder = model.encoder and {
        key: value for key, value in asdict(model.encoder).items() if key != "device"
    }
    return {
        "model": {
            "format": "boxwood",
            "version": FORMAT_VERSION,
            "engine": model.engine,
            "geometry": model.geometry.kind,
            "encoder": encoder,
            "own_weight": model.scorer.space.own_weight,
            "margin": model.scorer.margin,
            "accuracy": model.accuracy,
            "settings": dict(model.settings),
            "blank": model.tally.blank,
            "loss_curve": model.loss_curve,
        },
        "taxonomy": {"next_id": model.taxonomy.next_id, "topics": list(map(asdict, model.taxonomy))},
        "tokenizer": model.tokenizer.to_json(),
        "labels": {"labels": model.labels.to_json(), "non_answers": model.non_answers.to_json()},
    }


def _arrays(model: Model) -> dict[str, np.ndarray]:
    """Each array of the model's parts, under a name such as "scorer/targets"."""
    counts = model.tally.terms
    sparse = {"data": counts.data, "indices": counts.indices, "indptr": counts.indptr}
    folders = {
        "space": vars(model.scorer.space),
        "scorer": vars(model.scorer),
        "geometry": vars(model.geometry),
        "tally": {"documents": model.tally.documents, **sparse},
        "fingerprints": vars(model.fingerprints),
    }
    return {
        f"{folder}/{name}": value
        for folder, fields in folders.items()
        for name, value in fields.items()
        if isinstance(value, np.ndarray)
    }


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
    counts = csr_array((tally["data"], tally["indices"], tally["indptr"]), shape=scorer.weights.shape[::-1])
    return Model(
        engine=header["engine"],
        tokenizer=Tokenizer.from_json(members["tokenizer"]),
        taxonomy=taxonomy_in(archive),
        scorer=scorer,
        tally=Tally(tally["documents"], counts, header["blank"]),
        geometry=GEOMETRIES[header["geometry"]](**members["geometry"]),
        encoder=header["encoder"] and Encoder(**header["encoder"] | {"device": "cpu"}),
        settings=header["settings"],
        loss_curve=tuple(header["loss_curve"]),
        labels=Labels.from_json(members["labels"]["labels"]),
        non_answers=Labels.from_json(members["labels"]["non_answers"]),
        accuracy=header["accuracy"],
        fingerprints=Fingerprints(**members["fingerprints"]),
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
        "labels": dict.fromkeys(["labels", "non_answers"], Labels().to_json()),
        "fingerprints": {},
    }


def _checked(model: Model) -> Model:
    """A damaged file is refused here, before its indices can reach a compiled kernel."""
    scorer, ids, n_terms = model.scorer, set(model.taxonomy.ids), len(model.tokenizer.vocabulary)
    model.tally.terms.check_format()
    used = (set(scorer.targets.tolist()) - {UNFILED}) | model.labels.ids | model.non_answers.ids
    if not (
        n_terms == len(scorer.idf) == len(model.geometry.terms)
        and scorer.coefficients.shape == scorer.untaught.shape
        and scorer.coefficients.shape == (n_terms + scorer.space.dimensions + 1, len(scorer.targets))
        and len(scorer.targets) == len(model.tally.documents)
        and used <= ids <= set(model.geometry.ids)
    ):
        raise ValueError("its parts do not fit together")
    return model
