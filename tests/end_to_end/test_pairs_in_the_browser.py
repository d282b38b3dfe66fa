PAGE = """<!doctype html><ul></ul><button>More</button><script>
const add = (name, facts) => document.querySelector("ul").insertAdjacentHTML(
  "beforeend", `<li><h2>${name}</h2><p>${facts}</p></li>`);
add("Ash", "Age: 4<br>Soil: wet");
document.querySelector("button").onclick = (event) => {
  add("Elm", "Height: 9 m<br>Age: 7");
  event.target.remove();
};
</script>"""
RECIPE = """[pages.list]
steps = [{ click = "button", repeat = true }]
rows = "li"
pairs = "p"
fields = { name = "h2" }"""


def test_rows_that_a_button_brings_may_have_other_labels(site, runner):
    site["/"] = PAGE
    expected = [
        {"name": "Ash", "Age": "4", "Soil": "wet", "Height": None},
        {"name": "Elm", "Age": "7", "Soil": None, "Height": "9 m"},
    ]
    assert runner.run_command(RECIPE).complete.rows == expected
    assert runner.run_command(None, "--offline").complete.rows == expected
