"""One exchange with a server: what a request says, how it is sent, and how its answer is read."""
