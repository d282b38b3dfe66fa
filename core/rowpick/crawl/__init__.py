"""Reading sites politely: one coordinator, and tasks that keep no state."""
