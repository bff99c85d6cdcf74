"""Many pages in parallel lanes, under one budget."""
