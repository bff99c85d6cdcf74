"""Backing services, in unprivileged containers that the page reaches on its localhost."""
