"""Checking a sprite against its image, and describing it for clients."""

from world.looks.art_specs import SpriteSpec
from world.looks.assets import ImageAsset


def describe_sprite(sprite: SpriteSpec, image: ImageAsset) -> dict[str, object]:
    """Return the sprite with its defaults filled in. Raises `ValueError` if it does not fit."""
    width, height = sprite.frame or (image.width, image.height)
    size = f"{sprite.file!r} is {image.width} by {image.height} pixels"
    if image.width % width or image.height % height:
        raise ValueError(f"{size}, which is not a whole number of frames of {width} by {height}")
    columns, rows = image.width // width, image.height // height
    animations = {}
    for name, each in sprite.animations.items():
        directions = sprite.directions if each.directions is None else each.directions
        last_row = each.row + max(len(directions), 1) - 1
        for what, last, count in (("column", max(each.frames), columns), ("row", last_row, rows)):
            if last >= count:
                raise ValueError(
                    f"`{name}` needs {what} {last}, but {size}, so its last {what} is {count - 1}"
                    + ("" if sprite.frame else "; give the size of one `frame`")
                )
        animations[name] = each.model_dump() | {"directions": directions}
    return {
        "image": image.url,
        "frame": (width, height),
        "pixels_per_unit": sprite.pixels_per_unit or width,
        "anchor": sprite.anchor or (width / 2, height),
        "smooth": sprite.smooth,
        "animations": animations,
    }
