// Runs among the page's own scripts, and tells Rowpick's world what they watch for coming into view.
(() => {
  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = new Proxy(observe, {
    apply(start, observer, [target]) {
      start.call(observer, target);
      target.dispatchEvent(new Event("rowpick-watched", { composed: true }));
    },
  });
  for (const owner of [window, document]) {
    owner.addEventListener = function (type, ...rest) {
      if (type === "scroll") document.dispatchEvent(new Event("rowpick-watched"));
      // It is looked up now, since frameworks replace it.
      return EventTarget.prototype.addEventListener.call(this ?? window, type, ...rest);
    };
  }
})();
