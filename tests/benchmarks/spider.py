"""The Scrapy side of the comparison."""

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
        for number in range(1, int(self.count) + 1):
            yield scrapy.Request(self.address.format(number), getattr(self, self.kind))

    def headings(self, response):
        for row in response.css("h2, h3"):
            link = row.css("a::attr(href)").get()
            text = " ".join(row.xpath("string(.)").get().split())
            yield {"text": text or None, "link": None if link is None else response.urljoin(link)}

    def cards(self, response):
        for row in response.css("li.card"):
            yield {
                "title": row.css("h3 a::text").get(),
                "price": row.css(".price::text").get(),
                "link": response.urljoin(row.css("h3 a::attr(href)").get()),
            }
