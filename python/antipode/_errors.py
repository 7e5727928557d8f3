"""What Antipode raises and warns of."""


class InputError(ValueError):
    """A spec, an option, a state or a function that Antipode cannot take."""

    __module__ = "antipode"


class MachineError(RuntimeError):
    """The machine failed, or an answer failed its own check and was withheld."""

    __module__ = "antipode"


class Note(UserWarning):
    """Work went on in a worse way than was asked for, or on a guess."""

    __module__ = "antipode"
