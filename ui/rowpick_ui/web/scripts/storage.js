// Reads and writes the local and the session storage of the page's own origin. An item is
// [origin, area, name, value].
(() => {
  // A larger one is a copy of the site's data, and no login.
  const LARGEST_ITEM = 200_000;

  // A page with no origin of its own, such as a sandboxed one, is refused its storage.
  function areas() {
    try {
      return { local: localStorage, session: sessionStorage };
    } catch {
      return {};
    }
  }

  function stored() {
    const items = [];
    for (const [area, storage] of Object.entries(areas())) {
      for (let index = 0; index < storage.length; index++) {
        const name = storage.key(index);
        const value = storage.getItem(name) ?? "";
        if (value.length <= LARGEST_ITEM) items.push([self.origin, area, name, value]);
      }
    }
    return JSON.stringify(items);
  }

  // With `yields`, an item that another tab has put into local storage counts as the newer one.
  function store(items, yields = false) {
    for (const [origin, area, name, value] of items) {
      const storage = origin === self.origin && areas()[area];
      if (!storage) continue;
      if (value === null) storage.removeItem(name);
      else if (!yields || area === "session" || storage.getItem(name) === null) {
        storage.setItem(name, value);
      }
    }
    return "";
  }

  function restore(passphrase, items, yields) {
    const say = (kind, text) => console.debug(`${passphrase} ${kind} ${text}`);
    store(items, yields);
    say("restored", self.origin);
    // A login may lead on to another origin, from which this one's storage cannot be read.
    if (yields) addEventListener("beforeunload", () => say("left", stored()));
  }

  Object.assign(rowpick, { stored, store, restore });
})();
