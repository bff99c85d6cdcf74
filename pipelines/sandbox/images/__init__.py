"""The base image, and the cached layers on top of it."""
