"""With no click, all that a row says is in some column, once, and the most useful comes first."""

import random

import pytest

from rowpick.infer import propose_lists
from tests.support.pages import TREES, each, page_of, table_of

TITLES = [f"{name} tree" for name in TREES]
TITLE = '<h3><a href="/trees/{name}">{name} tree</a></h3>'


def table(markup):
    document = page_of(markup)
    return table_of(propose_lists(document)[0], document)


def cards(insides, names=TREES):
    """The proposed table for cards with a title and one template, or one for each."""
    insides = [insides] * len(names) if isinstance(insides, str) else insides
    rows = (
        f'<div class="card">{TITLE}{inside}</div>'.format(name=name, size=len(name), n=n)
        for n, (name, inside) in enumerate(zip(names, insides, strict=True))
    )
    return table(f"<main>{''.join(rows)}</main>")


def extras(insides, names=TREES):
    found = cards(insides, names)
    return {name: values for name, values in found.items() if name not in ("title", "url")}


def filled(template):
    return [template.format(name=name, size=len(name), n=n) for n, name in enumerate(TREES)]


def test_a_badge_on_two_rows_of_a_hundred():
    insides = ['<span class="x1">Last one</span>' if n in (41, 77) else "" for n in range(100)]
    found = extras(insides, [f"Ash{n}" for n in range(100)])
    assert found == {"badge": ["Last one" if each else None for each in insides]}


def test_a_badge_on_most_rows_in_several_colours():
    colours = ["green", "red", "green", "", "red", "green"]
    words = {"green": "New", "red": "Sale", "": None}
    insides = [e and f'<b class="badge badge-{e}">{words[e]}</b>' for e in colours]
    assert extras(insides) == {"badge": [words[each] for each in colours]}


def test_the_current_price_is_one_column_and_the_former_another():
    plain = '<p><span class="regular-price">£1{n}.00</span></p>'
    sale = '<p><s>£2{n}.00</s> <b class="special-price">£{n}.50</b></p>'
    found = extras([plain, sale, plain, plain, sale, plain])
    assert found == {
        "price": ["£10.00", "£1.50", "£12.00", "£13.00", "£4.50", "£15.00"],
        "old_price": [None, "£21.00", None, None, "£24.00", None],
    }


def test_a_date_in_pieces_needs_no_class():
    found = extras("<div><p>1{n}</p><p>2024-0{size}</p></div>")
    assert filled("1{n} 2024-0{size}") in found.values()


def test_a_date_in_pieces_is_one_value():
    found = extras('<div class="date"><span>1{n}</span><br>февраля<br>2016</div>')
    assert found == {"date": filled("1{n} февраля 2016")}


def test_a_range_is_there_whole_and_in_parts():
    found = extras('<div class="time"><span>{n}:00</span> - <span>1{n}:30</span></div>')
    assert found == {
        "time": filled("{n}:00"),
        "time_2": filled("1{n}:30"),
        "full_time": filled("{n}:00 - 1{n}:30"),
    }


def test_a_date_comes_with_its_datetime_and_a_count_with_its_exact_figure():
    found = extras(
        '<time datetime="2024-03-0{size}T1{n}:00">{size} March</time>'
        '<span class="views" title="1{n},204">1{n}k</span>'
    )
    assert found == {
        "date": filled("{size} March"),
        "views": filled("1{n}k"),
        "datetime": filled("2024-03-0{size}T1{n}:00"),
        "exact_views": filled("1{n},204"),
    }


def test_labelled_lines_keep_to_their_columns_where_one_is_missing():
    soil, height, bed = (
        "<b>Soil:</b> clay {n}<br>",
        "<b>Height:</b> {size} m<br>",
        "<b>Bed:</b> no. {n}",
    )
    lines = [soil + height + bed, height + bed] * 3
    assert extras([f"<p>{each}</p>" for each in lines]) == {
        "soil": ["clay 0", None, "clay 2", None, "clay 4", None],
        "height": filled("{size} m"),
        "bed": filled("no. {n}"),
    }


def test_like_facts_are_told_apart_by_their_units():
    full, short = "<li>{size} beds<li>{n} baths", "<li>{n} baths"
    assert extras([f"<ul>{each}</ul>" for each in (full, short, full) * 2]) == {
        "beds": ["3 beds", None, "5 beds", "3 beds", None, "5 beds"],
        "baths": filled("{n} baths"),
    }


def test_a_links_address_is_kept_where_it_leads_elsewhere():
    found = extras(
        '<a class="author" href="/people/{n}">Grower {n}</a> <a href="/{name}.pdf">Download</a>'
        '<a href="/trees/{name}#comments">Comment</a> <a href="/share?tree={n}">Tell</a>'
    )
    assert found == {
        "author": filled("Grower {n}"),
        "download_url": filled("http://shop.test/{name}.pdf"),
        "author_url": filled("http://shop.test/people/{n}"),
    }


@pytest.mark.parametrize(
    ("alt", "is_kept"),
    [("{name} tree", False), ("Photo of {name} tree", False), ("{name} in bed{n}", True)],
)
def test_a_pictures_words_are_kept_if_they_say_something_new(alt, is_kept):
    found = extras(f'<img src="/{{n}}.jpg" alt="{alt}">')
    assert found.get("image_alt") == (filled(alt) if is_kept else None)


def test_the_items_picture_comes_before_its_sellers():
    seller = '<a href="/people/{n}"><img src="/face{n}.jpg"></a>'
    found = extras(seller + '<a href="/trees/{name}"><img src="/{name}.jpg"></a>')
    assert found["image"] == filled("http://shop.test/{name}.jpg")


def test_all_tags_are_in_one_column():
    tags = [["tall", "wet"], ["wet", "old", "shy"], ["shy", "tall"]] * 2
    links = ("".join(f'<a href="/tag/{tag}">{tag}</a> ' for tag in own) for own in tags)
    assert extras([f"<p>{each}</p>" for each in links]) == {"tag": tags}


def test_a_writers_markup_makes_no_columns():
    texts = [
        "A <b>tall</b> tree that <a href=/{n}>likes</a> wet ground and <b>grows</b> {size} m.",
        "It has {n} <em>kinds</em> of <b>leaf</b>, all of them green.",
        "Nothing is known of number {n}, <b>sadly</b>, or of its kin.",
    ] * 2
    found = extras([f'<p class="summary">{text}</p>' for text in texts])
    assert list(found) == ["summary"]


def test_paragraphs_are_one_text():
    paragraph = "<p>The {name} grows in every wood of the county, and is felled in the winter.</p>"
    found = extras([f"<div>{paragraph * count}</div>" for count in (2, 3, 2, 4, 2, 3)])
    assert [each.count("felled") for each in found.pop("description")] == [2, 3, 2, 4, 2, 3]
    assert [each.count("felled") for each in found.pop("first_paragraph")] == [1] * 6
    assert not found


def test_rows_in_two_layouts_fill_the_same_columns():
    large = '<li class="item"><h2 class="title"><a href="/{name}">{name} tree</a></h2>'
    small = '<li class="item"><div><p class="title"><a href="/{name}">{name} tree</a></p></div>'
    rest = '<span class="author">Grower {n}</span><span class="date">{size} May</span></li>'
    found = table(f"<ul>{each(large + rest, TREES[:1])}{each(small + rest, TREES[1:])}</ul>")
    assert list(found) == ["title", "author", "date", "url"]
    assert found["title"] == TITLES
    assert found["url"] == filled("http://shop.test/{name}")


def test_a_tables_cell_with_several_values_gives_each():
    row = '<tr><td><a href="/{name}">{name} tree</a> <span class="comments">[{n}]</span><td>{size}'
    found = table(f"<table><tr><th>Topic<th>Views{each(row)}</table>")
    assert list(found)[:3] == ["topic", "views", "url"]
    assert found["topic_name"] == TITLES
    assert found["topic_comments"] == filled("[{n}]")


def test_a_list_in_groups_has_their_headings():
    item = f"<li>{TITLE}<i>£{{size}}</i></li>"
    found = table(
        f"<h2>Wet</h2><ul>{each(item, TREES[:4])}</ul><h2>Shy</h2><ul>{each(item, TREES[4:])}</ul>"
    )
    assert found["title"] == TITLES
    assert found["heading"] == ["Wet"] * 4 + ["Shy"] * 2


def test_like_tables_have_their_headings():
    part = "<h2>{}</h2><table><tr><th>Tree<th>Height<th>Bed{}</table>"
    row = "<tr><td><a href=/{name}>{name} tree</a><td>{size} m<td>Bed no. {n}"
    found = table(
        part.format("Hardy", each(row, TREES[:3])) + part.format("Shy", each(row, TREES[3:]))
    )
    assert found["tree"] == TITLES
    assert found["heading"] == ["Hardy"] * 3 + ["Shy"] * 3


PARTS = {
    '<span class="author">{}</span>': "Grower {}",
    '<div><b class="price">{}</b></div>': "£{}.00",
    "<p>Sown: <i>{}</i></p>": "{} May",
    '<small class="stock">{}</small>': "{} left",
    "<footer><u>{}</u> <button>Buy</button></footer>": "bed {}",
}


@pytest.mark.parametrize("seed", range(20))
def test_each_part_has_one_column_whichever_rows_lack_it(seed):
    chance = random.Random(seed)
    names = [f"Ash{n}" for n in range(chance.randint(8, 30))]
    wanted, insides = [], [""] * len(names)
    for markup, value in chance.sample(sorted(PARTS.items()), chance.randint(1, len(PARTS))):
        rows = chance.sample(range(len(names)), chance.randint(len(names) * 2 // 3, len(names)))
        wanted.append([value.format(n + 1) if n in rows else None for n in range(len(names))])
        for n in rows:
            insides[n] += markup.format(wanted[-1][n])
    assert sorted(extras(insides, names).values(), key=repr) == sorted(wanted, key=repr)


def test_rows_whose_cells_share_a_class_are_taken_whole():
    cells = ("<a href=/{n}>{name} tree</a>", "£{size}.{n}0", "Bed of {name}", "1{n} May")
    row = "<ul>" + "".join(f'<li class="x">{cell}' for cell in cells) + "</ul>"
    found = table(f"<div>{each(row)}</div>")
    assert found["title"] == TITLES
    assert found["price"] == filled("£{size}.{n}0")
    assert found["date"] == filled("1{n} May")


def test_cards_in_threes_on_shelves_are_taken_one_by_one():
    names = [f"{name} {n}" for n in range(2) for name in TREES]
    card = f'<li class="x">{TITLE}<i>£{{size}}</i>'
    shelves = (f"<ul>{each(card, names[at : at + 3])}</ul>" for at in range(0, 12, 3))
    assert table("".join(shelves))["title"] == [f"{name} tree" for name in names]


def test_rows_that_each_have_a_class_of_their_own():
    row = '<div class="about-{name} tile">' + TITLE + "<p>£{size}</p></div>"
    cloud = each('<a class="term" href="/find/{n}">{name} seeds and saplings</a>', TREES * 2)
    assert table(f"<div>{each(row)}</div><div>{cloud}</div>")["title"] == TITLES


def test_a_block_of_facts_is_no_list():
    facts = {"Height": "20 m", "Colour": "Green", "Origin": "Europe", "Weight": "2 t", "Age": "80"}
    lines = "".join(f"<tr><th>{label}:<td><a href=/{v}>{v}</a>" for label, v in facts.items())
    assert propose_lists(page_of(f"<main><h1>Ash</h1><table>{lines}</table></main>")) == []


def test_titles_with_colons_are_no_facts():
    row = "<article><h2><a href=/{n}>{name} wood: what {n} found</a></h2><p>1{n} May</p></article>"
    assert table(f"<main>{each(row)}</main>")["title"] == filled("{name} wood: what {n} found")


def test_a_byline_gives_its_author_and_its_section():
    found = extras(
        '<p>By <a href="/en/{n}">Grower {n}</a> on 1{n} May in <a href="/en/{name}">Bed {n}</a></p>'
    )
    assert filled("Grower {n}") in found.values()
    assert filled("Bed {n}") in found.values()


def test_a_value_after_a_button_in_the_same_element():
    found = extras('<ul><li><a href="#">Add to basket</a><li>Seller: <b>Grower {n}</b></ul>')
    assert found == {"seller": filled("Grower {n}")}


def test_a_threads_own_page_numbers_make_no_columns():
    links = [f'<a href="/{{name}}/{page}">{page}</a> ' for page in (1, 2, 3)]
    pagers = (f"<span>{''.join(links[:count])}</span>" for count in (2, 3))
    assert extras([*pagers, "", "", "", ""]) == {}


def test_a_post_with_quotations_in_some_rows_is_one_text():
    plain = "I planted the {name} in May.<br>It has grown {size} inches."
    quoting = '<blockquote class="quote">Water it!</blockquote>I did, {n} times.<br>No use.<br>Why?'
    found = extras([f'<div class="message">{each}</div>' for each in (plain, plain, quoting) * 2])
    assert found["message"][:3] == [
        "I planted the Ash in May. It has grown 3 inches.",
        "I planted the Birch in May. It has grown 5 inches.",
        "Water it! I did, 2 times. No use. Why?",
    ]


def test_a_title_in_two_lines_is_whole():
    row = '<li><a href="/{n}">The {name} tree,<br>and {size} ways to fell it</a> <i>£{size}</i>'
    found = table(f"<ul>{each(row)}</ul>")
    assert found["title"] == filled("The {name} tree, and {size} ways to fell it")


def test_bare_text_after_each_row():
    row = '<a href="/{n}"><b>The {name} tree</b> <img src="/{n}.jpg"></a> 1{n} May 2024<br>'
    assert table(f"<main>{each(row)}</main>")["date"] == filled("1{n} May 2024")


def test_two_values_that_mostly_agree_are_both_kept():
    names = [f"Ash{n}" for n in range(20)]
    line = '<b class="author">Grower {n}</b><i class="last">@</i>'
    insides = [line.replace("@", "Visitor" if n == 7 else "Grower {n}") for n in range(20)]
    assert [each[7] for each in extras(insides, names).values()] == ["Grower 7", "Visitor"]


def test_a_name_that_some_rows_mark_up_is_one_column():
    plain, staff = "Grower {n}", '<span class="staff">Grower {n}</span>'
    found = extras([f'<b class="author">{each}</b>' for each in (plain, staff, plain) * 2])
    assert found == {"author": filled("Grower {n}")}
