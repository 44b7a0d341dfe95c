import tomllib

from tests.support.paths import ROOT
from world.source_digest import PACKAGES


def test_the_digest_follows_imports_into_every_package_that_ships():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    shipped = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert set(PACKAGES) == set(shipped) - {"maps"}
