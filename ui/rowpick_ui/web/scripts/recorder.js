// Reports what the user does while Record is on. A click may end the page before Python could
// ask, so this speaks first, through the console, with a passphrase that the page cannot know.
(() => {
  const NOT_TYPED_INTO = /^(button|submit|reset|image|checkbox|radio|file)$/;
  let lastEnter = -Infinity;
  let typedInto = null;

  const isBox = (element) =>
    element.isContentEditable ||
    element.localName === "textarea" ||
    (element.localName === "input" && !NOT_TYPED_INTO.test(element.type));

  function report(kind, element, text = "") {
    const about = () => ({ position: rowpick.taken.positions.get(element) });
    const part = element ? rowpick.look({}, true, about) : "";
    const action = { kind, text, isPassword: element?.type === "password" };
    console.debug(`${rowpick.passphrase}${JSON.stringify(action)}\n${part}`);
  }

  function listen(type, handle) {
    const listener = (event) => {
      const isWanted = type === "click" || !rowpick.passphrase?.startsWith("clicks-");
      if (rowpick.passphrase && isWanted && event.isTrusted) handle(event.composedPath()[0], event);
    };
    addEventListener(type, listener, { capture: true });
  }

  // A drop-down may be open, or gone again, before the click on it has ended.
  for (const type of ["pointerdown", "input"]) {
    const listener = (event) => {
      const [element] = event.composedPath();
      const isPress = (type === "input") === Boolean(element.closest?.("select"));
      if (rowpick.passphrase?.startsWith("clicks-") && event.isTrusted && isPress) {
        report("press", element);
      }
    };
    addEventListener(type, listener, { capture: true });
  }

  listen("click", (element, event) => {
    // Enter in a form clicks its button, and a label clicks its box.
    const isEcho = event.timeStamp - lastEnter < 100 || element.closest("label")?.control;
    const isOwnBox = element.localName === "input" && /checkbox|radio/.test(element.type);
    if (isBox(element) || element.closest("select") || (isEcho && !isOwnBox)) return;
    typedInto = null;
    report("click", element);
  });

  listen("input", (element) => {
    if (element.localName === "select") {
      report("choose", element, element.selectedOptions[0]?.text ?? "");
    } else if (isBox(element)) {
      const text = element.value ?? element.textContent;
      if (element === typedInto) report("retype", null, text);
      else report("type", element, text);
      typedInto = element;
    }
  });

  listen("keydown", (element, event) => {
    if (event.key === "Enter" && element === typedInto && element.localName === "input") {
      lastEnter = event.timeStamp;
      typedInto = null;
      report("enter", null);
    }
  });
})();
