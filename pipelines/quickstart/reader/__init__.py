"""The newcomer: types each step into a container, waits as a person would, and says what came of it."""
