"""The function that performs each kind of request."""

from collections.abc import Callable

from ai.data.container_exchange import perform_exchange

REQUEST_HANDLERS: dict[str, Callable[..., None]] = {"exchange": perform_exchange}
