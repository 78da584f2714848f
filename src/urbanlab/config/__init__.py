"""The files of `conf/`, composed by Hydra, with defaults that are read from signatures."""

from urbanlab.config.nodes import choices, node

__all__ = ["choices", "node"]
