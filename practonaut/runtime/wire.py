"""What both ends of every gRPC connection agree on."""

from practonaut.base import limits

CODE_KEY = "practonaut-code"
# gRPC drops a status whose metadata passes 8 KiB, and escapes each byte that is not ASCII.
LONGEST_MESSAGE = 800

# A record holds the start document twice, and the export.
_LARGEST_MESSAGE = 20 * limits.DOCUMENT_BYTES

OPTIONS = (
    ("grpc.max_receive_message_length", _LARGEST_MESSAGE),
    ("grpc.max_send_message_length", _LARGEST_MESSAGE),
    # Otherwise two servers could listen on one port, with no error.
    ("grpc.so_reuseport", 0),
    ("grpc.enable_http_proxy", 0),
    # A restarted process is found again at once.
    ("grpc.initial_reconnect_backoff_ms", 50),
    ("grpc.min_reconnect_backoff_ms", 1000),
    ("grpc.max_reconnect_backoff_ms", 100),
    ("grpc.use_local_subchannel_pool", 1),
)
