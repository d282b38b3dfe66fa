"""Product pictures: one of a few drawings, in one of a few colours."""

from string import Template

from rowpick_app.demo.catalogue import Product
from rowpick_app.demo.files import read_text

# The object, its shaded parts, and the wall behind it.
_COLOURS = {
    "clay": ("#cf6a48", "#a94e31", "#f8e5da"),
    "mustard": ("#e3aa3c", "#bd8420", "#faefd4"),
    "navy": ("#3d5583", "#293c62", "#e0e6f1"),
    "oak": ("#d3a268", "#ad7b43", "#f4ebdd"),
    "plum": ("#87527a", "#663a5c", "#efe2ec"),
    "rose": ("#e09a98", "#c47675", "#fbe9e6"),
    "sage": ("#8aa87c", "#67875b", "#e8efe0"),
    "slate": ("#5b666d", "#3f484e", "#e6e8e8"),
    "teal": ("#3a8a88", "#276a69", "#dcedea"),
    "walnut": ("#8d5f3f", "#6a432a", "#f0e5da"),
}


def picture(product: Product) -> str:
    body, shade, wall = _COLOURS[product.colour]
    drawing = Template(read_text("drawings", f"{product.drawing}.svg"))
    return drawing.substitute(body=body, shade=shade, wall=wall)
