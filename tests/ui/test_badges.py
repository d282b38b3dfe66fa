import json

from PySide6.QtCore import QRectF

_TEXTS = """JSON.stringify([...document.querySelectorAll("td, th, a")].map((element) => {
  const range = document.createRange();
  range.selectNodeContents(element);
  const box = range.getBoundingClientRect();
  return [box.x, box.y, box.width, box.height];
}))"""


def test_badges_keep_off_the_values_of_a_dense_table(user, site, tmp_path):
    rows = "".join(f"<tr><td>a{n}<td>b{n}<td>c{n}" for n in range(10, 22))
    site["/"] = (
        '<!doctype html><table cellspacing=0 cellpadding=0 style="margin: 40px">'
        f'{rows}</table><a class="next" href="/2">Next</a>'
    )
    (tmp_path / "r.toml").write_text(
        f'start = "{site.url}/"\n[pages.list]\nrows = "tr"\nnext = "a.next"\n'
        'fields = { a = "td:nth-child(1)", b = "td:nth-child(2)", c = "td:nth-child(3)" }'
    )
    user.window.open_recipe(tmp_path / "r.toml")
    browser = user.window.browser

    def badges():
        named = {group.name: box for group, box in browser.overlay.outlines.badges}
        return named if named.keys() == {"a", "b", "c", "Next page"} else None

    boxes, zoom = user.wait_for(badges).values(), browser.page.zoomFactor()
    texts = [QRectF(*(n * zoom for n in box)) for box in json.loads(user.script(_TEXTS))]
    assert len(texts) == 37
    assert not any(box.intersects(other) for box in boxes for other in texts)
    assert sum(box.intersects(other) for box in boxes for other in boxes) == 4
