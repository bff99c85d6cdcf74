"""A receipt, to read in a terminal or a browser. Other pages embed it with `receipt_card.html.j2`."""

from models.receipt import Receipt
from reports import html, markdown


def as_text(receipt: Receipt) -> str:
    return markdown.render("receipt.txt.j2", receipt=receipt)


def as_html(receipt: Receipt) -> str:
    return html.render("receipt.html.j2", receipt=receipt)
