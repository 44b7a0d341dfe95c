"""Runs `teem check --against`."""

import sys
from functools import partial

from server.persistence.database.errors import StoreError
from server.persistence.database.urls import redact_url
from server.persistence.read_only_store import open_read_only
from server.sim.template.zone_template import check_world
from teem.cli.support.worlds import bake_zones, exit_on_world_errors, find_world, prepare_kernels
from teem.common.progress_bar import has_terminal, progress_bar
from teem.tools.dry_run.report import PatchReport
from teem.tools.dry_run.survey import survey_patch


def check_against(world: str, database: str) -> PatchReport:
    """Return what the world would do to the database, or exit if that cannot be read."""
    with exit_on_world_errors():
        compiler = check_world(find_world(world))
    try:
        with open_read_only(database):  # a mistyped path must not wait for the kernels
            pass
        prepare_kernels()
        templates = bake_zones(compiler)
        with open_read_only(database) as store, progress_bar(is_animated=False) as update:
            if not has_terminal():
                return survey_patch(store, templates)
            return survey_patch(store, templates, partial(update, "Reading characters"))
    except StoreError as error:
        sys.exit(f"cannot check against {redact_url(database)}: {error}")
