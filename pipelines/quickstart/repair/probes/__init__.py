"""Scripts that run inside the container, on the Python of the page."""
