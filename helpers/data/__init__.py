"""The bundled data sets. SOURCES.md, beside this file, gives their credits and terms."""

from helpers.data.bundled import load, names

__all__ = ["load", "names"]
