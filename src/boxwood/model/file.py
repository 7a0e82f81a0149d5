"""The model file: a zip of JSON and NumPy arrays, with no pickle. `docs/model-file.md` describes it."""

import json
import zipfile
from dataclasses import asdict, fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from boxwood.encoders import Encoder
from boxwood.files import Location, writing
from boxwood.model.geometry import Boxes, Sphere
from boxwood.model.model import Model
from boxwood.model.scorer import UNFILED, Scorer
from boxwood.model.tally import Tally
from boxwood.taxonomy.stored import FORMAT_VERSION, read_archive, taxonomy_in
from boxwood.text import Tokenizer

GEOMETRIES = {geometry.kind: geometry for geometry in (Boxes, Sphere)}


def save_model(model: Model, location: Location) -> None:
    documents = {
        "model": {
            "format": "boxwood",
            "version": FORMAT_VERSION,
            "engine": model.engine,
            "geometry": model.geometry.kind,
            "encoder": model.encoder and model.encoder.name,
            "settings": dict(model.settings),
            "blank": model.tally.blank,
            "loss_curve": model.loss_curve,
        },
        "taxonomy": {"next_id": model.taxonomy.next_id, "topics": [asdict(t) for t in model.taxonomy]},
        "tokenizer": model.tokenizer.to_json(),
    }
    held = model.tally.terms
    arrays = {
        "scorer": {field.name: getattr(model.scorer, field.name) for field in fields(Scorer)},
        "geometry": {field.name: getattr(model.geometry, field.name) for field in fields(model.geometry)},
        "tally": {"documents": model.tally.documents, "data": held.data, "indices": held.indices},
    }
    arrays["tally"]["indptr"] = held.indptr
    # A bare ZipInfo has a fixed date, so one model is always the same bytes.
    with writing(location) as file, zipfile.ZipFile(file, "w") as archive:
        for name, document in documents.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), json.dumps(document))
        for folder, members in arrays.items():
            for name, array in members.items():
                if array is not None:
                    with archive.open(
                        zipfile.ZipInfo(f"{folder}/{name}.npy"), "w", force_zip64=True
                    ) as member:
                        np.save(member, array, allow_pickle=False)


def load_model(location: Location) -> Model:
    return read_archive(location, lambda archive, header: _checked(_read(archive, header)))


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> Model:
    def arrays(folder: str) -> dict[str, Any]:
        names = [name for name in archive.namelist() if name.startswith(folder) and name.endswith(".npy")]
        return {name[len(folder) : -4]: np.load(archive.open(name), allow_pickle=False) for name in names}

    scorer, tally = Scorer(**arrays("scorer/")), arrays("tally/")
    held = csr_array((tally["data"], tally["indices"], tally["indptr"]), shape=scorer.weights.shape[::-1])
    return Model(
        engine=header["engine"],
        tokenizer=Tokenizer.from_json(json.loads(archive.read("tokenizer.json"))),
        taxonomy=taxonomy_in(archive),
        scorer=scorer,
        tally=Tally(tally["documents"], held, header["blank"]),
        geometry=GEOMETRIES[header["geometry"]](**arrays("geometry/")),
        encoder=header["encoder"] and Encoder(header["encoder"]),
        settings=header["settings"],
        loss_curve=tuple(header["loss_curve"]),
    )


def _checked(model: Model) -> Model:
    scorer, n_terms = model.scorer, len(model.tokenizer.vocabulary)
    model.tally.terms.check_format()
    if not (
        n_terms == len(scorer.idf) == len(scorer.weights) == len(model.geometry.terms)
        and len(scorer.targets) == len(scorer.bias) == len(model.tally.documents) == scorer.weights.shape[1]
        and set(scorer.targets.tolist()) - {UNFILED} <= set(model.taxonomy.ids) <= set(model.geometry.ids)
    ):
        raise ValueError("its parts do not fit together")
    return model
