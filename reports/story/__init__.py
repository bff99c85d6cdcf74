"""A run's records as a `Story`, which the HTML report, the site and a share code all show."""
