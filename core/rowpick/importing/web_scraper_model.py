"""The parts of a Web Scraper sitemap, checked as far as the conversion relies on them."""

from typing import Annotated, Any

import pydantic
from pydantic import BeforeValidator
from pydantic.alias_generators import to_camel

from rowpick.document.nodes import Json
from rowpick.errors import WrongInput

_Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]
_Texts = Annotated[
    list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class _SitemapPart(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class TableColumn(_SitemapPart):
    header: str
    name: _Text = ""
    extract: bool = True


class SitemapSelector(_SitemapPart):
    """One node of a sitemap's graph, which gives a value, rows, a link or an action."""

    id: str = pydantic.Field(min_length=1)
    type: str
    parent_selectors: _Texts = ["_root"]
    selector: _Text = ""
    multiple: bool | None = False
    multiple_type: _Text = ""
    version: int | None = None
    regex: _Text = ""
    extract_attribute: _Text = ""
    link_type: _Text = ""
    pagination_type: _Text = ""
    click_element_selector: _Text = ""
    click_type: _Text = ""
    discard_initial_elements: Any = None
    scroll: bool | None = False
    element_limit: Any = None
    table_header_row_selector: _Text = ""
    table_data_row_selector: _Text = ""
    columns: list[TableColumn] = []
    sitemap_xml_urls: _Texts = []
    sitemap_xml_url_regex: _Text = ""

    @property
    def kind(self) -> str:
        return self.type.removeprefix("Selector").replace("Popup", "")

    @property
    def gives_rows(self) -> bool:
        is_plain = self.kind not in ("Group", "Pagination") and not self.type.startswith("Action")
        return is_plain and bool(self.multiple or self.kind == "Table")


class LoginAction(_SitemapPart):
    type: str
    url: _Text = ""
    selector: _Text = ""
    value: _Text = ""


class LoginSetup(_SitemapPart):
    enabled: bool = True
    perform_when_not_found_selector: _Text = ""
    actions: list[LoginAction] = []


class Sitemap(_SitemapPart):
    start_url: _Texts = []
    selectors: list[SitemapSelector]
    website_state_setup: LoginSetup | None = None


def read_sitemap(data: Json) -> Sitemap:
    data = data[0] if isinstance(data, list) and len(data) == 1 else data
    try:
        return Sitemap.model_validate(data)
    except pydantic.ValidationError as error:
        mistake = error.errors()[0]
        place = ".".join(map(str, mistake["loc"])) or "the file"
        raise WrongInput(f"This is no Web Scraper sitemap ({place}: {mistake['msg']}).") from None
