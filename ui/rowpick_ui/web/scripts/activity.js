// Runs among the page's own scripts, since only there can their requests and timers be seen. It
// tells the script in Rowpick's own world by events, and can reach nothing else.
(() => {
  const LONGEST_TIMER_MS = 10_000;
  const REPEATS_OF_A_CLOCK = 4;
  const LARGEST_REPLY = 50_000_000;
  const ABORTED = 204;
  const LARGEST_TEXT = 2_000_000;
  const tell = (...news) =>
    document.dispatchEvent(new CustomEvent("rowpick-activity", { detail: JSON.stringify(news) }));
  const wrap = (owner, name, apply) => {
    owner[name] = new Proxy(owner[name], { apply });
  };
  const asText = (body) => (typeof body === "string" ? body : `${new URLSearchParams(body ?? "")}`);

  // A counter is sent and forgotten. Only a request whose answer the page reads can fill a cell.
  let requestCount = 0;
  function whenAwaited(promise, notice) {
    const then = promise.then.bind(promise);
    Object.defineProperties(promise, {
      // `await` calls `then` only on a promise that is not a plain one.
      constructor: { value: Object, configurable: true, writable: true },
      // biome-ignore lint/suspicious/noThenProperty: The object is a promise already.
      then: {
        value: (onAnswer, onFailure) => {
          if (onAnswer) notice();
          return then(onAnswer, onFailure);
        },
        configurable: true,
        writable: true,
      },
    });
  }

  function tellReply(number, method, url, body, status, text) {
    tell("answered", number, status, text.length < LARGEST_TEXT ? text : "");
    if (status === 0 || status === 429 || status >= 500) tell("fault", url);
    if (status === 200 && text.length < LARGEST_REPLY && /^\s*[[{]/.test(text.slice(0, 100))) {
      tell("reply", method.toUpperCase(), url, body, text);
    }
  }

  wrap(window, "fetch", (send, self, parameters) => {
    const [input, options] = parameters;
    const url = URL.parse(input?.url ?? input, document.baseURI)?.href ?? "";
    const method = options?.method ?? input?.method ?? "GET";
    const body = (async () => (input?.body ? input.clone().text() : asText(options?.body)))().catch(
      () => "",
    );
    // In this mode, a redirect would take the recipe's headers to another origin unasked.
    if ((options?.mode ?? input?.mode) === "no-cors" && url.startsWith(`${location.origin}/`)) {
      parameters[1] = { ...options, mode: "same-origin" };
    }
    const reply = Reflect.apply(send, self, parameters);
    const number = ++requestCount;
    tell("requests", 1);
    tell("asked", number, url);
    reply
      .then(async (response) => {
        const isText = !/stream|image|video|audio/.test(response.headers.get("content-type"));
        const text = isText ? await response.clone().text() : "";
        tellReply(number, method, url, await body, response.status || 204, text);
      })
      .catch((error) =>
        error.name === "AbortError"
          ? tell("answered", number, ABORTED, "")
          : tellReply(number, method, url, "", 0, ""),
      )
      .finally(() => tell("requests", -1));
    whenAwaited(reply, () => tell("awaited", number));
    return reply;
  });

  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (open, request, parameters) => {
    opened.set(request, [parameters[0], URL.parse(parameters[1], document.baseURI)?.href ?? ""]);
    return Reflect.apply(open, request, parameters);
  });
  const listenedTo = new WeakSet();
  const listen = EventTarget.prototype.addEventListener;
  XMLHttpRequest.prototype.addEventListener = function (type, ...rest) {
    if (/^(load|loadend|readystatechange)$/.test(type)) listenedTo.add(this);
    return EventTarget.prototype.addEventListener.call(this, type, ...rest);
  };
  const isAwaited = (request) =>
    listenedTo.has(request) || request.onload || request.onloadend || request.onreadystatechange;
  wrap(XMLHttpRequest.prototype, "send", (send, request, parameters) => {
    const number = ++requestCount;
    let isAborted = false;
    const end = () => {
      tell("requests", -1);
      const isText = ["", "text"].includes(request.responseType);
      const text = isText ? request.responseText : JSON.stringify(request.response);
      if (isAborted) tell("answered", number, ABORTED, "");
      else tellReply(number, ...opened.get(request), asText(parameters[0]), request.status, text);
    };
    if (opened.has(request)) {
      tell("requests", 1);
      tell("asked", number, opened.get(request)[1]);
      // A script may set its handlers just after sending.
      queueMicrotask(() => isAwaited(request) && tell("awaited", number));
      listen.call(request, "abort", () => {
        isAborted = true;
      });
      listen.call(request, "loadend", end, { once: true });
    }
    return Reflect.apply(send, request, parameters);
  });

  wrap(Element.prototype, "attachShadow", (attach, host, parameters) => {
    const root = Reflect.apply(attach, host, parameters);
    if (root.mode === "closed") listen.call(host, "rowpick-closed", (e) => e.preventDefault());
    document.dispatchEvent(new CustomEvent("rowpick-root", { detail: root.mode }));
    return root;
  });

  // A timer that keeps setting itself is a clock, and says nothing about rows still to come.
  const timers = new Set();
  const repeats = new Map();
  let running = "";
  const done = (timer) => timers.delete(timer) && tell("timers", -1, timer);
  wrap(window, "setTimeout", (set, self, [callback, delay, ...rest]) => {
    if (typeof callback !== "function") return set.call(self, callback, delay, ...rest);
    const name = `${delay} ${callback}`.slice(0, 200);
    repeats.set(name, name === running ? repeats.get(name) + 1 : 0);
    const run = function (...given) {
      running = name;
      try {
        return callback.apply(this, given);
      } finally {
        running = "";
        done(timer);
      }
    };
    const timer = set.call(self, run, delay, ...rest);
    if (repeats.get(name) >= REPEATS_OF_A_CLOCK || delay > LONGEST_TIMER_MS) tell("ticking");
    else if (timers.add(timer)) tell("timers", 1, timer, Number(delay) || 0);
    return timer;
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (clear, self, [timer]) => {
      done(timer);
      return clear.call(self, timer);
    });
  }
  wrap(window, "setInterval", (set, self, parameters) => {
    tell("ticking");
    return Reflect.apply(set, self, parameters);
  });
  for (const name of ["WebSocket", "EventSource", "Worker"]) {
    window[name] = new Proxy(window[name], {
      construct(kind, parameters, target) {
        tell("ticking");
        return Reflect.construct(kind, parameters, target);
      },
    });
  }
})();
