"""The Arize Phoenix server, kept on loopback. Its gRPC listener can only bind every address, so it is not started."""

import sys


def loopback_only(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event in ("socket.connect", "socket.bind") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1"):
        raise OSError("The benchmark reaches loopback only.")


async def stay_closed(_server):
    pass


if __name__ == "__main__":
    sys.addaudithook(loopback_only)

    from phoenix.server.grpc_server import GrpcServer
    from phoenix.server.main import main

    GrpcServer.__aenter__ = stay_closed
    main()
