"""Exchanges an invoice with the tests of package values.

Usage: values.py msgpack|cbor

Reads Kiln's invoice from standard input, and fails unless Python's own types take its members.
Then writes the invoice as Python encodes those types.
"""

import sys
from decimal import Decimal
from ipaddress import ip_address
from uuid import UUID

import cbor2
import msgpack

NATIVE: dict[str, object] = {
    "id": UUID("f47ac10b-58cc-4372-a567-0e02b2c3d479"),
    "total": Decimal("273.15"),
    "discount": Decimal("-0.05"),
    "client": ip_address("2001:db8::1"),
}
PLAIN: dict[str, object] = {"payer": None, "note": "", "memory": "512Mi", "extra": {"lines": [1, 2.5, None]}}


def main() -> None:
    is_cbor = sys.argv[1] == "cbor"
    data = sys.stdin.buffer.read()
    got = cbor2.loads(data) if is_cbor else msgpack.unpackb(data)
    want = {key: str(value) for key, value in NATIVE.items()} | PLAIN
    if got != want:
        sys.exit(f"got {got!r}\nwant {want!r}")
    invoice = NATIVE | PLAIN
    sys.stdout.buffer.write(cbor2.dumps(invoice) if is_cbor else msgpack.packb(invoice, default=str))


if __name__ == "__main__":
    main()
