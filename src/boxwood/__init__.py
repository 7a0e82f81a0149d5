"""Turn a pile of texts into a tree of topics, and file each text in it."""
