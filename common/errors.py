"""The ways in which a command can fail without it being a bug. Each message names the cause and the remedy."""


class InputError(Exception):
    """Bad input or settings: running again cannot help."""

    exit_code = 2


class PassingError(Exception):
    """A fault of the moment: running again continues from the finished work."""

    exit_code = 75  # EX_TEMPFAIL


class RecordingError(Exception):
    """One recording cannot be used. The message is a reason that summaries count, so it names no file."""


class DamageError(InputError):
    """A stored file is missing, or is not what was written. Whatever can make it again catches this."""


class UnreachableError(InputError):
    """An archive is not there, as when its disk is not mounted."""
