// Describes a grid with whole rows in their order. A grid that draws only what is in view splits
// a row over its pinned parts, keeps rows in any order, and lacks the columns to either side. Those
// are fetched by scrolling across and back. Where the grid numbers no rows or columns, they get
// ARIA's numbers from where they stand.
(() => {
  const GRID =
    "[role=grid]:not(table), [role=treegrid], [role=table]:not(table), table[aria-colcount]";
  const CELL = "[role=gridcell], [role=cell], [role=columnheader], [role=rowheader]";
  const HEADER = "[role=columnheader], thead th";
  const NEAR = 3;
  const SCROLLBAR = 30;
  const STRIDE = 0.7;
  const MOST_STRIDES = 200;
  const MOST_SWEEPS = 3;
  const LONGEST_WAIT_FOR_CELLS = 1500;
  const LONGEST_WAIT_FOR_QUIET = 200;

  // What is known of each grid holds until the next action, which may bring other rows.
  let memories = new WeakMap();
  const drawsEveryColumn = new WeakSet();
  let sweeping = 0;
  let isUsersTurn = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const note = (event) => {
      isUsersTurn ||= event.isTrusted;
    };
    addEventListener(type, note, { capture: true, passive: true });
  }

  const numberAt = (element, name) => Number.parseInt(element.getAttribute(name), 10) || null;
  const byColumn = (one, other) => one.column - other.column;

  const withoutRoles = new WeakSet();
  const isOfTables = (grid) => grid.localName === "table" || withoutRoles.has(grid);
  const isIn = (grid, node) => node.closest(GRID) === (withoutRoles.has(grid) ? null : grid);
  const isHeader = (node) =>
    node.matches(HEADER) ||
    (node.localName === "th" && !node.closest("table")?.querySelector("td"));

  function memoryOf(grid) {
    const blank = {
      lines: new Map(),
      headers: [],
      sweeps: 0,
      isSweeping: false,
      hasSeenEnd: false,
    };
    if (!memories.has(grid)) memories.set(grid, blank);
    return memories.get(grid);
  }

  // The part of a row that one element holds.
  function partOf(row, grid) {
    const cells = [];
    for (const node of row.querySelectorAll(isOfTables(grid) ? ":scope > :is(td, th)" : CELL)) {
      if (!isIn(grid, node) || (node.matches(HEADER) && node.querySelector(HEADER))) continue;
      const box = node.getBoundingClientRect();
      const isOwn = isOfTables(grid) || (node.closest("[role=row]") ?? row) === row;
      if (box.width && isOwn) cells.push({ node, box, column: numberAt(node, "aria-colindex") });
    }
    const isHead = 2 * cells.filter(({ node }) => isHeader(node)).length > cells.length;
    const index = numberAt(row, "aria-rowindex");
    return { rows: [row], cells, isHead, index, top: row.getBoundingClientRect().top };
  }

  function continues(line, part) {
    if (line?.isHead !== part.isHead || line.index !== part.index) return false;
    if (line.rows.some((row) => row.parentNode === part.rows[0].parentNode)) return false;
    // A sticky copy of the head stands apart from the one that has scrolled away.
    return (part.isHead && part.index !== null) || Math.abs(line.top - part.top) <= NEAR;
  }

  // The rows as they are drawn now, with the head first. The fullest part of each comes first.
  function linesOf(grid, memory) {
    const rows = new Set(grid.querySelectorAll(isOfTables(grid) ? "tr" : "[role=row]"));
    for (const header of grid.querySelectorAll("[role=columnheader]:not([role=row] *)")) {
      rows.add(header.parentElement);
    }
    const parts = [...rows]
      .filter((row) => !rowpick.isOmitted(row) && isIn(grid, row))
      .map((row) => partOf(row, grid))
      .filter((part) => part.cells.length);
    const isNumbered = parts.every((part) => part.isHead || part.index !== null);
    const order = (one, other) => (isNumbered && one.index - other.index) || one.top - other.top;
    const lines = [];
    for (const part of parts.sort((a, b) => b.isHead - a.isHead || order(a, b))) {
      const line = lines.at(-1);
      if (!continues(line, part)) lines.push(part);
      else if (part.cells.length > line.cells.length) {
        Object.assign(line, {
          rows: [...part.rows, ...line.rows],
          cells: [...part.cells, ...line.cells],
        });
      } else {
        line.rows.push(...part.rows);
        line.cells.push(...part.cells);
      }
    }
    if (!lines[0]?.isHead) return [];
    const { top } = grid.getBoundingClientRect();
    for (const line of lines) {
      line.key = `${line.isHead} ${line.index ?? Math.round(line.top - top)}`;
    }
    numberColumns(lines, memory, getComputedStyle(grid).direction === "rtl" ? -1 : 1);
    return lines;
  }

  function numberColumns(lines, memory, direction) {
    const across = (one, other) => direction * (one.box.left - other.box.left);
    const head = lines.findLast((line) => line.cells.some(isNamed)) ?? lines[0];
    const headers = head.cells;
    if (!memory.sweeps) memory.headers = [];
    followCells(lines, head);
    const names = [];
    for (const header of memory.sweeps ? headers.toSorted(across) : inOrder(head, across)) {
      const text = header.node.textContent.trim();
      const name = `${names.filter((each) => each === text).length} ${text}`;
      names.push(text);
      if (!memory.headers.includes(name)) memory.headers.push(name);
      header.column ??= memory.headers.indexOf(name) + 1;
    }
    const ordered = headers.toSorted(byColumn);
    for (const line of lines.filter((each) => each.cells.some((cell) => !cell.column))) {
      const isAlike = !memory.sweeps && line.cells.length === headers.length;
      inOrder(line, across).forEach((cell, place) => {
        cell.column ??= isAlike ? ordered[place].column : headerOver(cell, headers)?.column;
      });
    }
    for (const line of lines) {
      const firsts = new Map(line.cells.toReversed().map((cell) => [cell.column, cell]));
      line.cells = [...firsts.values()].filter((cell) => cell.column).sort(byColumn);
    }
  }

  // Some grids number their headers from the first that is drawn, and only their cells truly.
  function followCells(lines, head) {
    const { cells, isHead } = lines.at(-1);
    const numbers = new Set(cells.map((cell) => cell.column));
    if (isHead || numbers.has(null) || head.cells.every((e) => numbers.has(e.column))) return;
    const under = head.cells.map((header) => {
      const aligned = cells.filter((cell) => misfit(header, cell) <= NEAR);
      const nearest = aligned.sort((one, other) => misfit(header, one) - misfit(header, other))[0];
      return aligned.find((cell) => cell.column === header.column) ?? nearest;
    });
    if (!under.every(Boolean)) return;
    head.cells.forEach((header, place) => {
      header.column = under[place].column;
    });
  }

  const misfit = ({ box: one }, { box: other }) =>
    Math.abs(one.left - other.left) + Math.abs(one.width - other.width);

  const isNamed = ({ node }) => isHeader(node) && node.textContent.trim();

  // A cell that sticks to an edge has left its place on screen, but not the one in its row.
  const inOrder = (line, across) => (line.rows[1] ? line.cells.toSorted(across) : line.cells);

  function headerOver(cell, headers) {
    const near = headers.filter(({ box }) => Math.abs(box.left - cell.box.left) < box.width / 4);
    return near.sort((one, other) => misfit(one, cell) - misfit(other, cell))[0];
  }

  function scrollerOf(grid, row) {
    const scrolls = (element) =>
      element.scrollWidth > element.clientWidth + SCROLLBAR &&
      element.clientWidth > 0 &&
      /auto|scroll/.test(getComputedStyle(element).overflowX);
    for (let up = row; up && up !== document.body; up = up.parentElement) {
      if (scrolls(up)) return up;
    }
    // Some grids draw a scrollbar beside their rows.
    return [...grid.querySelectorAll(":not([role=row], [role=row] *)")].find(scrolls);
  }

  // How much of the scroller's width has cells of this row in it.
  function cover(line, scroller) {
    const view = scroller.getBoundingClientRect();
    let [covered, edge] = [0, view.left];
    for (const { box } of line.cells.toSorted((one, other) => one.box.left - other.box.left)) {
      const end = Math.min(box.right, view.right);
      covered += Math.max(end - Math.max(box.left, edge), 0);
      edge = Math.max(edge, end);
    }
    return covered;
  }

  const nextFrame = () =>
    new Promise((resume) => {
      requestAnimationFrame(resume);
      setTimeout(resume, 100);
    });

  async function sweep(grid, memory, scroller, first) {
    const totalCover = (lines) => lines.reduce((sum, line) => sum + cover(line, scroller), 0);
    const usualCover = totalCover(first) / first.length - SCROLLBAR;

    async function linesAt(left) {
      scroller.scrollTo({ left, behavior: "instant" });
      const start = performance.now();
      for (let quiet = 0; ; ) {
        const { version } = rowpick.summary();
        await nextFrame();
        quiet = version === rowpick.summary().version ? quiet + 1 : 0;
        const waited = performance.now() - start;
        if (quiet < 2 && waited < LONGEST_WAIT_FOR_QUIET) continue;
        const lines = linesOf(grid, memory);
        const isDrawn = lines.length && totalCover(lines) >= usualCover * lines.length;
        if (isDrawn || waited > LONGEST_WAIT_FOR_CELLS) return lines;
      }
    }

    const [start, found] = [scroller.scrollLeft, new Map()];
    const direction = getComputedStyle(scroller).direction === "rtl" ? -1 : 1;
    let strides = 0;
    for (let isAtEnd = false; !isAtEnd && strides < MOST_STRIDES; strides += 1) {
      const left = strides * STRIDE * scroller.clientWidth;
      for (const { key, cells } of await linesAt(direction * left)) {
        const line = found.get(key) ?? found.set(key, { cells: new Map(), seen: 0 }).get(key);
        line.seen += 1;
        for (const { node, column } of cells) {
          line.cells.set(column, { column, text: node.textContent, copy: rowpick.copyOf(node) });
        }
      }
      isAtEnd = left + scroller.clientWidth >= scroller.scrollWidth;
      memory.hasSeenEnd = isAtEnd;
    }
    const last = await linesAt(start);
    const whole = [...found].filter(([, line]) => line.seen === strides);
    memory.lines = new Map(whole.map(([key, line]) => [key, line.cells]));
    const hasNoMore = (line) => memory.lines.get(line.key)?.size === line.cells.length;
    if (last.some((line) => !line.isHead && line.cells[1]) && last.every(hasNoMore)) {
      drawsEveryColumn.add(grid);
    }
  }

  // A row that says something else now is another row. One whose prices tick is not, in the end.
  function forgetChanged(lines, memory) {
    for (const { key, cells } of lines) {
      const known = memory.lines.get(key);
      const changed = cells.filter((e) => known?.get(e.column)?.text !== e.node.textContent);
      const tolerated = memory.sweeps < MOST_SWEEPS && !isUsersTurn ? 0 : cells.length / 2;
      if (changed.length > tolerated) memory.lines.delete(key);
    }
  }

  // The rows that a grid keeps ready above and below its box may go while it scrolls across. They
  // are read once they have come into view.
  function isInView(line, lines, grid) {
    const box = grid.getBoundingClientRect();
    const top = Math.max(box.top, lines[0].cells[0]?.box.bottom ?? 0);
    return line.isHead || line.cells.some((e) => e.box.bottom > top && e.box.top < box.bottom);
  }

  // Returns the lines that lack columns, and sets out to fetch those.
  function fetchColumns(grid, lines, memory) {
    const row = lines.at(-1).rows[0];
    const scroller = drawsEveryColumn.has(grid) ? null : scrollerOf(grid, row);
    if (!scroller || memory.isSweeping) return [];
    forgetChanged(lines, memory);
    const beside = scroller.contains(grid) ? 0 : grid.clientWidth - scroller.offsetWidth;
    const width = ({ cells }) => cells.reduce((sum, cell) => sum + cell.box.width, 0);
    const isWhole = (line) => width(line) >= scroller.scrollWidth + beside - SCROLLBAR;
    const partial = lines.filter((line) => !memory.lines.has(line.key) && !isWhole(line));
    if (!partial.length && !memory.sweeps) memory.hasSeenEnd = true;
    const mayMove = memory.sweeps < (isUsersTurn ? 1 : MOST_SWEEPS);
    if (partial.some((line) => isInView(line, lines, grid)) && mayMove && !lines.at(-1).isHead) {
      Object.assign(memory, { isSweeping: true, sweeps: memory.sweeps + 1 });
      sweeping += 1;
      sweep(grid, memory, scroller, lines).finally(() => {
        memory.isSweeping = false;
        sweeping -= 1;
        rowpick.touch();
      });
    }
    return partial;
  }

  function planRow(line, memory, plan, needsRoles) {
    const [row, ...others] = line.rows;
    const drawn = new Set(line.cells.map((cell) => cell.column));
    const known = [...(memory.lines.get(line.key)?.values() ?? [])];
    const cells = [...line.cells, ...known.filter((e) => !drawn.has(e.column))].sort(byColumn);
    const nodes = cells.map((cell) => cell.node ?? cell.copy);
    const role = needsRoles ? { role: line.isHead ? "columnheader" : "gridcell" } : {};
    cells.forEach((cell, place) => {
      plan.attributes.set(nodes[place], { "aria-colindex": String(cell.column), ...role });
    });
    if (!others.length && cells.length === line.cells.length) return;
    const holdsNoCell = (child) => !line.cells.some((cell) => child.contains(cell.node));
    plan.children.set(row, [...nodes, ...[...row.childNodes].filter(holdsNoCell)]);
    for (const other of others) plan.dropped.add(other);
  }

  function planOrder(lines, plan) {
    const rows = lines.map((line) => line.rows[0]);
    const body = lines.filter((line) => !line.isHead).map((line) => line.rows[0]);
    for (const [parent, own] of Map.groupBy(body, (row) => row.parentNode)) {
      const [members, waiting] = [new Set(own), own.toReversed()];
      const children = [...parent.childNodes];
      const ordered = children.map((child) => (members.has(child) ? waiting.pop() : child));
      const differs = ordered.some((child, place) => child !== children[place]);
      if (differs && !plan.children.has(parent)) plan.children.set(parent, ordered);
    }
    if (lines.some((line) => !line.isHead && line.index === null)) {
      rows.forEach((row, place) => {
        plan.attributes.set(row, { "aria-rowindex": String(place + 1) });
      });
    }
  }

  Object.assign(rowpick, {
    isSweeping: () => sweeping > 0,

    forgetGrids() {
      if (!sweeping) memories = new WeakMap();
    },

    findGridsWithoutRoles() {
      for (const each of rowpick.splitTables(GRID).filter((e) => !withoutRoles.has(e))) {
        // A pane that was drawn first has passed for the whole.
        for (const inner of each.querySelectorAll("*")) withoutRoles.delete(inner);
        withoutRoles.add(each);
      }
    },

    // Adds to the snapshot's plan how the element is to be described, if it is a grid.
    planGrid(grid, attributes, plan) {
      if (withoutRoles.has(grid)) plan.attributes.set(grid, { role: "grid" });
      else if (!(attributes.role || attributes["aria-colcount"]) || !grid.matches(GRID)) return;
      const memory = memoryOf(grid);
      const lines = linesOf(grid, memory);
      if (!lines.length) return;
      for (const line of fetchColumns(grid, lines, memory)) {
        if (isInView(line, lines, grid)) plan.notes.set(line.rows[0], "partial");
        else for (const row of line.rows) plan.dropped.add(row);
      }
      for (const line of lines) planRow(line, memory, plan, withoutRoles.has(grid));
      planOrder(lines, plan);
      // The stated count may include columns that the grid hides.
      if (memory.hasSeenEnd) plan.notes.set(grid, "across");
    },
  });
})();
