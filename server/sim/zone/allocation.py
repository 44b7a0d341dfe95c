"""Allocates all that one running zone changes. The rest it shares with its template."""

from ai.core.minimax_scratch import new_fight_scratch
from ai.core.scratch import new_scratch
from ai.core.zone import AiZone
from ai.navigation.doors import copy_nav_data, copy_navmesh
from ai.navigation.search.area_costs import new_area_costs
from server.sim.template.zone_template import ZoneTemplate
from world.state.allocation import empty_zone
from world.state.table_specs import TableCapacity


def new_tables(template: ZoneTemplate, capacity: TableCapacity, seed: int) -> AiZone:
    fields = empty_zone(template.catalog, template.map.bounds, capacity, seed)
    nav_data, catalog = template.nav_data, template.catalog
    costs = [each.cost for each in template.map.features.terrain.values()]
    return AiZone(
        **fields,
        program=template.program,
        scratch=new_scratch(
            len(fields["entities"]),
            len(catalog.doors),
            len(nav_data.influence_grid.squares),
            len(catalog.kinds),
            len(fields["grid"].marks),
            len(fields["steering_states"]) > 0,
        ),
        fight=new_fight_scratch(fields, len(template.program.searches) > 0),
        sight_mesh=copy_navmesh(nav_data.sight),
        nav_data=tuple(map(copy_nav_data, nav_data.by_needs.values())),
        area_costs=new_area_costs(
            nav_data.terrain, costs, catalog.influence_cells, fields["influence"]
        ),
        influence_grid=nav_data.influence_grid,
    )
