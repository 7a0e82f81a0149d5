"""Questions put to a fitted model: labels, counts and look-ups."""
