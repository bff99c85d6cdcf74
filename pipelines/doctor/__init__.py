"""Checks of the machine and of each service, which cost nothing and call no model."""
