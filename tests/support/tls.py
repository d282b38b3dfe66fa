"""Private certificate authorities, for sites on loopback."""

import ssl

import trustme


def trusted_authority(folder, monkeypatch):
    """One that the system's OpenSSL trusts, in child processes too."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "ca.pem"))
    return authority


def serving_as(authority, name="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return context
