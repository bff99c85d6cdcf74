"""Finding a container engine, and the few things that FirstRun asks of it."""
