"""`python -m rowpick_app` is the `recipe` command. The window starts its runs this way."""

from rowpick_app.entry import main

if __name__ == "__main__":
    main()
