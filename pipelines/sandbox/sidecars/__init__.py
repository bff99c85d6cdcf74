"""Backing services, in unprivileged containers that share the page's localhost."""
