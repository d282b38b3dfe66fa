"""Where tasks run: on threads, in other processes, or on other machines."""
