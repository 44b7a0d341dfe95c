import pytest

from tests.support.node import NodeProject


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    return NodeProject(tmp_path_factory.mktemp("node"))
