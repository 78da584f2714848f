"""What a model must know of its data to be built."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataSpec:
    features: int
    """Width of `Batch.features`."""
    rows: int
    """Number of training rows."""
    classes: tuple[str, ...] = ()
    """The user's labels, lowest level first. Empty where there is no target."""
    class_counts: tuple[int, ...] = ()
    """Training rows in each class."""
    ordered: bool = False
    sublevels: int = 1
    """Steps within each level, where the number behind the levels is known."""
    themes: tuple[int, ...] = ()
    """Each feature's theme, where themes are given."""
    image_shape: tuple[int, ...] = ()
    """Channels, height and width of `Batch.image`, where there is one."""
