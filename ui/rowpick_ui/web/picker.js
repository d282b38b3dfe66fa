// Tells the window what is under the pointer and where things are on screen. It runs in a world
// of its own, which the page's scripts cannot see, and changes nothing in the page. It holds no
// selector logic: Python chooses the nodes, and names them by their position in a snapshot.
globalThis.rowpick = (() => {
  const UNREAD = new Set(["script", "style", "template", "noscript"]);
  const PICTURES = new Set(["img", "svg", "video", "canvas", "iframe", "input", "select"]);
  const LABELS = new Set(["b", "strong", "label", "dt", "th"]);
  const LONGEST_LINE = 120;

  const documentId = Math.random().toString(36).slice(2);
  let changes = 0;
  new MutationObserver(() => {
    changes += 1;
  }).observe(document, { childList: true, characterData: true, subtree: true });
  const version = () => `${documentId}.${changes}`;

  let taken = { version: "", nodes: [], positions: new Map() };
  let groupsOf = new Map();
  let markedIn = new Map();
  const inView = new Set();
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const entry of entries) {
        if (entry.isIntersecting) inView.add(entry.target);
        else inView.delete(entry.target);
      }
    },
    { root: document, rootMargin: "300px" },
  );

  const isText = (node) => node.nodeType === Node.TEXT_NODE;
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

  function describe(node, parent, attributes) {
    if (isText(node)) return [parent, node.data.toWellFormed()];
    if (!isElement(node)) return [parent];
    const present = attributes.filter((name) => node.hasAttribute(name));
    const values = present.map((name) => [name, node.getAttribute(name).toWellFormed()]);
    return [parent, node.localName, Object.fromEntries(values)];
  }

  function takeSnapshot(attributes) {
    taken = { version: version(), nodes: [], positions: new Map() };
    const described = [];
    const isRead = (node) =>
      UNREAD.has(node.parentNode.localName) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT;
    const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_ALL, isRead);
    for (let node = walker.currentNode; node; node = walker.nextNode()) {
      described.push(describe(node, taken.positions.get(node.parentNode), attributes));
      taken.positions.set(node, taken.nodes.push(node) - 1);
    }
    return JSON.stringify(described);
  }

  function rangeOf(text) {
    const range = document.createRange();
    range.selectNodeContents(text);
    return range;
  }

  function boxOf(node) {
    const box = (isText(node) ? rangeOf(node) : node).getBoundingClientRect();
    return [box.x, box.y, box.width, box.height];
  }

  function textAt(element, x, y) {
    const holds = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    for (const node of element.childNodes) {
      if (isText(node) && node.data.trim() && [...rangeOf(node).getClientRects()].some(holds)) {
        return node;
      }
    }
    return null;
  }

  function neighbour(text, direction) {
    let node = text[direction];
    while (node && !isElement(node) && !(isText(node) && node.data.trim())) node = node[direction];
    return node;
  }

  const breaksLine = (node) =>
    isElement(node) &&
    (node.localName === "br" || !getComputedStyle(node).display.startsWith("inline"));

  function isLabel(node) {
    if (!isElement(node)) return false;
    const before = neighbour(node, "previousSibling");
    const startsLine = !before || breaksLine(before);
    return /[:：]\s*$/.test(node.textContent) || (startsLine && LABELS.has(node.localName));
  }

  // "2 kg" in `<b>Weight:</b> 2 kg` is a value of its own. A piece of a sentence is not.
  function standsAlone(text) {
    if (text.parentNode.textContent.trim() === text.data.trim()) return false;
    const before = neighbour(text, "previousSibling");
    const after = neighbour(text, "nextSibling");
    if (after && !breaksLine(after) && !isLabel(after)) return false;
    if (before && isLabel(before)) return true;
    return (!before || breaksLine(before)) && text.data.trim().length <= LONGEST_LINE;
  }

  const isOpaque = (element) => getComputedStyle(element).backgroundColor.startsWith("rgb(");

  // Looks through see-through layers, such as an empty link that is stretched over a whole card.
  function nodeAt(x, y) {
    const layers = document.elementsFromPoint(x, y);
    for (const layer of layers) {
      const element = layer.closest("svg") ?? layer;
      const text = textAt(element, x, y);
      if (text) return standsAlone(text) ? text : element;
      if (PICTURES.has(element.localName)) return element;
      if (isOpaque(element)) break;
    }
    const top = layers[0];
    return top && top !== document.body && top !== document.documentElement ? top : null;
  }

  function scrollbarAt(x, y) {
    const page = document.scrollingElement ?? document.documentElement;
    const frames = [[0, 0, innerWidth, innerHeight, page.clientWidth, page.clientHeight]];
    const inner = document.elementFromPoint(x, y);
    if (inner && inner !== page && /auto|scroll/.test(getComputedStyle(inner).overflow)) {
      const { clientLeft, clientTop, clientWidth, clientHeight } = inner;
      frames.push([...boxOf(inner), clientLeft + clientWidth, clientTop + clientHeight]);
    }
    for (const [left, top, width, height, usedWidth, usedHeight] of frames) {
      if (x >= left + usedWidth) return [left + usedWidth, top, width - usedWidth, height];
      if (y >= top + usedHeight) return [left, top + usedHeight, width, height - usedHeight];
    }
    return null;
  }

  function groupsAt(node) {
    const groups = [...(groupsOf.get(node) ?? [])];
    const holdsNothingElse = (outer) =>
      outer.childElementCount === 1 && outer.textContent.trim() === node.textContent.trim();
    for (let up = node.parentElement; up && holdsNothingElse(up); up = up.parentElement) {
      groups.push(...(groupsOf.get(up) ?? []));
    }
    return groups;
  }

  function hoverAt(x, y) {
    const scrollbar = scrollbarAt(x, y);
    const node = scrollbar ? null : nodeAt(x, y);
    return { scrollbar, box: node && boxOf(node), groups: node ? groupsAt(node) : [] };
  }

  // A line of JSON, then the nodes if Python does not have this version. Python can leave those
  // unparsed until it is off the window's thread.
  function withSnapshot(knownVersion, attributes, extra) {
    const isKnown = knownVersion === version() && knownVersion === taken.version;
    const nodes = isKnown ? "" : takeSnapshot(attributes);
    return `${JSON.stringify({ version: taken.version, ...extra() })}\n${nodes}`;
  }

  return {
    snapshot: (knownVersion, attributes) => withSnapshot(knownVersion, attributes, () => ({})),

    pick: (knownVersion, attributes, x, y) =>
      withSnapshot(knownVersion, attributes, () => ({
        position: taken.positions.get(nodeAt(x, y)) ?? null,
      })),

    mark(snapshotVersion, groups) {
      if (groups.length && snapshotVersion !== taken.version) return false;
      const earlier = markedIn;
      groupsOf = new Map();
      markedIn = new Map();
      groups.forEach((positions, group) => {
        for (const node of positions.map((position) => taken.nodes[position])) {
          const element = isText(node) ? node.parentElement : node;
          if (!element) continue;
          groupsOf.set(node, [...(groupsOf.get(node) ?? []), group]);
          markedIn.set(element, (markedIn.get(element) ?? new Set()).add(node));
          watcher.observe(element);
        }
      });
      for (const element of earlier.keys()) {
        if (!markedIn.has(element)) watcher.unobserve(element);
      }
      return true;
    },

    frame(pointer) {
      const nodes = [...inView].flatMap((element) => [...(markedIn.get(element) ?? [])]);
      const boxes = nodes.flatMap((node) => groupsOf.get(node).map((n) => [n, ...boxOf(node)]));
      return JSON.stringify({ version: version(), boxes, hover: pointer && hoverAt(...pointer) });
    },
  };
})();
