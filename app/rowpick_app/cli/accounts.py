"""The commands for secrets and logins."""

import sys
from pathlib import Path

import click

from rowpick.errors import WrongInput
from rowpick_app.cli.options import recipe_argument
from rowpick_app.terminal import say


@click.group()
def secret() -> None:
    """Keep the passwords and keys that recipes name as {secret:NAME}.

    \b
    Examples:
      recipe secret set shop --host shop.example
      recipe secret allow shop api.shop.example
    """


@secret.command("set")
@click.argument("name")
@click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="HOST",
    help="Where it may be sent. Default: where it is first used.",
)
@click.option(
    "--in-file", is_flag=True, help="Without a keyring: keep it in a file that only you can read."
)
def set_secret(name: str, hosts: tuple[str, ...], in_file: bool) -> None:
    """Put a secret into the system's keyring. It is asked for, or read from standard input."""
    from rowpick.credentials.secrets import allow_secret, store_secret
    from rowpick.recipe.placeholders import SECRET_NAME
    from rowpick.web.addresses import typed_host

    if not SECRET_NAME.fullmatch(name):
        raise WrongInput("A secret's name has only letters, digits, - and _.")
    allowed = list(map(typed_host, hosts))
    is_typed = sys.stdin.isatty()
    value = click.prompt("Secret", hide_input=True, err=True) if is_typed else sys.stdin.readline()
    if not (value := value.rstrip("\r\n")):
        raise WrongInput("The secret is empty, so nothing was stored.")
    store_secret(name, value, in_file=in_file)
    allow_secret(name, allowed)
    say(f"Stored. Recipes name it as {{secret:{name}}}.")


@secret.command()
@click.argument("name")
@click.argument("hosts", nargs=-1, required=True)
def allow(name: str, hosts: tuple[str, ...]) -> None:
    """Let recipes send a secret to these hosts too."""
    from rowpick.credentials.secrets import allow_secret
    from rowpick.web.addresses import typed_host

    allow_secret(name, list(map(typed_host, hosts)))
    say(f'"{name}" may now be sent to {", ".join(hosts)}.')


@secret.command()
@click.argument("name")
def forget(name: str) -> None:
    """Remove a secret from where it is stored, with its hosts."""
    from rowpick.credentials.secrets import forget_secret

    forget_secret(name)
    say(f'"{name}" is forgotten.')


@secret.command("list")
def list_secrets() -> None:
    """List the secrets' names and hosts."""
    from rowpick.credentials.secrets import hosts_of_secrets

    for name, hosts in hosts_of_secrets().items():
        click.echo(f"{name}: {', '.join(hosts) or 'not used yet'}")


@click.command()
@recipe_argument
def logout(recipe: Path) -> None:
    """Forget the login that was made in the window for a recipe's site.

    \b
    Example:
      recipe logout wiki.toml
    """
    from rowpick.credentials.saved_logins import forget_login
    from rowpick.recipe.file import load_recipe

    say("The login is forgotten." if forget_login(load_recipe(recipe)) else "No login was stored.")


COMMANDS = (secret, logout)
