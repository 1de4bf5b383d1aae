class UserError(Exception):
    """The command could not run, for a reason that the user can mend. Exit 2, no traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message
