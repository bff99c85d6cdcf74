"""The pages, charts and badges of the static site."""
