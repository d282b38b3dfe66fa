// Like a real shop's scripts, this one rearranges the page soon after it loads, so the page that
// the user clicks differs from the one that the server sent.
(() => {
  const REARRANGE_AFTER_MS = 120;

  function insertBanner() {
    const banner = document.createElement("div");
    banner.className = "banner";
    banner.textContent = "Free delivery on orders over £40";
    document.body.prepend(banner);
  }

  function wrapList() {
    const list = document.querySelector(".products");
    if (!list) return;
    const wrapper = document.createElement("div");
    wrapper.className = "shelf";
    list.replaceWith(wrapper);
    wrapper.append(list);
  }

  function markCards() {
    for (const card of document.querySelectorAll("article.product")) {
      card.classList.add("is-ready");
    }
  }

  function countBasketClicks() {
    const count = document.querySelector(".basket-count");
    for (const button of document.querySelectorAll(".add-to-basket")) {
      button.addEventListener("click", () => {
        count.textContent = Number(count.textContent) + 1;
      });
    }
  }

  async function fillPriceList(body) {
    const { products } = await (await fetch("/api/prices.json")).json();
    const next = document.querySelector("button.next");
    let first = 0;
    const show = () => {
      body.replaceChildren();
      for (const { sku, name, price } of products.slice(first, first + 10)) {
        const row = body.insertRow();
        for (const text of [sku, name, `£${price.toFixed(2)}`]) row.insertCell().textContent = text;
      }
      first += 10;
      next.disabled = first >= products.length;
    };
    next.addEventListener("click", show);
    show();
  }

  function fillAsItScrolls(list) {
    const end = document.querySelector(".list-end");
    const watcher = new IntersectionObserver(async ([entry]) => {
      if (!entry.isIntersecting) return;
      watcher.disconnect();
      const cards = await (await fetch(`/gallery/more?offset=${list.children.length}`)).text();
      list.insertAdjacentHTML("beforeend", cards);
      if (cards) watcher.observe(end);
    });
    watcher.observe(end);
  }

  function openQuickViews(dialog) {
    for (const button of document.querySelectorAll(".opens-quick-view")) {
      button.addEventListener("click", async () => {
        const { sku } = button.closest(".product").dataset;
        const facts = await (await fetch(`/api/quick-view?sku=${sku}`)).json();
        for (const [name, text] of Object.entries(facts)) {
          dialog.querySelector(`.${name}`).textContent = text;
        }
        dialog.showModal();
      });
    }
  }

  function showPriceOfSize(sizes) {
    sizes.addEventListener("change", ({ target }) => {
      document.querySelector(".offer .price").textContent = target.dataset.price;
    });
  }

  document.querySelectorAll(".sizes").forEach(showPriceOfSize);
  document.querySelectorAll(".quick-view").forEach(openQuickViews);
  document.querySelectorAll(".price-list tbody").forEach(fillPriceList);
  document.querySelectorAll(".endless").forEach(fillAsItScrolls);
  countBasketClicks();
  setTimeout(() => {
    insertBanner();
    wrapList();
    markCards();
  }, REARRANGE_AFTER_MS);
})();
