import random

import pytest

from rowpick.document.pairs import read_pairs
from tests.support.pages import page_of

BOTH = [("Weight", "2 kg"), ("Colour", "Blue")]
# Each writes the pairs that it is given as a template for the block and one for a pair.
SHAPES = [
    ("<table>{}</table>", "<tr><th>{}<td>{}"),
    ("<table>{}</table>", "<tr><td>{}<td>{}"),
    ("<table>{}</table>", "<tr><td>{}<td>:<td>{}"),
    ("<table>{}</table>", "<tr><td><b>{}:</b><td>&nbsp;<td>{}"),
    ("<table>{}</table>", "<tr><td><b>{}:</b> {}"),
    ("<table><thead><tr><th>Feature<th>Value<tbody>{}</table>", "<tr><td>{}<td>{}"),
    ("<table><tr><th colspan=2>General{}</table>", "<tr><th>{}<td>{}"),
    ("<table><tr>{}</table>", "<th>{}<td>{}"),
    ("<table><tr>{}</table>", "<td>{}<td>{}"),
    ("<table><tr>{}</table>", "<td><b>{}:</b> {}"),
    ("<table><tr><td><table>{}</table><td></table>", "<tr><td>{}:<td>{}"),
    ("<dl>{}</dl>", "<dt>{}:<dd>{}"),
    ("<dl>{}</dl>", "<div><dt>{}</dt><dd>{}</dd></div>"),
    ("<div><h2>Details</h2>{}</div>", "<dl><dt>{}<dd>{}</dl>"),
    ("<p>{}</p>", "{}: {}<br>"),
    ("<p>{}</p>", "{}：{}<br>"),
    ("<p>{}</p>", "<b>{}:</b> {}<br>\n"),
    ("<p>{}</p>", "<b>{}</b>: {}<br><br>"),
    ("<p>{}</p>", "<strong>{}:</strong> {} | "),
    ("<p>{}</p>", "<b>{}:</b><br>{}<br>"),
    ("<p><font>{}</font></p>", "{}: <a href=/>{}</a><br>"),
    ("<p><b>Details:</b><br>{}</p>", "{}: {}<br>"),
    ("<p>{}</p>", "<span><b>{}:</b> {}</span> "),
    ("<p>{}</p>", "<span>{}: {}</span> · "),
    ("<ul>{}<li>Made by hand</ul>", "<li>{}: {}"),
    ("<ul>{}</ul>", "<li><!-- a --><b>{}</b> {}"),
    ("<ul>{}</ul>", "<li><span>{}</span><span>{}</span>"),
    ("<ul>{}</ul>", "<li><span><span>{} &rlm; : &lrm;</span> <span>{}</span></span>"),
    ("<ul>{}</ul>", "<li><i class=icon></i><span>{}</span><span>:</span><span>{}</span>"),
    ("<div><h3>Details</h3>{}<p>Ask us for more.</p></div>", "<p>{}: {}</p>"),
    ("<div>{}</div>", "<div><div>{}</div><div>{}</div></div>"),
    ("<div>{}</div>", "<div><span class=label>{}</span><p>{}</p><button>Edit</button></div>"),
    ("<div>{}</div>", "<div class=k>{}</div><div class=v>{}</div>"),
    ("<div>{}</div>", "<span class=k>{}</span><span class=v>{}</span>"),
    ("<div>{}</div>", "<h4>{}</h4><p>{}</p>"),
    ("<div>{}</div>", "<p>{}:</p><p>{}</p>"),
]


def pairs_in(markup):
    block = page_of(markup).root.find("body")[0]
    return [(pair.label, pair.value) for pair in read_pairs(block)]


@pytest.mark.parametrize(("block", "line"), SHAPES)
def test_any_pairs_are_read_back(block, line):
    labels = ["Weight", "ISBN-13", "Größe (cm)", "Date of birth", "No. of pages", "産地", "3D"]
    values = ["2 kg", "10:30", "16:9", "https://a.test/b", "-4", "Ash, Elm", "£1,200.50", "No"]
    chance = random.Random(block + line)
    for _ in range(20):
        pairs = [(n, chance.choice(values)) for n in chance.sample(labels, chance.randint(2, 5))]
        assert pairs_in(block.format("".join(line.format(*pair) for pair in pairs))) == pairs


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<dl><dt>By<dd>Ann<dd>Bo<dt>Year<dd>1999</dl>", {"By": "Ann, Bo", "Year": "1999"}),
        ("<dl><dt>Size<dt>Year<dd>1999</dl>", {"Size": "", "Year": "1999"}),
        ("<dl><div><dt>Author<dt>Editor<dd>Ann</div></dl>", {"Author": "Ann", "Editor": "Ann"}),
        ("<dl><dt>Tags<dd><ul><li>old oak<li>ash</ul></dl>", {"Tags": "old oak, ash"}),
        ("<dl><dt>Wifi<dd><img alt=Yes src=t.png></dl>", {"Wifi": "Yes"}),
        ("<dl><dt>Area<dd>4 m<sup>2</sup><span hidden>43 ft</span></dl>", {"Area": "4 m²"}),
        ("<p>Area: 4 m<sup>2</sup><br>Rooms: 2</p>", {"Area": "4 m²", "Rooms": "2"}),
        ("<p>At: 1 Mill Lane<br>Leeds<br>Tel: 12</p>", {"At": "1 Mill Lane, Leeds", "Tel": "12"}),
        ("<p><b>Size:</b><br><b>Year:</b> 1999</p>", {"Size": "", "Year": "1999"}),
        ("<p>Size: <br>Year: 1999</p>", {"Size": "", "Year": "1999"}),
        ("<p>Size: 4 | Year: 1999</p>", {"Size": "4", "Year": "1999"}),
        ("<p><b>Film:</b> <a href=/>Dune: Part Two</a></p>", {"Film": "Dune: Part Two"}),
        ("<p>Film: Dune: Part Two</p>", {"Film": "Dune: Part Two"}),
        ("<div><div>Film</div><div>Dune: Part Two</div></div>", {"Film": "Dune: Part Two"}),
        ("<table><tr><td>Film<td>Dune: Part Two</table>", {"Film": "Dune: Part Two"}),
        ("<p><b>Net</b> weight: 2 kg</p>", {"Net weight": "2 kg"}),
        ("<ul><li>Opens at 10:30<li>See https://a.test<li>Handmade</ul>", {}),
        ("<ul><li>Handmade<li>Washable</ul>", {}),
        ("<div><p>Handmade</p><p>Washable</p></div>", {}),
        ("<ul><li>Year: 1999<li hidden>Stock: none</ul>", {"Year": "1999"}),
        (
            "<table><tr><td>A<td><td>B<td>2<tr><td>C<td>3<td><td></table>",
            {"A": "", "B": "2", "C": "3"},
        ),
        ("<table><tr><th rowspan=2>By<td>Ann<tr><td>Bo</table>", {"By": "Ann, Bo"}),
        ("<table><tr><td>By<td>Ann<tr><td><td>Bo</table>", {"By": "Ann, Bo"}),
        ("<table><tr><th rowspan=2>Body<td>A<td>1<tr><td>B<td>2</table>", {"A": "1", "B": "2"}),
        ("<table><tr><th>A<th>B<th>C<tr><td>1<td>2<td>3</table>", {"A": "1", "B": "2", "C": "3"}),
        ("<table><tr><th>Size<td><table><tr><td>4<td>cm</table></table>", {"Size": "4 cm"}),
    ],
)
def test_what_belongs_to_a_label(markup, expected):
    assert dict(pairs_in(markup)) == expected


def test_a_very_deep_block_is_no_fault():
    assert pairs_in("<div>Year: 1999" + "<div>" * 1500 + "a") == [("Year", "1999")]
