// Finds the grids that have no roles, by how they are laid out: a table of headers alone, with
// tables of cells under it. One counts where its rows are not whole in one table, since it has
// panes side by side or draws only some of its columns.
(() => {
  const NEAR = 3;
  const SCROLLBAR = 30;
  const MOST_WRAPPERS = 6;
  const boxOf = (element) => element.getBoundingClientRect();
  const isHead = (table) => table.querySelector("th") && !table.querySelector("td");

  function bodyUnder(head, tables) {
    const edges = [...head.querySelectorAll("th")].map((header) => boxOf(header).left);
    const isAligned = (cell) => edges.some((left) => Math.abs(left - boxOf(cell).left) <= NEAR);
    return tables.find((table) => {
      const cells = table.querySelector("tr:has(> td)")?.cells;
      const isBelow = boxOf(table).bottom > boxOf(head).bottom;
      return cells && isBelow && cells.length <= edges.length && [...cells].every(isAligned);
    });
  }

  function isPartlyDrawn(body, grid) {
    for (let up = body.parentElement; up !== grid.parentElement; up = up.parentElement) {
      const scrolls = up.scrollWidth > up.clientWidth + SCROLLBAR;
      if (scrolls && up.scrollWidth > boxOf(body).width + SCROLLBAR) return true;
    }
    return false;
  }

  function arePanes(heads) {
    const names = heads.flatMap((head) => [
      ...new Set([...head.querySelectorAll("th")].map((header) => header.textContent.trim())),
    ]);
    const named = names.filter(Boolean);
    const [first, second] = heads.map(boxOf).sort((one, other) => one.left - other.left);
    const isLevel = heads.every((head) => Math.abs(boxOf(head).top - first.top) <= NEAR);
    // Two tables that merely stand side by side have a gap, or the same headers.
    return isLevel && second.left <= first.right + NEAR && new Set(named).size === named.length;
  }

  function gridAround(head) {
    let [grid, around] = [null, head];
    for (let level = 0; level < MOST_WRAPPERS && around.parentElement; level += 1) {
      around = around.parentElement;
      const tables = [...around.querySelectorAll("table")].filter((each) => boxOf(each).width);
      const heads = tables.filter(isHead);
      const bodies = heads.map((each) => bodyUnder(each, tables));
      if (!bodies.every(Boolean)) continue;
      if (tables.length > 2 * heads.length) break;
      if (heads.length > 1) return arePanes(heads) ? around : grid;
      if (!grid && isPartlyDrawn(bodies[0], around)) grid = around;
    }
    return grid;
  }

  rowpick.splitTables = (roles) => {
    const heads = [...document.getElementsByTagName("table")].filter(
      (table) => isHead(table) && boxOf(table).width && !table.closest(roles),
    );
    return heads.map(gridAround).filter(Boolean);
  };
})();
