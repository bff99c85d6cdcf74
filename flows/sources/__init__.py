"""Each module here turns one kind of evidence folder into rows. `flows.loading.Source` says what it offers."""
