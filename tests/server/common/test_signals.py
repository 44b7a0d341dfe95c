from server.common.observers import Signal


def test_listeners_are_called_in_the_order_of_connection():
    signal, calls = Signal(), []
    signal.connect(lambda value: calls.append(("first", value)))
    signal.connect(lambda value: calls.append(("second", value)))
    signal.emit(7)
    assert calls == [("first", 7), ("second", 7)]


def test_a_listener_that_disconnects_itself_does_not_skip_the_next():
    signal, calls = Signal(), []

    def once(value):
        calls.append("once")
        signal.disconnect(once)

    signal.connect(once)
    signal.connect(calls.append)
    signal.emit(1)
    signal.emit(2)
    assert calls == ["once", 1, 2]
