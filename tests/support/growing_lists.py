"""A page whose list only grows."""


def growing_list(length, batch, *, by_button=False, name="`Item ${n}`", then=""):
    """`name` is a script for the name of row `n`, and `then` one that runs after each batch."""
    return f"""<!doctype html><main></main><button>More</button><script>
    const list = document.querySelector("main"), button = document.querySelector("button");
    const row = n => `<div class="cell"><article style="height: 100px"><h3>${{{name}}}</h3>
      <p>In stock, <span class="price">£3</span></p></article></div>\\n`;
    let shown = 0;
    function more() {{
      const batch = Array.from({{ length: Math.min({batch}, {length} - shown) }}, () => shown++);
      list.insertAdjacentHTML("beforeend", batch.map(row).join(""));
      if (shown === {length}) button.remove();
      {then}
    }}
    if ({by_button:d}) button.onclick = more;
    else onscroll = () => button.getBoundingClientRect().top < 1500 && more();
    more()</script>"""
