"""Calls the server at the given address, and prints each order that it returns as a line of JSON.

The second argument is the folder that holds protoc's output for shop.proto.
"""

import importlib
import json
import sys

import grpc
from google.protobuf import json_format


def main(address: str, generated: str) -> None:
    sys.path.insert(0, generated)
    shop = importlib.import_module("shop_pb2")
    stubs = importlib.import_module("shop_pb2_grpc")
    orders = [json_format.Parse(line, shop.Order()) for line in sys.stdin]
    with grpc.insecure_channel(address, options=[("grpc.enable_http_proxy", 0)]) as channel:
        stub = stubs.OrdersStub(channel)
        for reply in [stub.Place(orders[0], timeout=60), *stub.Follow(iter(orders), timeout=60)]:
            print(json.dumps(json_format.MessageToDict(reply, preserving_proto_field_name=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
