"""Name the release that broke a page, by replaying its steps on the packages of the past."""
