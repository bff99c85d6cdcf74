"""How a container gets its network, and what it may reach."""
