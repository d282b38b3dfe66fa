// Tells the window what is under the pointer and where things are on screen. It changes nothing
// in the page, but for scrolling when it is asked to.
(() => {
  const { taken } = rowpick;
  const PICTURES = new Set(["img", "svg", "video", "canvas", "iframe"]);
  const FIELDS = new Set(["input", "select", "textarea", "progress", "meter"]);
  const LABELS = new Set(["b", "strong", "label", "dt", "th"]);
  const LONGEST_LINE = 120;
  const SMALLEST_MAP = 200;
  const LARGEST_PIN = 48;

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
    for (const node of [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]) {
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

  // An icon, a coloured dot or a background picture, in an element that has no words.
  function isDrawn(element) {
    if (element === document.body || element === document.documentElement) return false;
    if (element.textContent.trim() || element.shadowRoot || element.querySelector("slot"))
      return false;
    // An empty link that is stretched over a card has a label too, but shows nothing.
    if (element.matches(":is([title], [aria-label]):not(a, button)") || isOpaque(element))
      return true;
    const glyph = getComputedStyle(element, "::before").content;
    const { backgroundImage, maskImage } = getComputedStyle(element);
    return /^"[^"]/.test(glyph) || `${backgroundImage} ${maskImage}`.includes("url(");
  }

  // A drawing is picked as a whole, but a small shape on a large one is a pin on a map.
  function isOnAMap(shape) {
    if (!shape.ownerSVGElement) return false;
    const whole = shape.ownerSVGElement.getBoundingClientRect();
    const { width, height } = shape.getBoundingClientRect();
    const isSmall = Math.max(width, height) <= LARGEST_PIN;
    return isSmall && Math.min(whole.width, whole.height) >= SMALLEST_MAP;
  }

  function layersAt(root, x, y) {
    const own = root.elementsFromPoint(x, y).filter((layer) => layer.getRootNode() === root);
    return own.flatMap((each) => [
      ...(each.shadowRoot ? layersAt(each.shadowRoot, x, y) : []),
      each,
    ]);
  }

  // Looks through see-through layers, such as an empty link that is stretched over a whole card.
  function nodeAt(x, y) {
    const layers = layersAt(document, x, y);
    for (const layer of layers) {
      if (isOnAMap(layer)) return layer;
      const element = layer.closest("svg") ?? layer;
      const text = textAt(element, x, y);
      if (text) return standsAlone(text) ? text : element;
      if (PICTURES.has(element.localName) || FIELDS.has(element.localName)) return element;
      if (isDrawn(element)) return element;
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

  const indexOf = (element) => taken.frames.find(([at]) => taken.nodes[at] === element)?.[1];

  function hoverAt(x, y) {
    const scrollbar = scrollbarAt(x, y);
    const node = scrollbar ? null : nodeAt(x, y);
    return {
      scrollbar,
      box: node && boxOf(node),
      groups: node ? groupsAt(node) : [],
      into: indexOf(node),
    };
  }

  function frameBoxes() {
    return taken.frames.map(([position, index]) => {
      const frame = taken.nodes[position];
      const [x, y] = boxOf(frame);
      const { clientLeft, clientTop, clientWidth, clientHeight } = frame;
      return [index, x + clientLeft, y + clientTop, clientWidth, clientHeight];
    });
  }

  // A parameter that differs from frame to frame comes as an object, by the frame's id.
  const own = (byFrame) => byFrame[window === top ? "main" : rowpick.id];

  function isUnknownAt(point) {
    const node = point && nodeAt(...point);
    return Boolean(node) && !taken.positions.has(node);
  }

  // A site that has only shown a box for a password has logged nobody in.
  addEventListener(
    "input",
    (event) => {
      const box = event.composedPath()[0];
      const isSecret = box.type === "password" || /password|one-time-code/.test(box.autocomplete);
      if (isSecret) console.debug("rowpick: a password is being typed");
    },
    true,
  );

  Object.assign(rowpick, {
    boxOf,
    isDrawn,

    pick: (known, points) =>
      rowpick.look(known, isUnknownAt(own(points)), () => {
        const node = own(points) && nodeAt(...own(points));
        const position = taken.positions.get(node) ?? null;
        return { position, into: indexOf(node), hasPoint: Boolean(own(points)) };
      }),

    mark(versions, groupsByFrame) {
      const groups = groupsByFrame[rowpick.id] ?? [];
      if (groups.length && versions[rowpick.id] !== taken.version) return "late";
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
      return "done";
    },

    reveal(versions, positions) {
      const node = versions[rowpick.id] === taken.version && taken.nodes[positions[rowpick.id]];
      const element = node && (isText(node) ? node.parentElement : node);
      if (element) {
        const block = boxOf(element)[3] > innerHeight ? "start" : "center";
        element.scrollIntoView({ block, behavior: "instant" });
      }
      return "done";
    },

    frame(pointers, passphrase, badgeSizes) {
      rowpick.passphrase = passphrase;
      const pointer = own(pointers);
      const nodes = [...inView].flatMap((element) => [...(markedIn.get(element) ?? [])]);
      const marks = nodes.flatMap((node) =>
        groupsOf.get(node).map((group) => ({ group, node, box: boxOf(node) })),
      );
      const boxes = marks.map(({ group, box }) => [group, ...box]);
      const badges = rowpick.badges(marks, badgeSizes);
      const hover = pointer && hoverAt(...pointer);
      return JSON.stringify({ ...rowpick.summary(), boxes, badges, hover, frames: frameBoxes() });
    },
  });
})();
