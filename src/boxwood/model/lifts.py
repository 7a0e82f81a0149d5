"""What the tally alone says of each term: a naive Bayes view of the topics, whichever engine made them."""

import numpy as np

from boxwood.arrays import Floats
from boxwood.model.tally import Tally


def log_lifts(tally: Tally, background: float, held_out: int = 0) -> Floats:
    """Terms × outputs: the log of how much likelier a term is in an output's documents than in all.

    The share `background` of every output's terms is taken to be the corpus's at large. With `held_out=1`
    it is the lift that one of the counted documents would see if it had not been counted.
    """
    held = tally.terms.T.astype(np.float32).toarray()
    overall = np.maximum(1 - held_out + held.sum(axis=1, keepdims=True), 1) / max(held.sum(), 1)
    own = np.maximum(held - held_out, 0) / np.maximum(held.sum(axis=0), 1)
    return np.log(background + (1 - background) * own / overall)
