// What the step "each" does to tabs and drop-downs, and what it asks about their panes.
(() => {
  const send = (element, Kind, type, extra) =>
    element.dispatchEvent(
      new Kind(type, { bubbles: true, cancelable: true, composed: true, ...extra }),
    );
  const outerOf = (element) => element.parentElement ?? element.getRootNode().host;

  // A selector may name a wrapper, and the listener be on whatever lies under the mouse.
  function targetIn(element, x, y) {
    const hit = element.getRootNode().elementFromPoint(x, y);
    const target = hit && element.contains(hit) ? hit : element;
    const controls = element.querySelectorAll("a, button, [type=radio], [type=checkbox]");
    const isControl = target.closest("a, button, input, label");
    return !isControl && controls.length === 1 ? controls[0] : target;
  }

  Object.assign(rowpick.actions, {
    // Drop-downs open on any one of these events, and some only once they have the focus.
    press(element) {
      element.scrollIntoView({ block: "nearest", behavior: "instant" });
      const box = element.getBoundingClientRect();
      const place = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
      const target = targetIn(element, place.clientX, place.clientY);
      const mouse = { ...place, view: window, detail: 1 };
      const pointer = { ...mouse, isPrimary: true, pointerType: "mouse", pointerId: 1 };
      const isFree = send(target, PointerEvent, "pointerdown", { ...pointer, buttons: 1 });
      if (isFree && send(target, MouseEvent, "mousedown", { ...mouse, buttons: 1 })) {
        target.closest("a, button, input, [tabindex]")?.focus({ preventScroll: true });
      }
      send(target, PointerEvent, "pointerup", pointer);
      if (isFree) send(target, MouseEvent, "mouseup", mouse);
      target.closest("a[target='_blank']")?.removeAttribute("target");
      send(target, PointerEvent, "click", pointer);
      return true;
    },

    pressDown(element) {
      const box = element.querySelector("input, [tabindex]") ?? element;
      const key = { key: "ArrowDown", code: "ArrowDown", keyCode: 40, which: 40 };
      box.focus();
      for (const type of ["keydown", "keyup"]) send(box, KeyboardEvent, type, key);
      return true;
    },

    // An option that is selected already is announced too, since the rows may not be its own.
    selectOption(option) {
      const list = option.closest("select");
      list.scrollIntoView({ block: "nearest", behavior: "instant" });
      for (const each of list.options) each.selected = each === option;
      for (const type of ["input", "change"]) send(list, Event, type);
      return true;
    },

    // Moves the list that holds an option to its top, or else on. Says whether it has moved.
    scrollOptions(option, toTop) {
      for (let up = outerOf(option); up && up !== document.body; up = outerOf(up)) {
        if (getComputedStyle(up).overflowY === "visible") continue;
        if (up.scrollHeight <= up.clientHeight + 1) continue;
        const before = up.scrollTop;
        up.scrollTo({ top: toTop ? 0 : before + 0.8 * up.clientHeight, behavior: "instant" });
        send(up, Event, "scroll", { bubbles: false });
        return up.scrollTop !== before;
      }
      return false;
    },
  });

  function isStacked(element) {
    const { x, y } = element.getBoundingClientRect();
    const others = [element.previousElementSibling, element.nextElementSibling];
    const boxes = others.map((other) => other?.getBoundingClientRect());
    return boxes.some((box) => box?.height && box.x === x && box.y === y);
  }

  // What is invisible but keeps a place of its own only waits to be faded in.
  function isClosed(element, inner) {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.contentVisibility === "hidden") return true;
    if (element.localName === "details" && !element.open) return inner?.localName !== "summary";
    if (style.display === "contents" || style.display === "inline") return false;
    const isFlat = !element.offsetHeight || !element.offsetWidth;
    if (isFlat && style.overflow !== "visible" && element !== document.body) return true;
    if (inner && style.position === "absolute" && Number.parseFloat(style.left) < -999) return true;
    if (!inner || (style.visibility === "visible" && style.opacity !== "0")) return false;
    return isFlat || style.position === "absolute" || isStacked(element);
  }

  // For each of these nodes, the position of the outermost closed part around it, or null.
  rowpick.closedAround = (frame, positions) => {
    if (frame !== rowpick.id) return "";
    const { nodes, positions: places } = rowpick.taken;
    const known = new Map();
    const closedAt = (element, inner) => {
      if (!element || element === document.documentElement) return null;
      if (!known.has(element)) {
        const outer = closedAt(outerOf(element), element);
        known.set(element, outer ?? (isClosed(element, inner) ? element : null));
      }
      return known.get(element);
    };
    const all = positions.map((position) => nodes[position]);
    // Panes that slide aside say so only to screen readers. So does a whole page behind a dialog.
    const asideAt = (element) => {
      const pane = element.closest("[aria-hidden=true], [inert]");
      const isOneOfSeveral = pane && all.some((other) => !pane.contains(other));
      return isOneOfSeveral || pane?.role === "tabpanel" ? pane : null;
    };
    return JSON.stringify(all.map((each) => places.get(closedAt(each) ?? asideAt(each)) ?? null));
  };

  // Another site's requests fail all the time, and matter only where that site has sent data.
  const endpointOf = (url) =>
    String(url)
      .split("?")[0]
      .replace(/\d+|[^/]*$/g, "");
  const sentData = new Set();
  const faults = [];
  document.addEventListener("rowpick-activity", (event) => {
    if (!/^\["(reply|fault)"/.test(event.detail)) return;
    const [kind, ...news] = JSON.parse(event.detail);
    if (kind === "reply") sentData.add(endpointOf(news[1]));
    else if (sentData.has(endpointOf(news[0])) && !news[0].startsWith(location.origin)) {
      faults.push(news[0]);
    }
  });
  rowpick.faultsElsewhere = () => JSON.stringify(faults);

  const endsSoon = (animation) =>
    animation.playState === "running" && animation.effect.getComputedTiming().endTime < 3000;

  rowpick.isMoving = () =>
    JSON.stringify(
      document.getAnimations().some(endsSoon) || !!document.querySelector("[aria-busy=true]"),
    );

  // The browser would take a load of the same address with a route for a jump within the page.
  rowpick.leaveRoute = () => history.replaceState(null, "", "?-");
})();
