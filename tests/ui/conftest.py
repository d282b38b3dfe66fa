import pytest

BOOKS = [("Emma", "£4"), ("Kim", "£6"), ("Ulysses", None), ("Dracula", "£5"), ("Walden", "£9")]


def book_list(books, after=""):
    rows = "".join(
        f'<li class="book"><h3><a href="/book/{title}">{title}</a></h3>'
        + (f'<span class="price">{price}</span>' if price else "")
        + "</li>"
        for title, price in books
    )
    return f"<!doctype html><title>Books</title><h1>Classics</h1><ul>{rows}</ul>{after}"


def book_page(request):
    title = request.path.rpartition("/")[2]
    return f'<!doctype html><h1>{title}</h1><p class="stock">{len(title)} left</p>'


@pytest.fixture
def site(site):
    """Five books on the first page, of which one has no price, and two on the second."""
    site["/"] = book_list(BOOKS, '<a class="next" href="/2">Next</a>')
    site["/2"] = book_list([("Ivanhoe", "£7"), ("Nana", "£3")])
    site["*"] = book_page
    return site


@pytest.fixture
def recipe_file(site, tmp_path):
    path = tmp_path / "books.toml"
    path.write_text(
        f"""# My books.
version = 1
start = ["{site.url}/"]

[crawl]
delay = 0

[pages.list]
rows = "li.book"  # not the adverts
next = "a.next"

[pages.list.fields]
# As printed on the cover.
title = "h3 a"
price = ".price"
""",
        "utf-8",
    )
    return path


@pytest.fixture
def opened(user, recipe_file):
    """The user, with that recipe open."""
    user.window.open_recipe(recipe_file)
    user.settle()
    return user
