"""Pages with a grid that draws only the cells in view, and with web components."""

HEADERS = ["Baum", *(f"Jahr {n}" for n in range(1, 12))]
ROWS = [[f"Baum {row}", *(f"w{row}-{n}" for n in range(1, 12))] for row in range(40)]

_GRID = """<!doctype html><html lang="de"><meta charset="utf-8"><style>
  [role=grid] { width: 600px; height: 330px; overflow: auto; position: relative }
  [role=row], [role=row] > * { position: absolute; height: 30px; width: 150px }
  .pinned { position: sticky; left: 0; width: 150px; height: 0; z-index: 1 }
  .pinned [role=row], .head [role=row] { background: white }
  .head { position: sticky; top: 0; z-index: 2; width: 1800px; height: 0 }
</style><h1>Bäume</h1><div role="grid" %(counts)s>
<div class="head"><div class="pinned"></div><div></div></div>
<div style="width: 1800px; height: 1230px"><div class="pinned"></div><div></div></div></div>
<script>
const grid = document.querySelector("[role=grid]"), headers = %(headers)s;
const number = (name, n) => %(is_numbered)d ? `aria-${name}index="${n + 1}"` : "";
const range = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
const draw = (rows) => {
  const top = Math.floor(grid.scrollTop / 30), left = Math.floor(grid.scrollLeft / 150);
  const row = (r, columns) => `<div role="row" ${number("row", r)} style="top: ${r * 30}px">` +
    columns.map(c => `<div role="${r ? "gridcell" : "columnheader"}" ${number("col", c)}
      style="left: ${c * 150}px">${(r ? rows[r - 1] : headers)[c]}</div>`).join("") + "</div>";
  const shown = range(top + 1, Math.min(top + 12, rows.length + 1)).reverse();
  [[0], shown].forEach((lines, part) => {
    [[0], range(left + 1, Math.min(left + 5, 12))].forEach((columns, side) => {
      grid.children[part].children[side].innerHTML = lines.map(r => row(r, columns)).join("");
    });
  });
};
%(rows)s.then(rows => (grid.onscroll = () => draw(rows))());
</script>"""


def virtual_grid(*, is_numbered=True, counts="", url=None):
    """Its first column is pinned, and its rows stand backwards in the tree."""
    # Reversed, so that the page's script is no JSON that holds the rows.
    hidden = repr("|".join(map(",".join, ROWS))[::-1])
    own = f'Promise.resolve([...{hidden}].reverse().join("").split("|").map(r => r.split(",")))'
    rows = f'fetch("{url}").then(reply => reply.json())' if url else own
    return _GRID % {"counts": counts, "headers": HEADERS, "is_numbered": is_numbered, "rows": rows}


def late_components(names, mode="open"):
    """The list's shadow root comes after the page has loaded, and holds cards with their own."""
    return f"""<!doctype html><h1>Trees</h1><tree-list style="display: block"></tree-list><script>
    const define = (name, mode, markup) => customElements.define(name, class extends HTMLElement {{
      connectedCallback() {{ this.attachShadow({{ mode }}).innerHTML = markup }}
    }});
    setTimeout(() => {{
      define("tree-size", "open", "<i>about <slot>no</slot> m</i>");
      define("tree-card", "open", '<p style="background: #eee"><slot>Empty</slot></p>');
      define("tree-list", "{mode}", {names}.map(name =>
        `<tree-card><b>${{name}}</b> <tree-size>${{name.length}}</tree-size></tree-card>`
      ).join(""));
    }}, 400)</script>"""
