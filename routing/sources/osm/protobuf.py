"""Protocol Buffers, a column at a time. A Python object per node would take ten times as long."""

from typing import NamedTuple

import numpy as np

from routing.support.arrays import Ints
from routing.support.compiled import inlined, kernel, u64

_VARINT, _EIGHT_BYTES, _SPAN, _FOUR_BYTES = 0, 1, 2, 5


class Messages(NamedTuple):
    """Several messages of one type, with a row for each of their fields. Damage is a ValueError."""

    codes: Ints
    size: int
    fields: Ints  # [row, (message, field's number, start, end)]

    @classmethod
    def of(cls, content: bytes) -> "Messages":
        codes = np.frombuffer(content, np.uint8)
        return cls(codes, 1, _fields(codes, np.array([[0, 0, 0, len(codes)]])))

    def spans(self, number: int) -> Ints:
        return self.fields.compress(self.fields[:, 1] == number, axis=0)

    def content(self, number: int) -> list[bytes]:
        return [self.codes[start:end].tobytes() for *_, start, end in self.spans(number).tolist()]

    def each(self, number: int) -> list["Messages"]:
        """The messages in a field, one by one."""
        return [
            Messages(self.codes, 1, _fields(self.codes, span[None] * [0, 1, 1, 1]))
            for span in self.spans(number)
        ]

    def inner(self, number: int) -> "Messages":
        """The messages in a repeated field, all together."""
        spans = self.spans(number)
        spans[:, 0] = np.arange(len(spans))
        return Messages(self.codes, len(spans), _fields(self.codes, spans))

    def part(self, number: int) -> "Messages":
        """The message that each of these has in a field."""
        return Messages(self.codes, self.size, _fields(self.codes, self.spans(number)))

    def lists(self, number: int, differences: bool = False) -> tuple[Ints, Ints]:
        """Where each message's numbers start, and all of them. `differences` are signed."""
        return _numbers(self.codes, self.fields, number, self.size, differences)

    def one(self, number: int, default: int = 0, signed: bool = False) -> Ints:
        """A number for each message."""
        first, numbers = self.lists(number, signed)
        return np.where(first[1:] > first[:-1], np.append(numbers, 0)[first[:-1]], default)


@inlined
def _varint(codes: Ints, at: int, end: int) -> tuple[int, int]:
    """The number, and where it ends, which is past `end` if it is cut off."""
    number, shift = u64(0), u64(0)
    while at < end and shift < 70:
        code = codes[u64(at)]
        number |= u64(code & 127) << shift
        at, shift = at + 1, shift + u64(7)
        if code < 128:
            return np.int64(number), at  # type: ignore[return-value]
    return 0, end + 1


@kernel
def _fields(codes: Ints, spans: Ints) -> Ints:
    fields, size = np.empty((8 * len(spans) + 8, 4), np.int64), 0
    for span in range(len(spans)):
        at, end = spans[span, 2], spans[span, 3]
        while at < end:
            key, start = _varint(codes, at, end)
            number, at = _varint(codes, start, end)
            if key & 7 == _SPAN and 0 <= number <= end:
                start, at = at, at + number
            elif key & 7 != _VARINT:
                at = start + (
                    8 if key & 7 == _EIGHT_BYTES else 4 if key & 7 == _FOUR_BYTES else end
                )
            if at > end:
                raise ValueError("a field runs past the end of its message")
            if size == len(fields):
                fields = np.concatenate((fields, fields))
            fields[size, 0], fields[size, 1], fields[size, 2], fields[size, 3] = (
                spans[span, 0],
                key >> 3,
                start,
                at,
            )
            size += 1
    return fields[:size]


@kernel
def _numbers(
    codes: Ints, fields: Ints, wanted: int, messages: int, differences: bool
) -> tuple[Ints, Ints]:
    first = np.zeros(messages + 1, np.int64)
    for row in range(len(fields)):
        if fields[row, 1] == wanted:
            count = 0
            for at in range(u64(fields[row, 2]), u64(fields[row, 3])):
                count += codes[at] < 128
            first[fields[row, 0] + 1] += count
    first = np.cumsum(first)
    numbers, size = np.empty(first[-1], np.int64), 0
    for row in range(len(fields)):
        at, end = fields[row, 2], fields[row, 3]
        total = numbers[size - 1] if size > first[fields[row, 0]] else 0
        while fields[row, 1] == wanted and at < end:
            number, at = _varint(codes, at, end)
            if at > end:
                raise ValueError("a number is cut off")
            total += np.int64(u64(number) >> u64(1)) ^ -(number & 1)
            numbers[u64(size)] = total if differences else number
            size += 1
    return first, numbers
