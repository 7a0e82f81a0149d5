"""Writing an ONNX model. The `onnx` package would add half a second to every command, to do only this.

Messages are dictionaries from the field numbers of `onnx.proto` to numbers, text, messages or lists of them.
"""

from typing import Any

import numpy as np

IR_VERSION, OPERATOR_SETS = 10, {"": 23, "com.microsoft": 1}
ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
FLOAT_ATTRIBUTE, INT_ATTRIBUTE = 1, 2


class Graph:
    """Operators from one array of floats, `INPUT`, to another. A value is known by its name."""

    INPUT = "input"

    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def apply(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: float) -> str:
        """Add an operator, such as `Add` or `com.microsoft.Gelu`, and name its result. Arrays are constants."""
        domain, _, kind = operator.rpartition(".")
        names = [given if isinstance(given, str) else self._constant(np.asarray(given)) for given in inputs]
        settings = [
            {1: name, 2: value, 20: FLOAT_ATTRIBUTE}
            if isinstance(value, float)
            else {1: name, 3: value, 20: INT_ATTRIBUTE}
            for name, value in attributes.items()
        ]
        result = f"{kind}{len(self._nodes)}"
        self._nodes.append(_message({1: names, 2: result, 4: kind, 5: settings, 7: domain}))
        return result

    def model(self, output: str) -> bytes:
        given, result = ({1: name, 2: {1: {1: ELEMENT_TYPES["float32"]}}} for name in (self.INPUT, output))
        graph = {1: self._nodes, 2: "graph", 5: self._constants, 11: given, 12: result}
        sets = [{1: domain, 2: version} for domain, version in OPERATOR_SETS.items()]
        return _message({1: IR_VERSION, 7: graph, 8: sets})

    def _constant(self, array: np.ndarray) -> str:
        name, kind = f"constant{len(self._constants)}", ELEMENT_TYPES[array.dtype.name]
        self._constants.append(_message({1: list(array.shape), 2: kind, 8: name, 9: array.tobytes()}))
        return name


def _message(fields: dict[int, Any]) -> bytes:
    """Protocol Buffers' wire format: for each value, its field's number and its kind, and then itself."""
    parts = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value % 2**64)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), np.float32(value).tobytes()]
            else:
                data = value.encode() if isinstance(value, str) else value
                data = _message(data) if isinstance(data, dict) else data
                parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    """Seven bits to a byte, lowest first. The eighth says that more follow."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
