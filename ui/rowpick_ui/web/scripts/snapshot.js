// Describes a frame's nodes to Python. It runs in a world of its own, which the page's scripts
// cannot see. It holds no selector logic: Python chooses nodes, and names them by their position
// in the latest snapshot. The other scripts of this world add their functions to `rowpick`.
globalThis.rowpick = (() => {
  const UNREAD = new Set(["style", "template"]);
  const ADDRESSES = new Set(["href", "src"]);
  const FRAMES = new Set(["iframe", "frame", "object"]);
  const FIELDS = new Set(["input", "textarea", "option"]);
  const PRIVATE_FIELDS = new Set(["password", "file"]);
  // A browser hides these by itself, and a page that is read without one does not.
  const WITHOUT_A_BOX = new Set(["area", "head", "link", "meta", "script", "source", "style"]);
  const NO_AREA = /^rect\(([ ,]*[01]px){4}\)|^inset\((50|100)%/;
  const FAR_AWAY = -999;
  const LONGEST_WAIT_FOR_A_SHEET = 8000;
  const FEWEST_SLIDES = 4;
  const MOST_REPLIES = 40;
  const MOST_REQUESTS = 200;

  const id = Math.random().toString(36).slice(2);
  let version = 0;
  const observer = new MutationObserver(() => {
    version += 1;
  });
  const observe = (root) =>
    observer.observe(root, {
      childList: true,
      characterData: true,
      subtree: true,
      attributeFilter: ["href", "src", "hidden", "disabled"],
    });
  observe(document);

  // No observer sees an element get a shadow root, so the script among the page's own tells.
  let hasClosedRoots = false;
  document.addEventListener("rowpick-root", ({ detail }) => {
    hasClosedRoots ||= detail === "closed";
    version += 1;
  });

  // A sheet changes what is hidden without changing any node.
  const settledLinks = new WeakSet();
  for (const outcome of ["load", "error"]) {
    const note = ({ target }) => {
      if (target.localName !== "link" && target.localName !== "style") return;
      settledLinks.add(target);
      version += 1;
    };
    document.addEventListener(outcome, note, true);
  }

  const awaitsASheet = () =>
    document.readyState !== "complete" &&
    performance.now() < LONGEST_WAIT_FOR_A_SHEET &&
    [...document.querySelectorAll("link[rel~=stylesheet i][href]")].some(
      (link) => !link.disabled && !settledLinks.has(link),
    );

  const activity = { requests: 0, timers: 0, isTicking: false, faults: [] };
  let replies = [];
  let replyCount = 0;
  const asked = new Map();
  let texts = [];
  document.addEventListener("rowpick-activity", (event) => {
    const [kind, ...news] = JSON.parse(event.detail);
    if (kind === "requests" || kind === "timers") activity[kind] += Number(news[0]);
    if (kind === "ticking") activity.isTicking = true;
    // Other sites' requests are mostly for adverts, and fail all the time.
    const site = location.hostname.split(".").slice(-2).join(".");
    const isOwn = (url) => Boolean(URL.parse(url)?.hostname.endsWith(site));
    if (kind === "fault" && isOwn(news[0])) activity.faults.push(String(news[0]));
    if (kind === "asked") {
      asked.set(news[0], { url: String(news[1]), isOwn: isOwn(news[1]), status: null });
      if (asked.size > MOST_REQUESTS) asked.delete(asked.keys().next().value);
    }
    const request = asked.get(news[0]);
    if (kind === "awaited" && request) request.isAwaited = true;
    if (kind === "answered" && request) {
      request.status = Number(news[1]);
      if (request.status === 200) texts = [...texts.slice(1 - MOST_REPLIES), String(news[2])];
    }
    // The first ones hold a list's first page.
    if (kind === "reply" && news.length === 4) {
      replyCount += 1;
      replies = [...replies.slice(0, MOST_REPLIES - 1), news.map(String)];
    }
  });

  const indexIn = (parent, child) =>
    Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(child);

  const pathOf = (frame) =>
    frame === top ? [] : [...pathOf(frame.parent), indexIn(frame.parent, frame)];

  function describe(node, parent) {
    if (node.nodeType === Node.TEXT_NODE) return [parent, node.data.toWellFormed()];
    if (node.nodeType !== Node.ELEMENT_NODE) return [parent];
    const attributes = {};
    for (const name of node.getAttributeNames()) {
      const value = node.getAttribute(name) ?? "";
      // Python resolves addresses against the main page.
      const isInFrame = window !== top && ADDRESSES.has(name) && !value.startsWith("#");
      attributes[name] = (
        (isInFrame && URL.parse(value, node.baseURI)?.href) ||
        value
      ).toWellFormed();
    }
    if (FIELDS.has(node.localName)) noteState(node, attributes);
    const hiding = hidingOf(node);
    const background = node.firstElementChild ? null : backgroundOf(node);
    const style = background ? [hiding, background] : hiding || parent < 0 ? [hiding] : [];
    return [parent, node.localName, attributes, ...style];
  }

  // What a form shows is not in its attributes, once a script or the user has changed it.
  function noteState(field, attributes) {
    const isBox = field.type === "checkbox" || field.type === "radio";
    const flag = isBox ? "checked" : field.localName === "option" ? "selected" : null;
    if (flag && field[flag]) attributes[flag] ??= "";
    else if (flag) delete attributes[flag];
    else if (field.value !== field.defaultValue && !PRIVATE_FIELDS.has(field.type)) {
      attributes.value = String(field.value).toWellFormed();
    }
  }

  // As `Hiding` numbers them: 1 where it takes no room, 2 where it only cannot be seen, and -1
  // where that holds only for the text that stands directly in it.
  function hidingOf(element) {
    if (WITHOUT_A_BOX.has(element.localName) || element.type === "hidden") return 0;
    const style = getComputedStyle(element);
    if (style.display === "none") return 1;
    if (style.position !== "static" && isOutOfSight(style)) return 2;
    if (style.visibility !== "visible") return hidingOfInvisible(element);
    if (style.fontSize !== "0px" || !element.firstChild) return 0;
    return element.firstElementChild ? -1 : 2;
  }

  const partlySeen = new WeakSet();

  function hidingOfInvisible(element) {
    const isSeen = (other) => getComputedStyle(other).visibility === "visible";
    const around = element.parentElement;
    // What is selected inside a hidden panel keeps its parts.
    if (around && !isSeen(around) && !partlySeen.has(around)) return 0;
    partlySeen.delete(element);
    const inside = [...element.querySelectorAll("*")];
    // A part with blocks in it waits to be faded in when the reader scrolls to it.
    const isBlock = (inner) => /^(div|p|h\d|li)$/.test(inner.localName);
    if (!element.style.visibility && inside.some(isBlock)) return 0;
    if (!inside.some(isSeen)) return 2;
    partlySeen.add(element);
    return -1;
  }

  function backgroundOf(leaf) {
    if (leaf.textContent.trim()) return null;
    return /url\("(https?:[^"]*)"\)/.exec(getComputedStyle(leaf).backgroundImage)?.[1];
  }

  function isOutOfSight(style) {
    if (NO_AREA.test(style.clip) || NO_AREA.test(style.clipPath)) return true;
    if (style.position !== "absolute" && style.position !== "fixed") return false;
    const [left, top, width, height] = ["left", "top", "width", "height"].map((name) =>
      Number.parseFloat(style[name]),
    );
    const isADot = width <= 1 && height <= 1 && style.overflow === "hidden";
    return isADot || style.opacity === "0" || Math.min(left, top) <= FAR_AWAY;
  }

  // The browser does not say when a frame has begun to load another page.
  let isLeaving = false;
  const noteLeaving = () => {
    isLeaving = true;
  };

  // A carousel's slides stand side by side, in a line that is longer than the box around it.
  function isTrack(element) {
    if (element.childElementCount < FEWEST_SLIDES || !element.parentElement) return false;
    if (element.firstElementChild.localName !== element.lastElementChild.localName) return false;
    const [first, last] = [element.firstElementChild, element.lastElementChild].map((child) =>
      child.getBoundingClientRect(),
    );
    const length = Math.max(first.right, last.right) - Math.min(first.left, last.left);
    if (first.bottom <= last.top || !first.width || !last.width) return false;
    return length > (element.parentElement.clientWidth || element.clientWidth || length) + 1;
  }

  const hasClosedRoot = (element) =>
    hasClosedRoots && !element.dispatchEvent(new Event("rowpick-closed", { cancelable: true }));

  // A host's children stay with it, where selectors have always found them. Only bare text, and
  // what fills a table's cell, means nothing away from the slot that shows it.
  const goesToSlot = (node) =>
    !node.parentNode.firstElementChild ||
    Boolean(node.assignedSlot?.closest("td, th, [role$=cell], [role=columnheader]"));

  function childrenOf(node, tag) {
    if (!tag || UNREAD.has(tag)) return [];
    const assigned = tag === "slot" && node.assignedNodes?.();
    if (assigned?.length) return assigned.filter(goesToSlot);
    const own = [];
    for (let child = node.firstChild; child; child = child.nextSibling) own.push(child);
    if (!node.shadowRoot) return own;
    observe(node.shadowRoot);
    const stays = (child) =>
      child.assignedSlot ? !goesToSlot(child) : child.nodeType !== Node.TEXT_NODE;
    return [...node.shadowRoot.childNodes, ...own.filter(stays)];
  }

  // A node as it is now, for snapshots that are taken once it has gone.
  class Copy {
    constructor(node) {
      this.content = describe(node, 0).slice(1);
      this.copies = childrenOf(node, node.localName).map((child) => new Copy(child));
    }
  }
  const GONE = document.createElement("div");

  function describedChildren(node, tag, plan) {
    const kept = [];
    let isInGap = false;
    for (const child of plan.children.get(node) ?? childrenOf(node, tag)) {
      const isFiller =
        isInGap && (child.nodeType === Node.COMMENT_NODE || child.data?.trim() === "");
      isInGap = isFiller || plan.dropped.has(child) || rowpick.isOmitted(child);
      if (!isInGap) kept.push(child);
    }
    return kept;
  }

  const taken = { version: -1, nodes: [], positions: new Map(), frames: [], notes: {}, text: "" };

  function takeSnapshot() {
    Object.assign(taken, { version, nodes: [], positions: new Map(), frames: [], notes: {} });
    const plan = {
      children: new Map(),
      attributes: new Map(),
      dropped: new Set(),
      notes: new Map(),
    };
    const note = (kind, position) => {
      taken.notes[kind] ??= [];
      taken.notes[kind].push(position);
    };
    rowpick.findGridsWithoutRoles();
    const described = [];
    const pending = [[document.documentElement, -1]];
    while (pending.length) {
      const [node, parent] = pending.pop();
      const isCopy = node instanceof Copy;
      const position = taken.nodes.push(isCopy ? GONE : node) - 1;
      taken.positions.set(node, position);
      const description = isCopy ? [parent, ...node.content] : describe(node, parent);
      described.push(description);
      // Asking a node takes far longer than asking its description, and most nodes are text.
      const [, tag, attributes] = description;
      if (!attributes) continue;
      if (!isCopy) rowpick.planGrid(node, attributes, plan);
      const children = isCopy ? node.copies : describedChildren(node, tag, plan);
      if (FRAMES.has(tag) && node.contentWindow) {
        taken.frames.push([position, indexIn(window, node.contentWindow)]);
      }
      if (!isCopy && children.length >= FEWEST_SLIDES && isTrack(node)) note("track", position);
      if (!isCopy && hasClosedRoot(node)) note("closed", position);
      if (plan.notes.has(node)) note(plan.notes.get(node), position);
      if (plan.attributes.has(node)) Object.assign(attributes, plan.attributes.get(node));
      for (let place = children.length - 1; place >= 0; place -= 1) {
        pending.push([children[place], position]);
      }
    }
    const text = JSON.stringify(described);
    const isSame = text === taken.text;
    taken.text = text;
    return !isSame;
  }

  return {
    id,
    taken,
    copyOf: (node) => new Copy(node),
    touch() {
      version += 1;
    },
    summary: () => ({ id, version, path: pathOf(window), replies: replyCount }),
    identify: () => JSON.stringify(id),
    captures: () => JSON.stringify(replies),
    texts: () => JSON.stringify(texts),
    awaited: () =>
      JSON.stringify(
        [...asked.values()]
          .filter((request) => request.isAwaited && request.isOwn)
          .map(({ url, status }) => [url, status]),
      ),

    // A line about the frame, then its nodes unless Python has them. `isThorough` is for changes
    // that no observer reports, such as a class.
    look(known, isThorough, extra = () => ({})) {
      if (!document.documentElement) return "";
      if (window !== top) addEventListener("beforeunload", noteLeaving);
      const isStale = known[id] !== version || taken.version !== version;
      const hasChanged = (isStale || isThorough) && takeSnapshot();
      if (hasChanged && !isStale) taken.version = ++version;
      const about = {
        id,
        version,
        url: location.href,
        encoding: document.characterSet,
        path: pathOf(window),
        frames: taken.frames,
        notes: taken.notes,
        omitted: rowpick.omittedRows(),
        isParsing: document.readyState === "loading" || awaitsASheet() || rowpick.isSweeping(),
        isLeaving,
        status: performance.getEntriesByType("navigation")[0]?.responseStatus,
        ...activity,
        requests: activity.requests + Number(rowpick.isSweeping()),
        ...extra(),
      };
      return `${JSON.stringify(about)}\n${isStale || hasChanged ? taken.text : ""}`;
    },
  };
})();
