// Brings rows into view, and waits for whatever that sets off.
(() => {
  const LONGEST_WAIT_FOR_A_TIMER = 1500;
  const LONGEST_WAIT_FOR_A_FRAME = 1000;
  const LONGEST_WAIT_FOR_A_REQUEST = 15_000;
  const pause = (milliseconds) => new Promise((go) => setTimeout(go, milliseconds));
  const outerOf = (element) => element.parentElement ?? element.getRootNode().host;
  const inFrame =
    (work) =>
    (frame, positions, ...rest) => {
      const elements = positions.map((position) => rowpick.taken.nodes[position]);
      return frame === rowpick.id ? JSON.stringify(work(elements, ...rest) ?? null) : "";
    };

  const watched = new WeakSet();
  let followsScrolling = false;
  const noteWatched = (event) => {
    const [target] = event.composedPath();
    if (target === document) followsScrolling = true;
    else for (let up = target; up && !watched.has(up); up = outerOf(up)) watched.add(up);
  };
  document.addEventListener("rowpick-watched", noteWatched, true);

  const busy = { requests: 0, timers: 0, isTicking: false };
  document.addEventListener("rowpick-activity", (event) => {
    const [kind, change] = JSON.parse(event.detail);
    if (kind === "requests" || kind === "timers") busy[kind] += Number(change);
    if (kind === "ticking") busy.isTicking = true;
  });

  // An observer answers after the next frame, and knows of every box that clips an element.
  const whichAreInView = (elements) =>
    new Promise((answer) => {
      const observer = new IntersectionObserver((entries) => {
        observer.disconnect();
        const isWhole = ({ isIntersecting, intersectionRect, boundingClientRect }) =>
          !boundingClientRect.height ||
          (isIntersecting && intersectionRect.height > boundingClientRect.height - 2);
        answer(new Set(entries.filter(isWhole).map((entry) => entry.target)));
      });
      for (const element of elements) observer.observe(element);
      setTimeout(() => answer(new Set()), LONGEST_WAIT_FOR_A_FRAME);
    });

  // `patience` is for a page with a clock, which may look at the screen only now and then.
  async function dwellAfter(move, elements, patience) {
    const before = { ...busy };
    const began = performance.now();
    const isWithin = (milliseconds) => performance.now() - began < milliseconds;
    move();
    const inView = await whichAreInView(elements);
    do await pause(15);
    while (
      (busy.isTicking && isWithin(patience)) ||
      (busy.timers > before.timers && isWithin(LONGEST_WAIT_FOR_A_TIMER)) ||
      (busy.requests > before.requests && isWithin(LONGEST_WAIT_FOR_A_REQUEST))
    );
    return inView;
  }

  const boxOf = (row) => (row.getClientRects().length ? row : (row.firstElementChild ?? row));
  const bring = (box, block) => () => box.scrollIntoView({ block, behavior: "instant" });

  function scrollersAround(element) {
    const scrollers = [document.scrollingElement];
    for (let up = outerOf(element); up; up = outerOf(up)) {
      if (up.scrollHeight > up.clientHeight + 1) scrollers.push(up);
    }
    return scrollers;
  }

  // Gives how many of the rows, from the first on, have now been in view.
  async function showScreen(rows, patience) {
    const boxes = rows.map(boxOf);
    const inView = await dwellAfter(bring(boxes[0], "start"), boxes, patience);
    if (!inView.has(boxes[0])) await dwellAfter(bring(boxes[0], "end"), [boxes[0]], patience);
    const unseen = boxes.findIndex((box) => !inView.has(box));
    return unseen < 0 ? boxes.length : Math.max(unseen, 1);
  }

  // What loads more rows lies just below the last, or else at the very end of what scrolls.
  async function showEnd([last], patience) {
    const [box, scrollers] = [boxOf(last), scrollersAround(last)];
    const heights = () => scrollers.map((each) => each.scrollHeight).join();
    const before = heights();
    await dwellAfter(bring(box, "start"), [box], patience);
    const short = scrollers.filter((e) => e.scrollTop + e.clientHeight < e.scrollHeight - 1);
    const toEnd = () => {
      for (const each of short) each.scrollTo({ top: each.scrollHeight, behavior: "instant" });
    };
    if (short.length && heights() === before) await dwellAfter(toEnd, [box], patience);
    return 1;
  }

  let outcome = null;
  const begun = (work) =>
    inFrame((...given) => {
      outcome = 0;
      work(...given)
        .catch(() => 1)
        .then((count) => {
          outcome = count;
        });
    });

  let places = [];
  const marked = [];
  Object.assign(rowpick, {
    showScreen: begun(showScreen),
    showEnd: begun(showEnd),
    shown: inFrame(() => outcome),
    watchers: inFrame((rows) => ({
      rows: rows.filter((row) => watched.has(row)).length,
      scrolling: followsScrolling || Boolean(document.body?.hasAttribute("onscroll")),
    })),
    notePlace: inFrame(([row]) => {
      places = scrollersAround(row).map((each) => [each, each.scrollTop]);
    }),
    goBack: begun(async (_, patience) => {
      const restore = () => {
        for (const [each, top] of places) each.scrollTo({ top, behavior: "instant" });
      };
      await dwellAfter(restore, [document.documentElement], patience);
      return 1;
    }),
    mark: inFrame((rows, name) => {
      for (const row of rows) row.setAttribute(name, "");
      marked.push(...rows);
    }),
    unmark(name) {
      for (const row of marked.splice(0)) row.removeAttribute(name);
      return "";
    },
    // A script may make a button of any element, and then only the pointer shows it.
    pointedAt: inFrame(() => {
      const points = (each) =>
        each?.nodeType === Node.ELEMENT_NODE && getComputedStyle(each).cursor === "pointer";
      const isOutermost = (node) => points(node) && !points(outerOf(node));
      return rowpick.taken.nodes.flatMap((node, position) => (isOutermost(node) ? [position] : []));
    }),
  });
})();
