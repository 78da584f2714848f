"""Random draws without torch that equal torch's for the same seed, since both use the Mersenne Twister."""

import numpy as np

_AT_ONCE = 500


class Twister:
    def __init__(self, seed: int) -> None:
        self._state = np.random.RandomState(seed % 2**32)

    def uniform(self, bound: float, *shape: int) -> np.ndarray:
        """Between -bound and bound, as `Tensor.uniform_`."""
        return ((self._words(*shape) % 2**24 / 2**23 - 1) * bound).astype(np.float32)

    def integers(self, high: int, count: int) -> np.ndarray:
        """As `torch.randint`."""
        return self._words(count) % high

    def permutations(self, length: int, count: int, first: int) -> np.ndarray:
        """The `first` entries of each of `count` calls of `torch.randperm(length)`."""
        blocks = [min(_AT_ONCE, count - start) for start in range(0, count, _AT_ONCE)]
        return np.vstack([self._shuffled(length, block, first) for block in blocks])

    def _shuffled(self, length: int, count: int, first: int) -> np.ndarray:
        words, orders = self._words(count, length - 1), np.tile(np.arange(length), (count, 1))
        each = np.arange(count)
        for place in range(min(first, length - 1)):
            other = place + words[:, place] % (length - place)
            orders[each, place], orders[each, other] = orders[each, other], orders[each, place]
        return orders[:, :first].copy()

    def _words(self, *shape: int) -> np.ndarray:
        return self._state.randint(2**32, size=shape, dtype=np.uint32)
