// Finds room for each column's badge beside one of its values, where it hides nothing of the page.
(() => {
  const SHOWN_WHOLE = "img, svg, video, canvas, iframe, input, select, textarea, progress, meter";
  const VALUES_TRIED = 5;
  const MOST_ELEMENTS = 400;
  const MILLISECONDS_BETWEEN_SEARCHES = 250;
  const GAP = 3;

  // Each gives the corner of a badge of this size, from the box of its value.
  const PLACES = [
    ([x, y, width, height], w, h) => [x + width - w - 1, y + Math.min((height - h) / 2, GAP)],
    ([x, y, , height], w, h) => [x - w - GAP, y + Math.min((height - h) / 2, GAP)],
    ([x, y, width, height], _w, h) => [x + width + GAP, y + Math.min((height - h) / 2, GAP)],
    ([x, y, , height], _w, h) => [x + 1, y + Math.min((height - h) / 2, GAP)],
    ([x, y], _w, h) => [x, y - h - 1],
    ([x, y, , height]) => [x, y + height + 1],
  ];

  let found = [];
  let searched = { at: -Infinity, layout: "" };

  const meet = (a, b) =>
    a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
  const asBox = (rect) => [rect.x, rect.y, rect.width, rect.height];
  const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2, 1, 1];
  const isOnScreen = ([x, y, width, height]) =>
    x >= 0 && y >= 0 && x + width <= visualViewport.width && y + height <= visualViewport.height;

  const showsSomething = (element) => element.matches(SHOWN_WHOLE) || rowpick.isDrawn(element);

  // Looks into what lies under the box. Where that is too much to look at, it counts as taken.
  function isBlank(box) {
    const [x, y, width, height] = box;
    const points = [0, 0.5, 1].flatMap((along) =>
      [0, 1].map((down) => [x + along * width, y + down * height]),
    );
    const pending = new Set(points.map((point) => document.elementFromPoint(...point)));
    const range = document.createRange();
    let looked = 0;
    for (const element of pending) {
      if (!element || showsSomething(element)) return false;
      // A list's bullet or number hangs outside its item.
      if (element.localName === "li" && x < element.getBoundingClientRect().x) return false;
      for (const node of [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])]) {
        if (node.nodeType === Node.ELEMENT_NODE) {
          if (++looked > MOST_ELEMENTS) return false;
          const own = asBox(node.getBoundingClientRect());
          if (meet(own, box) || (!own[3] && node.checkVisibility())) pending.add(node);
        } else if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
          range.selectNodeContents(node);
          if ([...range.getClientRects()].some((line) => meet(asBox(line), box))) return false;
        }
      }
    }
    return true;
  }

  const boxAt = ({ node, place, size }) => [...place(rowpick.boxOf(node), ...size), ...size];

  // A badge on another column's value would seem to be that one's.
  function roomFor(group, size, marks, taken) {
    const beginsOnScreen = ([x, y]) => isOnScreen([x, y, 1, 1]);
    const own = marks.filter((mark) => mark.group === group && beginsOnScreen(mark.box));
    own.sort((a, b) => a.box[1] - b.box[1] || a.box[0] - b.box[0]);
    for (const { node, box } of own.slice(0, VALUES_TRIED)) {
      const others = marks.map((mark) => mark.box).filter((other) => !meet(other, middleOf(box)));
      for (const place of PLACES) {
        const badge = { group, node, place, size };
        const wanted = boxAt(badge);
        const isClear = ![...taken, ...others].some((other) => meet(other, wanted));
        if (isClear && isOnScreen(wanted) && isBlank(wanted)) return badge;
      }
    }
    return null;
  }

  // `sizes` has the badge's width and height for each group that gets one. Between two searches,
  // as while the page scrolls, a badge moves with its value.
  rowpick.badges = (shown, sizes) => {
    const marks = shown.filter((mark) => sizes[mark.group] && mark.box[2] && mark.box[3]);
    const layout = JSON.stringify([rowpick.taken.version, sizes, marks.map((mark) => mark.box)]);
    const now = performance.now();
    found = found.filter((badge) =>
      marks.some((mark) => mark.node === badge.node && mark.group === badge.group),
    );
    if (layout !== searched.layout && now > searched.at + MILLISECONDS_BETWEEN_SEARCHES) {
      searched = { at: now, layout };
      found = [];
      sizes.forEach((size, group) => {
        const badge = size && roomFor(group, size, marks, found.map(boxAt));
        if (badge) found.push(badge);
      });
    }
    return found.map((badge) => [badge.group, ...boxAt(badge)]);
  };
})();
