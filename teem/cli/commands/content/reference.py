"""`teem reference`."""


def reference() -> None:
    """Print the reference page: every key, event, action and term."""
    from teem.tools.scaffold.reference import reference_page

    print(reference_page(), end="")
