"""Compiled building blocks that both engines train with."""
