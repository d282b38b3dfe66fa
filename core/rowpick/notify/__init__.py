"""Messages about a run's alarms and changes. `notifier` is the way in."""
