"""A blog that is built as WordPress builds one, and the truth about its posts."""

from dataclasses import dataclass

_TOPICS = "Bridge Market Pond Chapel Orchard Mill Green Station Quarry Meadow Well Forge"
_TAGS = (("roads", "trees"), (), ("budget",), ("flood", "roads", "school"))
CATEGORIES = ("Council", "Planning", "Events")
_ON_A_PAGE = 3


@dataclass(frozen=True)
class Post:
    number: int
    topic: str

    @property
    def title(self):
        return f"{self.topic} report"

    @property
    def path(self):
        return f"/2024/{self.number:02}/{self.topic.lower()}-report/"

    @property
    def category(self):
        return CATEGORIES[self.number % len(CATEGORIES)]

    @property
    def tags(self):
        return _TAGS[self.number % len(_TAGS)]

    @property
    def paragraphs(self):
        noted = f"on the {self.topic} was noted, and the clerk will write to the county about it."
        opening = f"The {self.topic} was discussed at length, and {self.number} residents spoke."
        return [opening, *(f"Item {n} {noted}" for n in range(1, 4 + self.number % 3))]


POSTS = [Post(number, topic) for number, topic in enumerate(_TOPICS.split(), 1)]


def serve_blog(site):
    _serve_list(site, "/", "Parish notes", POSTS)
    for name in CATEGORIES:
        posts = [post for post in POSTS if post.category == name]
        _serve_list(site, f"/category/{name.lower()}/", f"Category: {name}", posts)
    for post in POSTS:
        heading = f'<h1 class="entry-title">{post.title}</h1>'
        site[post.path] = _framed(post.title, _article(post, heading, post.paragraphs))


def _serve_list(site, path, title, posts):
    for number, start in enumerate(range(0, len(posts), _ON_A_PAGE), 1):
        main = f'<header class="page-header"><h1 class="page-title">{title}</h1></header>'
        for post in posts[start : start + _ON_A_PAGE]:
            heading = f'<h2 class="entry-title"><a href="{post.path}">{post.title}</a></h2>'
            main += _article(post, heading, post.paragraphs[:1])
        if start + _ON_A_PAGE < len(posts):
            older = f'<a class="next page-numbers" href="{path}page/{number + 1}/">Older posts</a>'
            main += f'<nav class="navigation pagination">{older}</nav>'
        site[path if number == 1 else f"{path}page/{number}/"] = _framed(title, main)


def _article(post, heading, paragraphs):
    text = "".join(f"<p>{each}</p>" for each in paragraphs)
    tags = ", ".join(f'<a href="/tag/{each}/" rel="tag">{each}</a>' for each in post.tags)
    tagged = f'<span class="tags-links">Tagged {tags}</span>' if tags else ""
    return (
        f'<article class="post-{post.number} post type-post status-publish hentry entry">'
        f'<header class="entry-header">{heading}</header><div class="entry-content">{text}</div>'
        f'<footer class="entry-footer">{tagged}</footer></article>'
    )


def _framed(title, main):
    links = "".join(
        f'<li class="cat-item"><a href="/category/{name.lower()}/">{name}</a></li>'
        for name in CATEGORIES
    )
    return (
        f'<!doctype html><html lang="en"><title>{title} – Notes of the clerk</title>'
        f'<main class="site-main">{main}</main>'
        f'<aside class="widget-area"><h2>Categories</h2><ul>{links}</ul></aside>'
    )
