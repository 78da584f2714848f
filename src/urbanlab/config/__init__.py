"""The files of `conf/`, composed by Hydra, with defaults that are read from signatures."""

from urbanlab.config.nodes import choices, node
from urbanlab.config.text import literal

__all__ = ["choices", "literal", "node"]
