"""Giving each distinct item of a few 64-bit words a number, for whole arrays of them at once."""

import numpy as np

from golrec import native
from golrec.util.arrays import Ints, Words

_RECENT_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Numbering:
    """Numbers go up in the order in which items are first seen. The blank item has 0."""

    def __init__(self, words: int) -> None:
        self.count = 1
        self.items = np.zeros((1, words), np.uint64)  # by number, with room to spare
        self._numbers = {bytes(8 * words): 0}
        self._recent = np.zeros(1 << _RECENT_BITS, np.int64)  # numbers, by a hash of their item
        self._slots = np.zeros(0, np.uint32)  # the C module's hash table

    def numbers(self, items: Words) -> Ints:
        """For items as [item, word]."""
        if (most := self.count + len(items)) > len(self.items):
            roomy = np.empty((2 * most, items.shape[1]), np.uint64)
            roomy[: self.count], self.items = self.items[: self.count], roomy
        if native.speedups:
            if 2 * most > len(self._slots):
                self._slots = np.zeros(1 << (4 * most).bit_length(), np.uint32)
                self._number_in_c(self.items[: self.count], known=0)
            return self._number_in_c(items, self.count)
        if items.shape[1] > 1:
            return self._number_one_by_one(items)
        places = (items.ravel() * _MIXER >> 64 - _RECENT_BITS).view(np.int64)
        numbers = self._recent.take(places)
        missed = (self.items.take(numbers) != items.ravel()).nonzero()[0]
        numbers[missed] = self._recent[places[missed]] = self._number_one_by_one(items[missed])
        return numbers

    def _number_in_c(self, items: Words, known: int) -> Ints:
        numbers, words = np.empty(len(items), np.int64), items.shape[1]
        self.count = native.speedups.number(self._slots, self.items, known, items, words, numbers)
        return numbers

    def _number_one_by_one(self, items: Words) -> Ints:
        known, keys = self._numbers, items.ravel().view(f"V{8 * items.shape[1]}").tolist()
        numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int64)
        self.items[numbers], self.count = items, len(known)
        return numbers
