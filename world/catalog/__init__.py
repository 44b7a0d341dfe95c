"""A world's content as read-only tables for one zone, in a form that compiled code can use.

Each module may import only those listed after it:

builders/  fill the tables from the validated YAML
tables     the `Catalog`, which holds all the tables
defs/      the layout of each table's rows

The YAML models are in `world.content`, and whatever changes during play is in `world.state`. This
package may import `world.content` and the layers below it.
"""
