"""The static site: what it holds for its audience, and the folder that it is written to."""
