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

  countBasketClicks();
  setTimeout(() => {
    insertBanner();
    wrapList();
    markCards();
  }, REARRANGE_AFTER_MS);
})();
