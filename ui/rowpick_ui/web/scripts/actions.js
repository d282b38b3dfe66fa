// Does a recipe's steps, with the events that a person's hands would cause.
(() => {
  const spoken = (text) => text.replace(/\s+/g, " ").trim();
  const send = (element, Kind, type, extra) =>
    element.dispatchEvent(
      new Kind(type, { bubbles: true, cancelable: true, composed: true, ...extra }),
    );
  const outerOf = (element) => element.parentElement ?? element.getRootNode().host;

  function scrollerOf(element) {
    for (let up = outerOf(element); up && up !== document.documentElement; up = outerOf(up)) {
      const scrolls = /auto|scroll/.test(getComputedStyle(up).overflowY);
      if (scrolls && up.scrollHeight > up.clientHeight + 1) return up;
    }
    return document.scrollingElement;
  }

  const actions = {
    click(element) {
      if (element.closest(":disabled, [aria-disabled='true']")) return false;
      element.scrollIntoView({ block: "nearest", behavior: "instant" });
      // A selector may name the wrapper of a link or a button.
      const controls = element.querySelectorAll("a, button, input");
      const target = controls.length === 1 && !element.closest("a, button") ? controls[0] : element;
      for (const type of ["down", "up"]) {
        send(target, PointerEvent, `pointer${type}`, { isPrimary: true });
        send(target, MouseEvent, `mouse${type}`);
      }
      // The tab follows no pop-up, so what is meant for a new one opens here.
      target.closest("a[target='_blank']")?.removeAttribute("target");
      send(target, MouseEvent, "click", { view: window });
      return true;
    },

    type(box, text, pressesEnter) {
      if (!("value" in box || box.isContentEditable)) return false;
      box.focus();
      if (box.select) box.select();
      else getSelection().selectAllChildren(box);
      document.execCommand("insertText", false, text);
      if ("value" in box && box.value !== text) {
        box.value = text;
        send(box, InputEvent, "input");
      }
      send(box, KeyboardEvent, "keyup", { key: text.at(-1) });
      send(box, Event, "change");
      if (pressesEnter) {
        const key = { key: "Enter", code: "Enter", keyCode: 13, which: 13 };
        const passed = ["keydown", "keypress", "keyup"].map((t) =>
          send(box, KeyboardEvent, t, key),
        );
        const button = box.form?.querySelector("[type='submit'], button:not([type])");
        if (passed[0] && passed[1]) button ? button.click() : box.form?.requestSubmit();
      }
      return true;
    },

    choose(list, text) {
      const options = [...(list.options ?? [])];
      const option =
        options.find((each) => spoken(each.text).toLowerCase() === spoken(text).toLowerCase()) ??
        options.find((each) => each.value === text);
      if (option && !option.selected) {
        option.selected = true;
        send(list, Event, "input");
        send(list, Event, "change");
      }
      return Boolean(option);
    },

    // First to the row, and from then on a screen at a time. Says whether anything moved.
    scroll(row, isFirst) {
      const scroller = scrollerOf(row);
      const before = scroller.scrollTop;
      if (isFirst && row !== document.documentElement) row.scrollIntoView({ behavior: "instant" });
      if (scroller.scrollTop <= before) {
        const isAtEnd = before + scroller.clientHeight >= scroller.scrollHeight - 1;
        const stride = row === document.documentElement ? 1e7 : 0.8 * scroller.clientHeight;
        scroller.scrollTo({ top: before + stride, behavior: "instant" });
        if (isAtEnd)
          send(scroller === document.scrollingElement ? document : scroller, Event, "scroll");
      }
      return scroller.scrollTop > before;
    },
  };

  rowpick.actions = actions;
  rowpick.act = (frame, position, action, ...parameters) => {
    const node = frame === rowpick.id ? rowpick.taken.nodes[position] : null;
    if (!node?.isConnected) return "";
    rowpick.forgetGrids();
    const element = node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement;
    return JSON.stringify(actions[action](element, ...parameters));
  };
})();
