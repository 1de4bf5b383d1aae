"""`faultbook export python` replaces this module, to give each common member of the registry a property."""


class CommonMembers:
    """`ProblemError` derives from this class, so an error of an unknown type has these properties too."""
