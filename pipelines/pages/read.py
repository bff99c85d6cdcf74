"""One page to a document, whatever its format. A reader is imported only when a page needs it."""

from models.route import Page, Route
from pipelines.pages import limits
from pipelines.pages.document import Builder, Document
from pipelines.pages.includes import Fetch, Includes


def read(page: Page, text: str, fetch: Fetch) -> Document:
    limits.check(len(text), limits.PAGE_BYTES, "bytes", page.path)
    limits.check_lines(text, page.path)
    builder, includes = Builder(page.path), Includes(page.path, fetch)
    match page.format:
        case "rst":
            from pipelines.pages import rst

            rst.read(builder, includes, page.path, text)
        case "html":
            from pipelines.pages import html_page

            html_page.read(builder, page.path, text)
        case "ipynb":
            from pipelines.pages import notebook

            notebook.read(builder, includes, page.path, text)
        case _:
            from pipelines.pages import markdown

            markdown.read(builder, includes, page.path, text, mdx=page.format == "mdx")
    return builder.document


def documents(route: Route) -> list[Document]:
    texts = {source.path: source.text for source in route.sources}
    return [read(page, texts[page.path], texts.get) for page in route.pages]
