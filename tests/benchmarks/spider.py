"""The Scrapy side of the comparison. It gets the recipe's selectors as XPath, one a cell."""

import json
from pathlib import Path

import scrapy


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
        for url, page_type in job["starts"]:
            yield scrapy.Request(url, cb_kwargs=job["pages"][page_type])

    def parse(self, response, rows, fields):
        for row in response.xpath(rows):
            item = {}
            for name, (xpath, is_address) in fields.items():
                text = row.xpath(xpath).get()
                item[name] = response.urljoin(text) if text and is_address else text or None
            yield item
