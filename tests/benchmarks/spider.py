"""The Scrapy side of the comparison: one XPath a cell, or one scan of the page by Frostwork."""

import json
from pathlib import Path

import frostwork
import scrapy


def scanner_for(rows, fields):
    """`fields` has CSS and an attribute, or None for the text."""
    cells = {
        name: f"{css}::attr({attr})" if attr else (f"{css} ::text", "join", "")
        for name, (css, attr) in fields.items()
    }
    return frostwork.Page().many("rows", rows, cells)


class Pages(scrapy.Spider):
    name = "pages"

    @classmethod
    def update_settings(cls, settings):
        own = {
            "ROBOTSTXT_OBEY": True,
            "DOWNLOAD_DELAY": 0,
            "CONCURRENT_REQUESTS": 16,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "LOG_LEVEL": "WARNING",
            "TELNETCONSOLE_ENABLED": False,
            "COOKIES_ENABLED": False,
        }
        settings.setdict(own, "spider")

    async def start(self):
        job = json.loads(Path(self.job).read_text("utf-8"))
        pages, callback = job["pages"], self.parse
        if job["scans"]:
            callback = self.scan
            for page in pages.values():
                page["rows"] = scanner_for(page["rows"], page["fields"])
        for url, page_type in job["starts"]:
            yield scrapy.Request(url, callback, cb_kwargs=pages[page_type])

    def parse(self, response, rows, fields):
        for row in response.xpath(rows) if rows else [response]:
            yield {
                name: _cell(response, row.xpath(xpath).get(), attr)
                for name, (xpath, attr) in fields.items()
            }

    def scan(self, response, rows, fields):
        for row in rows.extract(response.body, encoding=response.encoding).value("rows"):
            yield {name: _cell(response, row[name], attr) for name, (_, attr) in fields.items()}


def _cell(response, text, attr):
    is_address = attr and attr.endswith(("href", "src"))
    return response.urljoin(text) if text and is_address else text or None
