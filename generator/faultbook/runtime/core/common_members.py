"""The members that every problem may have. The Python export writes its registry's into this module."""


class CommonMembers:
    """The base of `ProblemError`, so that an unknown type has these too."""
