"""`python -m rocroller_dialect.prove`."""

from .cli.prove import main

if __name__ == "__main__":
    main()
