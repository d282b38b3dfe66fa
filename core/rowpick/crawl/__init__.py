"""Reading sites politely.

A request goes one way. `run` takes a page from the frontier and plans a job for it. The
`dispatcher` holds the job until the `policies` let it start. Its task, one of `tasks`, is done on
one of the `executors` and speaks `http`. The answer passes the policies again, and `run` commits
it. While a recipe is built, the `fetcher` stands in the place of `run`.
"""
