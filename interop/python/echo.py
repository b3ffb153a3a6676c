"""Decodes messages, and answers each with a description and a new encoding.

Usage: echo.py msgpack|cbor

Each line of input is a message in hex. Each line of output is that value as
Python encodes it, in hex, then a space and the value as describe_test.go renders it.
"""

import math
import struct
import sys
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta, timezone

import cbor2
import msgpack

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
SECOND = timedelta(seconds=1)

FORMATS: dict[str, tuple[Callable[[bytes], object], Callable[[object], bytes]]] = {
    "msgpack": (lambda data: msgpack.unpackb(data, strict_map_key=False), msgpack.packb),
    "cbor": (cbor2.loads, cbor2.dumps),
}


def describe(value: object) -> str:
    match value:
        case None:
            return "nil"
        case bool() | int():
            return str(value).lower()
        case float():
            return "nan" if math.isnan(value) else f"float({struct.pack('>d', value).hex()})"
        case str() if value.isascii() and value.isprintable() and '"' not in value:
            return f'"{value}"'
        case str():
            return f"text({value.encode().hex()})"
        case bytes():
            return f"bytes({value.hex()})"
        case list():
            return "[" + " ".join(map(describe, value)) + "]"
        case Mapping():
            return "{" + " ".join(sorted(f"{describe(k)}:{describe(v)}" for k, v in value.items())) + "}"
        case msgpack.Timestamp():
            return f"time({value.seconds} {value.nanoseconds} 0)"
        case datetime():
            offset = value.utcoffset() or timedelta()
            return f"time({(value - EPOCH) // SECOND} {value.microsecond * 1000} {offset // SECOND})"
        case msgpack.ExtType():
            return f"extension({value.code} {describe(value.data)})"
        case cbor2.CBORTag():
            return f"extension({value.tag} {describe(value.value)})"
    raise TypeError(f"cannot describe {value!r}")


def main() -> None:
    decode, encode = FORMATS[sys.argv[1]]
    for line in sys.stdin:
        value = decode(bytes.fromhex(line))
        print(encode(value).hex(), describe(value))


if __name__ == "__main__":
    main()
