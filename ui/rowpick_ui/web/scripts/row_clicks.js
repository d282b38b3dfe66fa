// Clicks in one row of a list, and tells what came of it. Meanwhile snapshots leave out the other
// rows, and all that an earlier click has left behind, so none of that can be read for this row.
(() => {
  const CONTROLS = "a, button, input, summary, [role=button]";
  const WRITING = ["href", "src", "value", "content", "title", "alt", "datetime"];
  const CLOSING =
    /close|dismiss|schlie|fermer|cerrar|chiudi|fechar|sluit|zamkn|закры|关闭|閉じる|닫기/i;
  const LOADING = "script[src]:not([nomodule]), iframe[src]:not([loading=lazy])";
  const CLOCK = -1;
  const NO_CONTENT = 204;
  const CROSS = /^[×✕✖✗xX]$/;
  const REMOVING = /remove|delete|account|ticket|issue/i;

  // What a click opens may have rows to click in too, so each depth has a list of its own.
  const lists = [];
  const everWritten = new WeakSet();
  const everOpened = new WeakSet();
  const everRead = new WeakSet();

  const outerOf = (node) => node.parentNode ?? node.host;
  const innerOf = (element) => [...(element.shadowRoot?.children ?? []), ...element.children];
  const nodeAt = (position) => rowpick.taken.nodes[position];
  const send = (element, Kind, type, extra) =>
    element.dispatchEvent(
      new Kind(type, { bubbles: true, cancelable: true, composed: true, view: window, ...extra }),
    );

  function* outwards(node) {
    for (let up = node; up; up = outerOf(up)) yield up;
  }

  function isShown(element) {
    if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
    const { display, opacity } = getComputedStyle(element);
    // Neither has a box, though what lies in the one, and holds the other, may be seen.
    const isBoxless = display === "contents" || element.localName === "option";
    const around = outerOf(element)?.host ?? element.parentElement;
    return isBoxless && opacity !== "0" && Boolean(around) && isShown(around);
  }

  function press(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const place = { clientX: x + width / 2, clientY: y + height / 2, detail: 1 };
    for (const [type, buttons] of Object.entries({ down: 1, up: 0 })) {
      const pointer = { ...place, buttons, isPrimary: true, pointerType: "mouse", pointerId: 1 };
      send(element, PointerEvent, `pointer${type}`, pointer);
      send(element, MouseEvent, `mouse${type}`, { ...place, buttons });
    }
    send(element, MouseEvent, "click", place);
  }

  // A selector may name a control's wrapper. A card's own "Add to cart" is not what is meant.
  function targetIn(element) {
    const controls = element.closest(CONTROLS) ? [] : element.querySelectorAll(CONTROLS);
    if (controls.length !== 1) return element;
    const isAllOfIt = controls[0].textContent.trim() === element.textContent.trim();
    return isAllOfIt ? controls[0] : element;
  }

  class Click {
    known = new WeakSet();
    shown = new WeakSet();
    written = new Set();
    opened = [];
    aroundOpened = new Set();
    requests = new Map();
    timers = new Map();
    files = new Set();
    roots = new Set();
    read = [];
    hasChanged = false;
    hasClock = false;
    isWaitedFor = true;

    constructor(list, opens, diverts) {
      Object.assign(this, { list, opens, diverts, entry: navigation.currentEntry?.key });
      this.address = location.href;
      this.observer = new MutationObserver((changes) => this.noteChanges(changes));
      this.observe(document);
      this.survey(document.body ?? document.documentElement, true);
      this.earlierAnimations = new Set(this.animations);
    }

    observe(root) {
      const all = { childList: true, characterData: true, attributes: true, subtree: true };
      if (!this.roots.has(root)) this.observer.observe(root, all);
      this.roots.add(root);
    }

    get animations() {
      return [...this.roots].flatMap((root) => root.getAnimations());
    }

    survey(element, isAroundShown) {
      if (this.list.others.has(element)) return;
      const isSeen = isAroundShown && isShown(element);
      this.known.add(element);
      if (isSeen) this.shown.add(element);
      if (element.shadowRoot) this.observe(element.shadowRoot);
      for (const inner of innerOf(element)) this.survey(inner, isSeen);
    }

    noteChanges(changes) {
      for (const { target, attributeName, addedNodes } of changes) {
        this.hasChanged = true;
        if (attributeName && !WRITING.includes(attributeName)) continue;
        for (const up of outwards(target)) this.written.add(up);
        for (const added of attributeName === "src" ? [target] : addedNodes) {
          const inside = added.querySelectorAll?.(LOADING) ?? [];
          for (const file of added.matches?.(LOADING) ? [added] : inside) this.awaitFile(file);
        }
      }
    }

    awaitFile(file) {
      // A script that came as markup is never run.
      if (!/^http/.test(file.src) || (file.localName === "script" && !file.async)) return;
      this.files.add(file);
      for (const end of ["load", "error"])
        file.addEventListener(end, () => this.files.delete(file));
    }

    noteActivity(kind, number, ...news) {
      const request = this.requests.get(number);
      if (kind === "asked") this.requests.set(number, { url: String(news[0]), status: null });
      if (kind === "awaited" && request) request.isAwaited = true;
      if (kind === "answered" && request) request.status = Number(news[0]);
      if (kind === "ticking") this.hasClock = true;
      if (kind === "timers") number > 0 ? this.timers.set(...news) : this.timers.delete(news[0]);
    }

    // The outermost elements that can be seen now, and could not before the click.
    findOpened(element = document.body ?? document.documentElement) {
      if (this.list.others.has(element) || !isShown(element)) return [];
      if (!this.shown.has(element)) return [element];
      return innerOf(element).flatMap((inner) => this.findOpened(inner));
    }

    update() {
      this.noteChanges(this.observer.takeRecords());
      this.opened = this.findOpened();
      for (const each of this.opened) if (each.shadowRoot) this.observe(each.shadowRoot);
      this.aroundOpened = new Set(this.opened.flatMap((each) => [...outwards(each)]));
    }

    isLeftOver(element) {
      if (!this.known.has(element) || element === document.body) return false;
      const isUntouched = !this.written.has(element) && !this.aroundOpened.has(element);
      if (!isShown(element)) {
        if (this.shown.has(element.parentElement ?? outerOf(element).host)) return true;
        return isUntouched && (everRead.has(element) || this.isOneForEachRow(element));
      }
      if (!isUntouched || !this.shown.has(element)) return false;
      const isInRow = this.list.isList && this.list.row.contains(element);
      return isInRow || everOpened.has(element);
    }

    isOneForEachRow(element) {
      const count = this.list.rows.length;
      if (count < 2 || element.parentNode.childElementCount < count) return false;
      const isAlike = (other) => other.classList[0] === element.classList[0];
      return [...element.parentNode.children].filter(isAlike).length >= count;
    }

    // The largest part of the page around an element that does not hold the list.
    regionOf(element) {
      const { row, isList } = this.list;
      const holdsTheList = (up) => up === document.body || (isList && up.contains(row));
      const inside = [...outwards(element)];
      const end = inside.findIndex(holdsTheList);
      return row.isConnected && end > 0 ? inside[end - 1] : (document.body ?? element);
    }

    isFresh(element) {
      const region = this.regionOf(element);
      if (this.written.has(region)) return true;
      // A dialog that was written for an earlier row, and is only shown again, still has its text.
      return !this.shown.has(element) && !everWritten.has(region);
    }

    get isMoving() {
      const ends = (each) => Number.isFinite(each.effect?.getComputedTiming().endTime);
      const isNew = (each) => !this.earlierAnimations.has(each) && each.playState === "running";
      return this.timers.size > 0 || this.animations.filter(isNew).some(ends);
    }

    end() {
      this.observer.disconnect();
      for (const each of this.written) everWritten.add(each);
      for (const each of this.opened) everOpened.add(each);
      for (const each of this.read) everRead.add(each);
    }
  }

  let isTicking = false;
  let isRetelling = false;
  document.addEventListener("rowpick-activity", ({ detail }) => {
    if (detail.startsWith('["ticking"')) isTicking = true;
    const click = lists.at(-1)?.click;
    if (!click || isRetelling) return;
    const [kind, number, status] = JSON.parse(detail);
    click.noteActivity(...JSON.parse(detail));
    // A click's failed request costs its row, and is no sign that the list or a later row is wrong.
    if (kind === "answered" && click.isWaitedFor && click.requests.has(number) && status !== 200) {
      const news = JSON.stringify(["answered", number, NO_CONTENT, ""]);
      isRetelling = true;
      document.dispatchEvent(new CustomEvent("rowpick-activity", { detail: news }));
      isRetelling = false;
    }
  });

  // A page that opens in a tab of its own leaves the list as it is, however far it was paged.
  globalThis.navigation?.addEventListener("navigate", (event) => {
    const { destination, formData, navigationType, downloadRequest } = event;
    if (!lists.at(-1)?.click?.diverts || window !== top || !event.cancelable) return;
    const isToAPage = /^https?:/.test(destination.url) && downloadRequest === null;
    if (destination.sameDocument || !isToAPage || !/push|replace/.test(navigationType)) return;
    event.preventDefault();
    if (!formData) return void setTimeout(() => open(destination.url));
    const form = document.createElement("form");
    Object.assign(form, { method: "post", action: destination.url, target: "_blank" });
    for (const [name, value] of formData) {
      const field = document.createElement("input");
      form.append(Object.assign(field, { type: "hidden", name, value }));
    }
    setTimeout(() => {
      document.head.append(form);
      HTMLFormElement.prototype.submit.call(form);
      form.remove();
    });
  });

  function closeButtonIn(parts) {
    const named = (each) => [
      ...each.getAttributeNames(),
      ...["class", "id", "aria-label", "title", "part"].map((name) => each.getAttribute(name)),
      each.textContent.length < 20 ? each.textContent : "",
    ];
    const within = (each) => [each, ...innerOf(each).flatMap(within)];
    return parts.flatMap(within).find((each) => {
      const names = named(each).join(" ");
      const href = each.closest("a")?.getAttribute("href") ?? "#";
      const isSmall = each.textContent.trim().length < 20 && /^(#|javascript:|$)/.test(href);
      const closes = CLOSING.test(names) || CROSS.test(each.textContent.trim());
      return closes && isSmall && !REMOVING.test(names) && isShown(each);
    });
  }

  // Each says whether there was anything to try.
  const waysToClose = {
    escape({ read, opened }) {
      const inside = read[0] ?? opened.at(-1);
      const key = { key: "Escape", code: "Escape", keyCode: 27, which: 27 };
      for (const type of ["keydown", "keyup"]) send(inside, KeyboardEvent, type, key);
      // The browser closes its own dialogs only for a real key.
      for (const up of outwards(inside)) {
        if (up.matches?.("dialog[open]")) up.close();
        if (up.matches?.(":popover-open")) up.hidePopover();
      }
      return true;
    },
    button({ opened }) {
      const button = closeButtonIn(opened);
      if (button) press(button);
      return Boolean(button);
    },
    backdrop({ opened }) {
      const corner = document.elementFromPoint(2, 2);
      const isNew = [...outwards(corner)].some((up) => opened.includes(up));
      if (isNew && !corner.closest(CONTROLS)) press(corner);
      return isNew;
    },
  };

  function widen(list) {
    list.click?.end();
    Object.assign(list, { click: null, row: null, others: new Set() });
  }

  // The browser counts an element's children anew each time that it is asked.
  const isOnlyChild = (element) =>
    element.parentElement && !element.previousElementSibling && !element.nextElementSibling;

  function narrow(list, place, keepsNeighbours) {
    list.row = list.rows[place];
    list.others = new Set();
    list.rows.forEach((row, at) => {
      if (Math.abs(at - place) <= Number(keepsNeighbours) || row.contains(list.row)) return;
      let wrapper = row;
      while (isOnlyChild(wrapper)) wrapper = wrapper.parentElement;
      if (!list.row.contains(wrapper)) list.others.add(wrapper);
    });
  }

  const orders = {
    hold(list, positions, isList) {
      widen(list);
      Object.assign(list, { rows: positions.map(nodeAt), isList });
    },

    // For a list that the click has drawn anew.
    holdAgain(list, positions, place, isList) {
      Object.assign(list, { rows: positions.map(nodeAt), isList });
      narrow(list, place, !list.click?.opens);
    },

    narrow(list, place, keepsNeighbours) {
      widen(list);
      const row = list.rows[place];
      if (row?.isConnected) narrow(list, place, keepsNeighbours);
      return Boolean(row?.isConnected);
    },

    widen,

    rowPosition: ({ row }) => rowpick.taken.positions.get(row) ?? null,

    click(list, position, opens, diverts) {
      const target = targetIn(nodeAt(position));
      if (!target.isConnected) return "gone";
      if (!diverts) target.closest("[target='_blank']")?.removeAttribute("target");
      list.click = new Click(list, opens, diverts);
      press(target);
      return "clicked";
    },

    news({ click, row }) {
      if (!click) return null;
      click.update();
      const awaited = [...click.requests.values()].filter((each) => each.isAwaited);
      const files = [...click.files]
        .filter((each) => each.isConnected)
        .map((each) => [each.src, null]);
      return {
        requests: [...awaited.map(({ url, status }) => [url, status]), ...files],
        is_moving: click.isMoving,
        timers: [...click.timers.values(), ...(click.hasClock ? [CLOCK] : [])],
        is_ticking: isTicking,
        opened: click.opened.map((each) => `${each.localName} ${each.classList[0]}`),
        has_changed: click.hasChanged,
        has_written: click.written.size > 0,
        has_row: row.isConnected,
        has_new_address: location.href !== click.address,
      };
    },

    isFresh: ({ click }, positions) => positions.some((at) => click?.isFresh(nodeAt(at))),

    isNewlyShown: ({ click }, positions) =>
      positions.map(nodeAt).some((e) => click?.known.has(e) && !click.shown.has(e) && isShown(e)),

    showAll(list) {
      list.others = new Set();
    },

    noteRead({ click }, positions) {
      if (!click) return;
      Object.assign(click, { read: positions.map(nodeAt), diverts: false, isWaitedFor: false });
    },

    goBack({ click }) {
      const hasLeft = Boolean(click) && navigation.currentEntry?.key !== click.entry;
      const canReturn = hasLeft && navigation.entries().some(({ key }) => key === click.entry);
      if (canReturn) navigation.traverseTo(click.entry).finished.catch(() => {});
      return canReturn;
    },

    close: ({ click }, way) => waysToClose[way](click),

    // A backdrop may still be there when the dialog has gone.
    closing({ click, row }) {
      if (!click) return null;
      const isThere = (each) => each.isConnected && isShown(each);
      const isOpened = (each) => [...outwards(each)].some((up) => click.opened.includes(up));
      const telling = click.read.filter(isOpened);
      return {
        is_open: (click.read.length ? telling : click.opened).some(isThere),
        has_remains: click.opened.some(isThere),
        is_moving: click.isMoving,
        is_back: navigation.currentEntry?.key === click.entry,
        has_row: isThere(row),
      };
    },
  };

  const isLeftOut = (element, { others, click }) =>
    others.has(element) || Boolean(click?.opens && click.isLeftOver(element));
  const { isOmitted } = rowpick;
  rowpick.isOmitted = (node) => isOmitted(node) || lists.some((list) => isLeftOut(node, list));

  const NARROWING = new Set(["hold", "holdAgain", "narrow", "widen", "showAll", "click"]);

  rowpick.rowClick = (frame, depth, order, ...parameters) => {
    if (frame !== rowpick.id) return "";
    const deeper = lists.splice(depth + 1);
    deeper.forEach(widen);
    while (lists.length <= depth) lists.push({ rows: [], others: new Set() });
    const answer = orders[order](lists[depth], ...parameters);
    if (NARROWING.has(order) || deeper.length) rowpick.touch();
    return JSON.stringify(answer ?? null);
  };
})();
