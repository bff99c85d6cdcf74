"""Ways past a break: what proposes them, what rejects them, and how they change the page."""
