"""How good is a diagnostic or screening test?"""

__version__ = "0.1.0"
