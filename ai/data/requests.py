"""The function that performs each kind of request."""

from collections.abc import Callable

from ai.data.channels import perform_publish
from ai.data.container_exchange import perform_exchange
from ai.data.record_words import delete_record, write_field
from ai.data.transaction_runner import perform_commit, perform_start

REQUEST_HANDLERS: dict[str, Callable[..., None]] = {
    "exchange": perform_exchange,
    "write": write_field,
    "delete": delete_record,
    "commit": perform_commit,
    "start": perform_start,
    "publish": perform_publish,
}
