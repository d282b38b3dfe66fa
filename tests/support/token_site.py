"""A members' site whose script keeps the login's token in local or session storage."""

import secrets

from tests.support.site import reply

TREES = ["Ash", "Elm", "Oak", "Yew"]
_APP = """<!doctype html><meta charset="utf-8"><main></main><script>
const store = %s, main = document.querySelector("main");
const token = () => JSON.parse(store.sitzung ?? "{}").schluessel;
const keep = (schluessel) => { store.sitzung = JSON.stringify({ name: "ann", schluessel }) };
async function load(part) {
  const answer = await fetch(`/api${location.pathname}?part=${part}`, {
    headers: { Authorization: token() },
  });
  if (!answer.ok) return %s;
  const { rows, renewed } = await answer.json();
  if (renewed) keep(renewed);
  store.seite = part;
  main.firstChild.innerHTML += rows.map((row) =>
    `<li><a href="/tree/${row}">${row}</a> <p>Der Baum kostet <b>${row.charCodeAt(0)},50 €</b></p>
      <a class="pdf" href="/pdf?t=${token()}">PDF</a>`).join("");
}
function show() {
  main.innerHTML = '<ul></ul><p class="welcome">Hallo <i onclick="load(2)">+</i></p>';
  load(1);
}
async function enter(form) {
  const answer = await fetch("/enter", { method: "POST", body: form.pw.value });
  keep(await answer.text());
  show();
}
if (token()) show();
else main.innerHTML = `<form onsubmit="enter(this); return false">
  <input name="user"> <input type="password" name="pw"> <button>Anmelden</button></form>`;
</script>"""


class TokenSite:
    """With `rotates`, a token is good for one request, whose answer brings the next."""

    def __init__(self, site, area, *, rotates=False, when_refused="null"):
        self.valid, self.issued, self.logins, self._rotates = set(), [], 0, rotates
        site["/enter"] = self._enter
        app = _APP % (f"{area}Storage", when_refused)
        site["/"] = app
        site["*"] = lambda asked: self._data(asked) if asked.path.startswith("/api") else app

    def new_token(self):
        self.issued.append(token := f"k7{secrets.token_hex(14)}")
        self.valid.add(token)
        return token

    def item(self):
        return f'{{"name":"ann","schluessel":"{self.new_token()}"}}'

    def _enter(self, request):
        self.logins += 1
        return self.new_token() if request.body == b"marzipan" else reply(status=401)

    def _data(self, request):
        if (token := request.headers.get("Authorization")) not in self.valid:
            return reply({"error": "abgelaufen"}, 401)
        if self._rotates:
            self.valid.remove(token)
        path, _, part = request.path.partition("?part=")
        rows = [f"Old {path[10:]}"] if "/tree/" in path else TREES if part == "1" else ["Fir"]
        return {"rows": rows, "renewed": self.new_token() if self._rotates else None}
